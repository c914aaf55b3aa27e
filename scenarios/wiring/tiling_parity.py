"""How large a network does parity need? Can one grow to that size by itself?

Tiling adds a master unit that does its best, then ancillary units until examples with different
answers look different, and then starts a new layer. It also writes tiling_parity.gif.
"""

from itertools import product

import numpy as np

import neurosim as ns


def parity(bits):
    X = np.array(list(product([-1, 1], repeat=bits)))
    return X, X.prod(axis=1)


print("bits  hidden units  layers  wrong")
for bits in range(2, 8):
    X, y = parity(bits)
    net = ns.tiling(X, y, seed=0)
    hidden, wrong = len(net.neurons) - bits - 1, np.sum(net.classify(X) != y)
    print(f"{bits:4}  {hidden:12}  {len(net.groups) - 1:6}  {wrong:5}")
print("Theory: n hidden units are enough for n bits, if the kth fires when k or more bits are on.")
print("Tiling promises no size, only that each layer's master makes fewer errors than the last.")

history = ns.tiling(*parity(5), seed=0).history
print("\nHow it grew for 5 bits:")
for step in history[1:]:
    print(f"  {step.deed:17}  {step.error:2} errors  ({step.reason})")

figure = ns.plot(history)
figure.suptitle("Tiling grows a network for the parity of 5 bits", fontsize="x-large")
figure.savefig("tiling_parity.png")
ns.animate(history, "tiling_parity.gif")

# Try this:
# - Give the 128 rows of 7 bits random answers. How many units and layers does that take?
# - Grow on half of parity's rows, and classify the rest. Has it learnt the rule?
# - Give each unit only epochs=2 to learn. Does tiling still end with no errors?
