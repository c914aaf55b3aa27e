"""Can a memory give back a whole face from half of it?

The faces are cartoons with features drawn by lot, or a folder of your own photographs:

    python faces_from_a_half.py [FOLDER]
"""

import sys

import numpy as np

import neurosim as ns

shape, rng = (96, 96), np.random.default_rng(0)
y, x = np.mgrid[1:-1:96j, -1:1:96j]


def oval(across, up, width, height):
    return ((abs(x) - across) / width) ** 2 + ((y - up) / height) ** 2 < 1


def cartoon():
    width, hair, gap, eye, nose, mouth, smile = rng.random(7)
    head, skin = (oval(0, 0, 0.6 + 0.25 * width - rim, 0.92 - rim) for rim in (0, 0.06))
    lips = abs(y + 0.5 - (1.6 * smile - 0.5) * x * x) < 0.04
    return (
        head & (~skin | (y > 0.35 + 0.35 * hair))
        | oval(0.18 + 0.14 * gap, 0.15, 0.06 + 0.07 * eye, 0.08)
        | oval(0, -0.15, 0.04 + 0.05 * nose, 0.12)
        | lips & (abs(x) < 0.15 + 0.2 * mouth)
    )


if len(sys.argv) > 1:
    faces = ns.Patterns(ns.binarize(ns.read_pictures(sys.argv[1], shape)))
else:
    faces = ns.Patterns([cartoon() for _ in range(100)])
memory, cues = ns.Hopfield(shape), ns.occlude(faces, "bottom")

for rule in ("hebb", "projection"):
    memory.store(faces, rule, replace=True, warn=False)
    results = memory.recall_many(cues, seed=0)
    right = sum(map(np.array_equal, [result.state for result in results], faces))
    print(f"{rule}: {right} of {len(faces)} faces are completed exactly.")

hasty = 0
for cue, face in zip(cues, faces, strict=True):
    memory.state = cue  # a plain run, in which each unknown pixel takes a side as it first wakes
    ns.Simulation(memory, seed=0).run()
    hasty += np.array_equal(memory.state, face.ravel())
print(f"If the unknown pixels may not stay grey for a while, {hasty} are.")
print(f"There are {len(memory.synapses):,} synapses, kept as {len(faces)} numbers for each neuron.")

ns.plot(results[0]).savefig("faces_from_a_half.png")

# Try this:
# - Hide the left half. Why is that easier for these faces?
# - Store only 20 cartoons. Does the plain run still fail?
# - Hide 90% of each face, with share=0.9. Is the result a face that was stored?
