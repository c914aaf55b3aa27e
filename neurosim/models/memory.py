"""`Memory`: what associative memories share. It keeps the patterns; each kind wires them in."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import compress, count as numbers, islice, product

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from neurosim.checks import Array
from neurosim.errors import NeurosimError, NotFoundError
from neurosim.graph import Network
from neurosim.graph.network import Shape, as_shape
from neurosim.neurons import BuiltIn
from neurosim.patterns import Patterns, as_bipolar


class Memory(Network):
    """A network whose first neurons are the group "pixels", named by place: `memory[3, 4]`."""

    def _add_pixels(self, shape: Shape, activation: BuiltIn) -> None:
        shape = as_shape(shape)
        self.tables.check_room(neurons=math.prod(shape))
        names = [
            str(place if len(shape) > 1 else place[0]) for place in product(*map(range, shape))
        ]
        self._begin(self._add(names, activation, 0).reshape(shape))

    def _begin(self, layout: Array) -> None:
        self.groups.add("pixels", layout)
        self._patterns, self._names = np.zeros((0, layout.size)), list[str]()

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one pattern."""
        return self.tables.groups["pixels"].shape

    @property
    def patterns(self) -> Patterns:
        """What has been stored, in order, as `Patterns`."""
        return Patterns(self._patterns.reshape(-1, *self.shape), self._names)

    def _coded(self, patterns: ArrayLike, dtype: DTypeLike = float) -> Array:
        is_coded = type(patterns) is Patterns  # not Pictures, whose pixels are grey
        return self._rows(
            "patterns", np.asarray(patterns if is_coded else as_bipolar(patterns), dtype)
        )

    def _with(
        self, patterns: ArrayLike, names: Iterable[str] | None, replace: bool = False
    ) -> tuple[Array, list[str]]:
        """The stored patterns and their names, followed by some new ones."""
        rows, count = self._coded(patterns), 0 if replace else len(self._names)
        given = getattr(patterns, "names", None) if names is None else names
        taken = set(self._names[:count])
        if given is None or (
            count and names is None and given == tuple(map(str, range(len(rows))))
        ):
            given = islice((str(k) for k in numbers(count) if str(k) not in taken), len(rows))
        new = [given] if isinstance(given, str) else list(map(str, given))
        if len(new) != len(rows):
            raise NeurosimError(f"There are {len(rows)} patterns but {len(new)} names.")
        patterns = np.concatenate([self._patterns[:count], rows]) if count else rows.copy()
        return patterns, self._names[:count] + new

    def _learn(self, patterns: Array, names: list[str]) -> None:
        """Hold these patterns, and no others."""
        raise NotImplementedError

    def forget(self, which: int | str | ArrayLike | None = None) -> None:
        """Drop stored patterns, and work out the weights anew from those that are left.

        Parameters
        ----------
        which : int, str or array_like, optional
            A pattern's index or name, or one pattern or several themselves. By default, all.

        Raises
        ------
        neurosim.errors.NotFoundError
            If no stored pattern matches.

        Examples
        --------
        >>> import neurosim as ns
        >>> memory = ns.Hopfield((16, 16))
        >>> memory.store(ns.alphabet(16, "HOP"))
        >>> memory.forget("O")
        >>> memory.patterns.names
        ('H', 'P')
        """
        going = np.ones(len(self._names), bool)
        if isinstance(which, str):
            going = np.array([name == which for name in self._names], bool)
        elif isinstance(which, int | np.integer):
            going = np.arange(len(going)) == (which if which >= 0 else which + len(going))
        elif which is not None:
            rows = self._coded(which)
            going = (self._patterns[:, None] == rows).all(axis=2).any(axis=1)
        if which is not None and not going.any():
            named = f" {which!r}" if np.isscalar(which) else ""
            raise NotFoundError(
                f"The pattern{named} is not among the {len(going)} that are stored."
            )
        self._keep(~going)

    def _keep(self, kept: Array) -> None:
        self._learn(self._patterns[kept], list(compress(self._names, kept)))

    def _rows(self, name: str, values: Array, shape: tuple[int, ...] | None = None) -> Array:
        return as_rows(name, values, shape or self.shape)


def as_rows(name: str, values: Array, shape: tuple[int, ...]) -> Array:
    """One pattern or several, flat or in the memory's shape, as flat rows."""
    size, given = math.prod(shape), values.shape
    if given == shape or given[1:] == shape or (0 < len(given) <= 2 and given[-1] == size):
        return values.reshape(-1, size)
    if given == (0,) or (len(shape) == 1 and len(given) < 4 and math.prod(given[-2:]) == size):
        return values.reshape(-1, size)  # a memory with no shape takes pictures of its size
    raise NeurosimError(
        f"This memory holds patterns of shape {shape}, but the shape of the {name} is {given}. "
        "read_patterns(path, shape=memory.shape) brings pictures to that shape."
    )
