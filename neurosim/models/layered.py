"""Layered networks, as wiring: the multilayer perceptron, and Rosenblatt's perceptron."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import DTypeLike

from neurosim.checks import Array, Seed, check_count, generator
from neurosim.errors import NeurosimError
from neurosim.graph import Group, Network
from neurosim.graph.network import Shape, as_shape
from neurosim.neurons import AnyActivation


def mlp(
    sizes: Sequence[Shape],
    hidden: AnyActivation = "tanh",
    output: AnyActivation = "linear",
    seed: Seed = None,
    *,
    dtype: DTypeLike = "float64",
) -> Network:
    """Layers of these sizes, each joined all to all to the next, with random weights.

    The groups are "input", "hidden" (or "hidden1", "hidden2", ...) and "output".

    >>> mlp([2, 4, 1])
    <Network: 7 neurons, 12 synapses, 2 inputs, 1 output, flowing>
    """
    if np.isscalar(sizes) or len(sizes) < 2:
        raise NeurosimError(f"sizes must list at least the inputs and the outputs, not {sizes!r}.")
    net, rng = Network(dtype=dtype), generator(seed)
    counts = [math.prod(as_shape(size)) for size in sizes]
    net.tables.check_room(sum(counts), sum(a * b for a, b in pairwise(counts)))
    layer = net.add_group("input", sizes[0], input=True)
    for number, size in enumerate(sizes[1:-1], 1):
        layer = add_layer(layer, f"hidden{number if len(sizes) > 3 else ''}", size, hidden, rng)
    add_layer(layer, "output", sizes[-1], output, rng).is_output = True
    return net


def add_layer(below: Group, name: str, size: Shape, activation: AnyActivation, seed: Seed) -> Group:
    """A group fed by all of another."""
    net = below.network
    layer = net.add_group(name, size, activation)
    net.tables.check_room(synapses=len(below) * len(layer))
    net.connect(below, layer, starting_weights(len(below), len(layer), activation, seed))
    return layer


def starting_weights(sources: int, targets: int, activation: AnyActivation, seed: Seed) -> Array:
    """Normal, with variance 1 / fan-in, or twice that for ReLU, which is silent half the time."""
    spread = math.sqrt((2 if activation == "relu" else 1) / sources)
    return generator(seed).normal(0, spread, (sources, targets))


def perceptron(
    inputs: Shape,
    outputs: int = 1,
    association: int = 0,
    activation: AnyActivation = "step",
    seed: Seed = None,
) -> Network:
    """Threshold neurons with weights of zero, ready for `train_perceptron`.

    With `association`, they read that many fixed, random threshold neurons (Rosenblatt 1958).
    """
    net, rng = Network(), generator(seed)
    width = math.prod(as_shape(inputs))
    net.tables.check_room(synapses=width * (check_count("association", association, 0) or outputs))
    layer = net.add_group("input", inputs, input=True)
    if association:
        layer = add_layer(layer, "association", association, "step", rng)
        layer.bias = rng.normal(0, 0.5, association)
        layer.freeze()
    net.connect(layer, net.add_group("output", outputs, activation, output=True), weight=0)
    return net
