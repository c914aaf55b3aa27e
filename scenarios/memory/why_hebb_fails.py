"""Hebb's rule should hold 0.138 × 1,024 = 141 patterns. Why can it not hold 26 letters?

In pattern μ, neuron i's input is its own pixel (the signal) plus Σ overlap(μ, ν) ξ_i^ν over the
other patterns (the crosstalk). A pixel flips when the crosstalk outweighs the signal.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

letters, random = ns.alphabet((32, 32)), ns.random_patterns(26, (32, 32), seed=0)
cases = [("random patterns", random, "hebb"), ("letters", letters, "hebb")]
cases += [("letters", letters, "projection")]

figure, axes = plt.subplots(1, 3, figsize=(12, 3.6), layout="constrained")
for ax, (name, patterns, rule) in zip(axes, cases, strict=True):
    memory = ns.Hopfield(patterns.shape)
    memory.store(patterns, rule, warn=False)
    pixels = np.reshape(patterns, (26, -1))
    overlaps = (pixels @ pixels.T / 1024)[np.triu_indices(26, 1)]
    support = (pixels * (pixels @ memory.weights)).ravel()  # below 0, the pixel flips
    stable = 26 - len(memory.unstable())
    print(
        f"{name}, {rule} rule: typical overlap {np.sqrt(np.mean(overlaps**2)):.2f}, "
        f"{np.mean(support < 0):.1%} of pixels flip, {stable} of 26 patterns are stable."
    )
    bins = np.histogram_bin_edges(np.append(support, [0, 1.5]), 50)
    ax.hist(
        [support[support >= 0], support[support < 0]], bins, stacked=True, label=["holds", "flips"]
    )
    ax.axvline(0, color="black")
    ax.set(title=f"{name}, {rule} rule:\n{stable} of 26 stable", xlabel="pixel × its input")
axes[0].set_ylabel("pixels")
axes[1].legend()
figure.savefig("why_hebb_fails.png")
print(f"Theory: 0.138 N assumes overlaps of about 1/√N = {1024**-0.5:.2f}.")

# Try this:
# - Store "A", then "AB", then "ABC", ... by Hebb's rule. When does the first letter go?
# - Find the largest set of letters that Hebb's rule can hold.
# - Add the "storkey" and "perceptron" rules to the cases.
