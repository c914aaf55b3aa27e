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
from neurosim.learning.boltzmann.restricted import Adam, Divergence, Enumeration, Resampling
from neurosim.learning.gradient.training import RATE_DECAYS, RateSchedule
from neurosim.progress import progress_bar

Method: TypeAlias = Literal["adam", "exact", "resampling", "pcd", "cd", "phases"]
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
    check_option("schedule", schedule, RATE_DECAYS)
    size = (
        len(rows) if batch_size is None else min(check_count("batch_size", batch_size), len(rows))
    )
    is_small, low = len(layers.visible) * len(layers.hidden) <= SMALL, layers.low[layers.visible]
    if method is None:
        method = _default_method(layers, rows, size, is_small, k)
        # Resampling parts many patterns better by itself, but gives a handful too few codes.
        is_handful = method == "resampling" and (
            3 * len(np.unique(rows[:FEW], axis=0)) <= len(layers.hidden)
        )
        is_new = not layers.bias.any()
        if (
            (method == "adam" or is_handful)
            and is_new
            and abs(layers.machine().weights).max() < 0.1
        ):
            layers.head_start = _detectors(rows, len(layers.hidden), low[0], rng)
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
            rates = rate * RATE_DECAYS[schedule]((epoch + np.arange(batches) / batches) / epochs)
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
        return "adam"
    is_affordable = len(layers.visible) * len(layers.hidden) <= MOST_RESAMPLED
    return (
        "resampling"
        if k is None and is_affordable and (len(rows) <= FEW or _is_clustered(rows))
        else "pcd"
    )


def _detectors(rows: Array, count: int, low: float, rng: np.random.Generator) -> Array | None:
    """Weights that give a few patterns, or clusters, a hidden neuron each.

    From small random weights two patterns often get one code, and learning never parts them.
    """
    distinct = np.unique(rows[rng.permutation(len(rows))[:FEW]], axis=0)
    if len(distinct) > 2 * count and not _is_clustered(distinct):
        return None
    chosen, distances = [], rng.random(len(distinct)) + 1e9
    for _ in range(count):  # each is the farthest from those before it
        chosen.append(
            distinct[distances.argmax() if distances.any() else rng.integers(len(distinct))]
        )
        distances = np.minimum(distances, ((distinct - chosen[-1]) ** 2).sum(axis=1))
    return 3 * (chosen - rows.mean(axis=0)).T / (1 - low) ** 2


def _is_clustered(rows: Array) -> bool:
    """Whether the examples lie in clusters far tighter than the gaps between them."""
    some = rows[np.random.default_rng(0).choice(len(rows), min(100, len(rows)), replace=False)]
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
    if method in ("cd", "pcd"):
        return Divergence(check_count("k", k), method == "pcd", *task)
    if len(layers.hidden) > MOST_LISTED:
        raise TooLargeError(
            f'The limit of method="{method}" is {MOST_LISTED} hidden neurons. Use "pcd".'
        )
    kind = Adam if method == "adam" else Enumeration
    return kind(every_state(layers.low[layers.hidden]), *task)
