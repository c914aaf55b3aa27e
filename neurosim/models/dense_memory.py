"""`DenseMemory`: a modern associative memory, as a visible layer and a hidden one.

Each stored pattern ξ has a hidden neuron. They compete in a softmax of −β |v − ξ|² / 2, and the
pixels v become the mean of the patterns under it (Krotov and Hopfield 2021; Ramsauer and others
2021). So it holds far more patterns than it has pixels, and they may have grey levels.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from neurosim.checks import Array, as_finite, as_numbers, check_count, check_number
from neurosim.engine import Simulation
from neurosim.engine.settling.circuit import summed_inputs
from neurosim.engine.settling.runs import run_of
from neurosim.errors import NeurosimError, NeurosimWarning
from neurosim.graph import Group
from neurosim.graph.handle import counted, snapshot
from neurosim.graph.network import Shape
from neurosim.graph.storage.tables import Tables
from neurosim.models.memory import Memory
from neurosim.models.recall import Recall, Stored
from neurosim.neurons.softmax import Softmax


@dataclass(frozen=True, repr=False, eq=False)
class DenseRecall(Recall):
    """A `Recall` by a `DenseMemory`. States keep their grey levels, and `sweeps` counts steps.

    Attributes
    ----------
    cue, state : ndarray
        The cue and the final pixels, in the memory's shape. An unknown pixel of the cue is NaN.
    shares : ndarray
        The final state of each pattern's hidden neuron. They add up to 1.
    stored, run
        As for `Recall`.
    """

    UNIT: ClassVar[str] = "step"

    shares: Array  # the state of each pattern's hidden neuron

    @cached_property
    def overlaps(self) -> Array:
        """1 − 2 × mean square difference / range², which for ±1 patterns is the usual overlap.

        Returns
        -------
        ndarray
            One for each stored pattern. The range is that of all the stored values.
        """
        squares = ((self.stored.patterns - self.state.ravel()) ** 2).sum(axis=1)
        return np.round(
            1 - 2 * squares / self.stored.pixels / (np.ptp(self.stored.patterns) or 1) ** 2, 10
        )

    @cached_property
    def nearest(self) -> int:
        """The stored pattern with the highest overlap.

        Returns
        -------
        int
            Its index.
        """
        return int(self.overlaps.argmax())

    @cached_property
    def mixed(self) -> tuple[int, ...]:
        """The patterns whose `shares` are above 1%, if there are several.

        Returns
        -------
        tuple of int
            Their indices, or nothing.
        """
        sharing = np.flatnonzero(self.shares > 0.01)
        return tuple(sharing.tolist()) if len(sharing) > 1 else ()


class DenseMemory(Memory):
    """A modern associative memory, which holds more patterns than pixels, and keeps grey levels.

    Each stored pattern ξ has a neuron in the group "hidden". They compete as
    h = softmax(−β |v − ξ|² / 2), and the group "pixels" becomes v = Σ h ξ (Krotov and Hopfield
    2021; Ramsauer and others 2021). It is a flowing network: a step is once round the loop.

    Parameters
    ----------
    shape : int or tuple of int
        The shape of one pattern: (rows, columns), (rows, columns, 3) for red, green and blue, or a
        number of pixels.
    beta : float, optional
        The sharpness β, at least 0. By default it is just sharp enough to keep the two closest
        patterns apart. A lower one blends patterns that are alike.
    dtype : {"float64", "float32"}, default "float64"
        The precision of the weights and biases.

    Examples
    --------
    >>> import neurosim as ns
    >>> memory = ns.DenseMemory(3)
    >>> memory.store([[0, 0.5, 1], [1, 0.2, 0]])
    >>> memory.recall([0.9, float("nan"), 0.3]).state.round(6)
    array([1. , 0.2, 0. ])
    """

    def __init__(
        self, shape: Shape, beta: float | None = None, dtype: DTypeLike = "float64"
    ) -> None:
        super().__init__("flowing", dtype)
        self.beta = None if beta is None else check_number("beta", beta, least=0)
        self._add_pixels(shape, "linear")
        self.groups["pixels"].is_output = True
        self.groups.add("hidden", np.zeros(0, int))

    @property
    def patterns(self) -> Any:
        """What has been stored, in order, as an array."""
        return snapshot(self._patterns.reshape(-1, *self.shape).copy())

    def _coded(self, patterns: ArrayLike, dtype: DTypeLike = float) -> Array:
        return self._rows("patterns", as_finite("patterns", patterns))

    def store(self, patterns: ArrayLike, *, names: Iterable[str] | None = None) -> None:
        """Add one pattern or several, each with a new hidden neuron.

        Parameters
        ----------
        patterns : array_like, Patterns or Pictures
            Each is flat or in the memory's shape. Any finite values are kept as they are.
        names : iterable of str, optional
            One for each pattern. By default, those of a `Patterns`, or else the indices as text.
        """
        everything, all_names = self._with(patterns, names)
        pixels, new = self.groups["pixels"], everything[len(self._names) :]
        self.tables.check_room(synapses=2 * new.size)
        first = self.tables.neurons.count - self._patterns.shape[1]
        with self.tables.writing():
            ids = self._add([f"hidden[{first + k}]" for k in range(len(new))], "softmax", 0)
            self.connect(pixels, Group(self, ids), weight=0, delay=1)
            self.connect(Group(self, ids), pixels, weight=new[:, pixels.ids])
            self.tables.extend_group("hidden", ids)
            self._patterns, self._names = everything, all_names
            self._sharpen()

    def _keep(self, kept: Array) -> None:
        hidden = self.tables.groups["hidden"]
        with self.tables.writing():
            self.remove(Group(self, hidden[~kept]))
            self.tables.groups["hidden"], self._patterns = hidden[kept], self._patterns[kept]
            self._names = list(compress(self._names, kept))
            self._sharpen()

    def _sharpen(self) -> None:
        """Set the synapses into the hidden neurons, and their biases."""
        if not self._names:
            return
        pixels = self.groups["pixels"]
        hidden = self.groups["hidden"]
        centred, mean, beta = self._centred()
        synapses = self.between(pixels, hidden)
        _, sources, targets = synapses.listing()
        learnt = beta * centred[hidden.layout.searchsorted(targets), sources]
        synapses.weight = np.where(synapses.frozen, synapses.weight, learnt)
        biases = -beta * ((centred**2).sum(axis=1) / 2 + centred @ mean)
        hidden.bias = np.where(
            hidden.frozen, hidden.bias, biases[np.isin(hidden.layout, hidden.ids)]
        )

    def recall(
        self, cue: ArrayLike, seed: object = None, *, clamp: bool = False, limit: int = 20
    ) -> DenseRecall:
        """Run from a cue until the pixels settle, and leave the network in that state.

        Parameters
        ----------
        cue : array_like
            One pattern, flat or in the memory's shape, on the scale of those stored. A NaN pixel
            is unknown: it is no evidence, and starts at what the known pixels call up.
        seed : object, optional
            Ignored, as nothing here is random. It is taken so that all memories are called alike.
        clamp : bool, default False
            Hold the known pixels, so that only the unknown ones change.
        limit : int, default 20
            The most steps to run.

        Returns
        -------
        DenseRecall
            The final `state`, with its `verdict`, `overlaps` and `shares`.
        """
        rows, pixels = self._rows("cue", as_numbers("cue", cue)), self.groups["pixels"]
        if len(rows) != 1 or not self._names:
            raise NeurosimError(
                "recall needs one cue and stored patterns; "
                f"there are {len(rows)} and {len(self._names)}."
            )
        limit, unknown, size = check_count("limit", limit), np.isnan(rows[0]), rows.shape[1]
        mean, low, high = self.tables.from_values(_levels, self)
        start = np.where(unknown, mean, rows[0])
        if abs(start.mean() - mean.mean()) > 5 * (high - low) > 0:
            warnings.warn(
                f"The cue runs from {start.min():g} to {start.max():g}, but the patterns from "
                f"{low:g} to {high:g}. The nearest may be the wrong one: give the cue their scale.",
                NeurosimWarning,
                stacklevel=2,
            )
        pixels.state = np.where(pixels.clamped, pixels.state, start[pixels.ids])
        self.tables.forget_past()
        gaps, held = (
            pixels[which[pixels.ids] & ~pixels.clamped] for which in (unknown, ~unknown & clamp)
        )
        try:
            if len(held):
                held.clamp()
                self.tables.forget_past()
            simulation = Simulation(self)
            if len(gaps):
                gaps.state = self._called_up(gaps.ids)
            run = run_of(simulation, limit)
        finally:
            if len(held):
                held.release()
        left = self.tables.neurons["present"][:size]
        stored = Stored(
            self._patterns if left.all() else self._patterns * left, tuple(self._names), len(pixels)
        )
        return DenseRecall(
            rows.reshape(self.shape).copy(),
            run.state[:size].reshape(self.shape),
            stored,
            run,
            run.state[self.tables.groups["hidden"]],
        )

    def _called_up(self, unknown: Array) -> Array:
        """Once round the loop, with the distances taken over the known pixels alone."""
        tables, hidden = self.tables, self.groups["hidden"]
        state, alive = tables.neurons["state"][None].copy(), np.isin(hidden.layout, hidden.ids)
        # At the mean, an unknown pixel adds −β (mean − ξ)² / 2 to each input. That is taken back.
        unseen = (
            tables.from_values(_spreads, self) @ tables.mask(unknown)[: self._patterns.shape[1]]
        )
        inputs = summed_inputs(tables, state)[0, hidden.ids] + unseen[alive]
        if len(inputs):
            state[0, hidden.ids] = np.where(
                hidden.clamped, hidden.state, Softmax().outputs(inputs, 0)
            )
        return summed_inputs(tables, state)[0, unknown]

    def _centred(self) -> tuple[Array, Array, float]:
        """The patterns less their mean, that mean, and β."""
        mean = self._patterns.mean(axis=0)
        centred = (self._patterns - mean) * self.tables.neurons["present"][: len(mean)]
        return centred, mean, _sharpness(centred) if self.beta is None else self.beta

    def recall_many(
        self, cues: ArrayLike, seed: object = None, *, clamp: bool = False, limit: int = 20
    ) -> list[DenseRecall]:
        """Do what `recall` does for each cue, and leave the network's state alone.

        Parameters
        ----------
        cues : array_like, Patterns or Pictures
            A row or a picture for each cue. NaN is unknown.
        seed : object, optional
            Ignored, as nothing here is random.
        clamp : bool, default False
            Hold each cue's known pixels.
        limit : int, default 20
            The most steps to run from each cue.

        Returns
        -------
        list of DenseRecall
            One for each cue.
        """
        state, rows = self.state, self._rows("cues", as_numbers("cues", cues))
        try:
            return [self.recall(cue, clamp=clamp, limit=limit) for cue in rows]
        finally:
            self.state = state

    def _facts(self) -> list[str]:
        return [f"{counted(len(self._names), 'pattern')} stored"]


def _levels(_: Tables, memory: DenseMemory) -> tuple[Array, float, float]:
    return memory._patterns.mean(axis=0), memory._patterns.min(), memory._patterns.max()


def _spreads(tables: Tables, memory: DenseMemory) -> Array:
    centred, _, beta = memory._centred()
    return beta * centred * centred / 2


def _sharpness(patterns: Array) -> float:
    """The β at which the softmax gives a pattern's closest rival e⁻⁵⁰ of the pattern's share."""
    lengths, closest = (patterns**2).sum(axis=1), np.inf
    for some in np.array_split(np.arange(len(patterns)), 1 + len(patterns) // 500):
        squares = lengths[some, None] + lengths - 2 * patterns[some] @ patterns.T
        closest = min(closest, squares.min(where=squares > 1e-12 * lengths.max(), initial=np.inf))
    return 100 / closest
