"""`train_perceptron`: rules that need no slope, and so train only the output neurons."""

from __future__ import annotations

from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from neurosim import learning
from neurosim.checks import Array, Seed, check_count, check_number, check_option, generator
from neurosim.engine.flowing.examples import as_data
from neurosim.engine.flowing.propagation import Activity, activity
from neurosim.errors import DivergenceError, NeurosimError
from neurosim.graph import Network, Neuron
from neurosim.graph.storage.changes import exclusive
from neurosim.learning.history import History

Rule: TypeAlias = Literal["perceptron", "delta"]


class Unit:
    """One neuron's learning problem, as arrays: what it is sent, and what it should answer.

    The bias is the last weight. What is frozen goes into the offsets.
    """

    def __init__(
        self, signals: Array, targets: Array, weights: Array, free: Array | None = None
    ) -> None:
        signals = np.column_stack([signals, np.ones(len(signals))])
        self.all_weights, self.free = weights, np.ones(len(weights), bool) if free is None else free
        offsets = signals[:, ~self.free] @ weights[~self.free]
        self.problem = (
            np.ascontiguousarray(signals[:, self.free]),
            offsets,
            np.array(targets, float),
        )
        self.weights, self.pocket = weights[self.free], weights[self.free]
        self.fewest = self.errors()

    def errors(self) -> int:
        return learning.perceptron_kernel.count_errors(*self.problem, self.weights)

    def perceptron_epoch(self, order: Array, rate: float) -> None:
        self.fewest = learning.perceptron_kernel.perceptron_epoch(
            *self.problem, order, rate, self.weights, self.pocket, self.fewest
        )

    def delta_epoch(self, order: Array, rate: float | None) -> float:
        if rate is None:  # an update then removes at most a fifth of its example's error
            rate = 0.2 / (self.problem[0] ** 2).sum(axis=1).max(initial=1e-300)
        return learning.perceptron_kernel.delta_epoch(*self.problem, order, rate, self.weights)

    def result(self, pocket: bool) -> Array:
        weights = self.all_weights.copy()
        weights[self.free] = self.pocket if pocket else self.weights
        return weights


@exclusive
def train_perceptron(
    network: Network,
    X: ArrayLike,
    Y: ArrayLike,
    rule: Rule = "perceptron",
    rate: float | None = None,
    epochs: int = 200,
    seed: Seed = None,
    *,
    pocket: bool = True,
) -> History:
    """Train each output neuron's bias and incoming weights, one example at a time.

    With a target t of ±1, the rules are::

        "perceptron"  Δw = rate × t × signal, after a mistake    (Rosenblatt 1958)
        "delta"       Δw = rate × (t − summed input) × signal    (Widrow and Hoff 1960)

    The perceptron rule stops when there are no mistakes. The delta rule (ADALINE) pulls the summed
    input toward ±1, or for a linear neuron toward Y itself. Frozen parts do not change.

    Parameters
    ----------
    network : Network
        It is changed in place, and may have no delays. Its outputs must be step or sign neurons,
        or for "delta" also linear ones, that feed no other neuron.
    X : array_like of shape (examples, inputs)
        The inputs.
    Y : array_like of shape (examples, outputs) or (examples,)
        The targets: 0 and 1, or −1 and 1, or any numbers for a linear neuron. With several
        outputs, a flat Y holds class labels 0, 1, 2, ...
    rule : {"perceptron", "delta"}, default "perceptron"
        As above.
    rate : float, optional
        The step size. By default it is 1 for "perceptron". For "delta" it is such that an update
        removes at most a fifth of its example's error.
    epochs : int, default 200
        The most passes over the examples.
    seed : int or numpy.random.Generator, optional
        For the order of the examples. By default each run differs.
    pocket : bool, default True
        Whether the perceptron rule keeps the best weights seen (Gallant 1990), or the last. That
        matters when no line separates the classes.

    Returns
    -------
    History
        Its `loss` is the share of errors after each epoch, or for "delta" the mean squared error.

    Examples
    --------
    >>> import neurosim as ns
    >>> X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]
    >>> net = ns.perceptron(2, seed=0)
    >>> ns.train_perceptron(net, X, Y, seed=0).loss[-1]
    0.0
    """
    check_option("rule", rule, get_args(Rule))
    rate = None if rate is None else check_number("rate", rate, least=0)
    data, form = as_data(network.tables, X, Y, "mse")
    if form != "rows" or np.isnan(data.Y).any() or network.tables.longest_delay:
        raise NeurosimError("These rules take rows of examples with whole targets, and no delays.")
    signals, rng = activity(network, data.X[:, 0]), generator(seed)
    units = [
        _unit(neuron, signals, data.Y[:, 0, k], rule) for k, neuron in enumerate(network.outputs)
    ]

    history = History("share of errors" if rule == "perceptron" else "mse")
    for _ in range(check_count("epochs", epochs)):
        order = rng.permutation(len(data.X))
        if rule == "delta":
            history.loss.append(float(np.mean([unit.delta_epoch(order, rate) for unit in units])))
        else:
            for unit in units:
                unit.perceptron_epoch(order, 1.0 if rate is None else rate)
            errors = [unit.fewest if pocket else unit.errors() for unit in units]
            history.loss.append(float(np.mean(errors)) / len(order))
        if not np.isfinite(history.loss[-1]):
            raise DivergenceError(
                "Training diverged, and the network is unchanged. Lower the rate."
            )
        if history.loss[-1] == 0:
            history.stopped = "loss"
            break
    with network.tables.writing():
        for neuron, unit in zip(network.outputs, units, strict=True):
            weights = unit.result(pocket and rule == "perceptron")
            neuron.incoming.weight, neuron.bias = weights[:-1], weights[-1]
    return history


def _unit(neuron: Neuron, signals: Activity, targets: Array, rule: Rule) -> Unit:
    allowed = ("step", "sign", "linear") if rule == "delta" else ("step", "sign")
    if (
        neuron.activation not in allowed
        or neuron.is_input
        or neuron.clamped
        or len(neuron.outgoing)
    ):
        raise NeurosimError(
            f"The {rule} rule trains {' or '.join(allowed)} outputs that feed no other neuron, "
            f"which {neuron!r} is not. For other networks use ns.train."
        )
    if neuron.activation != "linear":
        if not np.isin(targets, [-1, 0, 1]).all() or {-1, 0} <= set(targets):
            raise NeurosimError(f"The targets of {neuron.name!r} must be 0 and 1, or −1 and 1.")
        targets = np.where(targets > 0, 1, -1)
    synapses = neuron.incoming
    if neuron.network.tables.neurons["sign"][synapses.listing().sources].any():
        raise NeurosimError(
            f"The {rule} rule cannot keep the signs of excitatory or inhibitory neurons."
        )
    sent = signals.values[0, synapses.listing().sources].T
    weights = np.append(synapses.weight, neuron.bias)
    frozen = np.append(synapses.frozen, neuron.frozen)
    return Unit(sent, targets, weights.astype(float), ~frozen)
