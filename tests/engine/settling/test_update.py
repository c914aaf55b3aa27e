"""The compiled loop does what the update that students read does."""

import numpy as np
import pytest

import neurosim as ns
from neurosim.engine.settling.update import sweep, update


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", [ns.Hopfield, ns.Boltzmann])
def test_the_kernel_flips_the_same_neurons(seed, kind):
    rng, net = np.random.default_rng(seed), kind(12)
    weights = np.triu(rng.integers(-2, 3, (12, 12)), 1) / 10  # so that there are ties
    net.weights, net.neurons.bias = weights + weights.T, rng.integers(-1, 2, 12) / 10
    net.state = np.where(rng.random(12) < 0.5, 1, net.neurons[0].model.low)
    net.neurons[3].clamp()
    by_hand, sim = net.copy(), ns.Simulation(net, order="sequential")
    flips = 0
    for time in range(1, 6):
        sim.run(until=time)
        flips += sweep(by_hand)
        assert np.array_equal(net.state, by_hand.state)
    assert flips == len(sim.trace) > 0


def test_with_noise_a_neuron_is_on_with_the_logistic_chance():
    neuron = ns.Network("settling").add_neuron("a", "sign", bias=0.4)
    noises, on = np.random.default_rng(0).logistic(size=3000), 0
    for noise in noises:
        update(neuron, 2, noise)
        on += neuron.state == 1
    assert on / len(noises) == pytest.approx(1 / (1 + np.exp(-0.4)), abs=0.03)
