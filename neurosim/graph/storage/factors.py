"""A memory's N² synapses kept as N × P factors: W = scale × F Fᵀ, less its diagonal.

It is only a way to store one symmetric block that joins the first N neurons, and holds all of the
network's synapses. They have the ids that a dense block would give them, source × N + target. One
that is written, frozen or cut is kept as an exception. Code that asks for a whole column gets one,
made on the spot, and from then on the block is an ordinary dense one.
"""

from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.graph.storage.blocks import (
    MAX_SYNAPSES,
    PRESENT,
    SYMMETRIC,
    Listing,
    check_whole,
)
from neurosim.graph.storage.columns import Columns

USUAL = PRESENT | SYMMETRIC
ROUNDING = 1e-13  # a product that is smaller is mathematically zero


def product(rows: Array, scale: float) -> Array:
    """The whole matrix, with its diagonal."""
    weights = rows @ rows.T
    weights *= scale
    for some in np.array_split(weights, 1 + weights.size // 100_000):
        some[np.abs(some) < ROUNDING] = 0
    return weights


class Factors:
    def __init__(self, rows: Array, scale: float, dtype: np.dtype) -> None:
        self.rows, self.scale, self.size, self.dtype = rows, scale, len(rows), dtype
        self.alive = np.ones(self.size, bool)  # a removed neuron's synapses need no exceptions
        self.exceptions = Columns(id=np.int64, weight=dtype, flags=np.uint8)
        self._places: dict[int, int] = {}  # of the exceptions, by id

    def products(self, ids: Array) -> Array:
        """The weights that the factors give."""
        weights = np.empty(len(ids))
        for first in range(0, len(ids), 10_000):
            ends = np.divmod(ids[first : first + 10_000], self.size)
            weights[first : first + 10_000] = np.einsum(
                "ij,ij->i", *(self.rows[end] for end in ends)
            )
        weights *= self.scale
        return np.where(np.abs(weights) < ROUNDING, 0, weights)

    def read(self, name: str, ids: Array) -> Array:
        sources, targets = np.divmod(ids, self.size)
        values = self.products(ids).astype(self.dtype) if name == "weight" else np.uint8(USUAL)
        values = values * (sources != targets)
        if self._places:
            places = self._find(ids)
            values[places >= 0] = self.exceptions[name][places[places >= 0]]
        gone = ~(self.alive[sources] & self.alive[targets])
        values[gone] = 0 if name == "weight" else values[gone] & ~np.uint8(PRESENT)
        return values

    def item(self, name: str, id: int) -> Any:
        source, target = divmod(id, self.size)
        if not (self.alive[source] and self.alive[target]) or source == target:
            return self.read(name, np.array([id])).item()
        if id in self._places:
            return self.exceptions.item(name, self._places[id])
        return (
            USUAL if name == "flags" else float(self.products(np.array([id])).astype(self.dtype)[0])
        )

    def write(self, name: str, ids: Array, values: Any) -> None:
        """The ids must differ."""
        places = self._find(ids)
        if len(new := ids[places < 0]):
            rows = self.exceptions.add_rows(len(new))
            places[places < 0] = added = np.arange(rows.start, rows.stop)
            for column, value in ("id", new), ("weight", self.products(new)), ("flags", USUAL):
                self.exceptions[column][added] = value
            self._places.update(zip(new.tolist(), rows, strict=True))
        self.exceptions[name][places] = values

    def _find(self, ids: Array) -> Array:
        return np.array([self._places.get(id, -1) for id in ids.tolist()], np.int64)

    def count(self) -> int:
        """How many synapses are present."""
        left = int(self.alive.sum())
        return left * (left - 1) - len(self._cut().ids)

    def _cut(self) -> Listing:
        """The synapses that were removed from between neurons that are present, in order."""
        edited = self.living_exceptions()
        return edited.take(self.read("flags", edited.ids) & PRESENT == 0)

    def ends_of(self, place: int) -> tuple[int, int]:
        """The source and target of the synapse at this place among those that are present."""
        left, cut = np.flatnonzero(self.alive), self._cut()
        rows, columns = left.searchsorted(cut.sources), left.searchsorted(cut.targets)
        gaps = rows * (len(left) - 1) + columns - (columns > rows)
        place += int((gaps - np.arange(len(gaps))).searchsorted(place, "right"))
        row, column = divmod(place, len(left) - 1)
        return int(left[row]), int(left[column + (column >= row)])

    def living_exceptions(self) -> Listing:
        """Those between neurons that are present, in order."""
        ids = np.sort(self.exceptions["id"])
        listing = Listing(ids, *np.divmod(ids, self.size))
        return listing.take(self.alive[listing.sources] & self.alive[listing.targets])

    def corrections(self) -> tuple[Listing, Array]:
        """The exceptions, and what each adds to the weight that the factors give it."""
        if not self._places:
            return Listing(*[self.exceptions["id"]] * 3), np.zeros(0)
        listing = self.living_exceptions()
        return listing, self.read("weight", listing.ids) - self.products(listing.ids)

    def matrix(self, name: str) -> Array:
        """A whole column as N × N, as if no neuron had been removed."""
        check_whole(self.size**2)
        if name == "weight":
            whole = product(self.rows, self.scale).astype(self.dtype, copy=False)
        else:
            whole = np.full((self.size, self.size), USUAL, np.uint8)
        np.fill_diagonal(whole, 0)
        whole.ravel()[self.exceptions["id"]] = self.exceptions[name]
        return whole


class SynapseColumns(Columns):
    """While it has `factors` it has no `arrays`, and asking for those makes them."""

    factors: Factors | None = None

    def __init__(self, dtype: Any) -> None:
        super().__init__(weight=dtype, flags=np.uint8)  # and "delay", once there is one
        self.stranded: list[tuple[Listing, Array]] = []  # to be restored once their ends are

    def __getattr__(self, name: str) -> Any:
        if name != "arrays" or not (factors := self.factors):
            raise AttributeError(name)
        weights, flags = (factors.matrix(column).ravel() for column in ("weight", "flags"))
        if not factors.alive.all():
            gone = ~np.outer(factors.alive, factors.alive).ravel()
            ids = np.flatnonzero(gone & (flags & PRESENT != 0))
            self.stranded.append((Listing(ids, *np.divmod(ids, factors.size)), weights[ids]))
            weights[ids], flags[ids] = 0, flags[ids] & ~np.uint8(PRESENT)
        vars(self).update(arrays={"weight": weights, "flags": flags}, factors=None)
        return self.arrays

    def __contains__(self, name: str) -> bool:
        return name in (("weight", "flags") if self.factors else self.arrays)

    def item(self, name: str, row: int) -> Any:
        return self.factors.item(name, row) if self.factors else self.arrays[name].item(row)

    def read(self, name: str, ids: Array) -> Array:
        return (
            self.factors.read(name, ids)
            if self.factors and self._are_few(len(ids))
            else self[name][ids]
        )

    def write(self, name: str, ids: Array, values: Any) -> None:
        if self.factors and self._are_few(len(ids) + self.factors.exceptions.count):
            self.factors.write(name, ids, values)
        else:
            self[name][ids] = values

    def _are_few(self, count: int) -> bool:
        """An exception takes as much room as about 16 dense synapses."""
        return 16 * count < min(self.count, MAX_SYNAPSES)

    def factorise(self, rows: Array, scale: float) -> bool:
        """Give the block new weights, but for those frozen or cut. False if too many are."""
        if old := self.factors:
            ids = old.exceptions["id"][old.exceptions["flags"] != USUAL]
            weights, flags = (old.exceptions[name][old._find(ids)] for name in ("weight", "flags"))
            new = Factors(rows, scale, old.dtype)
            new.alive = old.alive
        else:
            ids = np.flatnonzero(self["flags"] != USUAL)
            ids = ids[ids % (len(rows) + 1) != 0]
            weights, flags = self["weight"][ids], self["flags"][ids]
            is_tied = (flags & SYMMETRIC).all() and not self["flags"][:: len(rows) + 1].any()
            if len(self.arrays) > 2 or not is_tied or (len(ids) and not self._are_few(len(ids))):
                return False
            new = Factors(rows, scale, weights.dtype)
        if len(ids):
            new.write("flags", ids, flags)
            new.write("weight", ids, weights)
        self.factors, self.count, self.capacity = new, len(rows) ** 2, len(rows) ** 2
        vars(self).pop("arrays", None)
        return True
