"""From the numbers that people have (0/1, booleans, 0/255, grey levels) to the ±1 of a neuron."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, as_finite, as_numbers, check_number
from neurosim.errors import NeurosimError

LONE_LEVELS = (-1, 0, 1, 255, 65535)  # these mean off or on even with nothing to compare them to


def as_bipolar(values: ArrayLike, name: str = "patterns") -> Array:
    """A new array of ±1. Of two levels, the lower is off (−1) and the higher is on (+1).

    >>> as_bipolar([255, 0, 255])
    array([ 1., -1.,  1.])
    """
    if type(values) is np.ndarray and values.dtype == bool:
        return np.asarray(2 * values.astype(np.int8) - 1, float)
    array = as_finite(name, unmasked(values, name))
    if array.size == 0:
        return array.copy()
    low, high = array.min(), array.max()
    if low == high and low in LONE_LEVELS:
        return np.where(array > 0, 1.0, -1.0)
    if low == high or ((array != low) & (array != high)).any():
        raise NeurosimError(
            f"{name} must have two levels, off and on, not grey levels from {low:g} to {high:g}. "
            "ns.binarize(values) turns those into ±1."
        )
    return 2.0 * (array == high) - 1


def as_cue(values: ArrayLike) -> Array:
    """A new array of +1, −1 and, where a pixel is unknown, 0.

    NaN and masked entries are unknown. So are zeros, if there is a −1 anywhere in the array.

    >>> as_cue([1, 0, np.nan]), as_cue([1, 0, -1])
    (array([ 1., -1.,  0.]), array([ 1.,  0., -1.]))
    """
    cue = unmasked(values, "cue").copy()
    if np.count_nonzero(np.abs(cue) != 1.0):  # most cues are ±1 already
        unknown = np.isnan(cue)
        if (cue == -1).any():
            unknown |= cue == 0
        cue[~unknown] = as_bipolar(cue[~unknown], "cue")
        cue[unknown] = 0
    return cue


def has_grey_levels(values: Array) -> bool:
    """Whether `as_cue` would refuse them: there are more than two levels, or one odd one."""
    known = values[~np.isnan(values)]
    known = known[known != 0] if (known == -1).any() else known
    if not known.size:
        return False
    low, high = known.min(), known.max()
    return low not in LONE_LEVELS if low == high else bool(((known != low) & (known != high)).any())


def as_partial(values: ArrayLike) -> Array:
    """Like `as_cue`, but unknown pixels are NaN, which no later reader can take for "off"."""
    cue = as_cue(values)
    return np.where(cue == 0, np.nan, cue)


def binarize(values: ArrayLike, threshold: float | None = None) -> Array:
    """Turn grey levels into ±1.

    Parameters
    ----------
    values : array_like
        Grey levels on any scale.
    threshold : float, optional
        Values above it become +1, and the rest −1. By default it is Otsu's (1979), found once for
        the whole array.

    Returns
    -------
    ndarray
        In the same shape. NaN and masked entries come back as NaN.

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.binarize([12, 30, 200, 180])
    array([-1., -1.,  1.,  1.])
    """
    grey = unmasked(values, "values")
    unknown = np.isnan(grey)
    if threshold is None:
        threshold = _otsu(as_finite("values", grey[~unknown]))
    return np.where(unknown, np.nan, np.where(grey > check_number("threshold", threshold), 1, -1))


def _otsu(grey: Array) -> float:
    """The cut that maximises n₀ n₁ (mean₀ − mean₁)² between the two sides (Otsu, 1979)."""
    levels, counts = np.unique(grey, return_counts=True)
    if len(levels) < 2:
        return 0.0
    below, mass = np.cumsum(counts)[:-1], np.cumsum(levels * counts)[:-1]
    above = grey.size - below
    separation = (mass / below - (grey.sum() - mass) / above) ** 2 * below * above
    return float(levels[separation.argmax()])


def unmasked(values: ArrayLike, name: str) -> Array:
    """The values as floats, with NaN for masked entries. It may be the caller's own array."""
    if isinstance(values, (list, tuple)) and any(map(np.ma.isMaskedArray, values)):
        values = [unmasked(row, name) for row in values]
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(float), np.nan)
    return as_numbers(name, values)
