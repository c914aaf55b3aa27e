"""`gradients`: how the loss depends on every weight and bias, for many examples at once.

The kernel does what `backprop.py` does neuron by neuron, but layer by layer and through time.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array
from neurosim.engine import kernels
from neurosim.engine.flowing.examples import Data, Loss, as_data
from neurosim.engine.flowing.plan import plan
from neurosim.engine.flowing.propagation import Activity, Readings, activity_in, walk
from neurosim.engine.flowing.workspace import (
    Numbers,
    Work,
    numbers,
    own_activations,
    widest,
    workspace,
)
from neurosim.engine.sharing import sharing
from neurosim.errors import NeurosimError
from neurosim.graph import Activation, Network, Neuron, Synapse, Synapses
from neurosim.graph.network import SomeNeurons
from neurosim.graph.storage.blocks import FROZEN, PRESENT
from neurosim.graph.storage.changes import exclusive
from neurosim.graph.storage.columns import aligned_zeros
from neurosim.graph.storage.models import model_of
from neurosim.graph.storage.tables import Tables


@dataclass(frozen=True, repr=False, eq=False)
class PerPart:
    """A number for each weight and bias. Index it with synapses, or with neurons for biases."""

    network: Network
    weights: Array  # by id
    biases: Array

    def __getitem__(self, part: Synapse | Synapses | SomeNeurons) -> Any:
        net = self.network
        one = isinstance(part, Synapse | Neuron) or (isinstance(part, str) and part in net)
        values, ids = (
            (self.weights, net.synapse_ids(part))
            if isinstance(part, Synapse | Synapses)
            else (self.biases, net.ids_of(part))
        )
        if (ids >= len(values)).any():
            raise NeurosimError(f"{part!r} was added after these values were computed.")
        return values.item(ids[0]) if one else values[ids]


@dataclass(frozen=True, repr=False, eq=False)
class Gradients(PerPart):
    """The gradient of the mean loss, and what went into it. `gradients` gives one.

    `g[synapse]` is the gradient of a weight, and `g[neuron]` or `g[name]` that of a bias. A group
    or a selection of synapses gives an array. `plot` draws it on the network.

    `output`, `input` and `delta` are indexed by neuron or group, and give a value for each example.

    Attributes
    ----------
    network : Network
        The network that was measured.
    weights, biases : ndarray
        The gradients, by synapse id and by neuron id.
    loss : float
        The mean loss.
    length : float
        The length of the gradient, over the weights and biases that are not frozen.
    output : Activity
        Each neuron's output.
    delta : Readings
        Each neuron's δ = ∂loss/∂input.
    """

    loss: float
    length: float  # of the gradient, over the weights and biases that are not frozen
    output: Activity
    delta: Readings

    @property
    def input(self) -> Readings:
        """Each neuron's summed input in each example. Index it by neuron or group."""
        return self.output.input

    def __repr__(self) -> str:
        return f"<Gradients: loss {self.loss:.6g}, length {self.length:.4g}, by synapse or neuron>"


@exclusive
def gradients(network: Network, X: ArrayLike, Y: ArrayLike, loss: Loss | None = None) -> Gradients:
    """Compute the exact gradient of the mean loss by backprop. Nothing is changed.

    A neuron's delta is δ = ∂loss/∂input = f′(input) × Σ weight × δ over the neurons that it feeds.
    A synapse's gradient is its signal × its target's δ, summed over the examples. Synapses that
    share a weight each report the gradient of that weight.

    Parameters
    ----------
    network : Network
        A flowing network.
    X, Y : array_like
        The inputs, and the wanted outputs or class labels, as for `train`.
    loss : {"mse", "cross_entropy"}, optional
        As for `train`: by default cross-entropy for softmax outputs, and for linear ones that are
        given class labels; otherwise mse.

    Returns
    -------
    Gradients
        Index it with a synapse for a weight's gradient, or with a neuron for a bias's. It also has
        the `loss`, and each neuron's `input`, `output` and `delta`.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network()
    >>> x, y = net.add_input("x"), net.add_neuron("y", "linear", output=True)
    >>> synapse = net.connect(x, y, weight=0.5)
    >>> g = ns.gradients(net, [[2]], [3])  # the output is 1, and 3 is wanted
    >>> print(g.loss, g.delta[y], g[synapse])
    4.0 [-4.] -8.0
    """
    tables = network.tables
    data, form = as_data(tables, X, Y, loss)
    work = workspace(
        tables, tables.from_structure(plan), *data.X.shape[1::-1], backward=True, keeps=True
    )
    mean, into = mean_gradient(tables, data, work)
    output = activity_in(network, work, data, form)
    deltas = work.errors[len(work.errors) - output.values.size :].reshape(output.values.shape)
    delta = Readings(network, deltas, data.lengths, form)
    return Gradients(network, into.weights, into.bias, mean, length(tables, into), output, delta)


