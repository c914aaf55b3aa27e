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


@dataclass(frozen=True, repr=False, eq=False)
class Recall:
    """The end of one recall. States are ±1 in the memory's shape; 0 is unknown, or removed."""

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
        return self.run.make_trace()

    @cached_property
    def overlaps(self) -> Array:
        """With each stored pattern: 1 is equal, −1 its inverse, 0 unrelated. Only signs count."""
        return self.stored.patterns @ np.sign(self.state.ravel()) / self.stored.pixels

    @cached_property
    def nearest(self) -> int | None:
        """The index of the pattern that the state, or its inverse, is most like."""
        if not len(self.overlaps):
            return None
        return int(np.argmax(np.abs(self.overlaps) + 1e-12 * (self.overlaps > 0)))

    @property
    def name(self) -> str | None:
        """The name of the nearest pattern."""
        return None if self.nearest is None else self.stored.names[self.nearest]

    @property
    def overlap(self) -> float:
        """The overlap with the nearest pattern."""
        return 0.0 if self.nearest is None else float(self.overlaps[self.nearest])

    @cached_property
    def mixed(self) -> tuple[int, ...]:
        """The 3, 5 or 7 patterns whose majority vote this state is, but for 2.5% of its pixels."""
        strongest = np.argsort(-np.abs(self.overlaps), kind="stable")
        best, found = max(0.95 - 1e-9, abs(self.overlap)), ()
        for count in range(3, min(len(strongest), 7) + 1, 2):
            voters = strongest[:count]
            vote = np.sign(np.sign(self.overlaps[voters]) @ self.stored.patterns[voters])
            if (likeness := vote @ np.sign(self.state.ravel()) / self.stored.pixels) > best:
                best, found = likeness, tuple(sorted(voters.tolist()))
        return found

    @property
    def verdict(self) -> Verdict:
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
        return f"spurious state, nearest to {self.name!r} with overlap {self.overlap:.3f}"

    @property
    def course(self) -> str:
        """How the run ended, as a phrase."""
        endings = {"cycle": f"a {self.period}-cycle", "limit": "still changing"}
        return (
            f"{endings.get(self.ending, 'a fixed point')} after {counted(self.sweeps, self.UNIT)}"
        )

    def __repr__(self) -> str:
        return f"<Recall: {self.finding}; {self.course}>"
