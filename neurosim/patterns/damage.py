"""Ways to spoil a pattern, to make a cue of it. The original is left as it was."""

from __future__ import annotations

import math
from typing import Literal, get_args, overload

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, Seed, check_number, check_option, generator
from neurosim.errors import NeurosimError
from neurosim.patterns.collection import Patterns
from neurosim.patterns.grey import Pictures
from neurosim.patterns.levels import as_partial, has_grey_levels, unmasked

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
        With more than two levels, or as `Pictures`, the pixels are grey, or colour if the last of
        three or four axes has length 3. They then get random levels within the picture's range.
    share : float
        The share of the pixels to flip, from 0 to 1.
    seed : int or numpy.random.Generator, optional
        Fixes which pixels flip. By default, each call differs.

    Returns
    -------
    ndarray or Patterns
        A copy, in ±1 unless it is grey or colour. `Patterns` and `Pictures` come back as such.

    Examples
    --------
    >>> import neurosim as ns
    >>> int(ns.add_noise([1] * 10, 0.2, seed=0).sum())
    6
    """
    share = check_number("share", share, 0, 1)
    (pixels, axes, is_grey), rng = _pixels(pattern), generator(seed)
    each, places = pixels.shape[: axes[0]], pixels.shape[axes[0] : axes[-1] + 1]
    size = math.prod(places)
    hit = np.broadcast_to(np.arange(size) < round(share * size), (*each, size))
    hit = rng.permuted(hit, axis=-1).reshape(*each, *places, *[1] * (pixels.ndim - 1 - axes[-1]))
    others = rng.uniform(np.nanmin(pixels), np.nanmax(pixels), pixels.shape) if is_grey else -pixels
    noisy = np.where(hit & ~np.isnan(pixels), others, pixels)
    return type(pattern)(noisy, pattern.names) if isinstance(pattern, Patterns) else noisy


def occlude(pattern: ArrayLike, side: Side = "bottom", share: float = 0.5) -> Array:
    """Hide a share of the rows or columns on one side: they become NaN, which is unknown.

    Parameters
    ----------
    pattern : array_like or Patterns
        One pattern, or several as a `Patterns` or a 3-D array. Any two levels are off and on.
        Grey and colour pictures, as `add_noise` tells them, keep their levels.
    side : {"top", "bottom", "left", "right"}, default "bottom"
        The side to hide. A flat pattern starts at the top or left, and ends at the bottom or right.
    share : float, default 0.5
        How much to hide, from 0 to 1. It is rounded to whole rows or columns.

    Returns
    -------
    ndarray
        A copy with NaN, and in ±1 unless it is grey or colour.

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.occlude([[1, 0], [0, 1]], "right")
    array([[ 1., nan],
           [-1., nan]])
    """
    check_option("side", side, get_args(Side))
    share = check_number("share", share, 0, 1)
    pixels, axes, _ = _pixels(pattern)
    lines = np.moveaxis(pixels, axes[0 if side in ("top", "bottom") else -1], 0)  # a view
    if side in ("bottom", "right"):
        lines = lines[::-1]
    lines[: round(share * len(lines))] = np.nan
    return pixels


def _pixels(pattern: ArrayLike) -> tuple[Array, range, bool]:
    """A copy, the axes of one pattern's rows and columns, and whether it is grey or colour."""
    values = np.atleast_1d(unmasked(pattern, "pattern"))
    if type(pattern) is Patterns:
        return values, range(1, values.ndim), False
    is_grey = isinstance(pattern, Pictures) or has_grey_levels(values)
    is_colour = (
        is_grey and values.shape[-1] == 3 and values.ndim > 2 + isinstance(pattern, Patterns)
    )
    stop = values.ndim - is_colour
    first = 1 if isinstance(pattern, Patterns) else max(stop - 2, 0)
    return values.copy() if is_grey else as_partial(values), range(first, stop), is_grey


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
