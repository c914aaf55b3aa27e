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
    """Build a multilayer perceptron: layers, each joined all to all to the next.

    The weights are normal, with variance 1 / fan-in, or twice that for "relu". Biases are 0.

    Parameters
    ----------
    sizes : sequence of int or of tuple of int
        Each layer's size or shape, from the inputs to the outputs. `[(28, 28), 300, 10]` takes
        pictures as they are.
    hidden : str or Activation, default "tanh"
        The hidden neurons' activation: "linear", "step", "sign", "logistic", "tanh", "relu",
        "product", "softmax", "max", or an `Activation` of your own.
    output : str or Activation, default "linear"
        The output neurons' activation, with the same options.
    seed : int or numpy.random.Generator, optional
        Fixes the starting weights. By default, each call differs.
    dtype : {"float64", "float32"}, default "float64"
        The precision of the weights and biases.

    Returns
    -------
    Network
        For `train` and `predict`. The groups are "input", "hidden" (or "hidden1", "hidden2", ...)
        and "output".

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.mlp([2, 4, 1], seed=0)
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
    """Build threshold neurons with weights of zero, ready for `train_perceptron`.

    Parameters
    ----------
    inputs : int or tuple of int
        The size or shape of the group "input".
    outputs : int, default 1
        The size of the group "output".
    association : int, default 0
        If not 0, the outputs read this many fixed, random step neurons, the group "association",
        in place of the inputs (Rosenblatt 1958).
    activation : str or Activation, default "step"
        The outputs' activation: usually "step" (0 or 1), "sign" (±1), or "linear" for ADALINE.
    seed : int or numpy.random.Generator, optional
        Fixes the association layer. By default, each call differs.

    Returns
    -------
    Network

    Examples
    --------
    >>> import neurosim as ns
    >>> X, net = [[0, 0], [0, 1], [1, 0], [1, 1]], ns.perceptron(2)
    >>> history = ns.train_perceptron(net, X, [0, 0, 0, 1], seed=0)
    >>> ns.predict(net, X).ravel()
    array([0., 0., 0., 1.])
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
