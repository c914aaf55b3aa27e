"""How does an LSTM cell write, keep and read a value, and what makes it forget?

The weights are set by hand. One SimPy process feeds the cell, and another holds a gate shut.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

net = ns.lstm(inputs=3, cells=1, seed=0)
value, store, ask = net.inputs
write, keep, read, candidate = (
    net[f"{name}[0]"] for name in ("write", "keep", "read", "candidate")
)
net.remove(net.between(net.neurons, [write, keep, read, candidate]))
net.connect(value, candidate, weight=1)
net.connect(store, write, weight=20)  # to store, open the write gate
net.connect(store, keep, weight=-20)  # and drop what was there
net.connect(ask, read, weight=20)
write.bias, keep.bias, read.bias = -10, 10, -10

script = "..S....?...S..?......?..."  # S stores the value of that step, and ? asks for it
values = np.random.default_rng(0).uniform(-1, 1, len(script))  # noise, for the cell to ignore
values[2], values[11] = -0.6, 0.9
sim = ns.Simulation(net)


def feeder():
    for symbol, number in zip(script, values, strict=True):
        net.inputs.state = number, symbol == "S", symbol == "?"
        yield sim.env.timeout(1)


def meddler():
    yield sim.env.timeout(17)
    keep.clamp(0)
    yield sim.env.timeout(2)
    keep.release()


sim.env.process(feeder())
sim.env.process(meddler())
sim.run(until=len(script))

for asked, stored in (7, values[2]), (14, values[11]), (21, 0):
    answer, theory = sim.trace.state_at(asked)[net.outputs[0].id], np.tanh(np.tanh(stored))
    print(f"Step {asked:2}: {answer:z6.2f}. Theory: tanh(tanh({stored:5.2f})) = {theory:z5.2f}.")
print("The keep gate was held shut at steps 17 and 18, which should leave nothing to read.")

figure, (left, right) = plt.subplots(
    1, 2, figsize=(12, 5), layout="constrained", width_ratios=[4, 3]
)
ns.draw_cell(net, ax=left)
ns.plot_gates(sim.trace, symbols=script, ax=right)
figure.suptitle("S stores a value and ? asks for it. At steps 17 and 18 we hold keep shut.")
figure.savefig("memory_cell.png")

# Try this:
# - Set keep.bias to 2. By what factor does the memory fade in each step?
# - Cut the synapse from store to keep. What does the second S do now?
# - Hold the read gate open instead. Does reading disturb the memory?
