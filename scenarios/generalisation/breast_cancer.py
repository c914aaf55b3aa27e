"""Can a network diagnose a tumour, and does it know when it is unsure?

Each of 569 biopsies has 30 measurements of its cell nuclei. The data are the Wisconsin Diagnostic
Breast Cancer set of Wolberg, Street and Mangasarian, which scikit-learn ships. This is a lesson,
not a medical tool.
"""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_breast_cancer

import neurosim as ns

X, benign = load_breast_cancer(return_X_y=True)
Y = 1 - benign
train, validate, test = np.split(np.random.default_rng(0).permutation(len(X)), [290, 369])
X = (X - X[train].mean(axis=0)) / X[train].std(axis=0)  # the test cases set nothing, not even this

net = ns.mlp([30, 8, 1], output="logistic", seed=0)
history = ns.train(
    net, X[train], Y[train], "cross_entropy", seed=0, validation=(X[validate], Y[validate])
)

chance, malignant = ns.predict(net, X[test])[:, 0], Y[test] == 1
right, certainty = (chance > 0.5) == malignant, np.maximum(chance, 1 - chance)
print(f"Right on {right.mean():.1%} of {len(test)} unseen cases.", end=" ")
print(f"Always saying benign: {1 - malignant.mean():.1%}.")
print(f"Missed cancers: {np.sum(~right & malignant)}. False alarms: {np.sum(~right & ~malignant)}.")
print("certainty  cases  claimed   right")
for band, name in enumerate(["under 90%", "90 to 99%", "over 99%"]):
    if (cases := np.digitize(certainty, [0.9, 0.99]) == band).any():
        claimed, observed = certainty[cases].mean(), right[cases].mean()
        print(f"{name:9}  {cases.sum():5}  {claimed:7.1%}  {observed:6.1%}")
print("Theory: cross-entropy is lowest at the true chances, so claimed and right should be close.")

figure, (curves, bars) = plt.subplots(1, 2, figsize=(12, 4.5), layout="constrained")
ns.plot(history, curves)
curves.set_title("The validation cases say when to stop")
groups = [chance[~malignant], chance[malignant]]
bars.hist(groups, np.linspace(0, 1, 11), label=["benign", "malignant"], log=True)
bars.axvline(0.5, color="grey", linestyle=":")
bars.set(xlabel="the network's chance of cancer", ylabel="test cases", ylim=(0.6, None))
bars.set_title(f"{right.sum()} of {len(test)} unseen cases are right")
bars.yaxis.set_major_formatter("{x:g}")
bars.spines[["top", "right"]].set_visible(False)
bars.legend(frameon=False, loc="upper left", bbox_to_anchor=(0.15, 1))
figure.savefig("breast_cancer.png")

# Try this:
# - A missed cancer is worse than a false alarm. Choose a lower threshold on the validation cases.
# - Leave out the hidden layer. Was it needed?
# - Split the cases with other seeds. How much of the score is luck?
