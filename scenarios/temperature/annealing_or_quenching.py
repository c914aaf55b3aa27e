"""Why cool slowly, if all we want is the lowest energy?

Neighbours on a sheet want to agree, some more than others. A quench takes only the flips that lower
the energy. Annealing also takes flips that raise it, and ever fewer as it cools.
"""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import neurosim as ns

side, runs, sweeps, rng = 16, 64, 3000, np.random.default_rng(0)
sheet = nx.grid_2d_graph(side, side, periodic=True)
nx.set_edge_attributes(sheet, {edge: rng.uniform(0.5, 1.5) for edge in sheet.edges}, "weight")
machine, lowest = ns.Boltzmann.from_graph(sheet), -sheet.size("weight")

results = {
    "quenched": machine.anneal(sweeps, runs, seed=0, schedule=[0]),
    "annealed": machine.anneal(sweeps, runs, seed=0, schedule="linear", hot=3, cold=0.5),
}
print(f"Theory: the lowest energy is {lowest:.1f}, when all neurons agree.")

figure, axes = plt.subplots(2, 2, figsize=(11, 8), width_ratios=[5, 2], layout="constrained")
for (name, result), (chart, picture) in zip(results.items(), axes, strict=True):
    found = np.isclose(result.energies, lowest).sum()
    typical = result.energies.argsort()[runs // 2]
    print(f"{name}: {found} of {runs} runs reach it; the median is {result.energies[typical]:.1f}")

    ns.plot(result, chart)
    chart.axhline(lowest, color="grey", linestyle=":")
    chart.set_ylim(1.03 * lowest, 0.15 * lowest)
    chart.set_title(f"{name.capitalize()}: {found} of {runs} runs reach the lowest energy (dotted)")
    picture.imshow(result.states[typical].reshape(side, side), cmap="Blues", vmin=-1.5, vmax=1)
    picture.set(xticks=[], yticks=[], title="Where the median run ends", xlabel="dark is on")
figure.savefig("annealing_or_quenching.png")

# Try this:
# - Anneal for 30 sweeps, then 300. How slow is slow enough?
# - Look at a quenched picture. Why can no single flip move a wall between two patches?
# - Draw the weights from rng.normal(). Not all can now be satisfied: do the runs still agree?
