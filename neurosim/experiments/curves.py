"""`Curves`: what an experiment found, as means with their errors, beside the theory."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from neurosim.checks import Array, check_option
from neurosim.experiments.sweeps import Row


class Curve(NamedTuple):
    x: Array
    mean: Array
    error: Array  # the standard error of the mean

    def crossing(self, level: float) -> float:
        """The x at which the curve first falls below a level, or NaN if it never does."""
        for k in np.flatnonzero((self.mean[:-1] >= level) & (self.mean[1:] < level))[:1]:
            return float(np.interp(level, self.mean[[k + 1, k]], self.x[[k + 1, k]]))
        return float("nan")


@dataclass(frozen=True, repr=False, eq=False)
class Curves:
    """Index it with a curve's label. `rows` has every trial, ready for a DataFrame."""

    title: str
    rows: list[Row]
    x: str  # the rows' keys
    y: str
    by: str  # the key that says which curve a row belongs to
    theory: dict[str, tuple[Array, Array]] = field(default_factory=dict)  # lines of (x, y)
    marks: dict[str, float] = field(default_factory=dict)  # values of x that theory singles out

    def of(self, y: str) -> dict[str, Curve]:
        """The curves of any measure that the rows have."""
        check_option("The measure", y, self.rows[0] if self.rows else [y])
        found: dict[str, dict[float, list[float]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            found[str(row[self.by])][row[self.x]].append(row[y])
        return {label: _curve(points) for label, points in found.items()}

    def showing(self, y: str) -> Self:
        """The same trials with another measure to plot, and without the first one's theory."""
        return replace(self, y=y, theory=self.theory if y == self.y else {})

    @property
    def curves(self) -> dict[str, Curve]:
        return self.of(self.y)

    def __getitem__(self, label: str) -> Curve:
        check_option("The label", label, self.curves)
        return self.curves[label]

    def __repr__(self) -> str:
        labels = ", ".join(map(repr, self.curves))
        return f"<{self.title}: {self.y} against {self.x}, for {self.by} {labels}>"


def _curve(points: dict[float, list[float]]) -> Curve:
    xs = sorted(points)
    errors = [
        np.std(points[x], ddof=1) / np.sqrt(len(points[x])) if len(points[x]) > 1 else np.nan
        for x in xs
    ]
    return Curve(np.array(xs), np.array([np.mean(points[x]) for x in xs]), np.array(errors))
