"""How can neurons tell which ear heard a click first, to a tenth of a millisecond?

Axons from the two ears run past a row of detectors in opposite directions (Jeffress 1948). One
spike is too weak to fire a detector, and soon leaks away. So only that one fires at which the
longer axon makes up for the earlier sound. A time has become a place.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

tunings = np.linspace(-0.3, 0.3, 7)  # by how many ms the right ear hears later
lags = np.random.default_rng(1).permutation(tunings)
clicks = 1 + 2 * np.arange(len(lags))

net = ns.Network("spiking")
left = net.add_neuron("left ear", ns.SpikeTimes(clicks))
right = net.add_neuron("right ear", ns.SpikeTimes(clicks + lags))
detectors = []
for tuning in tunings:
    detector = net.add_neuron(f"{tuning:+z.1f} ms", ns.LIF(tau=0.1, refractory=0.5))
    net.connect(left, detector, weight=0.6, delay=0.5 + tuning / 2)
    net.connect(right, detector, weight=0.6, delay=0.5 - tuning / 2)
    detectors.append(detector)
sim = ns.Simulation(net)
sim.run(until=clicks[-1] + 1)

print("right ear's lag (ms)  detectors that fired")
for click, lag in zip(clicks, lags, strict=True):
    fired = [each.name for each in detectors if any(abs(sim.trace.spikes(each) - click) < 1)]
    print(f"{lag:+z20.1f}  {', '.join(fired)}")
window = 0.1 * np.log(0.6 / (1 - 0.6))  # from 0.6 e^(−gap / tau) + 0.6 = 1
print(f"Theory: a detector fires if the lag is within {window:.3f} ms of the one it is named for.")

figure, (places, sums) = plt.subplots(1, 2, figsize=(13, 4.8), layout="constrained")
ns.plot_raster(sim.trace, ax=places)
places.set_title("Each lag fires the detector named for it", loc="left")
ns.plot_potentials(sim.trace, [detectors[k] for k in (0, 1, 5)], ax=sums, span=(0, 6))
sums.set_title("Only spikes that meet are enough", loc="left")
figure.savefig("delay_lines.png")

# Try this:
# - Give the detectors a tau of 1 ms. How many fire at each click?
# - Play a lag of 0.05 ms. Which weight would leave no lag unheard?
# - A detector is an AND gate. Which weight makes it an OR gate?
