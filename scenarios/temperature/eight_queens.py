"""Can a network solve a puzzle, if all it knows is what is forbidden?

Eight queens must share a chessboard with none attacking another. Each square is a neuron that wants
to be on, and inhibits every square that it attacks.
"""

from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import neurosim as ns

size, runs = 8, 256
board = nx.Graph()
board.add_nodes_from(np.ndindex(size, size), bias=1)
for a, b in combinations(board, 2):
    down, across = abs(np.subtract(a, b))
    if down == 0 or across == 0 or down == across:
        board.add_edge(a, b, weight=-1.2)  # an attack costs more than a queen earns
machine = ns.Boltzmann.from_graph(board, levels=(0, 1))

quenched = machine.anneal(runs=runs, seed=0, schedule=[0])
annealed = machine.anneal(2000, runs, seed=0, schedule="linear", hot=0.4, cold=0.1)
print(f"Lowest energy: {annealed.energy:g}. Theory: {size} queens at peace have {-size}.")
for name, result in ("quenched", quenched), ("annealed", annealed):
    solved = result.states[np.isclose(result.energies, -size)]
    different = len(np.unique(solved, axis=0))
    print(f"{name}: {len(solved)} of {runs} runs solve it, in {different} different ways")
print("Theory: a board of 8×8 has 92 solutions.")

figure, (left, right) = plt.subplots(
    1, 2, figsize=(12, 5.5), width_ratios=[3, 2], layout="constrained"
)
ns.plot(annealed, left)
left.set_title("Energy = 1.2 × attacks − queens")
right.imshow(np.indices((size, size)).sum(axis=0) % 2, cmap="copper_r", vmin=0, vmax=4)
for row, column in np.argwhere(annealed.state.reshape(size, size)):
    right.text(column, row, "♛", size=240 / size, ha="center", va="center")
right.set(xticks=[], yticks=[], title="The best run")
figure.savefig("eight_queens.png")

# Try this:
# - Make an attack cost 0.4. What does the lowest state look like now?
# - Place a queen yourself with machine[0, 0].clamp(1). How many solutions are left?
# - Try a size of 3, which has no solution, and then 20.
