"""Where does an LSTM keep what it must remember?

In the embedded Reber grammar the second symbol, T or P, comes again as the last but one. We train a
network to predict each next symbol. Then we give one cell a false memory, and see if it is fooled.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

seen = ns.embedded_reber(256, seed=0)
unseen = ns.embedded_reber(256, seed=1, exclude=seen.text)
net = ns.lstm(inputs=7, cells=6, outputs=7, output="softmax", seed=5)
net.groups["keep"].bias, net.groups["write"].bias = 5, -2
ns.train(net, seen.X, seen.Y, rate=0.02, epochs=60, batch_size=1, schedule="cosine", clip=1, seed=0)
perfect = sum(not wrong.any() for wrong in unseen.mistakes(net))
print(f"{perfect} of 256 new strings are predicted with no mistake.")


def encode(text):
    return [[[symbol == known for known in seen.symbols] for symbol in text]]


def is_fooled(cell, text):
    """Halfway, give a cell the state that the other branch would have left in it."""
    other, half = "P" if text[1] == "T" else "T", len(text) // 2
    false_memory = ns.activity(net, encode("B" + other + text[2:half]))[cell][0, -1]
    net.reset()
    ns.predict(net, encode(text[:half]), carry=True)
    cell.state = false_memory
    answer = ns.predict(net, encode(text[half:-2]), carry=True)[0, -1]
    return seen.symbols[answer.argmax()] == other


cells = net.groups["cell"]
fooled = [np.mean([is_fooled(cell, text) for text in unseen.text[:50]]) for cell in cells]
for cell, share in zip(cells, fooled, strict=True):
    print(f"A false memory in {cell} turns {share:4.0%} of the answers to the other branch.")
print("Theory: 100% for a cell that holds the branch alone, and 0% for one with no part in it.")

best, run = int(np.argmax(fooled)), ns.activity(net, unseen.X[:50])
figure, (left, right) = plt.subplots(1, 2, figsize=(12, 5.5), layout="constrained")
ns.plot_gates(run, best, symbols=unseen.text[0], ax=left)
lines = {}
for text, states in zip(unseen.text, run[cells[best]], strict=False):
    (lines[text[1]],) = right.plot(states[:-1], color="C0" if text[1] == "T" else "C1", alpha=0.5)
right.legend(lines.values(), lines, title="branch")
right.set(xlabel="time (steps)", ylabel="cell")
figure.suptitle(f"Cell {best} on one string, and on 50 strings up to the return of their branch")
figure.savefig("reber_grammar.png")

# Try this:
# - Train ns.elman on the same strings. Which symbols does it get wrong?
# - Make the inner string 100 symbols long, with more S. Does the cell still hold the branch?
# - This seed gives a tidy cell. Try others: does one cell always hold the branch, and no more?
