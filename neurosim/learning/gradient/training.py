"""`train`: gradient descent on any flowing network, and the reasons to stop it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, Seed, check_count, check_number, check_option, generator
from neurosim.engine.flowing.examples import Data, Loss, as_data
from neurosim.engine.flowing.plan import plan
from neurosim.engine.flowing.propagation import mean_loss
from neurosim.engine.flowing.steps import MSE
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.graph.storage.changes import exclusive
from neurosim.graph.storage.tables import Tables
from neurosim.learning.gradient.descent import Descent, Method
from neurosim.learning.gradient.gradients import length, mean_gradient, trainable
from neurosim.learning.history import History
from neurosim.progress import progress_bar

Optimizer: TypeAlias = Literal["sgd", "momentum", "adam"]
RateSchedule: TypeAlias = Literal["constant", "linear", "cosine"]
RATE_DECAYS: dict[str, Callable[[Array], Array]] = {
    "constant": np.ones_like,
    "linear": lambda done: 1 - done,
    "cosine": lambda done: (1 + np.cos(np.pi * done)) / 2,
}


@exclusive
def train(
    network: Network,
    X: ArrayLike,
    Y: ArrayLike,
    loss: Loss | None = None,
    optimizer: Optimizer = "adam",
    rate: float | None = None,
    epochs: int | None = None,
    batch_size: int | None = 32,
    seed: Seed = None,
    *,
    schedule: RateSchedule | Callable[[int], float] = "constant",
    momentum: float = 0.9,
    weight_decay: float = 0.0,
    clip: float | None = None,
    shuffle: bool = True,
    augment: Callable[[Array, np.random.Generator], ArrayLike] | None = None,
    truncate: int | None = None,
    carry: bool = False,
    stop_loss: float | None = None,
    stop_gradient: float | None = None,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = 20,
    callback: Callable[[History], bool | None] | None = None,
    progress: bool | None = None,
) -> History:
    """Train a flowing network by backprop and gradient descent, in place.

    It lowers the mean loss by changing every weight and bias that is not frozen. In a network
    with delays, that is backprop through time. Each call starts its optimizer afresh.

    Parameters
    ----------
    network : Network
        A flowing network, such as `mlp` or `lstm` gives. For step or sign neurons, which have no
        slope, use `train_perceptron`.
    X : array_like
        The inputs, as (examples, inputs), or as pictures in the shape of the input group.
        Sequences are (examples, time, inputs), or a list of (time, inputs) arrays of any lengths.
    Y : array_like
        The wanted outputs, as (examples, outputs). A flat Y holds class labels 0, 1, 2, ..., or
        the values of a single output. For sequences, those are for the last step; add a time
        axis after the first to give them for every step. The masked entries of a `numpy.ma`
        array do not count. NaN is an error.
    loss : {"mse", "cross_entropy"}, optional
        "mse" is the mean of (output − y)². "cross_entropy" is the mean of −Σ y log p for softmax
        outputs, or for linear ones, which are then class scores. For logistic outputs it is the
        mean of −y log p − (1 − y) log(1 − p). The default is cross-entropy for softmax outputs,
        and for linear ones that are given class labels; otherwise mse.
    optimizer : {"adam", "sgd", "momentum"}, default "adam"
        Adam (Kingma and Ba 2015), plain gradient descent, or gradient descent with momentum.
    rate : float, optional
        The step size. By default it is 0.1 for "sgd" and 0.02 for "momentum". For "adam" it is
        0.04 / √(largest fan-in), and at most 0.02.
    epochs : int, optional
        The most passes over the examples. By default, enough for 3,000 batches, and at least 10.
    batch_size : int or None, default 32
        The examples in each update. None is all of them.
    seed : int or numpy.random.Generator, optional
        For the order of the examples, and for `augment`. By default each run differs.
    schedule : {"constant", "linear", "cosine"} or callable, default "constant"
        How the rate falls to 0 over the epochs, if it does. A function `schedule(epoch)` gives
        a factor on the rate, with epochs counted from 0.
    momentum : float, default 0.9
        The momentum, or Adam's β₁, from 0 to 0.9999. "sgd" ignores it.
    weight_decay : float, default 0
        Adds this × weight to each weight's gradient. Biases do not decay.
    clip : float, optional
        A batch's gradient that is longer than this is shortened to it. By default none is.
    shuffle : bool, default True
        Whether each epoch takes the examples in a new random order.
    augment : callable, optional
        `augment(X, rng)` gets a copy of X and a Generator, and returns the inputs for one epoch.
    truncate : int, optional
        For sequences: update after every so many steps. The state goes on, but the error goes
        back no further. By default it goes back to the start.
    carry : bool, default False
        Take the sequences one by one and in order, each going on from the network's state, and
        leave the network in the last state. By default each starts at rest.
    stop_loss : float, optional
        Stop once an epoch's loss is this low.
    stop_gradient : float, optional
        Stop once the length of the gradient over all the examples is this low.
    validation : (array_like, array_like), optional
        A pair (X, Y) that is kept out of training, and whose loss is measured after each epoch.
        At the end, the weights with the lowest such loss are restored.
    patience : int or None, default 20
        With `validation`, stop after so many epochs with no new best. None never stops for that.
    callback : callable, optional
        `callback(history)` is called after each epoch, and stops training by returning True. It
        may edit the network. If it adds, removes or freezes a part, earlier weights no longer
        count as the best.
    progress : bool, optional
        Whether to show a bar. By default one appears after 2 s, in a terminal or a notebook.

    Returns
    -------
    History
        The `loss` in each epoch, and why training `stopped`. `plot` draws it.

    Raises
    ------
    DivergenceError
        If the loss grows without bound. The network has the last finite weights that were kept.

    See Also
    --------
    predict : The outputs of the trained network.
    gradients : The gradient alone, with nothing changed.

    Examples
    --------
    >>> import neurosim as ns
    >>> X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> net = ns.mlp([2, 4, 1], hidden="tanh", output="linear", seed=0)
    >>> history = ns.train(net, X, Y, stop_loss=1e-4, seed=0)
    >>> history.stopped
    'loss'
    >>> (ns.predict(net, X)[:, 0] > 0.5).tolist()
    [False, True, True, False]
    """
    tables, rng = network.tables, generator(seed)
    check_option("optimizer", optimizer, get_args(Optimizer))
    data, form = as_data(tables, X, Y, loss)
    loss = "mse" if data.loss == MSE else "cross_entropy"
    held_out = held_out_data(tables, validation, loss)
    if not any(mask.any() for mask in trainable(tables)):
        raise NeurosimError("There is nothing to train: every weight and bias is frozen.")
    count = len(data.X)
    batch = (
        1
        if carry
        else count
        if batch_size is None
        else min(check_count("batch_size", batch_size), count)
    )
    if epochs is None:
        epochs = max(10, math.ceil(3000 / math.ceil(count / batch)))
    rate_at = _rates(
        _default_rate(tables, optimizer) if rate is None else rate,
        schedule,
        check_count("epochs", epochs, 0),
    )
    method = Method(
        get_args(Optimizer).index(optimizer),
        check_number("momentum", momentum, 0, 0.9999),
        check_number("weight_decay", weight_decay, least=0),
        math.inf if clip is None else check_number("clip", clip, least=0),
        -math.inf if stop_loss is None else check_number("stop_loss", stop_loss),
        bool(carry),
    )
    window = None if truncate is None else check_count("truncate", truncate)
    descent = Descent(tables, method, data, batch, window)
    history = History(loss)
    best = BestSoFar(tables)
    # Unless something must be looked at after each epoch, the kernel takes many epochs at once.
    looks = held_out or callback or augment or stop_gradient is not None
    stride = 1 if looks else max(1, min(descent.jobs_per_call // len(descent.jobs), 10**6 // count))

    with progress_bar(epochs, "epoch", progress) as bar:
        while history.epochs < epochs and history.stopped == "epochs":
            if descent.plan is not tables.from_structure(plan):  # the callback has edited it
                data = as_data(tables, X, Y, loss)[0]
                held_out = held_out_data(tables, validation, loss)
                descent = Descent(tables, method, data, batch, window)
            if augment:
                given: Any = [np.array(row) for row in X] if form == "ragged" else np.array(X)  # type: ignore
                data, _ = as_data(tables, augment(given, rng), Y, loss)
                if data.X.shape != descent.shape:  # the sequences have another length now
                    descent = Descent(tables, method, data, batch, window, descent.state)
            coming = range(history.epochs, min(history.epochs + stride, epochs))
            orders = np.tile(np.arange(count), (len(coming), 1))
            if shuffle and batch < count and not carry:
                rng.permuted(orders, axis=1, out=orders)
            history.loss += descent.run(data, orders, rate_at(coming)).tolist()

            if history.loss[-1] <= method.goal:
                history.stopped = "loss"
            if stop_gradient is not None and length(
                tables, mean_gradient(tables, data)[1]
            ) <= check_number("stop_gradient", stop_gradient):
                history.stopped = "gradient"
            if held_out:
                history.validation.append(mean_loss(tables, held_out))
                best.offer(history.validation[-1], history.epochs)
                if patience is not None and history.epochs - best.epoch >= check_count(
                    "patience", patience
                ):
                    history.stopped = "validation"
            if callback and callback(history):
                history.stopped = "callback"
            bar.set_postfix_str(f"{loss} {history.loss[-1]:.4g}", refresh=False)
            bar.update(history.epochs - coming.start)
    if best.applies():
        history.best_epoch = best.restore()
    return history


def held_out_data(
    tables: Tables, validation: tuple[ArrayLike, ArrayLike] | None, loss: Loss
) -> Data | None:
    if validation is None:
        return None
    if not (isinstance(validation, tuple | list) and len(validation) == 2):
        raise NeurosimError("validation must be a pair (X, Y) of examples kept out of training.")
    return as_data(tables, *validation, loss)[0]


class BestSoFar:
    """The weights and biases of the epoch with the lowest validation loss."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self.loss, self.epoch = tables, math.inf, 0

    def offer(self, loss: float, epoch: int) -> None:
        if loss < self.loss or not self.applies():
            self.loss, self.epoch, self.parts = loss, epoch, self._parts()
            self.kept = self.tables.synapses["weight"].copy(), self.tables.neurons["bias"].copy()

    def applies(self) -> bool:
        """Whether weights were kept, and the network's parts and frozen values are as then."""
        return bool(self.epoch) and all(map(np.array_equal, self.parts, self._parts()))

    def _parts(self) -> tuple[Array, ...]:
        neurons, synapses = self.tables.neurons, self.tables.synapses
        weights, biases = trainable(self.tables)
        kinds = neurons["present"] * (1 + neurons["activation"])
        frozen = synapses["weight"][~weights], neurons["bias"][~biases]
        return synapses["flags"].copy(), kinds, biases, neurons["sign"].copy(), *frozen

    def restore(self) -> int:
        with self.tables.rewriting():
            self.tables.synapses["weight"][:], self.tables.neurons["bias"][:] = self.kept
        return self.epoch


def _default_rate(tables: Tables, optimizer: Optimizer) -> float:
    """Adam moves every weight by about the rate, so a neuron with many inputs needs a lower one."""
    if optimizer != "adam":
        return 0.1 if optimizer == "sgd" else 0.02
    fan_in = np.bincount(tables.listing().targets).max(initial=1)
    return min(0.02, 0.04 / math.sqrt(fan_in))


def _rates(
    rate: float, schedule: RateSchedule | Callable[[int], float], epochs: int
) -> Callable[[range], Array]:
    rate = check_number("rate", rate, least=0)
    if callable(schedule):
        return lambda some: (
            rate * np.array([check_number("schedule(epoch)", schedule(e), least=0) for e in some])
        )
    check_option("schedule", schedule, RATE_DECAYS)
    return lambda some: rate * RATE_DECAYS[schedule](np.arange(some.start, some.stop) / epochs)
