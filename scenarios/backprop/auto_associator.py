"""What does a network learn by copying its input through a bottleneck?

Each picture is a spot of light: 144 pixels, but only two facts, its x and its y. A network that
must pass it through 3 neurons can only copy spots, so it cleans noisy ones and fails on the rest.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

rng = np.random.default_rng(0)


def spots(count, width=1.8, height=1.8):
    (rows, columns), (x, y) = np.indices((12, 12)), rng.uniform(2, 9, (2, count, 1, 1))
    pictures = np.exp(-(((columns - x) / width) ** 2 + ((rows - y) / height) ** 2) / 2)
    return pictures.reshape(count, 144)


def errors(pictures, wanted):
    return np.mean((pictures - wanted) ** 2, axis=1)


net, X = ns.mlp([144, 32, 3, 32, 144], output="logistic", seed=0), spots(1000)
ns.train(net, X, X, epochs=100, rate=0.005, schedule="cosine", seed=0)

clean = spots(500)
tests = {"new spots": clean, "noisy spots": clean + rng.normal(0, 0.2, clean.shape)}
tests["streaks"] = spots(500, width=6, height=0.7)
copies = {name: ns.predict(net, pictures) for name, pictures in tests.items()}

kept = 1 - errors(copies["new spots"], clean).mean() / clean.var(axis=0).mean()
variances = np.linalg.svd(clean - clean.mean(axis=0), compute_uv=False) ** 2
print(f"3 neurons keep {kept:.1%} of the variance of new spots.")
print(f"Theory: a linear network could keep at most {variances[:3].sum() / variances.sum():.1%}.")
before, after = (errors(pictures["noisy spots"], clean).mean() for pictures in (tests, copies))
print(f"Copying removes {1 - after / before:.0%} of the noise.", end=" ")
print(f"Theory: at best {1 - 2 / 144:.0%}, as 2 of its 144 directions just move the spot.")
alarm = np.quantile(errors(ns.predict(net, usual := spots(500)), usual), 0.99)
for name in "new spots", "streaks":
    print(f"A bad copy flags {np.mean(errors(copies[name], tests[name]) > alarm):.1%} of {name}.")

figure = plt.figure(figsize=(13, 3.6), layout="constrained")
titles = ["New spots are copied", "Noise is left behind", "Streaks are copied badly"]
for panel, name, title in zip(figure.subfigures(1, 3, wspace=0.06), tests, titles, strict=True):
    panel.suptitle(title, fontsize="x-large")
    rows = {"in": tests[name], "out": copies[name]}
    for row, label in zip(panel.subplots(2, 3), rows, strict=True):
        for ax, picture in zip(row, rows[label], strict=False):
            ax.imshow(picture.reshape(12, 12), cmap="gray_r", vmin=0, vmax=1)
            ax.set(xticks=[], yticks=[])
        row[0].set_ylabel(label, fontsize="large")
figure.savefig("auto_associator.png")

# Try this:
# - Narrow the bottleneck to 2 neurons, then to 1.
# - Plot the code, ns.activity(net, clean)["hidden2"]. Can you find x and y in it?
# - Train on noisy spots with clean targets: see the augment option of ns.train.
