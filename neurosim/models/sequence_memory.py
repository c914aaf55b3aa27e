"""`SequenceMemory`: delayed, asymmetric synapses that lead from each pattern to the next."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from neurosim.checks import Array, Seed, check_count
from neurosim.engine import Simulation, Trace
from neurosim.engine.settling.circuit import summed_inputs
from neurosim.engine.settling.events import Order
from neurosim.engine.settling.runs import run_of
from neurosim.errors import NeurosimError, NeurosimWarning
from neurosim.graph.handle import counted
from neurosim.graph.matrix import write_matrix
from neurosim.graph.network import Shape
from neurosim.models.memory import Memory
from neurosim.patterns import as_cue


@dataclass(frozen=True, repr=False, eq=False)
class Playback:
    """What followed a cue in `SequenceMemory.play`, beat by beat. `plot` and `animate` show it.

    Attributes
    ----------
    cue : ndarray
        As ±1 in the memory's shape, with 0 for an unknown pixel.
    states : ndarray of shape (beats, ...)
        The pixels at each beat. The first is the one after the cue.
    overlaps : ndarray of shape (beats, stored patterns)
        Of each state with each pattern: 1 is equal, −1 its inverse, 0 unrelated.
    stored_names : tuple of str
        The name for each column of `overlaps`.
    trace : Trace
        Every flip.
    """

    cue: Array
    states: Array
    overlaps: Array  # (beats, stored patterns)
    stored_names: tuple[str, ...]
    trace: Trace

    @property
    def names(self) -> list[str]:
        """The name of the nearest stored pattern at each beat."""
        return [self.stored_names[index] for index in self.overlaps.argmax(axis=1)]

    def __repr__(self) -> str:
        exact = np.sum(self.overlaps.max(axis=1) == 1)
        return f"<Playback: {' → '.join(self.names)}; {exact} of {len(self.states)} exact>"


class SequenceMemory(Memory):
    """A memory that plays its patterns in the order stored, a beat each, and round again.

    Every synapse has a delay. The weights are W = X⁺Y, where X has the patterns as rows and Y
    holds the pattern after each. The ±1 neurons are the group "pixels".

    Parameters
    ----------
    shape : int or tuple of int
        The shape of one pattern: (rows, columns), or a number of neurons.
    delay : int, default 3
        The synapses' delay, and so the length of a beat, in sweeps.
    dtype : {"float64", "float32"}, default "float64"
        The precision of the weights and biases.

    Examples
    --------
    >>> import neurosim as ns
    >>> memory = ns.SequenceMemory(4)
    >>> memory.store([[1, 1, 0, 0], [0, 1, 1, 0], [1, 1, 1, 1]], names=["a", "b", "c"])
    >>> memory.play([1, 1, 0, 0], beats=4)
    <Playback: b → c → a → b; 4 of 4 exact>
    """

    def __init__(self, shape: Shape, delay: int = 3, dtype: DTypeLike = "float64") -> None:
        super().__init__("settling", dtype)
        self.delay = check_count("delay", delay)
        self._add_pixels(shape, "sign")
        self.connect(self.neurons, self.neurons, weight=0, delay=delay)
        self.neurons.state = -1

    def store(self, patterns: ArrayLike, *, names: Iterable[str] | None = None) -> None:
        """Add patterns to the end of the sequence, and work out the weights anew.

        A pattern that does not lead to the next gives a `NeurosimWarning`. The memory knows only
        the last beat, so that can happen if a pattern comes twice.

        Parameters
        ----------
        patterns : array_like or Patterns
            One or several, each flat or in the memory's shape. Any two levels are off and on.
        names : iterable of str, optional
            One for each pattern. By default, those of a `Patterns`, or else the indices as text.
        """
        self._learn(*self._with(patterns, names))
        ids = self.groups["pixels"].ids
        states = np.zeros((len(self._names), self.tables.neurons.count))
        states[:, ids] = self._patterns[:, ids]
        margins = summed_inputs(self.tables, states) * np.roll(states, -1, axis=0)
        for index in np.flatnonzero((margins[:, ids] < 1e-6).any(axis=1))[:1]:
            message = (
                f"{self._names[index]!r} does not lead to the next pattern. Does it come twice? "
                "The memory knows only the last beat."
            )
            warnings.warn(message, NeurosimWarning, stacklevel=2)

    def _learn(self, patterns: Array, names: list[str]) -> None:
        left, weights = patterns[:, self.groups["pixels"].ids], self.weights.copy()
        weights[: left.shape[1], : left.shape[1]] = (
            np.linalg.pinv(left, 1e-10) @ np.roll(left, -1, axis=0) if names else 0
        )
        with self.tables.writing():
            write_matrix(self.tables, weights, learning=True)
            self._patterns, self._names = patterns, names

    def play(
        self,
        cue: ArrayLike,
        beats: int | None = None,
        seed: Seed = None,
        *,
        order: Order = "synchronous",
    ) -> Playback:
        """Run on from a cue that has been there for a beat, and leave the network where it ends.

        Parameters
        ----------
        cue : array_like
            One pattern, flat or in the memory's shape. Any two levels are off and on. NaN, masked
            entries and zeros beside −1 are unknown.
        beats : int, optional
            How many beats to play. By default, once round the sequence.
        seed : int or numpy.random.Generator, optional
            Fixes a random `order`. By default, each call differs.
        order : {"synchronous", "shuffled", "sequential", "poisson"}, default "synchronous"
            How neurons wake in a sweep, as for `Hopfield.recall`. Neurons that take turns drift
            off the beat in a long playback.

        Returns
        -------
        Playback
            The `states`, `overlaps` and `names` at each beat.
        """
        rows, pixels = self._rows("cue", as_cue(cue)), self.groups["pixels"]
        if len(rows) != 1 or not self._names:
            raise NeurosimError(
                "play needs one cue and a stored sequence; "
                f"there are {len(rows)} and {len(self._names)} patterns."
            )
        beats = len(self._names) if beats is None else check_count("beats", beats)
        pixels.state = np.where(pixels.clamped, pixels.state, rows[0, pixels.ids])
        self.tables.forget_past()
        # Neurons that take turns must wait at each change, so their beat is a little longer.
        beat = self.delay + (0 if order == "synchronous" else 0.5)
        trace = run_of(Simulation(self, seed, order=order), math.ceil(beats * beat)).make_trace()
        moments = np.arange(beats) * beat + (self.delay + 1) / 2
        states = np.nan_to_num(trace.states_by_id(moments)[:, : rows.shape[1]])
        overlaps = states @ self._patterns.T / len(pixels)
        return Playback(
            rows.reshape(self.shape),
            states.reshape(-1, *self.shape),
            overlaps,
            tuple(self._names),
            trace,
        )

    def _facts(self) -> list[str]:
        return [f"a sequence of {counted(len(self._names), 'pattern')}", f"delay {self.delay}"]
