"""Why does gradient descent sometimes never learn XOR, and what gets it out?

A 2-2-1 network has just enough neurons. We start it 40 times. Then we go back to each start that
got stuck, and try three cures, each for as many epochs as before.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
rng, epochs, solved = np.random.default_rng(0), 2000, 0.02


def descend(net, optimizer="sgd", **options):
    return ns.train(net, X, Y, "mse", optimizer, rate=1, epochs=epochs, **options)


def scramble(net):
    net.synapses.weight = rng.normal(0, 1, len(net.synapses))
    net.neurons.bias = 0
    return net


def anneal(net):
    def shake(history):
        heat = max(0, 1 - history.epochs / (0.75 * epochs))
        if history.epochs % 50 == 0:
            net.synapses.weight = net.synapses.weight + rng.normal(0, 2 * heat, len(net.synapses))

    return descend(net, callback=shake)


cures = {
    "plain descent": descend,
    "restart": lambda net: descend(scramble(net)),
    "momentum": lambda net: descend(net, "momentum", momentum=0.9),
    "annealed noise": anneal,
}
starts = [scramble(ns.mlp([2, 2, 1], "tanh", "logistic")) for _ in range(40)]
ends = {start: start.copy() for start in starts}
bad_starts = [start for start, net in ends.items() if descend(net).loss[-1] > solved]
stuck = [ends[start] for start in bad_starts]
print(f"{len(stuck)} of {len(starts)} runs got stuck.", end=" ")
print(f"Their median loss is {np.median([ns.loss(net, X, Y) for net in stuck]):.3f}.")
print("Theory: two rows right and two answered with ½ make (¼ + ¼) / 4 = 0.125.")

best = {}
for name, cure in cures.items():
    runs = sorted((cure(net.copy()) for net in bad_starts), key=lambda history: history.loss[-1])
    result = f"{name}: {sum(run.loss[-1] <= solved for run in runs)} of {len(stuck)} escape"
    best[result] = runs[0]
    print(result)

figure, axes = plt.subplots(1, 2, figsize=(12, 5.4), width_ratios=[2, 3], layout="constrained")
ns.plot_decision(stuck[0], X, Y, axes[0])
ns.plot(best, axes[1])
axes[0].set_title("A network that is stuck")
axes[1].set_title("The best run of each cure")
axes[1].set_ylim(top=30)  # room for the legend
figure.savefig("local_minimum.png")

# Try this:
# - Use 3 hidden neurons, then 8. How many runs get stuck?
# - Print ns.gradients(stuck[0], X, Y).length. Is this a pit, or a long flat valley?
# - Keep the heat at 1 to the end. Why must the noise die down?
