"""Do noisy neurons really visit each state with probability exp(−E / T) / Z?

Five neurons have 32 states, few enough to work out every probability. We let them run, and count.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

rng, temperature = np.random.default_rng(0), 2
machine = ns.Boltzmann.from_ising(np.triu(rng.normal(size=(5, 5)), 1), rng.normal(0, 0.5, 5))
exact = machine.exact(temperature)
samples = machine.sample(1_000_000, temperature, seed=0, thin=5, tempering=False)

# After n independent draws, a state's frequency is off by √(2 p (1 − p) / πn) on average.
# The distance is half the sum of those errors.
counts, p = np.array([10, 100, 1000, 10_000, 100_000]), exact.probabilities
theory = np.sqrt(2 * p * (1 - p) / np.pi).sum() / 2 / np.sqrt(counts)
distances = [
    np.mean([exact.compare(part[:count]).distance for part in np.split(samples, 10)])
    for count in counts
]
print("samples  distance  theory")
for row in zip(counts, distances, theory, strict=True):
    print("{:7,}  {:8.4f}  {:6.4f}".format(*row))
slope = np.polyfit(np.log(counts), np.log(distances), 1)[0]
print(f"The distance falls as n to the power {slope:.2f}. Theory: -0.50.")

figure, (left, right) = plt.subplots(
    1, 2, figsize=(12, 5), width_ratios=[3, 2], layout="constrained"
)
ns.plot(exact.compare(samples[:1000]), left)
right.loglog(counts, theory, color="grey", label="independent draws, in theory")
right.loglog(counts, distances, "o", color="#d55e00", label="the machine")
right.set(xlabel="samples", ylabel="distance from exact", title="Samples close in on it as 1 / √n")
right.legend(frameon=False)
figure.savefig("boltzmann_distribution.png")

# Try this:
# - Set the temperature to 0.3. Why does the run now fall behind the theory? Try tempering=True.
# - Set it to 20. What becomes of the bars?
# - Clamp a neuron with machine.neurons[0].clamp(1). Which distribution do the others follow?
