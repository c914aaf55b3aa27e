"""Which logic gates can one perceptron learn?

A step neuron fires on one side of a straight line. We train one on each of the 16 truth tables.
"""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

X = [[0, 0], [0, 1], [1, 0], [1, 1]]
gates = {"AND": (0, 0, 0, 1), "OR": (0, 1, 1, 1), "XOR": (0, 1, 1, 0), "XNOR": (1, 0, 0, 1)}


def score(net, table):
    return np.sum(ns.predict(net, X)[:, 0] == table)


trained = {table: ns.perceptron(2) for table in product([0, 1], repeat=4)}
for table, net in trained.items():
    net.outputs.bias = -0.5  # steps are whole numbers, so no line will touch a point
    ns.train_perceptron(net, X, table, epochs=100, seed=0)
failed = [table for table, net in trained.items() if score(net, table) < 4]
names = {table: name for name, table in gates.items()}
print(f"One perceptron learned {16 - len(failed)} of 16 gates. Theory: 14.")
print("It failed on", " and ".join(str(names.get(table, table)) for table in failed))
print("Theory: if b < 0, w0 + b ≥ 0 and w1 + b ≥ 0, then w0 + w1 + b > 0: (1, 1) fires too.")

# Two lines can do what one cannot: XOR is "OR, but not AND".
layered = ns.Network()
inputs = layered.add_group("input", 2, input=True)
either, both = layered.add_neuron("or", "step", -0.5), layered.add_neuron("and", "step", -1.5)
layered.connect(inputs, [either, both], weight=1)
layered.connect([either, both], layered.add_neuron("xor", "step", -0.5, output=True), [[1], [-1]])
print(f"With two hidden neurons, XOR has {score(layered, gates['XOR'])} of 4 rows right.")

cases = [(name, trained[gates[name]], "one neuron") for name in ["AND", "OR", "XOR"]]
cases += [("XOR", layered, "three neurons")]
figure, axes = plt.subplots(2, 2, figsize=(8.5, 8), layout="constrained")
for ax, (name, net, size) in zip(axes.flat, cases, strict=True):
    ns.plot_decision(net, X, gates[name], ax, span=(-0.4, 1.4), legend=ax is axes[1, 1])
    ax.set_title(f"{name}, {size}: {score(net, gates[name])} of 4 right")
figure.savefig("logic_gates.png")

# Try this:
# - Train with rule="delta": where do the lines go then?
# - Give XOR a random first layer, ns.perceptron(2, association=20). How few neurons are enough?
# - How many of the 256 gates with three inputs can one perceptron learn?
