"""What does a network look for in a digit, and how little does it take to fool it?

The 1,797 digits of 8×8 pixels are Alpaydin and Kaynak's, from the set that scikit-learn ships.
"""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

import neurosim as ns

digits, rng = load_digits(), np.random.default_rng(0)
X, Y = digits.images / 16, digits.target
train, test = np.split(rng.permutation(len(X)), [1300])
net = ns.mlp([(8, 8), 18, 10], hidden="tanh", output="softmax", seed=0)
ns.train(net, X[train], Y[train], epochs=100, weight_decay=1e-3, schedule="cosine", seed=0)


def accuracy(pictures):
    return np.mean(ns.predict(net, pictures).argmax(axis=1) == Y[test])


# An input's delta is ∂loss/∂pixel. Move each pixel a little way uphill: this is the fast gradient
# sign method of Goodfellow, Shlens and Szegedy.
deltas = ns.gradients(net, X[test], Y[test]).delta["input"]
uphill, step = np.sign(deltas).reshape(-1, 8, 8), 0.12
forged = np.clip(X[test] + step * uphill, 0, 1)
noisy = np.clip(X[test] + step * rng.choice([-1, 1], uphill.shape), 0, 1)

print(f"Right on {accuracy(X[test]):.1%} of {len(test)} unseen digits.")
print(f"With each pixel moved by {step} at random: {accuracy(noisy):.1%}.")
print(f"With each pixel moved by {step} up the gradient: {accuracy(forged):.1%}.")
print("Theory: 64 aimed nudges add up as 64, but random ones only as √64 = 8.")

before, after = ns.predict(net, X[test]), ns.predict(net, forged)
fooled = (before.argmax(axis=1) == Y[test]) & (after.argmax(axis=1) != Y[test])
k = np.argmax(fooled * (after.max(axis=1) > 0.8) * before.max(axis=1))  # a striking case

figure = plt.figure(figsize=(13, 5.5), layout="constrained")
left, right = figure.subfigures(1, 2, width_ratios=[3.2, 1])
left.suptitle("What each hidden neuron responds to", fontsize="x-large")
ns.plot_fields(net.groups["hidden"], ax=left.subplots())
right.suptitle("One digit, and its forgery", fontsize="x-large")
for ax, picture, chances in zip(
    right.subplots(2), (X[test][k], forged[k]), (before[k], after[k]), strict=True
):
    ax.imshow(picture, cmap="gray_r", vmin=0, vmax=1)
    ax.set(xticks=[], yticks=[], xlabel=f"read as {chances.argmax()}, {chances.max():.0%} sure")
figure.savefig("handwritten_digits.png")

# Try this:
# - Train with no weight decay. What happens to the pictures of the weights?
# - Add forgeries of the training digits to the training set. Is it harder to fool?
# - Use the 28×28 digits of ns.mnist(). How small a step is enough with 784 pixels?
