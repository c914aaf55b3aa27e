"""Can a network be pruned until its rule can be read from the picture?

In the first MONK's problem (Thrun and others 1991), 432 robots differ in six ways, and a rule
picks half of them. The network sees 124, with one input for each value of each attribute.
"""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

attributes = {
    "head": ["round", "square", "octagon"],
    "body": ["round", "square", "octagon"],
    "smile": ["yes", "no"],
    "holds": ["sword", "balloon", "flag"],
    "jacket": ["red", "yellow", "green", "blue"],
    "tie": ["yes", "no"],
}
robots = [dict(zip(attributes, row, strict=True)) for row in product(*attributes.values())]
features = [(name, value) for name, values in attributes.items() for value in values]
X = np.array([[robot[name] == value for name, value in features] for robot in robots])
Y = np.array([robot["head"] == robot["body"] or robot["jacket"] == "red" for robot in robots])
seen, unseen = np.split(np.random.default_rng(0).permutation(len(X)), [124])

net = ns.Network()
inputs = [net.add_input(f"{name}: {value}") for name, value in features]
hidden = [net.add_neuron(name, "logistic") for name in "ABCDE"]
net.connect(inputs, hidden, "random", seed=1)
net.connect(hidden, [net.add_neuron("yes", "logistic", output=True)], "random", seed=1)
options = {"rate": 0.1, "batch_size": None, "weight_decay": 3e-4, "schedule": "cosine"}
ns.train(net, X[seen], Y[seen], "cross_entropy", epochs=2000, **options)
history = ns.prune(
    net, X[seen], Y[seen], "obs", loss="cross_entropy", tolerance=0.1, tries=8, retrain=options
)

right = (ns.predict(net, X[unseen])[:, 0] > 0.5) == Y[unseen]
print(f"Pruned from {history[0].size} weights and biases to {history[-1].size}.")
print(f"Right on {right.sum()} of {len(unseen)} unseen robots.")
for neuron in net.neurons[~net.neurons.is_input]:
    terms = [f"{synapse.weight:+.1f} [{synapse.source}]" for synapse in neuron.incoming]
    print(f"  {neuron} = {neuron.activation}({' '.join(terms)} {neuron.bias:+.1f})")
used = dict.fromkeys(neuron.name.split(":")[0] for neuron in inputs if len(neuron.outgoing))
print(f"It still looks at: {', '.join(used)}.")
print("Theory: the rule is that head and body have the same shape, or the jacket is red.")

figure, (left, right) = plt.subplots(1, 2, figsize=(13, 6), layout="constrained")
ns.draw(history[0].network, left, legend=False)
left.set_title(f"Trained: {history[0].size} weights and biases")
net.remove([neuron for neuron in inputs if not len(neuron.outgoing)])
rows = sorted(net.inputs, key=lambda neuron: neuron.outgoing[0].target.name)
places = {neuron: (0, -row) for row, neuron in enumerate(rows)}
for neuron in net.neurons[~net.neurons.is_input]:  # each stands level with what feeds it
    places[neuron] = np.mean([places[s.source] for s in neuron.incoming], axis=0) + np.array([3, 0])
ns.draw(net, right, layout=places, numbers=True, legend=False)
right.set_title(f"Pruned to {history[-1].size}: what does each hidden neuron detect?")
figure.savefig("monks_rule.png")

# Try this:
# - Work through the printed sums for a robot with a round head and a square body.
# - Start from other seeds. Many prune to networks that are just as right, but harder to read.
# - Change the rule to the second problem's: exactly two attributes have their first value.
