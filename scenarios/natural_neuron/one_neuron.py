"""How does a neuron that only fires spikes come to have an activation function?

A neuron sums the spikes that reach it: some excite, and some inhibit. The sum leaks away, unless it
reaches the threshold. Then the neuron fires down its axon, and starts again. Hold the input steady
and count the spikes, and what is left is the abstract neuron: one number in, and one number out.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

model = ns.LIF(tau=20, threshold=1, reset=0, refractory=2)
net = ns.Network("spiking")
exciter = net.add_neuron("exciter", ns.SpikeTimes([10, 40, 70, 120, 124, 128, 180, 184, 188]))
inhibitor = net.add_neuron("inhibitor", ns.SpikeTimes([182]))
neuron = net.add_neuron("neuron", model)
net.connect(exciter, neuron, weight=0.45, delay=1)
net.connect(inhibitor, neuron, weight=-0.6, delay=1)
sim = ns.Simulation(net)
for until, story in (110, "far apart"), (170, "close together"), (230, "close, but inhibited"):
    before = len(sim.trace.spikes(neuron))
    sim.run(until=until)
    fired = len(sim.trace.spikes(neuron)) > before
    print(f"Three spikes {story}: {'it fires' if fired else 'silence'}.")

drives = np.linspace(0, 4, 41)
steady = ns.Network("spiking")
steady.add_group("neuron", len(drives), model, bias=drives)
counting = ns.Simulation(steady)
counting.run(until=1000)
rates = [1000 / np.diff(train).mean() if len(train) > 1 else 0 for train in counting.trace.trains()]


def theory(drive):
    if drive <= model.threshold:
        return 0
    climb = model.tau * np.log((drive - model.reset) / (drive - model.threshold))
    return 1000 / (model.refractory + climb)


print("drive  rate (Hz)     theory")
for drive, rate in zip(drives[5::10], rates[5::10], strict=True):
    print(f"{drive:5.1f} {rate:10.6f} {theory(drive):10.6f}")

figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5), layout="constrained")
ns.plot(sim.trace, ax=left)
left.set_title("It sums, leaks and fires", loc="left")
fine = np.linspace(0, 4, 801)
right.plot(fine, [*map(theory, fine)], color="grey", label="theory")
right.plot(drives, rates, "o", markersize=4, label="measured")
right.set(title="Its rate is an activation function", xlabel="steady drive", ylabel="rate (Hz)")
right.legend()
figure.savefig("one_neuron.png")

# Try this:
# - Make tau 200, so that little leaks. Do the three distant spikes now add up?
# - Go on to a drive of 100. What caps the rate? Is the curve more like a ReLU or a logistic?
