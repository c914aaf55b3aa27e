"""Why can a Boltzmann machine not learn XOR without a hidden neuron?

The machine should dream only the four rows of the truth table. But synapses join pairs, and in
those rows every pair of neurons looks like two fair coins.
"""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import neurosim as ns

table = np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
rows = [f"{number:03b}" for number in range(8)]
is_true = np.array([row.count("1") % 2 == 0 for row in rows])
places = {"a": (-1, 0), "b": (1, 0), "out": (0, 1.73), "h": (0, 0.58)}

figure, axes = plt.subplots(2, 2, figsize=(11, 8), width_ratios=[2, 3], layout="constrained")
print("hidden  dreams that obey XOR  log-likelihood  theory")
for hidden, best, (drawing, bars) in zip([0, 1], [1 / 8, 1 / 4], axes, strict=True):
    graph = nx.complete_graph(["a", "b", "out"] + ["h"] * hidden)
    machine = ns.Boltzmann.from_graph(graph, levels=(-1, 1), hidden=["h"] * hidden)
    machine.synapses.weight = 0.3  # from 0, a hidden neuron would have nothing to go on
    machine.fit(table, epochs=1500, seed=0, method=ns.Phases(repeats=20), rate=0.3)

    chances = machine.exact().probabilities.reshape(8, -1).sum(axis=1)  # over the hidden states
    obeying, likelihood = chances[is_true].sum(), machine.log_likelihood(table)
    print(f"{hidden:6}  {obeying:20.0%}  {likelihood:14.2f}  at most {np.log(best):.2f}")

    ns.draw(machine, drawing, layout=places, numbers=False)
    strongest = abs(machine.synapses.weight).max()
    drawing.set_title(f"{hidden} hidden: weights of up to {strongest:.2f}")
    bars.bar(rows, chances, color=np.where(is_true, "#009e73", "#d0d3d9"))
    bars.set(ylim=(0, 0.35), xlabel="a, b, out", ylabel="probability")
    bars.set_title(f"{obeying:.0%} of its dreams obey XOR (green)")
figure.savefig("xor_needs_hidden.png")

# Try this:
# - Teach AND instead, changing is_true to match. Does that need a hidden neuron?
# - Print machine.exact().states beside its probabilities. When is the hidden neuron on?
# - Ask for an answer: machine.complete([1, 0, np.nan]).
