"""`predict` and `activity`: a flowing network's response to many examples at once.

They give the values that a `Simulation` gives event by event, by walking the plan instead.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array
from neurosim.engine import kernels
from neurosim.engine.flowing.examples import Data, Form, Loss, as_data, as_inputs, in_form
from neurosim.engine.flowing.plan import plan
from neurosim.engine.flowing.workspace import (
    Spares,
    Work,
    next_step,
    numbers,
    own_activations,
    read_past,
    widest,
    workspace,
    write_past,
)
from neurosim.errors import DivergenceError, NeurosimError
from neurosim.graph import Network, Neuron
from neurosim.graph.handle import counted
from neurosim.graph.network import SomeNeurons
from neurosim.graph.storage.changes import Change, exclusive
from neurosim.graph.storage.tables import Tables


@exclusive
def predict(network: Network, X: ArrayLike, *, carry: bool = False) -> Any:
    """Give a flowing network's outputs for each example, or for each step of each sequence.

    Each sequence starts at rest, and the network is left as it was. A clamped neuron keeps its
    state in every example, and no plasticity applies.

    Parameters
    ----------
    network : Network
        A flowing network with outputs. Any delays must be whole numbers.
    X : array_like
        (examples, inputs), (examples, time, inputs), or a list of (time, inputs) sequences of any
        lengths. A network with delays needs sequences. One without also takes one flat example. If
        the inputs are one grid, each example may have its shape.
    carry : bool, default False
        If True, one sequence goes on from the network's state and leaves it in its last.
        `net.reset()` brings it to rest.

    Returns
    -------
    ndarray or list of ndarray
        In the form of X, with outputs in place of inputs. It is a list if the lengths differ.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network()
    >>> x = net.add_group("x", 2, input=True)
    >>> _ = net.connect(x, net.add_neuron("and", "step", bias=-1.5, output=True))
    >>> ns.predict(net, [[0, 1], [1, 1]])
    array([[0.],
           [1.]])
    """
    tables = network.tables
    (data, form), steps = as_inputs(tables, X), tables.from_structure(plan)
    if not len(steps.outputs):
        raise NeurosimError("The network has no outputs: add a neuron with output=True.")
    if carry:
        return activity(network, X, carry=True)[network.outputs]
    count, times, _ = data.X.shape
    answers = np.empty((count, times, len(steps.outputs)), data.X.dtype)
    own = numbers(tables)
    spare, width = tables.from_structure(Spares), min(count, widest(tables, times)) or 1
    work = spare.pop((times, width), None) or workspace(tables, steps, times, width)
    with own_activations(tables):
        for first in range(0, count, width):
            kernels.flowing.respond(
                steps, own, work, data, first, min(width, count - first), answers
            )
    spare.keep(times, work)
    return in_form(answers, data.lengths, form)


@exclusive
def loss(network: Network, X: ArrayLike, Y: ArrayLike, loss: Loss | None = None) -> float:
    """Give the mean loss on some examples, as `train` and `gradients` measure it.

    Parameters
    ----------
    network : Network
        A flowing network with outputs. It is left as it was.
    X : array_like
        (examples, inputs), (examples, time, inputs), or any other form that `predict` takes.
    Y : array_like
        The targets, as (examples, outputs) or as class labels 0, 1, 2, ... For sequences those are
        for the last step; with a time axis after the first, they are for every step. The masked
        entries of a `numpy.ma` array do not count.
    loss : {"mse", "cross_entropy"}, optional
        "mse" is the mean of (output − y)² over examples and outputs. "cross_entropy" is the mean of
        −Σ y log p over examples, for softmax outputs or for linear ones taken as class scores. For
        logistic outputs it is the mean of −y log p − (1 − y) log(1 − p) over examples and outputs.
        The default is "cross_entropy" for softmax outputs, and for linear ones that are given class
        labels; otherwise "mse".

    Returns
    -------
    float

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network()
    >>> _ = net.connect(net.add_input(), net.add_neuron(output=True), weight=2)
    >>> ns.loss(net, [[1], [2]], [[2], [3]])
    0.5
    """
    return mean_loss(network.tables, as_data(network.tables, X, Y, loss)[0])


def mean_loss(tables: Tables, data: Data) -> float:
    return float(np.divide(*summed_loss(tables, data)))


def summed_loss(tables: Tables, data: Data) -> Array:
    """The loss, and the number of its terms."""
    return np.sum([tally for *_, tally in walk(tables, data)], axis=0)


@dataclass(frozen=True, repr=False, eq=False)
class Readings:
    """A number for every neuron, example and step. Index it with a neuron, a group or a name.

    `Activity.input` is one. Indexing gives an array in the form of X: (examples, neurons) or
    (examples, time, neurons), or a list for sequences of different lengths. For a single neuron
    the last axis is dropped.

    Attributes
    ----------
    network : Network
        The network that was run.
    values : ndarray of shape (time, ids, examples)
        All the numbers. Shorter sequences are padded.
    lengths : ndarray of int
        The number of steps in each example.
    form : {"one", "rows", "sequences", "ragged"}
        Whether X was one flat example, a row for each, or sequences of one length or of several.
    """

    network: Network
    values: Array  # (time, id, example)
    lengths: Array
    form: Form

    def __getitem__(self, neurons: SomeNeurons) -> Any:
        ids = self.network.ids_of(neurons)
        if (ids >= self.values.shape[1]).any():
            raise NeurosimError(f"{neurons!r} was added after these values were computed.")
        one = isinstance(neurons, Neuron) or (isinstance(neurons, str) and neurons in self.network)
        chosen = self.values.transpose(2, 0, 1)[:, :, ids[0] if one else ids]
        return in_form(chosen.copy(), self.lengths, self.form)

    def __repr__(self) -> str:
        times, _, count = self.values.shape
        steps = f" of {counted(times, 'step')}" if self.form in ("sequences", "ragged") else ""
        examples = counted(count, "example") + steps
        return f"<{type(self).__name__} for {examples}; index with a neuron or a group>"


@dataclass(frozen=True, repr=False, eq=False)
class Activity(Readings):
    """Every neuron's output, as `activity` gives it. Index it with a neuron, a group or a name.

    Indexing gives an array in the form of X: (examples, neurons) or (examples, time, neurons), or a
    list for sequences of different lengths. For a single neuron the last axis is dropped.

    Attributes
    ----------
    input : Readings
        Every neuron's summed input, with its bias, indexed in the same way.
    network, values, lengths, form
        As in `Readings`.
    """

    input: Readings


@exclusive
def activity(network: Network, X: ArrayLike, *, carry: bool = False) -> Activity:
    """Run examples as `predict` does, but keep the input and output of every neuron.

    Parameters
    ----------
    network : Network
        A flowing network. Any delays must be whole numbers.
    X : array_like
        (examples, inputs), (examples, time, inputs), or any other form that `predict` takes.
    carry : bool, default False
        If True, one sequence goes on from the network's state and leaves it in its last. Otherwise
        each starts at rest, and the network is left as it was.

    Returns
    -------
    Activity
        Index it, or its `input`, with a neuron, a group or a name. It may hold up to 8 GB.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network()
    >>> _ = net.connect(net.add_input("x"), net.add_neuron("h", "relu"), weight=2)
    >>> run = ns.activity(net, [[-1], [3]])
    >>> run["h"], run.input["h"]
    (array([0., 6.]), array([-2.,  6.]))
    """
    tables = network.tables
    data, form = as_inputs(tables, X)
    work = workspace(tables, tables.from_structure(plan), *data.X.shape[1::-1], keeps=True)
    for _ in walk(tables, data, work, carry):
        pass
    return activity_in(network, work, data, form)


def activity_in(network: Network, work: Work, data: Data, form: Form) -> Activity:
    shape = data.X.shape[1], network.tables.neurons.count, len(data.X)
    values = work.values[len(work.values) - math.prod(shape) :].reshape(shape)
    summed = work.summed.reshape(shape)
    inputs = network.tables.neurons["is_input"]
    summed[:, inputs] = values[:, inputs]
    return Activity(
        network, values, data.lengths, form, Readings(network, summed, data.lengths, form)
    )


def walk(
    tables: Tables, data: Data, work: Work | None = None, carry: bool = False
) -> Iterator[tuple[slice, Array, tuple[float, int]]]:
    """Run the examples forward, as many at a time as `work` has room for.

    Yields which they were, their (time, id, example) values, and their summed loss and its terms.
    """
    steps, size, (count, times, _) = tables.from_structure(plan), tables.neurons.count, data.X.shape
    if carry and count != 1:
        raise NeurosimError(f"A network has one state, so carry takes one sequence, not {count}.")
    work = work or workspace(tables, steps, times, min(count, widest(tables, times)))
    width = len(work.examples)
    for first in range(0, count, max(width, 1)):
        examples = np.arange(first, min(first + width, count))
        values = work.values[: (steps.memory + times) * size * len(examples)].reshape(
            -1, size, len(examples)
        )
        if steps.memory:
            values[: steps.memory] = (
                read_past(tables, next_step(tables), steps.memory)[:, :, None] if carry else 0
            )
        with own_activations(tables):
            tally = kernels.flowing.propagate(
                steps, numbers(tables), work, data, examples, 0, times
            )
        if carry and times:
            carry_on(tables, values[-max(steps.memory, 1) :, :, 0])
        yield slice(first, first + width), values[steps.memory :], tally


def carry_on(tables: Tables, last_states: Array) -> None:
    """Leave a network as some steps that were run outside a simulation left it."""
    if not np.isfinite(last_states).all():
        name = tables.names[np.argwhere(~np.isfinite(last_states))[0, 1]]
        raise DivergenceError(f"The state of {name!r} grew without bound, so it was not carried.")
    with tables.writing():
        old = tables.neurons["state"].copy()
        write_past(tables, last_states)
        new = tables.neurons["state"].copy()
        tables.announce(Change("set", "neuron", np.arange(len(old)), "state", old, new))
        tables.announce(Change("set", "synapse", range(tables.synapses.count), "signal"))
