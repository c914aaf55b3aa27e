"""Ways to spoil a pattern, to make a cue of it. The original is left as it was."""

from __future__ import annotations

from typing import Literal, get_args, overload

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, Seed, check_number, check_option, generator
from neurosim.patterns.collection import Patterns
from neurosim.patterns.levels import as_partial

Side = Literal["top", "bottom", "left", "right"]


@overload
def add_noise(pattern: Patterns, share: float, seed: Seed = None) -> Patterns: ...
@overload
def add_noise(pattern: ArrayLike, share: float, seed: Seed = None) -> Array: ...
def add_noise(pattern: ArrayLike, share: float, seed: Seed = None) -> Array | Patterns:
    """Flip exactly round(share × pixels) pixels, chosen at random. Unknown pixels stay NaN.

    Each member of a `Patterns` or of a 3-D array gets its own flips. A plain 2-D array is one
    picture; if its rows are patterns, pass `Patterns(rows)`.

    >>> int(add_noise(np.ones(10), 0.2, seed=0).sum())
    6
    """
    share = check_number("share", share, 0, 1)
    pixels, axes = _pixels(pattern)
    size = int(np.prod(pixels.shape[-axes:]))
    signs = np.ones((*pixels.shape[:-axes], size))
    signs[..., : round(share * size)] = -1
    noisy = pixels * generator(seed).permuted(signs, axis=-1).reshape(pixels.shape)
    return Patterns(noisy, pattern.names) if isinstance(pattern, Patterns) else noisy


def occlude(pattern: ArrayLike, side: Side = "bottom", share: float = 0.5) -> Array:
    """Hide a share of the rows or columns on one side: they become NaN, which is unknown.

    A flat pattern starts at the top or left, and ends at the bottom or right.

    >>> occlude([[1, 0], [0, 1]], "right")
    array([[ 1., nan],
           [-1., nan]])
    """
    check_option("side", side, get_args(Side))
    share = check_number("share", share, 0, 1)
    pixels, axes = _pixels(pattern)
    lines = np.moveaxis(pixels, -axes if side in ("top", "bottom") else -1, 0)  # a view
    if side in ("bottom", "right"):
        lines = lines[::-1]
    lines[: round(share * len(lines))] = np.nan
    return pixels


def _pixels(pattern: ArrayLike) -> tuple[Array, int]:
    """A copy in ±1 and NaN, and how many of its last axes make up one pattern."""
    pixels = np.atleast_1d(as_partial(pattern))
    return pixels, len(pattern.shape) if isinstance(pattern, Patterns) else min(pixels.ndim, 2)


def thicken(pattern: ArrayLike) -> Array:
    """One picture with its ink spread to the four neighbouring pixels.

    Thin lines that just miss each other do not overlap at all, so a thin scribble is a poor cue.
    """
    picture = np.atleast_2d(as_partial(pattern))
    ink = np.pad(picture > 0, 1)
    return np.where(ink[:-2, 1:-1] | ink[2:, 1:-1] | ink[1:-1, :-2] | ink[1:-1, 2:], 1, picture)
