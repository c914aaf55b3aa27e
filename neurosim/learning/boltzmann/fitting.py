"""The epochs of a Boltzmann machine's learning, and the defaults that suit its size."""

import math
from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

import numpy as np

from neurosim.checks import Array, check_count, check_number, check_option
from neurosim.engine.thermal.sampling import every_state
from neurosim.errors import NeurosimError, TooLargeError
from neurosim.learning.boltzmann.contrastive import Learner, Phases, TwoPhases
from neurosim.learning.boltzmann.layers import Layers
from neurosim.learning.boltzmann.likelihood import independent_biases
from neurosim.learning.boltzmann.restricted import Divergence, Enumeration, Resampling
from neurosim.learning.gradient.training import SCHEDULES, RateSchedule
from neurosim.progress import progress_bar

Method: TypeAlias = Literal["exact", "resampling", "pcd", "cd", "phases"]
# Sharp patterns make valleys that short chains never leave, so a small machine takes more care.
SMALL = 1000  # weights
EASILY_LISTED, MOST_LISTED = 10, 16  # hidden neurons
MOST_RESAMPLED = 200_000  # weights
FEW = 500  # examples


def fit(
    layers: Layers,
    rows: Array,
    epochs: int | None,
    batch_size: int | None,
    rng: np.random.Generator,
    method: Method | Phases | None,
    k: int | None,
    rate: float | None,
    schedule: RateSchedule,
    callback: Callable[[int], bool | None] | None,
    progress: bool | None,
) -> None:
    """The arguments are those of `Boltzmann.fit`."""
    check_option("schedule", schedule, SCHEDULES)
    size = (
        len(rows) if batch_size is None else min(check_count("batch_size", batch_size), len(rows))
    )
    is_small, low = len(layers.visible) * len(layers.hidden) <= SMALL, layers.low[layers.visible]
    if method is None:
        method = _default_method(layers, rows, size, is_small, k)
    k = (20 if is_small else 1) if k is None else k
    learner = _learner(layers, rows, size, method, k, rng)
    resamples = isinstance(learner, Resampling)
    is_small |= resamples and len(layers.visible) * len(layers.hidden) <= 10 * SMALL
    by_phases, batches = isinstance(learner, TwoPhases), math.ceil(len(rows) / size)
    if epochs is None:
        epochs = max(10, (8000 if is_small and not by_phases else 2000) // batches)
    if rate is None:  # states of ±1 lie twice as far apart, so the same step does far more
        rate = (1.6 if by_phases else 0.25 if resamples else 0.1) / (1 - low.min()) ** 4
    epochs, rate = check_count("epochs", epochs, least=0), check_number("rate", rate, least=0)

    with progress_bar(epochs, "epoch", progress) as bar:
        for epoch in range(epochs):
            rates = rate * SCHEDULES[schedule]((epoch + np.arange(batches) / batches) / epochs)
            learner.epoch(rng.permutation(len(rows)), rates)
            bar.update()
            if callback:
                unedited = layers.tables.edition
                if callback(epoch + 1):
                    break
                if layers.tables.edition != unedited:
                    layers, rows = layers.renewed(rows)
                    learner = _learner(layers, rows, size, method, k, rng)


def _default_method(
    layers: Layers, rows: Array, size: int, is_small: bool, k: int | None
) -> Method | Phases:
    if not layers.restricted:
        return Phases(repeats=max(2, 24 // size), jumps=True)
    if k is None and is_small and len(layers.hidden) <= EASILY_LISTED:
        return "exact"
    is_affordable = len(layers.visible) * len(layers.hidden) <= MOST_RESAMPLED
    return "resampling" if k is None and is_affordable and _has_valleys(rows) else "pcd"


def _has_valleys(rows: Array) -> bool:
    """Whether the examples are few, or lie in clusters far tighter than the gaps between them."""
    if len(rows) <= FEW:
        return True
    some = rows[np.random.default_rng(0).choice(len(rows), 100, replace=False)]
    squares = (some**2).sum(axis=1)
    distances = squares[:, None] + squares - 2 * some @ some.T
    return np.partition(distances, 1)[:, 1].mean() < distances.mean() / 3


def _learner(
    layers: Layers,
    rows: Array,
    size: int,
    method: Method | Phases,
    k: int,
    rng: np.random.Generator,
) -> Learner:
    task = layers, rows, size, rng
    if isinstance(method, Phases):
        return TwoPhases(method, *task)
    check_option("method", method, get_args(Method))
    if method == "phases":
        return TwoPhases(Phases(), *task)
    if not layers.restricted:
        raise NeurosimError(f'method={method!r} needs a restricted machine. Use method="phases".')
    if not layers.bias.any():  # a head start
        odds = independent_biases(rows, layers.low[layers.visible])
        layers.bias[layers.visible] = odds * layers.free_biases[layers.visible]
    if method == "resampling":
        return Resampling(*task)
    if method != "exact":
        return Divergence(check_count("k", k), method == "pcd", *task)
    if len(layers.hidden) > MOST_LISTED:
        raise TooLargeError(
            f'The limit of method="exact" is {MOST_LISTED} hidden neurons. Use "pcd".'
        )
    return Enumeration(every_state(layers.low[layers.hidden]), *task)
