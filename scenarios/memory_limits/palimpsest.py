"""What does a memory forget, if it never stops learning?

Under Hebb's rule, everything at once. A palimpsest lets each weight fade a little with every new
pattern, so the oldest go and the latest stay (Mézard, Nadal and Toulouse 1986).
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

size = 1000
patterns = ns.random_patterns(400, size, seed=0)
figure, (held_ax, age_ax) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")

for rule in ("hebb", "palimpsest"):
    memory, counts, held = ns.Hopfield(size), range(20, len(patterns) + 1, 20), []
    for count in counts:
        memory.store(patterns[count - 20 : count], rule, warn=False)
        results = memory.recall_many(patterns[:count], seed=0, limit=20)
        overlaps = np.array([result.overlaps[k] for k, result in enumerate(results)])
        held.append(np.sum(overlaps > 0.9))
    print(f"{rule}: at best {max(held)} patterns are held, and {held[-1]} after {count}.")
    held_ax.plot(counts, held, "o-", label=rule)
    age_ax.plot(overlaps[::-1], ".", label=rule)

oldest = np.flatnonzero(overlaps[::-1] > 0.9).max(initial=0)
print(f"The oldest that the palimpsest holds came {oldest} patterns ago.")
print(f"Theory: Hebb's rule holds {0.138 * size:.0f} at most, and this about {0.049 * size:.0f}.")

held_ax.set(xlabel="patterns stored", ylabel="patterns held")
age_ax.set(xlabel="age, in patterns stored since", ylabel="overlap after recall")
held_ax.legend()
figure.savefig("palimpsest.png")

# Try this:
# - Double the size. How far back does the palimpsest reach?
# - Write your own rule, which sums the outer products with weights 0.9 ** age, and give it to
#   store in place of "palimpsest". Does fading faster hold more or fewer?
