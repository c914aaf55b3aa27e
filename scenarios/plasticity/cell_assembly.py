"""Can spiking neurons recall a whole pattern from a part of it?

Neurons that belong to the same letter excite each other, and so form a cell assembly (Hebb 1949).
All other pairs inhibit each other. We briefly excite what lies in the top half of one letter. If
its assembly ignites and keeps itself going, this is a Hopfield memory in which "on" means "firing".
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

rng, letters = np.random.default_rng(0), ns.alphabet(12, "TOX")
members = np.array([letter.ravel() > 0 for letter in letters])
together = members.T @ members  # whether two neurons share any letter

net = ns.Network("spiking")
sheet = net.add_group("sheet", letters.shape, ns.LIF(tau=10, refractory=4), bias=0.6)
delays = rng.uniform(1, 12, together.shape)
net.connect(sheet, sheet, np.where(together, 0.05, -0.1), delays, loops=False)
wanted = members[2]
cued = wanted & (np.arange(len(sheet)) < len(sheet) / 2)

sim = ns.Simulation(net)
figure, axes = plt.subplot_mosaic("abc;rrr", figsize=(10, 7), layout="constrained")
print(f"The letter has {wanted.sum()} neurons, and the cue reaches {cued.sum()}.")
stages = [("before the cue", 0, 50), ("during the cue", 50, 55), ("long after it", 150, 200)]
for (stage, start, end), panel in zip(stages, "abc", strict=True):
    sheet.bias = np.where(cued & (stage == "during the cue"), rng.uniform(2, 3, len(sheet)), 0.6)
    sim.run(until=end)
    rates = sim.trace.rates(sheet, start)
    inside, outside = np.count_nonzero(rates[wanted]), np.count_nonzero(rates[~wanted])
    print(f"{stage}: {inside} of its neurons fire, and {outside} others.")
    axes[panel].imshow(rates.reshape(letters.shape) > 0, cmap="Greys", vmin=0, vmax=1)
    axes[panel].set(title=f"{stage}: {start} to {end} ms", xticks=[], yticks=[])
print(f"Theory: all {wanted.sum()} go on firing, and no others.")

order = np.lexsort([~cued, ~wanted])
ns.plot_raster(sim.trace, [sheet[k] for k in order], ax=axes["r"])
axes["r"].axvspan(50, 55, color="#f3cf7a", zorder=0, label="cue")
axes["r"].legend(loc="lower right")
axes["r"].set(ylabel="neuron", title="Cued neurons, then the rest of the letter, then all others")
figure.savefig("cell_assembly.png")

# Try this:
# - Cue the T, and some neurons of other letters join in. Which, and why?
# - Cue fewer rows. How small a cue ignites the assembly?
# - Take away the inhibition. Why do the other letters join in?
# - Make every delay 2 ms, which is less than the refractory period. Does the memory last?
