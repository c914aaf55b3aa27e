"""Why do the neurons of the cortex fire so irregularly? Does it take noise?

A thousand neurons get the same steady drive, and nothing in the run is random. Alone, each ticks
like a clock. Wired at random, with inhibition strong enough to cancel the excitation and some of
the drive, they wander below the threshold and fire on fluctuations (Brunel 2000).
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

MODEL, DRIVE = ns.LIF(tau=20, threshold=20, reset=10, refractory=2), 24  # in millivolts


def run(weight):
    rng, net = np.random.default_rng(0), ns.Network("spiking")
    exciting = net.add_group("E", 800, MODEL, DRIVE)
    inhibiting = net.add_group("I", 200, MODEL, DRIVE)
    exciting.effect, inhibiting.effect = "excitatory", "inhibitory"
    for group, strength in (exciting, weight), (inhibiting, -5 * weight):
        net.connect(group, net.neurons, strength, delay=1.5, probability=0.1, loops=False, seed=rng)
    net.neurons.potential = rng.uniform(10, 20, 1000)
    sim = ns.Simulation(net)
    sim.probe(exciting[:10])
    sim.run(until=3000)
    return sim.trace


figure, axes = plt.subplots(
    3, 2, figsize=(12, 7), layout="constrained", height_ratios=[2, 4, 1.5], sharey="row"
)
print("          rate (Hz)  irregularity  mean input (mV)")
for (name, weight), column in zip([("unwired", 0), ("balanced", 0.8)], axes.T, strict=True):
    trace = run(weight)
    net, rates = trace.network, trace.rates(start=200)
    irregularity = np.nanmean(trace.irregularities(start=200))
    sent = [neuron.outgoing.weight.sum() for neuron in net.neurons] * rates  # in mV a second
    mean_input = DRIVE + MODEL.tau / 1000 * sent.mean()
    print(f"{name:9} {rates.mean():9.1f} {irregularity:13.2f} {mean_input:16.1f}")
    typical = net.neurons[abs(rates[:10] - rates.mean()).argmin()]
    ns.plot_potentials(trace, typical, ax=column[0], span=(500, 1000))
    ns.plot_raster(trace, net.neurons[::5], ax=column[1], span=(500, 1000))
    ns.plot_rate(trace, ax=column[2], span=(500, 1000), width=2)
    column[0].set_title(f"{name}: irregularity {irregularity:.2f}", loc="left")
print("Theory: a clock's irregularity is 0, and that of random spikes 1.")
print(f"A mean input below the threshold of {MODEL.threshold} mV could fire no neuron by itself.")
figure.savefig("balanced_network.png")

# Try this:
# - Make inhibition 3 times as strong as excitation, instead of 5. What becomes of the rate?
# - Double the drive. How much of the increase is left in the mean input?
# - Move one starting potential by 0.001. For how long do the two runs agree?
