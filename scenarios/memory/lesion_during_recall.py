"""Can a memory finish a recall while its synapses are being cut?

A SimPy process of our own removes 30% of the remaining synapses every half sweep.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

rng = np.random.default_rng(0)
patterns = ns.random_patterns(10, (20, 20), rng)
memory = ns.Hopfield(patterns.shape)
memory.store(patterns, "hebb")
memory.state = ns.add_noise(patterns[0], 0.3, rng)
sim, whole, log = ns.Simulation(memory, seed=0), len(memory.synapses), []


def surgeon():
    while True:
        overlap = np.mean(memory.state * patterns[0].ravel())
        log.append((sim.env.now, len(memory.synapses) / whole, overlap))
        # A cut takes a synapse's twin too, so each of the two gets a smaller chance.
        memory.remove(memory.synapses[rng.random(len(memory.synapses)) > np.sqrt(0.7)])
        yield sim.env.timeout(0.5)


sim.env.process(surgeon())
sim.run(until=8)

print("time  synapses left  overlap")
for row in log:
    print("{:4.1f}  {:13.1%}  {:7.2f}".format(*row))
# With a share c of its synapses, a neuron's signal is c and its noise is √(c P / N).
critical = np.pi / 2 * len(patterns) / len(memory.neurons)
print(f"Theory: the memory fades once fewer than about πP / 2N = {critical:.1%} are left.")

times, left, overlaps = np.transpose(log)
figure, ax = plt.subplots(figsize=(8, 4.5), layout="constrained")
ax.plot(times, overlaps, "o-", label="overlap with the memory")
ax.step(times, left, label="share of synapses left")
ax.axhline(critical, color="grey", linestyle=":", label="too few synapses, in theory")
ax.set(xlabel="time (sweeps)", title="Recall while synapses are cut", ylim=(0, 1.05))
ax.legend()
figure.savefig("lesion_during_recall.png")

# Try this:
# - Cut the weakest synapses first, then the strongest: see memory.synapses.weight.
# - Remove neurons instead of synapses.
# - Clamp a few neurons to another pattern halfway through. How many does it take to switch?
