"""Why does a cell need a gate to forget with?

Networks predict an endless stream of embedded Reber strings, and nobody resets them between
strings. The cell of 1997 has no keep gate, so it can only add to what it holds.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

short = ns.continual_reber(streams=300, length=50, seed=0)
X, Y = short.X, short.Y
long = ns.continual_reber(streams=1, length=3000, seed=1)
figure, (top, bottom) = plt.subplots(2, figsize=(9, 5.5), layout="constrained", sharex=True)

print("                   mistakes in 3,000 symbols  largest state")
for name, keep_gate, colour in ("with a keep gate", True, "C0"), ("without", False, "C1"):
    for seed in range(3):
        net = ns.lstm(7, 6, 7, "softmax", seed, keep_gate=keep_gate)
        ns.train(net, X, Y, rate=0.02, epochs=20, batch_size=2, schedule="cosine", clip=1, seed=0)
        mistakes = long.mistakes(net)[0].cumsum()
        largest = np.abs(ns.activity(net, long.X)["cell"][0]).max(axis=1)
        print(f"{name:17}  {mistakes[-1]:25}  {largest.max():13.0f}")
        top.semilogy(largest, color=colour, linewidth=0.8)
        bottom.plot(mistakes, color=colour, label=None if seed else name)
print("Theory: with no keep gate a cell can drift by 1 a step, until its tanh is stuck at ±1.")
print("A keep gate of k holds it below 1 / (1 − k), and one that shuts empties it.")

top.set(ylabel="largest cell state", title="Trained on 50 symbols at a time, then left running")
bottom.set(ylabel="mistakes so far", xlabel="symbols")
bottom.legend()
figure.savefig("keep_gate.png")

# Try this:
# - Use ns.plot_gates to find a keep gate that shuts between one string and the next.
# - Give both kinds 16 cells. Can the cells that do not drift make up for those that do?
# - In place of a gate, make the cell leak: set the weight of its loop to 0.9.
