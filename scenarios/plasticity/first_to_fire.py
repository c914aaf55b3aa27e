"""Can a synapse learn that its spike comes first, with no teacher?

Twenty inputs fire one after another, again and again, and together make a neuron fire. Under STDP,
a synapse grows if its spike came just before the neuron's, and shrinks if it came after. So the
neuron fires sooner, which leaves still more inputs too late (Song, Miller and Abbott 2000).
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

ROUNDS, PERIOD = 100, 200
offsets, starts = 1.0 + np.arange(20), PERIOD * np.arange(ROUNDS)
rule = ns.STDP(gain=0.01, loss=0.012, tau_gain=10, tau_loss=20, most=0.4)

net = ns.Network("spiking")
neuron = net.add_neuron("neuron", ns.LIF(tau=20, refractory=20))
inputs = [net.add_neuron(None, ns.SpikeTimes(starts + offset)) for offset in offsets]
synapses = net.connect(inputs, neuron, weight=0.1)
before, synapses.plasticity = synapses.weight, rule
sim = ns.Simulation(net)
sim.run(until=ROUNDS * PERIOD)

spikes, after = sim.trace.spikes(neuron), synapses.weight
latencies = spikes % PERIOD
print(f"At first it fired after {latencies[0]:g} ms, and at last after {latencies[-1]:g} ms.")
print("Inputs that grew:", *np.flatnonzero(after > before) + 1)
print(f"The strongest of the others has a weight of {after[after <= before].max(initial=0):.2f}.")
sums = np.cumsum(rule.most * np.exp((offsets[0] - offsets) / neuron.activation.tau))
print(f"Theory: the first {np.sum(sums < 1) + 1} are enough at full strength, and the rest fade.")

figure, (window, sooner, weights) = plt.subplots(1, 3, figsize=(14, 4.2), layout="constrained")
ns.plot(rule, ax=window)
window.set_title("The rule")
sooner.plot(spikes // PERIOD + 1, latencies, ".")
sooner.set(title="The neuron's answer", xlabel="round", ylabel="time of firing (ms)", ylim=(0, 20))
weights.bar(offsets, after, color="#d55e00", label="after")
weights.plot(offsets, before, "k--", label="before")
weights.set(title="The synapses", xlabel="time of the input's spike (ms)", ylabel="weight")
weights.set_xticks([1, 5, 10, 15, 20])
weights.legend()
figure.savefig("first_to_fire.png")

# Try this:
# - Halve `most`. How many inputs survive?
# - Give the first five axons a delay of 30 ms. Is it firing first that counts, or arriving first?
# - Set `loss` to 0. What does the neuron lose?
