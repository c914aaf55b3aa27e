"""How can smooth steps add up to any function?

Two opposed logistic neurons make a ridge. Two ridges and a threshold make a bump. Enough bumps,
each of the right height, make any continuous surface. Nothing here is trained.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns


def surface(x, y):
    return 0.5 + 0.5 * np.sin(2 * np.pi * x) * np.cos(np.pi * y)


def ridge(source, centre, width, sharpness):
    """Two neurons: the first minus the second is 1 near the centre, and 0 elsewhere."""
    net, steep = source.network, sharpness / width
    edges = [net.add_neuron(None, "logistic", -steep * (centre + s * width)) for s in (-0.5, 0.5)]
    net.connect(source, edges, weight=steep)
    return edges


def bumps(centres, width, sharpness, height):
    net = ns.Network()
    x, y, total = net.add_input("x"), net.add_input("y"), net.add_neuron("total", output=True)
    columns, rows = ({c: ridge(source, c, width, sharpness) for c in centres} for source in (x, y))
    for a, column in columns.items():
        for b, row in rows.items():
            bump = net.add_neuron(None, "logistic", bias=-1.5 * sharpness)  # it needs both ridges
            net.connect(column + row, bump, weight=sharpness * np.c_[[1, -1, 1, -1]])
            net.connect(bump, total, weight=height(a, b))
    return net


one = ns.Network()
x, y = one.add_input("x"), one.add_input("y")
one.connect(ridge(x, 0.5, 0.4, 10), one.add_neuron("total", output=True), weight=[[1], [-1]])
shown = {"A ridge": one, "A bump": bumps([0.5], 0.4, 10, lambda a, b: 1)}

points, errors = np.random.default_rng(0).random((5000, 2)), []
print("bumps  neurons  rms error")
for side in [4, 8, 16, 32]:
    net = bumps((np.arange(side) + 0.5) / side, 1 / side, 1000, surface)
    errors.append(np.sqrt(ns.loss(net, points, surface(*points.T))))
    print(f"{side**2:5}  {len(net.neurons):7}  {errors[-1]:9.3f}")
    if side in (4, 16):
        shown[f"{side**2} bumps: error {errors[-1]:.2f}"] = net
print(f"Halving the width divides the error by {(errors[0] / errors[-1]) ** (1 / 3):.1f}.")
print("Theory: by 2, for flat tiles. The price is 2^d times the bumps, with d inputs.")

figure, axes = plt.subplots(2, 2, figsize=(9, 8), layout="constrained")
for ax, (title, net) in zip(axes.flat, shown.items(), strict=True):
    ns.plot_decision(net, ax=ax, span=(0.01, 0.99), threshold=0.5)
    ax.set_title(title)
figure.savefig("ridges_and_bumps.png")

# Try this:
# - Train ns.mlp([2, 10, 1]) on the same surface. How many bumps is it worth?
# - Give the surface a cliff. How fast does the error fall now?
