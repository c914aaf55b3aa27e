"""Can a network train for too long?

Forty hidden neurons fit 20 noisy points of a sine wave. Another 100 say when to stop or how much to
shrink the weights, and 2,000 more, which choose nothing, give the verdict.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

rng, noise = np.random.default_rng(0), 0.3


def sample(x):
    return x, np.sin(x) + rng.normal(0, noise, len(x))


training, validation = sample(np.linspace(-3, 3, 20)), sample(rng.uniform(-3, 3, 100))
test = sample(rng.uniform(-3, 3, 2000))


def fit(**options):
    net = ns.mlp([1, 40, 1], seed=0)
    net.groups["hidden"].bias = np.linspace(-3, 3, 40)
    return net, ns.train(net, *training, rate=0.02, epochs=10_000, schedule="cosine", **options)


stopped, history = fit(validation=validation, patience=None)  # it goes back to the best epoch
decayed = [fit(weight_decay=decay)[0] for decay in (1e-4, 1e-3, 1e-2, 1e-1)]
nets = {
    "overtrained": fit()[0],
    "stopped early": stopped,
    "small weights": min(decayed, key=lambda net: ns.loss(net, *validation)),
}

figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5), layout="constrained")
ns.plot(history, left)
left.set(xscale="log", yscale="linear", xlim=(10, 10_000), ylim=(0, 0.3))
left.set_title("Training error falls; validation error turns")
x = np.linspace(-3, 3, 400)
right.plot(x, np.sin(x), ":", color="grey", label="the truth")
right.plot(*training, "ko", label="training points", zorder=3)
print("               training mse  test mse  rms weight")
for name, net in nets.items():
    size = np.sqrt(np.mean(net.synapses.weight**2))
    print(f"{name:13}  {ns.loss(net, *training):12.3f}  {ns.loss(net, *test):8.3f}  {size:10.2f}")
    right.plot(x, ns.predict(net, x), label=name, linewidth=2)
print(f"Theory: the truth itself scores {noise**2:.3f}. To do far better is to learn the noise.")
right.set(xlabel="input", ylabel="output", title="What each network learned")
right.legend(frameon=False)
right.spines[["top", "right"]].set_visible(False)
figure.savefig("overtraining.png")

# Try this:
# - Train on 200 points. Is there still a gap?
# - Use 3 hidden neurons. Is a small network a cure too?
# - Set the noise to 0. What does weight decay cost now?
