"""Can noise cure a network of its false memories, and spare the true ones?

Store three patterns by Hebb's rule, and their majority vote is a valley too, though a shallower
one. We leave the network in a memory or in that mixture, at one temperature after another.
"""

import numpy as np

import neurosim as ns

size, temperatures = 2000, np.arange(5, 125, 5) / 100
curves = ns.melting(size, temperatures, repeats=4, seed=0)
by_chance = ns.melting(size, temperatures[2:10], 4, starts="mixture", orthogonal=False, seed=0)

# A state has melted when half of its overlap is gone. Cold, a memory has 1 and a mixture 0.5.
mixture, memory = curves["mixture"].crossing(0.25), curves["memory"].crossing(0.5)
print(f"The mixture melts at T = {mixture:.2f}. Theory: {ns.theory.MIXTURE_MELTS} as N → ∞.")
print("A small network is shaken out of a shallow valley early.")
print(f"If its patterns overlap by chance, it melts at {by_chance['mixture'].crossing(0.25):.2f}.")
warmth = np.linspace(0, 1, 101)
halved = warmth[ns.theory.warm_overlap(warmth) >= 0.5].max()
print(f"A memory is half gone at T = {memory:.2f}. Theory: {halved:.2f}, and all gone at 1.")

between = (mixture + memory) / 2
for start, curve in curves.curves.items():
    overlap = np.interp(between, curve.x, curve.mean)
    print(f"Between them, at T = {between:.2f}, a {start} keeps an overlap of {overlap:.2f}.")

figure = ns.plot(curves)
figure.axes[0].set_title(f"Melting, with {size:,} neurons", pad=18)
figure.savefig("mixtures_melt.png")

# Try this:
# - Give sweeps=600. Does a mixture that has longer to escape melt sooner?
# - Plot ns.census(). How often does a cold network fall into a mixture by itself?
# - Plot ns.phase_diagram(). How much heat can a fuller memory bear?
