"""Can one set of synapses lead from a name to a face, and from the face back to the name?

A name is spelt in pixels, and a face is a cartoon. Both are much alike from person to person, which
is what Hebb's rule cannot bear.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

rng, alphabet = np.random.default_rng(0), ns.alphabet((9, 7))
letters = {name: np.pad(alphabet[name] > 0, 1) for name in alphabet.names}
words = ["OWL", "FOX", "CAT", "DOG", "PIG", "HEN", "YAK", "BAT"]
names = ns.Patterns([np.hstack([letters[letter] for letter in word]) for word in words], words)
y, x = np.mgrid[1:-1:28j, -1:1:28j]


def oval(across, up, width, height):
    return ((abs(x) - across) / width) ** 2 + ((y - up) / height) ** 2 < 1


def cartoon():
    width, ears, tall, gap, nose = rng.random(5)
    head = oval(0, -0.15, 0.6 + 0.3 * width, 0.75) | oval(
        0.3 + 0.4 * ears, 0.55, 0.2, 0.2 + 0.3 * tall
    )
    return head & ~oval(0.2 + 0.2 * gap, 0.05, 0.13, 0.13) & ~oval(0, -0.45, 0.1 + 0.3 * nose, 0.15)


faces = ns.Patterns([cartoon() for _ in words], words)
memory = ns.Bidirectional(names.shape, faces.shape)

print("rule    name → face  face → name  noisy face → name")
for rule in ("hebb", "margin"):
    memory.forget()
    memory.store_pairs(names, faces, rule, warn=False)
    drawn = [memory.associate(left=name, seed=0).right for name in names]
    named = [memory.associate(right=face, seed=0).left for face in faces]
    guessed = [memory.associate(right=face, seed=0).left for face in ns.add_noise(faces, 0.05, rng)]
    tasks = (drawn, faces), (named, names), (guessed, names)
    print(f"{rule:6}", *(f"{sum(map(np.array_equal, *task)):7} of {len(words)}" for task in tasks))

figure, (above, below) = plt.subplots(2, figsize=(9, 7), layout="constrained")
ns.plot(names, above)
ns.plot(ns.Patterns(drawn, [f"from {word}" for word in words]), below)
figure.savefig("names_and_faces.png")

# Try this:
# - Give two of the animals one name. Which face does that name bring back?
# - Cue with a name whose last letter is hidden: ns.occlude(name, "right", 1 / 3).
