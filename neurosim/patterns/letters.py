"""A built-in alphabet. Each letter is a few strokes of a round pen, so it suits any size."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from string import ascii_uppercase

import numpy as np

from neurosim.checks import Array
from neurosim.errors import NeurosimError
from neurosim.patterns.collection import Patterns, Shape, as_shape, check_room

ROWS, COLUMNS = 7, 5

# Commas part the strokes. A point is two digits, its column (0 to 4) and its row (0 to 6).
# The pen goes through each point, except that it only bends towards one marked with ~.
STROKES = {
    "A": "06 20 46, 14 34",
    "B": "00 06, 00 20 ~40 ~43 23 03, 23 ~43 ~46 26 06",
    "C": "41 ~40 20 ~00 02 04 ~06 26 ~46 45",
    "D": "00 06 16 ~46 43 ~40 10 00",
    "E": "40 00 06 46, 03 33",
    "F": "40 00 06, 03 33",
    "G": "30 20 ~00 02 04 ~06 26 46 43 23",
    "H": "00 06, 40 46, 03 43",
    "I": "10 30, 20 26, 16 36",
    "J": "20 40 44 ~46 26 ~06 04",
    "K": "00 06, 40 13 46, 03 13",
    "L": "00 06 46",
    "M": "06 00 23 40 46",
    "N": "06 00 46 40",
    "O": "20 ~40 42 44 ~46 26 ~06 04 02 ~00 20",
    "P": "06 00 20 ~40 ~43 23 03",
    "Q": "20 ~40 42 43 ~45 25 ~05 03 02 ~00 20, 23 46",
    "R": "06 00 20 ~40 ~43 23 03, 13 46",
    "S": "40 20 ~00 ~03 23 ~43 ~46 26 06",
    "T": "00 40, 20 26",
    "U": "00 04 ~06 26 ~46 44 40",
    "V": "00 26 40",
    "W": "00 16 22 36 40",
    "X": "00 46, 40 06",
    "Y": "00 23 40, 23 26",
    "Z": "00 40 06 46",
}


def alphabet(shape: Shape = (32, 32), letters: Iterable[str] = ascii_uppercase) -> Patterns:
    """Draw capital letters as ±1 patterns.

    Parameters
    ----------
    shape : int or tuple of int, default (32, 32)
        (rows, columns), from 7×5 upward. One number means a square.
    letters : iterable of str, optional
        Some of A to Z, in either case, such as "HOP". By default, all 26.

    Returns
    -------
    Patterns
        Each named by its capital letter.

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.alphabet(16, "HOP")
    <3 patterns of 16×16 pixels, ink +1 and paper −1: 'H', 'O', 'P'>
    """
    rows, columns = as_shape(shape)
    if rows < ROWS or columns < COLUMNS:
        raise NeurosimError(f"Letters need a shape of at least {(ROWS, COLUMNS)}, not {shape!r}.")
    names = [str(letter).upper() for letter in letters]
    if not names or not set(names) <= set(STROKES):
        raise NeurosimError(f"letters must be some of A to Z, not {letters!r}.")
    check_room(len(names), (rows, columns))
    return Patterns([_draw(STROKES[name], rows, columns) for name in names], names)


def _draw(strokes: str, rows: int, columns: int) -> Array:
    """Ink every pixel within half a pen's width of a stroke. A point is the number x + iy."""
    scale = min(rows / ROWS, columns / COLUMNS)
    pen = max(1, round(1.1 * scale))
    margin = int(scale / 3)
    xs = _guides(COLUMNS, columns, pen, max(margin, int((columns - 0.85 * rows) / 2)))
    ys = _guides(ROWS, rows, pen, margin)
    pixels = np.arange(columns) + 1j * np.arange(rows)[:, None]
    ink = np.zeros((rows, columns), bool)
    for stroke in strokes.split(","):
        marks = stroke.split()
        points = [complex(xs[int(mark[-2])], ys[int(mark[-1])]) for mark in marks]
        for start, end in pairwise(_path(points, [mark[0] == "~" for mark in marks])):
            along = ((pixels - start) / (end - start)).real.clip(0, 1)
            ink |= abs(pixels - (start + along * (end - start))) < pen / 2 - 1e-6
    return ink


def _guides(count: int, pixels: int, pen: int, margin: int) -> Array:
    """Where the design's grid lines fall: on whole pixels, so that stems are equally thick."""
    return np.linspace(margin, pixels - margin - pen, count).round() + (pen - 1) / 2


def _path(points: list[complex], bends: list[bool]) -> list[complex]:
    """The points, with each bend replaced by a Bézier curve. Two bends in a row meet halfway."""
    path: list[complex] = []
    t = np.linspace(0, 1, 9)[1:-1]
    for i, point in enumerate(points):
        if bends[i]:
            start, end = (
                (points[j] + point) / 2 if bends[j] else points[j] for j in (i - 1, i + 1)
            )
            path.extend((1 - t) ** 2 * start + 2 * t * (1 - t) * point + t**2 * end)
        else:
            path.append(point)
    return path
