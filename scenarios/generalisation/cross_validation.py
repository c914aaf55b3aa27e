"""How many hidden neurons are best, and why not just try them all on the test set?

With 60 noisy points to train on and 30 to test on, one way to choose a size is cross-validation
on the 60. Another is to keep whichever network does best on the 30. To average out the luck, this
is repeated for 15 training sets, each with 200 test sets. Another 6,000 points give the true error.
"""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.base import clone
from sklearn.datasets import make_moons
from sklearn.model_selection import GridSearchCV

import neurosim as ns

sizes, test_size = [0, 1, 2, 3, 4, 8, 16, 32], 30
X, y = make_moons(200 * test_size, noise=0.3, random_state=1000)
world = make_moons(6000, noise=0.3, random_state=1001)
curves, honest, peeking = [], [], []
for seed in range(15):
    training = make_moons(60, noise=0.3, random_state=seed)
    model = ns.sklearn.Classifier(epochs=150, rate=0.1, batch_size=None, random_state=seed)
    search = GridSearchCV(model, {"hidden": sizes}, cv=5, refit=False).fit(*training)
    models = [clone(model).set_params(hidden=size).fit(*training) for size in sizes]
    wrong = [fitted.predict(X) != y for fitted in models]
    tests = np.reshape(wrong, (len(sizes), -1, test_size)).mean(axis=2)  # by size and test set
    truth = np.array([1 - fitted.score(*world) for fitted in models])
    honest.append([tests[search.best_index_].mean(), truth[search.best_index_]])
    peeking.append([tests.min(axis=0).mean(), truth[tests.argmin(axis=0)].mean()])
    curves.append([1 - search.cv_results_["mean_test_score"], truth])

validated, true = 100 * np.mean(curves, axis=0)
print(f"On average, cross-validation favours {sizes[validated.argmin()]} hidden neurons.", end=" ")
print(f"The truth favours {sizes[true.argmin()]}.")
print("size chosen by    error reported  true error  flattery")
errors = {"cross-validation": honest, "the test set": peeking}
means = 100 * np.mean(list(errors.values()), axis=1)
for way, (reported, actual) in zip(errors, means, strict=True):
    print(f"{way:16}  {reported:13.1f}%  {actual:9.1f}%  {actual - reported:8.1f}")
print("Theory: a test that chose nothing is right on average. The best of several is partly luck.")

figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5), layout="constrained")
left.plot([str(size) for size in sizes], validated, "o-", label="cross-validation")
left.plot(true, "o-", label="the truth")
left.set(xlabel="hidden neurons", title="Error by size, estimated and true")
for k, label in enumerate(["reported on the test set", "the truth"]):
    right.bar_label(right.bar(np.arange(2) + 0.36 * k, means[:, k], 0.34, label=label), fmt="%.1f")
right.set_xticks([0.18, 1.18], [f"chosen by {way}" for way in errors])
right.set(title="What is reported, and what is true", ylim=(0, 1.3 * means.max()))
for ax in left, right:
    ax.set_ylabel("wrong (%)")
    ax.legend(frameon=False)
    ax.spines[["top", "right"]].set_visible(False)
figure.savefig("cross_validation.png")

# Try this:
# - Test on 300 points. How much flattery is left?
# - Choose among 30 seeds of one size, by the test set. Is the winner truly any better?
# - Set weight_decay=0 and train ten times as long. What happens to the large networks?
