"""A Boltzmann machine as learning sees it: which neurons the data is for, and what may change."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.engine.thermal.couplings import couplings
from neurosim.errors import DivergenceError, NeurosimError
from neurosim.graph import Group
from neurosim.graph.matrix import presence, read_matrix, write_matrix
from neurosim.graph.storage.blocks import Dense
from neurosim.learning.gradient.gradients import trainable


class Machine(NamedTuple):
    """A restricted machine's numbers, as its kernel takes them."""

    weights: Array  # (visible, hidden)
    visible_bias: Array
    hidden_bias: Array
    low: float

    def transposed(self) -> "Machine":
        """The same with its two layers exchanged."""
        return Machine(self.weights.T, self.hidden_bias, self.visible_bias, self.low)


class Layers:
    """`visible` and `hidden` are places among `ids`, the neurons that are present."""

    def __init__(self, visible: Group) -> None:
        self.network = net = visible.network
        self.tables = tables = net.tables
        self.ids, self.low = net.neurons.ids, tables.from_values(couplings).low[net.neurons.ids]
        for neuron in net.neurons[tables.held()[self.ids]][:1]:
            raise NeurosimError(
                f"{neuron.name!r} is clamped, but the data decides that here. Release it first."
            )
        self.visible = self.ids.searchsorted(visible.ids)
        self.hidden = np.setdiff1d(np.arange(len(self.ids)), self.visible)
        free, biases = trainable(tables)
        self.bias, self.free_biases = tables.neurons["bias"][self.ids], biases[self.ids]
        self.free_weights = (matrix := read_matrix(tables, free)) & matrix.T
        np.fill_diagonal(self.free_weights, False)
        present = presence(tables)
        inside = any(present[np.ix_(side, side)].any() for side in (self.visible, self.hidden))
        self.restricted = bool(len(self.hidden)) and not inside and np.ptp(self.low) == 0
        self.across = np.ix_(self.visible, self.hidden)
        self.head_start: Array | None = None  # to add to the weights, with the first batches

    def renewed(self, rows: Array) -> tuple["Layers", Array]:
        """After an edit: the new layers, and the data of the neurons that are left."""
        seen = self.ids[self.visible]
        rows = np.ascontiguousarray(rows[:, self.tables.neurons["present"][seen]])
        return Layers(Group(self.network, seen)), rows

    @cached_property
    def _blocks(self) -> list[Dense]:
        """The blocks from visible to hidden and back, if they are all that the network has."""
        sides = self.ids[self.visible], self.ids[self.hidden]
        blocks = [
            block
            for block, ends in zip(self.tables.blocks, (sides, sides[::-1]), strict=False)
            if isinstance(block, Dense)
            and all(map(np.array_equal, (block.sources, block.targets), ends))
        ]
        return blocks if self.tables.synapses.count == 2 * math.prod(map(len, sides)) else []

    def machine(self) -> Machine:
        """Its weights are the network's own, or gathered from them if it was wired another way."""
        if len(self._blocks) == 2:
            weights = self._blocks[0].matrix(self.tables.synapses["weight"])
        else:
            weights = self.network.weights[self.across]
        return Machine(weights, self.bias[self.visible], self.bias[self.hidden], float(self.low[0]))

    @contextmanager
    def learning(self) -> Iterator[Machine]:
        """Change the machine inside this. Then the reverse synapses and the biases follow."""
        with self.tables.rewriting():
            machine = self.machine()
            before = machine.weights.copy()
            try:
                if self.head_start is not None:
                    machine.weights[:] += self.head_start * self.free_weights[self.across]
                    self.head_start = None
                yield machine
                _check_finite(*machine[:3])
            except BaseException:
                machine.weights[:] = before
                raise
            self.bias[self.visible], self.bias[self.hidden] = machine[1:3]
            if len(self._blocks) == 2:
                self._blocks[1].matrix(self.tables.synapses["weight"])[:] = machine.weights.T
                self.tables.set_neurons(self.ids, "bias", self.bias)
            else:
                weights = np.zeros(self.free_weights.shape)
                weights[self.across] = machine.weights
                self.write(weights + weights.T)

    def write(self, weights: Array) -> None:
        """Give the network a whole matrix of weights, and the biases."""
        _check_finite(weights, self.bias)
        with self.tables.writing():
            self.tables.set_neurons(self.ids, "bias", self.bias)
            write_matrix(self.tables, weights, learning=True)


def _check_finite(*arrays: Array) -> None:
    if not all(np.isfinite(array).all() for array in arrays):
        raise DivergenceError(
            "Training diverged; the network has its last finite weights. Lower the rate."
        )
