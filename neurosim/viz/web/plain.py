"""Arrays as the lists that JSON can hold."""

from typing import Any, TypeAlias

import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import ArrayLike

from neurosim.checks import Array

Data: TypeAlias = dict[str, Any]


def numbers(values: ArrayLike) -> list[float | None]:
    """To six digits, with None for what is not finite."""
    values = np.asarray(values, float)
    rounded = [float(f"{value:.6g}") for value in values.tolist()]
    return np.where(np.isfinite(values), rounded, np.array(None)).tolist()


def points(places: ArrayLike) -> list[Any]:
    """Each place x + iy as [x, y], with y downward as on a screen."""
    return np.stack([np.real(places), -np.imag(places)], axis=-1).round(3).tolist()


def hexes(colours: Array) -> list[str]:
    return [to_hex(colour, keep_alpha=True) for colour in colours]


def evenly(count: int, most: int) -> Array:
    """Up to `most` indices from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
