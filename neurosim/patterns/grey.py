"""`Pictures`: named patterns that keep their grey levels, for a dense memory."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import as_finite
from neurosim.patterns.collection import Patterns


class Pictures(Patterns):
    """Like `Patterns`, but with grey levels, for a `DenseMemory`.

    Parameters
    ----------
    values : array_like
        Of shape (count, rows, columns), (count, rows, columns, 3) or (count, pixels).
        Each pixel's amount of ink, from 0 (white) to 1 (black). In colour, its amounts of
        red, green and blue light. They are kept as they are.
    names : iterable, optional
        One for each picture, kept as text. By default "0", "1", ...

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.Pictures([[[0, 0.5]], [[1, 0.25]]], names=["dawn", "dusk"])[1:]
    <1 pattern of 1×2 pixels, in grey levels: 'dusk'>
    """

    __slots__ = ()

    def __init__(self, values: ArrayLike, names: Iterable[object] | None = None) -> None:
        grey = as_finite("pictures", values).copy()
        super().__init__(np.ones(grey.shape[:3] if grey.shape[3:] == (3,) else grey.shape), names)
        self._values = grey

    def __getitem__(self, key: int | str | slice) -> Any:
        if isinstance(key, slice):
            return Pictures(self._values[key], self._names[key])
        return super().__getitem__(key)

    def __repr__(self) -> str:
        return (
            super()
            .__repr__()
            .replace(
                "ink +1 and paper −1", "in colour" if len(self.shape) == 3 else "in grey levels", 1
            )
        )
