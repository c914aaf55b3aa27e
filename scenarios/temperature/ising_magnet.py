"""At what temperature does a sheet of neurons stop being a magnet?

Each neuron wants to agree with its four neighbours: this is the Ising model. We start them all on,
and warm them step by step. Onsager gave the exact curve for an endless sheet; Yang derived it.
"""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import neurosim as ns

side, temperatures = 32, np.linspace(1.5, 3.1, 9)
magnet = ns.Boltzmann.from_graph(nx.grid_2d_graph(side, side, periodic=True))
magnet.neurons.state = 1
critical = 2 / np.log(1 + np.sqrt(2))


def onsager(temperature):
    return np.maximum(1 - np.sinh(2 / temperature) ** -4, 0) ** (1 / 8)


measured, pictures, rng = [], [], np.random.default_rng(0)
print("   T  magnetisation  Onsager")
for temperature in temperatures:
    sim, readings = ns.Simulation(magnet, rng, temperature=temperature), []
    for time in range(200, 1000, 10):  # the first 200 sweeps let it get used to the heat
        sim.run(until=time)
        readings.append(abs(magnet.state.mean()))
    measured.append(np.mean(readings))
    pictures.append(magnet.state.reshape(side, side).copy())
    print(f"{temperature:4.1f}  {measured[-1]:13.3f}  {onsager(temperature):7.3f}")
k = np.diff(measured).argmin()
print(f"It falls fastest between {temperatures[k]:.1f} and {temperatures[k + 1]:.1f}.", end=" ")
print(f"Theory: {critical:.3f}.")
print("That is for an endless sheet. A finite one should give way later, and less sharply.")

figure, axes = plt.subplot_mosaic("MMM;abc", figsize=(9, 7.5), layout="constrained")
smooth = np.linspace(temperatures[0], temperatures[-1], 2000)
axes["M"].plot(smooth, onsager(smooth), color="grey", label="Onsager: an endless sheet")
axes["M"].plot(temperatures, measured, "o", color="#d55e00", label=f"{side}×{side} neurons")
axes["M"].set(xlabel="temperature", ylabel="magnetisation", title="Order gives way suddenly")
axes["M"].legend(frameon=False)
for name, k in zip("abc", (1, len(pictures) // 2, -1), strict=True):
    axes[name].imshow(pictures[k], cmap="Blues", vmin=-1.5, vmax=1)
    axes[name].set(xticks=[], yticks=[], title=f"T = {temperatures[k]:.1f}")
figure.savefig("ising_magnet.png")

# Try this:
# - Use a side of 8, then 64. Why does a small sheet keep some magnetisation when it is hot?
# - Use a ring, nx.cycle_graph(side * side). Is it a magnet at any of these temperatures?
# - Plot the variance of the readings. Where is it largest?
