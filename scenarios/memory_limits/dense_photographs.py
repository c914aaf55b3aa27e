"""Can a memory hold more photographs than Hebb's rule allows, and keep their grey levels?

A dense memory has a hidden neuron for each picture, and they compete to explain the cue. The
pictures are overlapping pieces of matplotlib's portrait of Grace Hopper, or a folder of your own:

    python dense_photographs.py [FOLDER]
"""

import sys

import numpy as np
from matplotlib.cbook import get_sample_data
from numpy.lib.stride_tricks import sliding_window_view

import neurosim as ns

shape, rng = (32, 32), np.random.default_rng(0)
if len(sys.argv) > 1:
    try:
        pictures = ns.read_pictures(sys.argv[1], shape)
    except ns.NeurosimError as error:
        sys.exit(str(error))
    shown = 0
else:
    [portrait] = ns.read_pictures(get_sample_data("grace_hopper.jpg", asfileobj=False), (75, 64))
    pieces = sliding_window_view(portrait, shape)[::3, ::3].reshape(-1, *shape)
    pictures, shown = ns.Pictures(pieces, [f"piece {k}" for k in range(len(pieces))]), 39

dense = ns.DenseMemory(shape)
dense.store(pictures)
cues = np.clip(pictures + rng.normal(0, 0.15, (len(pictures), *shape)), 0, 1)
cues[:, 2 * shape[0] // 3 :] = np.nan  # the bottom third is unknown
results = dense.recall_many(cues)
right = sum(map(np.allclose, [result.state for result in results], pictures))
print(f"From noisy cues with a third missing, {right} of {len(pictures)} come back exactly.")

hebb = ns.Hopfield(shape)
hebb.store(ns.binarize(pictures), "hebb", warn=False)
stable = len(pictures) - len(hebb.unstable())
print(f"In black and white, Hebb's rule holds {stable} of {len(pictures)}.")
print(f"Theory: {ns.theory.CRITICAL_LOAD * np.prod(shape):.0f} at most, and fewer if alike.")
print(f"The dense memory pays with {2 * np.prod(shape):,} new synapses for each picture.")

ns.plot(results[shown]).savefig("dense_photographs.png")

# Try this:
# - Give DenseMemory beta=0.05. What does it recall when the competition is gentle?
# - Hide more of each cue. Which pictures are confused first?
# - Cue it with a picture that it has never seen.
