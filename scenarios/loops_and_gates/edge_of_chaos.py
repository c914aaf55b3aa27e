"""What does a recurrent network do by itself as its synapses grow stronger?

Random weights, scaled by a gain, join N tanh neurons. We run the network twice, from states that
differ by a hair. The Lyapunov exponent is the rate at which that difference grows.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

N, STEPS = 30, 1500
rng = np.random.default_rng(1)
weights = rng.normal(size=(N, N))
weights /= np.abs(np.linalg.eigvals(weights)).max()  # so that rest turns unstable at a gain of 1
kick = rng.normal(size=N)


def run(gain):
    net = ns.Network()
    push = net.add_group("push", N, input=True)
    neurons = net.add_group("neuron", N, "tanh")
    net.connect(push, neurons, pattern="one_to_one")
    net.connect(neurons, neurons, gain * weights, delay=1)
    X = np.zeros((2, STEPS, N))
    X[:, 0] = kick
    X[1, STEPS // 2] = 1e-9  # the hair, once the network has settled into its ways
    return ns.activity(net, X)[neurons][:, STEPS // 2 :]


figure, rows = plt.subplots(3, 2, figsize=(11, 6), layout="constrained", width_ratios=[4, 1])
print("gain  Lyapunov exponent  behaviour")
for gain, (course, portrait) in zip((0.9, 1.2, 3.0), rows, strict=True):
    first, second = run(gain)
    gap = np.linalg.norm(first - second, axis=1)
    end = np.flatnonzero(gap.cumsum() < 1e-3)[-1]  # while the difference is still small
    exponent = np.log(gap[end] / gap[0]) / end
    moves = np.ptp(first[-100:], axis=0).max() > 1e-6
    behaviour = "chaos" if exponent > 0.01 else "oscillation" if moves else "fixed point"
    print(f"{gain:4}  {exponent:z17.3f}  {behaviour}")
    course.plot(first[:160, 0], label="one run")
    course.plot(second[:160, 0], "--", label="after a push of 10⁻⁹")
    course.set(title=f"gain {gain}: {behaviour}", ylabel="neuron 0", ylim=(-1.1, 1.1))
    portrait.plot(first[:, 0], first[:, 1], ".", markersize=3)
    portrait.set(ylabel="neuron 1", xlim=(-1.1, 1.1), ylim=(-1.1, 1.1), aspect="equal")
print(f"Theory: at rest ln(gain), and ln(0.9) = {np.log(0.9):.3f}. On a loop 0. In chaos above 0.")

course.set_xlabel("time (steps)")
portrait.set_xlabel("neuron 0")
rows[0, 0].legend(ncols=2)
figure.savefig("edge_of_chaos.png")

# Try this:
# - Plot the exponent for gains from 0.5 to 4. Are there calm windows within the chaos?
# - Take 300 neurons. How wide is the range of gains that oscillate now?
# - Make the weights symmetric, as in a Hopfield memory. Can there still be chaos?
