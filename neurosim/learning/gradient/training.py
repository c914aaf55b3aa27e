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
    """Lower the mean loss by changing, in place, every weight and bias that is not frozen.

    Y holds the wanted outputs or class labels. For sequences it has them for every step or only
    for the last. Masked entries do not count. docs/learning.md describes each option.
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
    # Unless something must be looked at after each epoch, the kernel takes many at once.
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
        """Whether there are any, and the network has the same parts and the same frozen values."""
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
