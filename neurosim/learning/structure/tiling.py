"""`tiling`: grow a network of sign neurons until it makes no error (Mézard and Nadal 1989).

Each layer has a *master* unit, which does the best it can at the task, and then *ancillary* units
until the layer is *faithful*: examples with different targets have different states. The next
layer's master can then always make at least one error fewer.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, Seed, as_finite, check_count, generator
from neurosim.engine.flowing.propagation import activity, predict
from neurosim.errors import NeurosimError, TooLargeError
from neurosim.graph import Network
from neurosim.graph.handle import counted
from neurosim.learning.perceptron import Unit
from neurosim.learning.scaling import spreads
from neurosim.learning.structure.edit_history import EditHistory, EditStep
from neurosim.neurons.threshold import reaches, tie_width
from neurosim.progress import progress_bar


class Tile(NamedTuple):
    """One unit, as it was added."""

    name: str
    layer: str
    sources: str  # the group that feeds it
    weights: list[float]  # and last, the bias
    is_output: bool
    reason: str
    errors: int  # of the latest master


class Tiled(Network):
    """The network of sign neurons that `tiling` grows.

    With two classes it has one output, which is +1 for the second. With more, each has an output.

    Attributes
    ----------
    classes : list
        The labels, sorted.
    inputs_at_first : int
        The number of inputs that it was grown with.
    tiles : list
        A record of each unit, in the order of growth.
    """

    def __init__(self, inputs: int, classes: list[Any]) -> None:
        super().__init__()
        self.add_group("input", inputs, input=True)
        self.classes, self.inputs_at_first, self.tiles = classes, inputs, list[Any]()

    def add_tile(self, tile: Tile) -> None:
        """Add one sign neuron and its incoming synapses, as `tiling` does for each unit.

        Parameters
        ----------
        tile : neurosim.learning.structure.tiling.Tile
            The unit's name, layer, sources and weights, as in `tiles`.
        """
        neuron = self.add_neuron(tile.name, "sign", tile.weights[-1], output=tile.is_output)
        self.connect(self.groups[tile.sources], [neuron], tile.weights[:-1])
        self.tables.extend_group(tile.layer, neuron.ids)
        self.tiles.append(tile)

    def classify(self, X: ArrayLike) -> Array:
        """Give the class of each example.

        If no output or several claim an example, the one with the largest summed input decides.

        Parameters
        ----------
        X : array_like of shape (examples, inputs)
            The inputs.

        Returns
        -------
        ndarray
            One of `classes` for each example.
        """
        run, outputs = activity(self, X), self.outputs
        chosen = run[outputs][..., 0] > 0 if len(outputs) == 1 else run.input[outputs].argmax(-1)
        return np.take(self.classes, chosen.astype(int), mode="clip")

    @property
    def history(self) -> EditHistory:
        """An `EditHistory` with a step for each unit, and the errors of the latest master."""
        tiles = [Tile(*tile) for tile in self.tiles]
        sizes = np.cumsum([len(tile.weights) for tile in tiles]).tolist()
        steps = [EditStep("start", (), "", tiles[0].errors, 0, partial(self._regrown, 0))]
        for count, (tile, size) in enumerate(zip(tiles, sizes, strict=True), 1):
            steps.append(
                EditStep(
                    "add",
                    (tile.name,),
                    tile.reason,
                    tile.errors,
                    size,
                    partial(self._regrown, count),
                )
            )
        return EditHistory("errors", steps, "no error is left")

    def _regrown(self, count: int) -> Tiled:
        network = Tiled(self.inputs_at_first, self.classes)
        for tile in self.tiles[:count]:
            network.add_tile(Tile(*tile))
        return network


def tiling(
    X: ArrayLike,
    y: ArrayLike,
    seed: Seed = None,
    *,
    epochs: int = 200,
    most: int = 5000,
    progress: bool | None = None,
) -> Tiled:
    """Grow a network of sign neurons that gets every example right (Mézard and Nadal 1989).

    Each layer has a master unit, which does the best it can at the task. Ancillary units are added
    until examples with different targets have different states in that layer. The next layer's
    master can then make at least one error fewer.

    Parameters
    ----------
    X : array_like of shape (examples, inputs)
        The inputs: 0/1, ±1 or real. Equal rows with different labels are an error.
    y : array_like of shape (examples,)
        Any labels. More than two classes get a tower of layers each.
    seed : int or numpy.random.Generator, optional
        For the training of the units. By default each run differs.
    epochs : int, default 200
        The most passes of the pocket algorithm for each unit.
    most : int, default 5000
        Past this many units it gives up, with a `TooLargeError`.
    progress : bool, optional
        Whether to show a bar. By default one appears after 2 s, in a terminal or a notebook.

    Returns
    -------
    Tiled
        A network that can `classify`. Its `history` says how it grew.

    Examples
    --------
    >>> import neurosim as ns
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> net = ns.tiling(X, ["even", "odd", "odd", "even"], seed=0)
    >>> net.classify(X).tolist()
    ['even', 'odd', 'odd', 'even']
    """
    inputs, rng = as_finite("X", X), generator(seed)
    inputs, labels = inputs[:, None] if inputs.ndim == 1 else inputs, np.asarray(y)
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    if inputs.ndim != 2 or not inputs.size or labels.shape != inputs.shape[:1]:
        raise NeurosimError(
            "X needs a row for each label of y, "
            f"but their shapes are {inputs.shape} and {labels.shape}."
        )
    if labels.dtype.kind == "f":
        as_finite("y", labels)
    classes, numbers = np.unique(labels, return_inverse=True)
    _refuse_contradictions(inputs, labels, numbers)
    if len(classes) > 2:
        towers = {f"{label} ": numbers == k for k, label in enumerate(classes)}
    else:  # a lone class is "off" if it looks it
        towers = {"": numbers == 1 if len(classes) == 2 else ~np.isin(labels, [0, -1])}

    network = Tiled(inputs.shape[1], classes.tolist())
    with progress_bar(None, "unit", progress) as bar:
        for prefix, members in towers.items():
            for tile in _tower(
                inputs, np.where(members, 1, -1), prefix, check_count("epochs", epochs), rng
            ):
                if len(network.tiles) >= check_count("most", most):
                    raise TooLargeError(
                        f"Tiling has grown {most:,} units and is not done. "
                        "Raise `most` or `epochs`."
                    )
                network.add_tile(tile)
                bar.update()
    if (wrong := (predict(network, inputs) > 0) != np.transpose(list(towers.values()))).any():
        raise NeurosimError(
            f"Row {wrong.any(axis=1).argmax()} of X is within rounding of one of another class."
        )
    return network


def _refuse_contradictions(inputs: Array, labels: Array, numbers: Array) -> None:
    _, first, which = np.unique(inputs + 0.0, axis=0, return_index=True, return_inverse=True)
    for row in np.flatnonzero(numbers != numbers[first[which]])[:1]:
        other = first[which[row]]
        raise NeurosimError(
            f"Rows {other} and {row} of X are the same, "
            f"but their labels are {labels[other]} and {labels[row]}. "
            "No network can get both right."
        )


def _tower(
    signals: Array, targets: Array, prefix: str, epochs: int, rng: np.random.Generator
) -> Iterator[Tile]:
    below, seed = "input", None
    for level in range(1, len(targets) + 2):
        # Examples that the layer below cannot tell apart count as one.
        distinct, first = np.unique(signals, axis=0, return_index=True)
        layer = f"{prefix}layer {level}"
        weights = _pocket(distinct, targets[first], epochs, rng, seed)
        states = _respond(signals, weights)[:, None]
        errors = int((states[:, 0] != targets).sum())
        tile = Tile(
            f"{prefix}master {level}",
            layer,
            below,
            weights.tolist(),
            not errors,
            f"the master of layer {level}",
            errors,
        )
        yield tile
        if not errors:
            return
        while len(mixed := _unfaithful(states[first], targets[first])):
            weights = _splitter(distinct[mixed], targets[first][mixed], epochs, rng)
            name = f"{prefix}ancillary {level}.{states.shape[1]}"
            reason = f"to split {counted(len(mixed), 'state')} that look alike"
            yield tile._replace(name=name, weights=weights.tolist(), reason=reason)
            states = np.column_stack([states, _respond(signals, weights)])
        below, signals, seed = layer, states, _one_error_fewer(states, targets)


def _respond(signals: Array, weights: Array) -> Array:
    return np.where(
        reaches(signals @ weights[:-1] + weights[-1], tie_width(abs(weights).sum())), 1.0, -1.0
    )


def _unfaithful(states: Array, targets: Array) -> Array:
    """The largest set of examples that share their states but not their target."""
    which = np.unique(np.packbits(states > 0, axis=1), axis=0, return_inverse=True)[1]
    sizes = np.bincount(which)
    mixed = sizes * (np.abs(np.bincount(which, targets)) < sizes)
    return np.flatnonzero((which == mixed.argmax()) & mixed.any())


def _one_error_fewer(states: Array, targets: Array) -> Array:
    """Weights that copy the old master, except on one of the states that it gets wrong."""
    wrong = np.argmax(states[:, 0] != targets)
    weights = targets[wrong] * np.append(states[wrong], 1) / (states.shape[1] - 1)
    weights[0] = 1
    return weights


def _pocket(
    signals: Array, targets: Array, epochs: int, rng: np.random.Generator, seed: Array | None = None
) -> Array:
    """The best weights that the perceptron rule comes across, or the seed if none is better."""
    mean, spread = signals.mean(axis=0), spreads(signals, np.inf)
    unit = Unit((signals - mean) / spread, targets, np.zeros(signals.shape[1] + 1))
    for _ in range(epochs):
        if unit.fewest:
            unit.perceptron_epoch(rng.permutation(len(targets)), 1.0)
    slopes = unit.pocket[:-1] / spread
    weights = _centred(signals, np.append(slopes, unit.pocket[-1] - slopes @ mean))
    if seed is not None and np.sum(_respond(signals, seed) != targets) < np.sum(
        _respond(signals, weights) != targets
    ):
        return seed
    return weights


def _splitter(signals: Array, targets: Array, epochs: int, rng: np.random.Generator) -> Array:
    """A unit that answers differently within a set, or growth would go round for ever.

    The pocket's best may be to answer all alike. Then the cut goes where it purifies the set most.
    """
    weights = _pocket(signals, targets, epochs, rng)
    if np.ptp(_respond(signals, weights)):
        return weights
    best = -1.0
    spread = spreads(signals, np.inf)
    for direction in [*np.eye(signals.shape[1]), *rng.normal(size=(20, signals.shape[1])) / spread]:
        sums = signals @ direction
        order, counts = sums.argsort(), np.arange(1, len(sums))
        below = targets[order].cumsum()[:-1]
        purity = below**2 / counts + (targets.sum() - below) ** 2 / counts[::-1]
        purity[np.diff(sums[order]) <= 1e-13 * np.abs(sums).max()] = -1
        if purity.max() > best:
            best, cut = purity.max(), purity.argmax()
            weights = np.append(direction, -sums[order[cut : cut + 2]].mean())
    if best < 0:
        raise NeurosimError(
            "Two rows of X with different labels are within rounding of each other."
        )
    return _centred(signals, weights)


def _centred(signals: Array, weights: Array) -> Array:
    """The same answers, with the threshold midway between sums, where rounding cannot tip it."""
    sums = signals @ weights[:-1] + weights[-1]
    on = sums >= -1e-9 * np.abs(sums).max()
    if on.all() or not on.any():
        return np.append(np.zeros(signals.shape[1]), 1.0 if on.all() else -1.0)
    return (
        np.append(weights[:-1], weights[-1] - (sums[on].min() + sums[~on].max()) / 2)
        / np.abs(sums).max()
    )
