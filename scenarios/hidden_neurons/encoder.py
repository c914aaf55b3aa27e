"""Can two hidden neurons invent a binary code that nobody showed them?

Two groups of four neurons always have the same one on, but are joined only through two hidden
neurons. This is the 4-2-4 encoder of Ackley, Hinton and Sejnowski (1985), with their settings.
"""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import neurosim as ns

left, right, hidden = "ABCD", "abcd", ["h1", "h2"]
graph = nx.compose(nx.complete_graph(left), nx.complete_graph(right))
graph.add_edges_from((v, h) for v in left + right for h in hidden)
machine = ns.Boltzmann.from_graph(graph, levels=(0, 1), hidden=hidden)
machine.synapses.weight = 0
patterns, states, chances = np.tile(np.eye(4), 2), machine.exact().states, []
given = [(states[:, :4] == pattern).all(axis=1) for pattern in np.eye(4)]
agree = (states[:, :4] == states[:, 4:8]).all(axis=1)


def answers():
    """For each pattern on the left, the state of lowest energy."""
    return np.array([states[rows][machine.energy(states[rows]).argmin()] for rows in given])


def measure(cycle):
    """The chance that the right group repeats each pattern on the left."""
    p = machine.exact(temperature=10).probabilities
    chances.append([p[rows & agree].sum() / p[rows].sum() for rows in given])


phases = ns.Phases((20, 20, 15, 15, 12, 12, 10, 10, 10, 10), noise=(0.15, 0.05), step="sign")
machine.fit(patterns, 600, seed=0, method=phases, rate=2, schedule="constant", callback=measure)

codes = answers()[:, 8:]
for name, code in zip(left, codes, strict=True):
    print(f"{name} is sent as {code[0]}{code[1]}")
print(f"{len(np.unique(codes, axis=0))} different codes. Theory: 4 patterns need all 2² = 4.")
print(f"A pattern gets across {np.mean(chances[-50:]):.0%} of the time.", end=" ")
print("Theory: with no code, 25% at best.")

figure, axes = plt.subplots(1, 3, figsize=(13, 5), width_ratios=[3, 1, 3], layout="constrained")
places = {name: (4.5 * (k // 4), -(k % 4)) for k, name in enumerate(left + right)}
machine.state = answers()[0]
ns.draw(machine, axes[0], layout=places | {"h1": (2.25, -0.7), "h2": (2.25, -2.3)})
axes[0].set_title("The machine, passing A across")
axes[1].imshow(codes, cmap="gray_r", vmin=-0.1, vmax=1.2)
for (row, column), bit in np.ndenumerate(codes):
    axes[1].text(
        column, row, bit, color="white" if bit else "black", size=18, ha="center", va="center"
    )
axes[1].set(xticks=[0, 1], xticklabels=hidden, yticks=range(4), yticklabels=left, title="Its code")
axes[2].plot(np.mean(chances, axis=1))
axes[2].axhline(1 / 4, color="grey", linestyle=":", label="the best without a code")
axes[2].set(xlabel="learning cycle", ylim=(0, 1), title="The chance that a pattern gets across")
axes[2].legend(frameon=False)
figure.savefig("encoder.png")

# Try this:
# - Change the seed. There are 4! = 24 codes: does the machine prefer any?
# - Set the noise to (0, 0). What happens to the size of the weights?
# - Clamp a pattern on the right instead, and sample. Does the code work both ways?
