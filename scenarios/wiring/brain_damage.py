"""Which synapses can a network spare: the smallest, or those that the loss is flattest along?

One trained network is cut down by optimal brain damage (OBD), by magnitude and at random. The 1,797
digits of 8×8 pixels are Alpaydin and Kaynak's, from the set that scikit-learn ships.
"""

import matplotlib.pyplot as plt
from sklearn.datasets import load_digits

import neurosim as ns

X, Y = load_digits(return_X_y=True)
training, test = (X[:1200] / 16, Y[:1200]), (X[1200:] / 16, Y[1200:])
trained = ns.mlp([64, 16, 10], hidden="relu", output="softmax", seed=0)
ns.train(trained, *training, epochs=60, schedule="cosine", seed=0)
size = len(trained.synapses) // 4
print(
    f"With all {len(trained.synapses):,} synapses, the loss is {ns.loss(trained, *training):.3f}."
)
print(f"With {size} left:               training loss  right on unseen digits")

figure, panels = plt.subplots(1, 2, figsize=(12, 4.5), sharey=True, layout="constrained")
retraining = {"without retraining": False, "with retraining": {"epochs": 10}}
for ax, (title, retrain) in zip(panels, retraining.items(), strict=True):
    histories = {}
    for method in "obd", "magnitude", "random":
        net = trained.copy()
        histories[method] = history = ns.prune(
            net, *training, method, seed=0, parts="synapses", size=size, retrain=retrain
        )
        right = (ns.predict(net, test[0]).argmax(axis=1) == test[1]).mean()
        print(f"{method:9} {title:18}  {history[-1].error:13.3f}  {right:22.1%}")
    ns.plot(histories, ax)
    ax.set(title=f"Pruning {title}", yscale="log")
    ax.yaxis.set_major_formatter("{x:g}")
print("Theory: a cut costs about h w²/2, where h is the loss's curvature. Magnitude ignores h.")
figure.savefig("brain_damage.png")

# Try this:
# - Add "obs", which also moves the other weights to make up for each cut. Does it need retraining?
# - Draw ns.plot_fields(net.groups["hidden"], shape=(8, 8)) after OBD. Which pixels went first?
# - Cut whole neurons, with parts="neurons" and size=8. Is that cheaper than cutting synapses?
