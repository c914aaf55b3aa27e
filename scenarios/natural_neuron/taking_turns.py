"""Can inhibition alone make a rhythm, such as left, right, left, right?

Two equal neurons have the same steady drive, and start almost together. Left alone, they stay so.
But if each inhibits the other, a spike sets the other back, and the more so the nearer that one is
to firing. They push each other apart until they take turns.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

DRIVE, TAU, INHIBITION = 1.3, 20, 0.15


def run(inhibition):
    net = ns.Network("spiking")
    left, right = (net.add_neuron(name, ns.LIF(TAU, refractory=0), DRIVE) for name in "LR")
    net.connect(left, right, weight=-inhibition, delay=0.1)
    net.connect(right, left, weight=-inhibition, delay=0.1)
    left.potential = 0.1  # a small head start
    sim = ns.Simulation(net)
    sim.run(until=1000)
    return sim.trace


figure, axes = plt.subplot_mosaic("ac;bc", figsize=(12, 6), layout="constrained")
print("inhibition  period (ms)  theory  R's place in L's cycle")
for inhibition, ax in (0, axes["a"]), (INHIBITION, axes["b"]):
    trace = run(inhibition)
    left, right = trace.trains()
    periods = np.diff(left)
    phases = (np.append(right, np.nan)[right.searchsorted(left[:-1])] - left[:-1]) / periods
    # Half way round, drive − v has shrunk by a factor x, and then grows by the inhibition.
    x = np.roots([DRIVE, inhibition, 1 - DRIVE]).max()
    print(f"{inhibition:10.2f} {periods[-1]:12.1f} {-2 * TAU * np.log(x):7.1f} {phases[-1]:7.2f}")
    ns.plot_potentials(trace, ax=ax, span=(0, 300))
    ax.set_title(f"inhibition {inhibition}", loc="left")
    axes["c"].plot(left[:-1], phases, "o-", label=f"inhibition {inhibition}")
print("Theory: 0 is together, and 0.5 is taking even turns, which the period above assumes.")

axes["c"].axhline(0.5, color="grey", linestyle="--", label="even turns")
axes["c"].set(xlabel="time (ms)", ylabel="R's place in L's cycle", ylim=(0, 1))
axes["c"].legend()
figure.savefig("taking_turns.png")

# Try this:
# - Raise the inhibition to 1.5. Does the loser ever get a turn?
# - Make the delays 5 ms. Inhibition can also bring neurons together: why?
# - Make the synapses excite.
