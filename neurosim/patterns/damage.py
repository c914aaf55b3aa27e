"""Ways to spoil a pattern, to make a cue of it. The original is left as it was."""

from __future__ import annotations

from typing import Literal, get_args, overload

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, Seed, check_number, check_option, generator
from neurosim.errors import NeurosimError
from neurosim.patterns.collection import Patterns
from neurosim.patterns.levels import as_partial

Side = Literal["top", "bottom", "left", "right"]


@overload
def add_noise(pattern: Patterns, share: float, seed: Seed = None) -> Patterns: ...
@overload
def add_noise(pattern: ArrayLike, share: float, seed: Seed = None) -> Array: ...
def add_noise(pattern: ArrayLike, share: float, seed: Seed = None) -> Array | Patterns:
    """Flip exactly round(share × pixels) pixels, chosen at random. Unknown pixels stay NaN.

    Parameters
    ----------
    pattern : array_like or Patterns
        Any two levels are off and on. Each member of a `Patterns` or of a 3-D array gets its own
        flips. A plain 2-D array is one picture; if its rows are patterns, pass `Patterns(rows)`.
    share : float
        The share of the pixels to flip, from 0 to 1.
    seed : int or numpy.random.Generator, optional
        Fixes which pixels flip. By default, each call differs.

    Returns
    -------
    ndarray or Patterns
        A copy in ±1. `Patterns` come back as `Patterns`, with their names.

    Examples
    --------
    >>> import neurosim as ns
    >>> int(ns.add_noise([1] * 10, 0.2, seed=0).sum())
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

    Parameters
    ----------
    pattern : array_like or Patterns
        One pattern, or several as a `Patterns` or a 3-D array. Any two levels are off and on.
    side : {"top", "bottom", "left", "right"}, default "bottom"
        The side to hide. A flat pattern starts at the top or left, and ends at the bottom or right.
    share : float, default 0.5
        How much to hide, from 0 to 1. It is rounded to whole rows or columns.

    Returns
    -------
    ndarray
        A copy in ±1 and NaN.

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.occlude([[1, 0], [0, 1]], "right")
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
    """Spread the ink of one picture to the four neighbouring pixels.

    Thin lines that just miss each other do not overlap at all, so a thin scribble is a poor cue.

    Parameters
    ----------
    pattern : array_like of shape (rows, columns)
        Any two levels are paper and ink.

    Returns
    -------
    ndarray
        A copy in ±1. Unknown pixels that the ink does not reach are NaN.

    Examples
    --------
    >>> import neurosim as ns
    >>> print(ns.as_text(ns.thicken([[0, 1, 0, 0], [0, 0, 0, 0]])))
    ###.
    .#..
    """
    picture = np.atleast_2d(as_partial(pattern))
    if picture.ndim > 2:
        raise NeurosimError(f"thicken takes one picture, not an array of shape {picture.shape}.")
    ink = np.pad(picture > 0, 1)
    return np.where(ink[:-2, 1:-1] | ink[2:, 1:-1] | ink[1:-1, :-2] | ink[1:-1, 2:], 1, picture)
