"""Why do sparse patterns pack better?

In Willshaw's memory a synapse is set for good once its two ends have been on together. A pair with
k neurons on at each side sets k² synapses, and the memory fails as the last ones are used up.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

size, rng = 512, np.random.default_rng(0)
figure, ax = plt.subplots(figsize=(7, 4), layout="constrained")

print("  on   pairs held   synapses set (theory)   bits for each synapse")
for on in (128, 32, 9):
    cues, answers = rng.permuted(np.tile(np.arange(size) < on, (2, 4000, 1)), axis=2)
    memory, counts, errors = ns.Willshaw(size), [0], []
    for count in np.unique(np.geomspace(4, len(cues), 40).astype(int)):
        memory.store(cues[counts[-1] : count], answers[counts[-1] : count])
        false = (memory.recall(cues[:count]) > 0) & ~answers[:count]
        counts.append(count)
        errors.append(false.sum() / count)
        if errors[-1] > 1:
            break
        held, filled = count, memory.filled
    theory = 1 - (1 - on**2 / size**2) ** held
    bits = held * sum(np.log2((size - k) / (on - k)) for k in range(on)) / size**2
    print(f"{on:4} {held:12} {filled:14.0%} ({theory:.0%}) {bits:23.2f}")
    ax.semilogx(counts[1:], errors, "o-", label=f"{on} of {size} on")

print("A pair is held while an answer has under one false pixel, on average.")
print(
    f"Hebb's rule holds {0.138 * size:.0f} patterns that are half on: 0.14 bits for each synapse."
)
print("Theory: with log₂ N on, a huge Willshaw memory nears ln 2 = 0.69 bits.")
ax.set(xlabel="pairs stored", ylabel="false pixels in an answer", ylim=(-0.05, 1.5))
ax.legend()
figure.savefig("sparse_patterns.png")

# Try this:
# - Put only 2 neurons on. Is sparser always better?
# - Recall from half of each cue, with ns.occlude(ns.Patterns(cues[:count])). What does that cost?
