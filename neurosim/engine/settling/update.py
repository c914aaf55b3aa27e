"""Hopfield's update (1982), neuron by neuron: sum the inputs, and compare with the threshold.

    s_i ← +1 if b_i + Σ w_ij s_j ≥ 0, and otherwise −1

A flip of neuron i changes the energy by −Δs_i × its input, which is never positive. So with
symmetric weights the network must come to rest. With noise, this is a Boltzmann machine.

This is written to be read, for networks with no delays. The compiled loop in `kernel.py` keeps the
summed inputs and adjusts them at each flip, and is tested against it.
"""

from neurosim.engine.ties import tie_of
from neurosim.graph import Network, Neuron
from neurosim.neurons.threshold import fire


def update(neuron: Neuron, temperature: float = 0.0, noise: float = 0.0) -> bool:
    """Give a two-level neuron its next state, and say whether it flipped. `noise` is logistic."""
    graph, old = neuron.network.graph, neuron.state
    input = neuron.bias + sum(
        synapse.weight * source.state for source, synapse in graph.pred[neuron].items()
    )
    keeps = neuron.network.tables.keeps_ties
    neuron.state = fire(input, old, neuron.model.low, tie_of(neuron), keeps, temperature, noise)
    return neuron.state != old


def sweep(net: Network) -> int:
    """Update each free neuron in turn. Returns how many flipped: none, at a fixed point."""
    return sum(update(neuron) for neuron in net if not (neuron.clamped or neuron.is_input))
