"""How much damage can a letter take and still be recalled?

One network of 1,024 neurons holds the whole alphabet. We flip more and more of a letter's pixels.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

letters = ns.alphabet((32, 32))
memory = ns.Hopfield(letters.shape)
memory.store(letters)
print(memory)

rng = np.random.default_rng(0)
print("flipped  recalled exactly")
for noise in [0.1, 0.2, 0.3, 0.4, 0.45, 0.5]:
    results = memory.recall_many(ns.add_noise(letters, noise, rng), seed=rng)
    right = sum(r.verdict == "exact" and r.nearest == i for i, r in enumerate(results))
    print(f"{noise:7.0%}  {right} of {len(letters)}")
print("Theory: with 50% flipped a cue says nothing about its letter, so recall is down to luck.")

result = memory.recall(ns.add_noise(letters["R"], 0.3, rng), seed=rng)
energies = result.trace.energies
print(result)
print(f"Of its {len(result.trace)} flips, {(np.diff(energies) > 0).sum()} raised the energy.")
print("Theory: with symmetric weights, none can.")

ns.plot(result)
plt.savefig("recall_letters.png")

# Try this:
# - Flip 90% of the pixels. What does the network recall, and why?
# - Hide half of a letter with ns.occlude(letters["E"], "bottom"). Which letters get confused?
# - Store pictures of your own: ns.read_patterns("my-pictures/", shape=(32, 32)).
