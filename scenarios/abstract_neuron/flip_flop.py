"""Can neurons with no memory of their own remember a bit?

Two McCulloch-Pitts NOR neurons inhibit each other through synapses with a delay of one step.
"""

import matplotlib.pyplot as plt

import neurosim as ns

net = ns.Network()
set_, reset = net.add_input("set"), net.add_input("reset")
q = net.add_neuron("Q", "step", bias=0.5, output=True)  # fires unless an input does
not_q = net.add_neuron("not Q", "step", bias=0.5)
net.connect(reset, q, weight=-1)
net.connect(set_, not_q, weight=-1)
net.connect(q, not_q, weight=-1, delay=1)
net.connect(not_q, q, weight=-1, delay=1)
not_q.state = 1
sim = ns.Simulation(net)


def press(button, at, duration=2):
    yield sim.env.timeout(at)
    button.state = 1
    yield sim.env.timeout(duration)
    button.state = 0


presses = [(set_, 3), (reset, 10), (set_, 17), (set_, 24)]
for button, at in presses:
    sim.env.process(press(button, at))
sim.run(until=31)

for button, at in presses:
    held = sim.trace.state_at(at + 6)[q.id]
    print(f"Four steps after {button} was let go, Q = {held:g}. Theory: {int(button == set_)}.")

figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5), layout="constrained")
ns.draw(net, ax=left)
ns.plot(sim.trace, ax=right)
figure.suptitle("A flip-flop: Q remembers which button was pressed last")
figure.savefig("flip_flop.png")

# Try this:
# - Press for one step only. Why does the flip-flop then ring?
# - Press both buttons and let go of them together.
# - Make one delay 3. How long must a press now last?