def mean_gradient(tables: Tables, data: Data, work: Work | None = None) -> tuple[float, Numbers]:
    """The mean loss over all the data, and its gradient."""
    tables.from_structure(check_differentiable)
    steps, own, (count, times, _) = tables.from_structure(plan), numbers(tables), data.X.shape
    work = work or workspace(tables, steps, times, min(count, widest(tables, times)), backward=True)
    into, total, terms = zeros_like(own), 0.0, 0
    for _, values, tally in walk(tables, data, work):
        with own_activations(tables):
            kernels.flowing.backpropagate(
                steps, own, work, times, values.shape[2], data.loss, 1.0, into
            )
        total, terms = total + tally[0], terms + tally[1]
    for summed in (into.weights, into.bias, work.errors):
        summed /= terms
    tables.from_structure(sharing).pool(into.weights)
    return total / terms, into


def zeros_like(own: Numbers) -> Numbers:
    weights = aligned_zeros(len(own.weights), own.weights.dtype)
    return own._replace(weights=weights, bias=np.zeros_like(own.bias))


def length(tables: Tables, gradient: Numbers) -> float:
    weights, biases = trainable(tables)
    weights[tables.from_structure(sharing).followers] = False
    return float(
        np.hypot(np.linalg.norm(gradient.weights[weights]), np.linalg.norm(gradient.bias[biases]))
    )


def trainable(tables: Tables) -> tuple[Array, Array]:
    """Masks of the weights and of the biases that learning may change."""
    neurons = tables.neurons
    biases = neurons["present"] & ~neurons["is_input"] & ~neurons["frozen"]
    return tables.synapses["flags"] & (PRESENT | FROZEN) == PRESENT, biases


def check_differentiable(tables: Tables) -> None:
    """Refuse a neuron with no slope that stands between something to learn and an output."""
    flat = ~tables.traits.has_slope & ~tables.held()
    if not flat.any():
        return
    (ids, sources, targets), (weights, learning) = tables.listing(), trainable(tables)
    learning[targets[weights[ids]]] = True
    outputs = tables.neurons["is_output"] & tables.neurons["present"]
    for neuron in np.flatnonzero(
        flat & reached(learning, sources, targets) & reached(outputs, targets, sources)
    )[:1]:
        name, activation = tables.names[neuron], model_of(tables, int(neuron))
        if isinstance(activation, Activation):
            raise NeurosimError(
                f"Backprop through {name!r} needs the derivative of {activation!r}."
            )
        raise NeurosimError(
            f"{name!r} is a {activation} neuron, whose slope is zero, so backprop cannot pass it. "
            'Use ns.train_perceptron, with rule="perceptron" or "delta", or a logistic neuron, '
            "or freeze it and everything before it."
        )


def reached(start: Array, sources: Array, targets: Array) -> Array:
    """A mask of the neurons that some path leads to from those of another mask, those included."""
    from scipy.sparse import csgraph, csr_array

    graph = csr_array((np.ones(len(sources)), (sources, targets)), shape=(len(start), len(start)))
    return np.isfinite(csgraph.dijkstra(graph, indices=np.flatnonzero(start), min_only=True))
