"""`Recall`: what a memory made of a cue, and how that compares with what it had stored."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np

from neurosim.checks import Array
from neurosim.engine import Trace
from neurosim.engine.dynamics import Ending
from neurosim.engine.settling.runs import Run
from neurosim.graph.handle import counted

Verdict: TypeAlias = Literal["exact", "inverted", "mixture", "spurious"]


class Stored(NamedTuple):
    """A memory's patterns as they were at one time, flat, with zeros for removed neurons."""

    patterns: Array
    names: tuple[str, ...]
    pixels: int  # how many are left
    is_sparse: bool = False

    def overlaps(self, states: Array, patterns: Array | None = None) -> Array:
        """Σ ξ s / N, for a state or for rows of them.

        A blank state is much like any sparse pattern by that measure. So for those it is half the
        difference between the state's means over the pattern's on pixels and its off pixels.
        """
        patterns = self.patterns if patterns is None else patterns
        states = states.astype(patterns.dtype)
        dots = (states @ patterns.T).astype(float)
        if not self.is_sparse:
            return dots / max(self.pixels, 1)
        total, on = states.sum(axis=-1, dtype=float)[..., None], (patterns > 0).sum(axis=1)
        sides = (total + dots) / np.maximum(on, 1), (dots - total) / np.maximum(self.pixels - on, 1)
        return (sides[0] + sides[1]) / np.where(on % max(self.pixels, 1), 4, 2)


@dataclass(frozen=True, repr=False, eq=False)
class Recall:
    """What a memory made of a cue, and how that compares with what it had stored.

    `Hopfield.recall` returns one. `verdict`, `name` and `overlap` say what was recalled, and
    `ending` and `sweeps` how the run went. `plot` and `animate` show it.

    Attributes
    ----------
    cue, state : ndarray
        The first and the final state, as ±1 in the memory's shape. 0 is an unknown pixel or a
        removed neuron.
    stored : named tuple
        The memory at the time: its flat `patterns`, their `names`, and its count of `pixels`.
    run : named tuple
        The raw record that `ending`, `sweeps`, `period` and `trace` read.

    Examples
    --------
    >>> import neurosim as ns
    >>> memory = ns.Hopfield(6)
    >>> memory.store([1, 1, 1, 0, 0, 0], names=["half"])
    >>> result = memory.recall([0, 0, 0, 1, 1, 0], seed=0)
    >>> result.verdict, result.name, result.overlap, result.ending
    ('inverted', 'half', -1.0, 'fixed point')
    """

    UNIT: ClassVar[str] = "sweep"

    cue: Array
    state: Array
    stored: Stored
    run: Run

    @property
    def ending(self) -> Ending:
        """How the run ended: "fixed point", "cycle" or "limit"."""
        return self.run.ending

    @property
    def sweeps(self) -> int:
        """The length of the run in sweeps, or in steps for a `DenseMemory`."""
        return self.run.sweeps

    @property
    def period(self) -> int:
        """The length of the cycle in sweeps, or 0."""
        return self.run.period

    @property
    def converged(self) -> bool:
        """Whether every neuron that may update is stable."""
        return self.ending == "fixed point"

    @cached_property
    def trace(self) -> Trace:
        """The record of the run.

        Returns
        -------
        Trace
            With every change of state.
        """
        return self.run.make_trace()

    @cached_property
    def overlaps(self) -> Array:
        """The final state's overlap with each stored pattern. Only signs count.

        Returns
        -------
        ndarray
            1 is equal, −1 its inverse, 0 unrelated. That is Σ ξ s / N. Under the covariance rule,
            or with under a tenth of the pixels on, it is the share of the pattern's on pixels that
            are on, less that of its off pixels. So a blank state has 0.
        """
        return self.stored.overlaps(np.sign(self.state.ravel()))

    @cached_property
    def nearest(self) -> int | None:
        """The stored pattern that the state, or its inverse, is most like.

        Returns
        -------
        int or None
            Its index, or None if nothing is stored.
        """
        if not len(self.overlaps):
            return None
        return int(np.argmax(np.abs(self.overlaps) + 1e-12 * (self.overlaps > 0)))

    @property
    def name(self) -> str | None:
        """The name of the nearest pattern, or None if nothing is stored."""
        return None if self.nearest is None else self.stored.names[self.nearest]

    @property
    def overlap(self) -> float:
        """The overlap with the nearest pattern, from −1 to 1, or 0 if nothing is stored."""
        return 0.0 if self.nearest is None else float(self.overlaps[self.nearest])

    @cached_property
    def mixed(self) -> tuple[int, ...]:
        """The 3, 5 or 7 patterns whose majority vote this state is, but for 2.5% of its pixels.

        Returns
        -------
        tuple of int
            Their indices, or nothing if it is no such vote. A pattern may vote as its inverse.
        """
        strongest = np.argsort(-np.abs(self.overlaps), kind="stable")
        best, found = max(0.95 - 1e-9, abs(self.overlap)), ()
        for count in range(3, min(len(strongest), 7) + 1, 2):
            voters = strongest[:count]
            vote = np.sign(np.sign(self.overlaps[voters]) @ self.stored.patterns[voters])
            likeness = self.stored.overlaps(np.sign(self.state.ravel()), vote[None]).item()
            if likeness > best and (np.ptp(vote) or not self.stored.is_sparse):
                best, found = likeness, tuple(sorted(voters.tolist()))
        return found

    @property
    def verdict(self) -> Verdict:
        """What the final state is: "exact", "inverted", "mixture" or "spurious".

        That is a stored pattern, the inverse of one, a blend of those in `mixed`, or none of these.
        """
        if abs(self.overlap) == 1:
            return "exact" if self.overlap > 0 else "inverted"
        return "mixture" if self.mixed else "spurious"

    @property
    def finding(self) -> str:
        """The verdict as a phrase."""
        if self.verdict == "mixture":
            return "mixture of " + ", ".join(repr(self.stored.names[i]) for i in self.mixed)
        if self.verdict != "spurious":
            return f"{self.verdict} recall of {self.name!r}"
        if self.nearest is None:
            return "no pattern is stored"
        digits = 3 if abs(self.overlap) < 0.9995 else 6
        return f"spurious state, nearest to {self.name!r} with overlap {self.overlap:.{digits}f}"

    @property
    def course(self) -> str:
        """How the run ended, as a phrase."""
        endings = {"cycle": f"a {self.period}-cycle", "limit": "still changing"}
        return (
            f"{endings.get(self.ending, 'a fixed point')} after {counted(self.sweeps, self.UNIT)}"
        )

    def __repr__(self) -> str:
        return f"<Recall: {self.finding}; {self.course}>"
