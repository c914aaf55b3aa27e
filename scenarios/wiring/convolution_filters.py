"""What does a convolution's filter learn, and why share its weights?

Each picture holds a short bar that lies in one of four directions. The networks only ever see bars
in the top half, and are then asked about bars in the bottom half.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

rng, directions = np.random.default_rng(0), np.array([(0, 1), (1, 0), (1, 1), (1, -1)])


def bars(count, rows):
    X, Y = rng.normal(0, 0.1, (count, 16, 16)), rng.integers(4, size=count)
    for picture, direction in zip(X, directions[Y], strict=True):
        middle = rng.choice(rows), rng.integers(3, 13)
        picture[tuple((middle + np.outer(range(-2, 3), direction)).T)] += 1
    return X, Y


training, top, bottom = bars(400, [3, 4, 5]), bars(300, [3, 4, 5]), bars(300, [10, 11, 12])

shared = ns.Network()
maps = ns.convolve(shared.add_group("input", (16, 16), input=True), "maps", 4, size=5)
means = ns.pool(maps, "means", size=12)  # one for each filter, which forgets where the bar was
maps.incoming.weight = 0.6  # all four filters start alike
threshold = shared["maps bias"].outgoing
threshold.weight, threshold.frozen = -2, True  # so that only a whole bar sets one off
outputs = shared.add_group("output", 4, "logistic", output=True)
shared.connect(means, outputs, 100 * np.eye(4))
outputs.bias = -4
outputs.freeze()  # so output k stays off unless filter k finds something
dense = ns.mlp([(16, 16), 16, 4], hidden="relu", output="softmax", seed=0)

print("             synapses  right at the top  at the bottom")
for name, net in {"convolution": shared, "dense": dense}.items():
    ns.train(
        net,
        *training,
        "cross_entropy",
        rate=0.02,
        epochs=25,
        weight_decay=0.01,
        schedule="cosine",
        seed=0,
    )
    seen, unseen = (np.mean(ns.predict(net, X).argmax(axis=1) == Y) for X, Y in (top, bottom))
    print(f"{name:11}  {len(net.synapses):8,}  {seen:16.0%}  {unseen:13.0%}")
print(f"The convolution's filters hold only {ns.filters(maps).size} different weights.")
print("Theory: what shared weights learn in one place, they know everywhere. Guessing gets 25%.")

example = rng.normal(0, 0.1, (16, 16))
for middle, direction in zip([(4, 4), (4, 11), (11, 4), (11, 11)], directions, strict=True):
    example[tuple((middle + np.outer(range(-2, 3), direction)).T)] += 1
figure = plt.figure(figsize=(12, 5.5), layout="constrained")
panels = figure.subplot_mosaic("ab;ac", width_ratios=[1, 2.6])
panels["a"].imshow(example, cmap="gray_r")
panels["a"].set(title="A picture with all four bars", xticks=[], yticks=[])
ns.plot_filters(maps, panels["b"])
panels["b"].set_title("What each filter looks for")
ns.plot_maps(maps, example, panels["c"])
panels["c"].set_title("Where it finds that in the picture")
figure.savefig("convolution_filters.png")

# Try this:
# - Train on bars in every row. How many pictures does the dense network need to catch up?
# - Start the filters at 0.3. Why do these ReLU neurons then learn nothing?
# - Draw the wiring with ns.draw(shared), and then that of ns.lenet().
