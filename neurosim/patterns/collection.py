"""`Patterns`, a row of named pictures of one shape, and how one looks in a terminal."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from neurosim.checks import Array, Seed, check_count, check_number, generator, suggestion
from neurosim.errors import NeurosimError, NotFoundError, TooLargeError
from neurosim.patterns.levels import as_bipolar, as_cue

Shape: TypeAlias = int | tuple[int, ...]

MAX_VALUES = 50_000_000  # in all the patterns of one collection: 400 MB


class Patterns:
    """An immutable sequence of named ±1 patterns of one shape.

    `p[0]`, `p["A"]` and `np.asarray(p)` give float64 copies, and a slice gives a `Patterns`.

    Parameters
    ----------
    values : array_like of shape (count, rows, columns) or (count, pixels)
        Any two levels: the higher is ink (+1) and the lower is paper (−1). Grey levels must go
        through `binarize`, or into `Pictures`.
    names : iterable, optional
        One for each pattern, kept as text. By default "0", "1", ...

    Examples
    --------
    >>> import neurosim as ns
    >>> bars = ns.Patterns([[[1, 1], [0, 0]], [[1, 0], [1, 0]]], names=["top", "left"])
    >>> bars
    <2 patterns of 2×2 pixels, ink +1 and paper −1: 'top', 'left'>
    >>> bars["left"]
    array([[ 1., -1.],
           [ 1., -1.]])
    """

    __slots__ = ("_names", "_values")

    def __init__(self, values: ArrayLike, names: Iterable[object] | None = None) -> None:
        self._values = as_bipolar(values)
        if self._values.ndim not in (2, 3):
            raise NeurosimError(
                "patterns must have the shape (count, rows, columns) or (count, pixels), "
                f"not {self._values.shape}."
            )
        self._names = tuple(map(str, range(len(self)) if names is None else names))
        if len(self._names) != len(self):
            raise NeurosimError(f"There are {len(self)} patterns but {len(self._names)} names.")

    @property
    def names(self) -> tuple[str, ...]:
        """A tuple with the name of each pattern, in order."""
        return self._names

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one pattern, and so of a memory that can hold them."""
        return self._values.shape[1:]

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[Array]:
        return (pattern.copy() for pattern in self._values)

    @overload
    def __getitem__(self, key: int | str) -> Array: ...
    @overload
    def __getitem__(self, key: slice) -> Patterns: ...
    def __getitem__(self, key: int | str | slice) -> Array | Patterns:
        if isinstance(key, slice):
            return Patterns(self._values[key], self._names[key])
        if isinstance(key, str):
            if key not in self._names:
                raise NotFoundError(f"No pattern is named {key!r}.{suggestion(key, self._names)}")
            key = self._names.index(key)
        return self._values[key].copy()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise NeurosimError("Patterns are immutable, so an array of them is always a copy.")
        return np.array(self._values, dtype=dtype)

    def __repr__(self) -> str:
        names = [repr(name) for name in self._names]
        listed = ", ".join(names if len(names) <= 6 else [*names[:4], "...", names[-1]])
        count = "1 pattern" if len(self) == 1 else f"{len(self)} patterns"
        size = "×".join(map(str, self.shape))
        return f"<{count} of {size} pixels, ink +1 and paper −1: {listed}>"


def as_shape(shape: Shape) -> tuple[int, int]:
    """(rows, columns), where one number means a square."""
    sides = list(shape) if np.iterable(shape) else [shape, shape]
    if len(sides) != 2:
        raise NeurosimError(f"shape must be (rows, columns), not {shape!r}.")
    rows, columns = (check_count("each side of shape", side) for side in sides)
    return rows, columns


def check_room(count: int, shape: tuple[int, ...]) -> None:
    """Refuse a collection that is too large, before any memory is spent on it."""
    if (pixels := count * math.prod(shape)) > MAX_VALUES:
        raise TooLargeError(
            f"{pixels:,} pixels is past the limit of {MAX_VALUES:,} for one set of "
            "patterns. Give a smaller shape."
        )


def random_patterns(
    count: int, shape: Shape, seed: Seed = None, *, activity: float = 0.5
) -> Patterns:
    """Make ±1 patterns whose pixels are drawn independently.

    Parameters
    ----------
    count : int
        The number of patterns. They may have up to 50 million pixels in all.
    shape : int or tuple of int
        (rows, columns), or the number of pixels in a flat pattern.
    seed : int or numpy.random.Generator, optional
        Fixes the patterns. By default, each call differs.
    activity : float, default 0.5
        The chance that a pixel is on, from 0 to 1.

    Returns
    -------
    Patterns
        Named "0", "1", ...

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.random_patterns(3, 100, seed=0)
    <3 patterns of 100 pixels, ink +1 and paper −1: '0', '1', '2'>
    """
    sides = shape if np.iterable(shape) else (shape,)
    shape = tuple(check_count("each side of shape", side) for side in sides)
    check_room(check_count("count", count), shape)
    return Patterns(
        generator(seed).random((count, *shape)) < check_number("activity", activity, 0, 1)
    )


def as_text(pattern: ArrayLike, ink: str = "#", paper: str = ".", unknown: str = "?") -> str:
    """Write one pattern as text art, which `read_patterns` or `read_cue` can read back.

    Parameters
    ----------
    pattern : array_like, 1-D or 2-D
        Any two levels are off and on. NaN, masked entries and zeros beside −1 are unknown.
    ink, paper, unknown : str, default "#", "." and "?"
        The marks for pixels that are on, off and unknown.

    Returns
    -------
    str
        A line for each row.

    Examples
    --------
    >>> import neurosim as ns
    >>> print(ns.as_text([[1, -1, 1], [-1, 1, float("nan")]]))
    #.#
    .#?
    """
    rows = np.atleast_2d(as_cue(pattern))
    if rows.ndim != 2:
        raise NeurosimError(f"as_text shows one pattern, not an array of shape {rows.shape}.")
    marks = {1: ink, -1: paper, 0: unknown}
    return "\n".join("".join(marks[pixel] for pixel in row) for row in rows)
