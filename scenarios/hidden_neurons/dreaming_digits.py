"""Can a machine that has only looked at digits dream up new ones, and finish half of one?

A restricted Boltzmann machine sees no labels. The 8×8 digits are Alpaydin and Kaynak's, from the
set that scikit-learn ships.
"""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

import neurosim as ns

digits = np.random.default_rng(0).permutation(load_digits().images > 7).astype(float)
train, test = digits[:1600], digits[1600:]
machine = ns.Boltzmann((8, 8), hidden=40, restricted=True, seed=0)
machine.fit(train, epochs=150, seed=0)

# The rival knows how often each pixel is on, and nothing of how pixels go together.
ink = train.mean(axis=0).clip(0.001, 0.999)
rival = np.log(np.where(test, ink, 1 - ink)).sum() / len(test)
print(f"Log-likelihood of an unseen digit: {machine.log_likelihood(test, seed=0, steps=1000)}.")
print(f"Theory, for independent pixels: {rival:.2f}.")

halves = test[:60].copy()
halves[:, 4:] = np.nan
completed = machine.complete(halves, seed=0, sweeps=60)
right, guessed = (np.mean((guess == test[:60])[:, 4:]) for guess in (completed, ink > 0.5))
print(f"Hidden pixels filled in rightly: {right:.0%}. By each pixel's usual value: {guessed:.0%}.")

# Each dream starts as noise, runs at the temperature of learning, and then settles.
cooled = machine.anneal(1000, runs=10, seed=0, schedule=[1])
dreams = cooled.states[:, :64].reshape(-1, 8, 8)
copies = sum((dream == train).all(axis=(1, 2)).any() for dream in dreams)
print(f"{copies} of {len(dreams)} dreams are copies of a training digit.")

figure = plt.figure(figsize=(11, 9), layout="constrained")
top, bottom = figure.subfigures(2, height_ratios=[4, 4.5])
top.suptitle("What 21 of the hidden neurons look for", size="x-large")
ns.plot_fields(machine.hidden[:21], ax=top.subplots())
strips = {"dreamt": dreams, "given": halves, "completed": completed, "original": test}
greys = plt.get_cmap("gray_r").with_extremes(bad="#f3cf7a")
for row, (name, pictures) in zip(bottom.subplots(4, 10), strips.items(), strict=True):
    row[0].set_ylabel(name, size="large")
    for ax, picture in zip(row, pictures, strict=False):
        ax.imshow(picture, cmap=greys)
        ax.set(xticks=[], yticks=[])
figure.savefig("dreaming_digits.png")

# Try this:
# - Use 4 hidden neurons, then 200. How do the dreams change?
# - Take the dreams from machine.sample(10, thin=1, tempering=False). How long does one last?
# - Hide the left half instead, or every other pixel. Which is easiest, and why?
