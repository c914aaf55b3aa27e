"""A Boltzmann machine as learning sees it: which neurons the data is for, and what may change."""

from typing import NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.engine.thermal.couplings import feeds
from neurosim.errors import DivergenceError, NeurosimError
from neurosim.graph import Group
from neurosim.graph.matrix import presence, read_matrix, write_matrix
from neurosim.learning.gradient.gradients import trainable


class Machine(NamedTuple):
    """A restricted machine's numbers, as its kernel takes them."""

    weights: Array  # (visible, hidden)
    visible_bias: Array
    hidden_bias: Array
    low: float


class Layers:
    """Working copies of the weights and biases, over the neurons that are present."""

    def __init__(self, visible: Group) -> None:
        self.network = net = visible.network
        self.tables = tables = net.tables
        self.ids, wired = net.neurons.ids, tables.from_values(feeds)
        for neuron in net.neurons[tables.held()[self.ids]][:1]:
            raise NeurosimError(
                f"{neuron.name!r} is clamped, but the data decides that here. Release it first."
            )
        self.visible = self.ids.searchsorted(visible.ids)
        self.hidden = np.setdiff1d(np.arange(len(self.ids)), self.visible)
        self.weights, self.bias, self.low = (
            net.weights.copy(),
            tables.neurons["bias"][self.ids],
            wired.low[self.ids],
        )
        weights, biases = trainable(tables)
        self.free_weights, self.free_biases = read_matrix(tables, weights), biases[self.ids]
        present = presence(tables)
        self.free_weights &= self.free_weights.T & ~np.eye(len(self.ids), dtype=bool)
        inside = any(present[np.ix_(side, side)].any() for side in (self.visible, self.hidden))
        self.restricted = bool(len(self.hidden)) and not inside and np.ptp(self.low) == 0

    def renewed(self, rows: Array) -> tuple["Layers", Array]:
        """After an edit: new working copies, and the data of the neurons that are left."""
        seen = self.ids[self.visible]
        rows = np.ascontiguousarray(rows[:, self.tables.neurons["present"][seen]])
        return Layers(Group(self.network, seen)), rows

    def machine(self, dtype: type | None = None) -> Machine:
        weights = np.asarray(self.weights[np.ix_(self.visible, self.hidden)], dtype)
        bias = np.asarray(self.bias, dtype)
        return Machine(weights, bias[self.visible], bias[self.hidden], float(self.low[0]))

    def adopt(self, machine: Machine) -> None:
        self.weights[np.ix_(self.visible, self.hidden)] = machine.weights
        self.weights[np.ix_(self.hidden, self.visible)] = machine.weights.T
        self.bias[self.visible], self.bias[self.hidden] = machine.visible_bias, machine.hidden_bias

    def write(self) -> None:
        """Give the working copies to the network."""
        if not (np.isfinite(self.weights).all() and np.isfinite(self.bias).all()):
            raise DivergenceError(
                "Training diverged; the network has its last finite weights. Lower the rate."
            )
        with self.tables.writing():
            self.tables.set_neurons(self.ids, "bias", self.bias)
            write_matrix(self.tables, self.weights, learning=True)
