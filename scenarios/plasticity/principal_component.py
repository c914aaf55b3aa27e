"""What does a neuron learn if each synapse only sees the activity at its own two ends?

This is the abstract neuron: rates go in, and their weighted sum comes out. Hebb's rule turns its
weights towards the direction in which the inputs vary most, but they grow without bound. Oja's rule
(1982) also forgets, just enough to keep their length at 1.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

X = np.random.default_rng(0).multivariate_normal([0, 0], [[1.0, 0.6], [0.6, 0.6]], size=6000)
component = np.linalg.eigh(X.T @ X).eigenvectors[:, -1]


def learn(rule):
    net = ns.Network()
    inputs, neuron = net.add_group("x", 2, input=True), net.add_neuron("y", "linear")
    synapses = net.connect(inputs, neuron)
    synapses.weight, synapses.plasticity = [-0.2, 0.5], rule
    sim, path = ns.Simulation(net, record=False), [synapses.weight]
    for step, example in enumerate(X, 1):
        inputs.state = example
        sim.run(until=step)
        path.append(synapses.weight)
    return np.array(path)


figure, axes = plt.subplot_mosaic("pa;pl", figsize=(11, 5.2), layout="constrained")
plane = axes["p"]
plane.plot(*X.T, ".", color="lightgrey", markersize=2, label="inputs")
plane.axline((0, 0), component, color="black", linestyle="--", lw=1, label="first component")
print("rule  angle to the first principal component  length")
for rule, colour in (ns.Hebb(rate=0.0012), "#0072b2"), (ns.Oja(rate=0.0012), "#d55e00"):
    name, path = type(rule).__name__, learn(rule)
    lengths = np.linalg.norm(path, axis=1)
    angles = np.degrees(np.arccos(np.minimum(abs(path @ component) / lengths, 1)))
    print(f"{name:5} {angles[-1000:].mean():37.2f}° {lengths[-1]:7.2f}")
    plane.plot(*path.T, "o-", color=colour, lw=2, markevery=[-1], label=f"weights under {name}")
    axes["a"].plot(angles, color=colour, lw=5 if name == "Hebb" else 2, label=name)
    axes["l"].semilogy(lengths, color=colour)
print("Each angle is the mean over the last 1,000 examples.")
print("Theory: both angles tend to 0°. Hebb's length grows exponentially, and Oja's tends to 1.")

plane.set(xlim=(-2, 2), ylim=(-2, 2), aspect="equal", xlabel="input 0", ylabel="input 1")
plane.legend(loc="lower right")
axes["a"].set(ylabel="angle to the component (°)")
axes["a"].legend()
axes["l"].set(xlabel="examples seen", ylabel="length of the weights")
figure.savefig("principal_component.png")

# Try this:
# - Make the rate ten times larger. What does the speed cost?
# - Add 2 to one of the inputs. Which direction is found when the data are not centred?
# - Give Hebb's rule a `decay`. Can any value keep the length steady?
