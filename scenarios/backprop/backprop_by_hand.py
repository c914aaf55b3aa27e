"""What does one step of backprop do to each weight?

First a network that already computes XOR, then one that does not yet, with every sum written out.
"""

import matplotlib.pyplot as plt

import neurosim as ns

X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


def wire(n2, n3, n4):
    """Each logistic neuron is given as two weights and a bias."""
    net = ns.Network()
    inputs = [net.add_input("x0"), net.add_input("x1")]
    for name, sources, row in ("n2", inputs, n2), ("n3", inputs, n3), ("n4", ["n2", "n3"], n4):
        neuron = net.add_neuron(name, "logistic", bias=row[2], output=name == "n4")
        net.connect(sources[0], neuron, weight=row[0])
        net.connect(sources[1], neuron, weight=row[1])
    return net


solved = wire(n2=(-4.8, 4.6, -2.6), n3=(5.1, -5.2, -3.2), n4=(5.9, 5.2, -2.7))
print(f"The solved network answers {ns.predict(solved, X)[:, 0].round(3)}. XOR is {Y}.\n")

net = wire(n2=(-0.5, 1, -0.5), n3=(-0.5, 1, -1), n4=(0.1, -0.5, 1))
gradients, rate = ns.gradients(net, X, Y), 0.5
print(ns.backprop_table(net, X, Y, rate))

figure, axes = plt.subplots(2, 2, figsize=(12, 9), layout="constrained")
ns.draw(solved, axes[0, 0]).set_title("A network that computes XOR")
ns.plot_decision(solved, X, Y, axes[0, 1])
axes[0, 1].set_title("Its output for every input")
ns.draw(net, axes[1, 0]).set_title("A network that has yet to learn")
ns.plot(gradients, axes[1, 1])
axes[1, 1].set_title("Its gradients shrink on the way back")
figure.savefig("backprop_by_hand.png")

ns.train(net, X, Y, optimizer="sgd", rate=rate, epochs=1, batch_size=None)
before, after = gradients.loss, ns.loss(net, X, Y)
print(f"\nThe step took the loss from {before:.9f} to {after:.9f}: down {before - after:.5f}.")
print(f"Theory: a small step lowers it by rate × |gradient|² = {rate * gradients.length**2:.5f}.")

# Try this:
# - Nudge one weight by 1e-6. Does ns.loss change by its gradient × 1e-6?
# - Raise the rate. When does the theory fail, and when does the loss go up?
# - See why the gradients shrink: ns.plot_activations("logistic", "tanh", "relu").
