"""`Curves`: what an experiment found, as means with their errors, beside the theory."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from neurosim.checks import Array, check_option
from neurosim.experiments.sweeps import Row


class Curve(NamedTuple):
    """One line of `Curves`: a measure's mean over the trials at each x.

    Attributes
    ----------
    x : ndarray
        The values that were tried, in rising order.
    mean : ndarray
        The mean at each.
    error : ndarray
        The standard error of the mean, or NaN where there was one trial.
    """

    x: Array
    mean: Array
    error: Array  # the standard error of the mean

    def crossing(self, level: float) -> float:
        """Find where the curve first falls below a level.

        Parameters
        ----------
        level : float
            A value of the mean, such as an overlap of 0.9.

        Returns
        -------
        float
            The x, by linear interpolation. NaN if the curve never falls through the level.
        """
        for k in np.flatnonzero((self.mean[:-1] >= level) & (self.mean[1:] < level))[:1]:
            return float(np.interp(level, self.mean[[k + 1, k]], self.x[[k + 1, k]]))
        return float("nan")


@dataclass(frozen=True, repr=False, eq=False)
class Curves:
    """What an experiment found: means with their errors, beside the theory.

    Index it with a curve's label, which is a string, for a `Curve`: `curves["hebb"]` or
    `curves["0.1"]`. `plot` draws them all.

    Attributes
    ----------
    title : str
        The name of the experiment.
    rows : list of dict
        Every trial's parameters and measures, ready for a DataFrame.
    x, y : str
        The keys in the rows of what was varied, and of the measure to plot.
    by : str
        The key that says which curve a row belongs to.
    theory : dict
        From the name of each line of theory to its arrays (x, y).
    marks : dict
        From a caption to a value of x that theory singles out.
    """

    title: str
    rows: list[Row]
    x: str  # the rows' keys
    y: str
    by: str  # the key that says which curve a row belongs to
    theory: dict[str, tuple[Array, Array]] = field(default_factory=dict)  # lines of (x, y)
    marks: dict[str, float] = field(default_factory=dict)  # values of x that theory singles out

    def of(self, y: str) -> dict[str, Curve]:
        """Give the curves of any measure that the rows have.

        Parameters
        ----------
        y : str
            A key of the rows. Trials of recall have "overlap", "recalled", "exact" and
            "one_step_error".

        Returns
        -------
        dict
            From each label to its `Curve`.
        """
        check_option("The measure", y, self.rows[0] if self.rows else [y])
        found: dict[str, dict[float, list[float]]] = defaultdict(lambda: defaultdict(list))
        for row in self.rows:
            found[str(row[self.by])][row[self.x]].append(row[y])
        return {label: _curve(points) for label, points in found.items()}

    def showing(self, y: str) -> Self:
        """Choose another measure to plot.

        Parameters
        ----------
        y : str
            A key of the rows, as for `of`.

        Returns
        -------
        Curves
            The same trials, without the first measure's theory.
        """
        return replace(self, y=y, theory=self.theory if y == self.y else {})

    @property
    def curves(self) -> dict[str, Curve]:
        """A dictionary from each label to its `Curve` of the measure `y`."""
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
