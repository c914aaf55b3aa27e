"""Recurrent networks, as wiring: a cell is a few plain neurons and a synapse with a delay of 1.

Nothing else in neurosim knows what a cell is, so any gate can be plotted, clamped, cut or rewired.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from neurosim.checks import Seed, check_count, generator
from neurosim.graph import Group, Network
from neurosim.graph.network import as_shape
from neurosim.models.layered import add_layer
from neurosim.neurons import AnyActivation


class Layer:
    """Helpers to wire one layer of cells. Every group in it has one neuron for each cell."""

    def __init__(self, below: Group, cells: int, suffix: str, rng: np.random.Generator) -> None:
        self.net, self.below, self.cells, self.suffix, self.rng = (
            below.network,
            below,
            cells,
            suffix,
            rng,
        )
        self.parts: dict[str, Group] = {}

    def add(self, name: str, activation: AnyActivation, bias: float = 0) -> Group:
        self.parts[name] = self.net.add_group(name + self.suffix, self.cells, activation, bias)
        return self.parts[name]

    def learnt(self, source: Group, targets: list[Group], delay: int = 0) -> None:
        """Join all of the source to all of the targets, with random weights that will learn."""
        self.net.connect(source, targets, "random", delay, seed=self.rng)

    def each(
        self, source: Group, target: Group, weight: float = 1, delay: int = 0, frozen: bool = True
    ) -> None:
        """Join each cell's neuron in the source to the same cell's neuron in the target."""
        self.net.connect(source, target, weight, delay, pattern="one_to_one", frozen=frozen)

    def fixed(self, name: str, activation: AnyActivation, *sources: Group) -> Group:
        """A group that only combines others, cell by cell, and learns nothing."""
        group = self.add(name, activation)
        group.frozen = True
        for source in sources:
            self.each(source, group)
        return group


def lstm_layer(layer: Layer, peepholes: bool, keep_gate: bool) -> Group:
    """cell = keep × cell one step ago + write × candidate;  hidden = read × tanh(cell)"""
    write = layer.add("write", "logistic")
    keep = [layer.add("keep", "logistic", bias=1)] if keep_gate else []  # remember by default
    read, candidate = layer.add("read", "logistic"), layer.add("candidate", "tanh")
    written = layer.fixed("written", "product", write, candidate)
    kept = [layer.fixed("kept", "product", gate) for gate in keep]
    cell = layer.fixed("cell", "linear", written, *kept)
    layer.each(cell, kept[0] if kept else cell, delay=1)
    hidden = layer.fixed("hidden", "product", read, layer.fixed("squashed", "tanh", cell))

    layer.learnt(layer.below, [write, *keep, read, candidate])
    layer.learnt(hidden, [write, *keep, read, candidate], delay=1)
    if peepholes:
        for gate in [write, *keep, read]:
            layer.each(cell, gate, weight=0, delay=0 if gate is read else 1, frozen=False)
    return hidden


def gru_layer(layer: Layer) -> Group:
    """hidden = candidate + keep × (hidden one step ago − candidate)"""
    reset, keep = layer.add("reset", "logistic"), layer.add("keep", "logistic")
    recalled = layer.add("recalled", "linear")
    admitted = layer.fixed("admitted", "product", reset, recalled)
    candidate, difference = layer.add("candidate", "tanh"), layer.fixed("difference", "linear")
    hidden = layer.fixed(
        "hidden", "linear", candidate, layer.fixed("kept", "product", keep, difference)
    )
    layer.each(admitted, candidate)
    layer.each(hidden, difference, delay=1)
    layer.each(candidate, difference, weight=-1)

    layer.learnt(layer.below, [reset, keep, candidate])
    layer.learnt(hidden, [reset, keep, recalled], delay=1)
    return hidden


def elman_layer(layer: Layer, activation: AnyActivation) -> Group:
    """hidden = f(inputs, hidden one step ago)"""
    hidden = layer.add("hidden", activation)
    layer.learnt(layer.below, [hidden])
    layer.learnt(hidden, [hidden], delay=1)
    return hidden


def recurrent(
    wire: Callable[[Layer], Group],
    inputs: int,
    cells: int,
    outputs: int | None = None,
    output: AnyActivation = "linear",
    seed: Seed = None,
    *,
    gates: int = 1,
    layers: int = 1,
    dtype: DTypeLike = "float64",
) -> Network:
    """Layers of cells that `wire` makes, and a read-out. Without one, the last layer is the output.

    `gates` is how many neurons of a cell are fed by all inputs and cells, for the size check.
    With several layers, "cell1" is the first one's group "cell", and "cell" is that of them all.
    """
    net, rng = Network(dtype=dtype), generator(seed)
    width = math.prod(as_shape(inputs))
    squares = check_count("cells", cells) * check_count("layers", layers) * cells
    net.tables.check_room(cells * layers, gates * (2 * squares + cells * (width - cells)))
    top, stack = net.add_group("input", inputs, input=True), []
    for number in range(1, check_count("layers", layers) + 1):
        stack.append(
            Layer(top, check_count("cells", cells), str(number) if layers > 1 else "", rng)
        )
        top = wire(stack[-1])
    if layers > 1:
        for name in stack[0].parts:
            net.group(name, [layer.parts[name] for layer in stack])
    (top if outputs is None else add_layer(top, "output", outputs, output, rng)).is_output = True
    return net


def lstm(
    inputs: int,
    cells: int,
    outputs: int | None = None,
    output: AnyActivation = "linear",
    seed: Seed = None,
    *,
    peepholes: bool = False,
    keep_gate: bool = True,
    **options: Any,
) -> Network:
    """Build a long short-term memory (Hochreiter and Schmidhuber 1997) from plain neurons.

    Each name on the left is a group with a neuron for each cell. Σ is a learnt sum of the inputs,
    of hidden′ and of a bias, and a prime means one step ago. Weights inside a cell are frozen::

        write, keep, read = logistic(Σ)
        candidate = tanh(Σ)
        written   = write × candidate
        kept      = keep × cell′
        cell      = kept + written
        squashed  = tanh(cell)
        hidden    = read × squashed

    Parameters
    ----------
    inputs : int
        The number of input neurons.
    cells : int
        The number of cells in each layer.
    outputs : int, optional
        The size of a read-out, the group "output". Without one, the last layer's "hidden" is the
        output.
    output : str or Activation, default "linear"
        The read-out's activation, such as "logistic" or "softmax". `mlp` lists them all.
    seed : int or numpy.random.Generator, optional
        Fixes the starting weights. By default, each call differs.
    peepholes : bool, default False
        Show the gates their cell: `write` and `keep` see cell′, and `read` sees cell. These
        weights start at 0.
    keep_gate : bool, default True
        Have the keep gate of Gers, Schmidhuber and Cummins (2000), whose bias starts at 1. Without
        it, cell = cell′ + written.
    **options
        `layers` (1 by default) stacks that many layers: "hidden1" is then the first one's group,
        "hidden" is that of them all, and so for the other groups. `dtype` is "float64" (the
        default) or "float32".

    Returns
    -------
    Network
        A flowing network. `train` and `predict` take its X as (examples, time, inputs).

    Examples
    --------
    >>> import neurosim as ns
    >>> list(ns.lstm(inputs=1, cells=2, seed=0).groups)
    ['input', 'write', 'keep', 'read', 'candidate', 'written', 'kept', 'cell', 'squashed', 'hidden']
    """
    wire = partial(lstm_layer, peepholes=peepholes, keep_gate=keep_gate)
    return recurrent(wire, inputs, cells, outputs, output, seed, gates=3 + keep_gate, **options)


def gru(
    inputs: int,
    cells: int,
    outputs: int | None = None,
    output: AnyActivation = "linear",
    seed: Seed = None,
    **options: Any,
) -> Network:
    """Build gated recurrent units (Cho and others 2014), in the form that torch uses.

    Each name on the left is a group with a neuron for each cell. Σ is a learnt sum of the inputs,
    of hidden′ and of a bias, and a prime means one step ago. Weights inside a cell are frozen::

        reset, keep = logistic(Σ)
        recalled    = Σ, without the inputs
        admitted    = reset × recalled
        candidate   = tanh(admitted + Σ, without hidden′)
        difference  = hidden′ − candidate
        kept        = keep × difference
        hidden      = candidate + kept

    Parameters
    ----------
    inputs : int
        The number of input neurons.
    cells : int
        The number of cells in each layer.
    outputs : int, optional
        The size of a read-out, the group "output". Without one, the last layer's "hidden" is the
        output.
    output : str or Activation, default "linear"
        The read-out's activation, such as "logistic" or "softmax". `mlp` lists them all.
    seed : int or numpy.random.Generator, optional
        Fixes the starting weights. By default, each call differs.
    **options
        `layers` (1 by default) stacks that many layers: "hidden1" is then the first one's group,
        "hidden" is that of them all, and so for the other groups. `dtype` is "float64" (the
        default) or "float32".

    Returns
    -------
    Network
        A flowing network. `train` and `predict` take its X as (examples, time, inputs).

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.gru(inputs=1, cells=4, outputs=2, seed=0)
    >>> ns.predict(net, [[[0], [1], [0]]]).shape
    (1, 3, 2)
    """
    return recurrent(gru_layer, inputs, cells, outputs, output, seed, gates=3, **options)


def elman(
    inputs: int,
    cells: int,
    outputs: int | None = None,
    output: AnyActivation = "linear",
    seed: Seed = None,
    *,
    hidden: AnyActivation = "tanh",
    **options: Any,
) -> Network:
    """Build the simple recurrent network (Elman 1990).

    The group "hidden" is f(Σ), where Σ is a learnt sum of the inputs, of "hidden" one step ago,
    and of a bias.

    Parameters
    ----------
    inputs : int
        The number of input neurons.
    cells : int
        The number of cells in each layer.
    outputs : int, optional
        The size of a read-out, the group "output". Without one, the last layer's "hidden" is the
        output.
    output : str or Activation, default "linear"
        The read-out's activation, such as "logistic" or "softmax". `mlp` lists them all.
    seed : int or numpy.random.Generator, optional
        Fixes the starting weights. By default, each call differs.
    hidden : str or Activation, default "tanh"
        The activation f.
    **options
        `layers` (1 by default) stacks that many layers: "hidden1" is then the first one's group,
        "hidden" is that of them all, and so for the other groups. `dtype` is "float64" (the
        default) or "float32".

    Returns
    -------
    Network
        A flowing network. `train` and `predict` take its X as (examples, time, inputs).

    Examples
    --------
    >>> import neurosim as ns
    >>> list(ns.elman(inputs=1, cells=4, outputs=2, seed=0).groups)
    ['input', 'hidden', 'output']
    """
    return recurrent(
        partial(elman_layer, activation=hidden), inputs, cells, outputs, output, seed, **options
    )
