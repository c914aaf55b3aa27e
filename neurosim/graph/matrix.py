"""All of a network's weights as one (source, target) matrix over the neurons that are present."""

from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.errors import TooLargeError
from neurosim.graph.storage.blocks import FROZEN, MAX_SYNAPSES, PRESENT, SYMMETRIC, Dense
from neurosim.graph.storage.tables import Tables


def read_matrix(tables: Tables, values: Array) -> Array:
    """A value for each synapse id, which is zero for removed ones, as a new matrix."""
    size = len(tables.ids_by_name)
    if size * size > MAX_SYNAPSES:
        raise TooLargeError(
            f"A matrix for {size:,} neurons would need {size * size * 8 / 1e9:,.0f} GB of memory. "
            "Read net.synapses.weight instead."
        )
    matrix = np.zeros((size, size), values.dtype)
    for ids, places, shape in tables.from_structure(_pieces):
        matrix[places] += values[ids].reshape(shape)  # a removed synapse may share a place
    return matrix


def weight_matrix(tables: Tables) -> Array:
    """A new matrix, which leaves factors as they are."""
    if not (factors := tables.synapses.factors):
        return read_matrix(tables, tables.synapses["weight"])
    whole = factors.matrix("weight")
    whole = whole if factors.alive.all() else whole[np.ix_(factors.alive, factors.alive)]
    return np.pad(whole, (0, more)) if (more := len(tables.ids_by_name) - len(whole)) else whole


def presence(tables: Tables) -> Array:
    """A matrix that says which synapses exist."""
    return read_matrix(tables, tables.synapses["flags"] & PRESENT != 0)


def write_matrix(tables: Tables, matrix: Array, learning: bool = False) -> None:
    """Give each synapse its weight from a matrix. Symmetric pairs whose weights differ are untied.

    `learning` spares frozen synapses, and is trusted to keep those pairs equal.
    """
    differs = None if learning else matrix != matrix.T
    unties = differs is not None and differs.any()
    with tables.rewriting("weight and symmetry" if unties else "weight"):
        weights, flags = tables.synapses["weight"], tables.synapses["flags"]
        spared = tables.from_structure(_missing_or_frozen if learning else _missing)
        kept = weights[spared]
        for ids, places, _ in tables.from_structure(_pieces):
            weights[ids] = matrix[places].ravel()
            if differs is not None:
                flags[ids] &= ~(differs[places].ravel() * np.uint8(SYMMETRIC))
        weights[spared] = kept


def _missing(tables: Tables) -> Array:
    return np.flatnonzero(tables.synapses["flags"] & PRESENT == 0)


def _missing_or_frozen(tables: Tables) -> Array:
    return np.flatnonzero(tables.synapses["flags"] & (PRESENT | FROZEN) != PRESENT)


def _pieces(tables: Tables) -> list[tuple[Any, Any, tuple[int, ...]]]:
    """For each block: its ids, their places in the matrix, and the shape that those places give."""
    present = tables.neurons["present"]
    place, pieces = present.cumsum() - 1, list[Any]()
    for block in tables.all_blocks():
        if isinstance(block, Dense) and (places := _rectangle(block, present, place)):
            shape = len(block.sources), len(block.targets)
            pieces.append((slice(block.start, block.start + shape[0] * shape[1]), places, shape))
        else:
            ids, sources, targets = tables.present(block.listing())
            pieces.append((ids, (place[sources], place[targets]), ids.shape))
    return pieces


def _rectangle(block: Dense, present: Array, place: Array) -> tuple[slice, ...] | None:
    """The block's place as two slices, if it has no gaps: far quicker than a list of places."""
    sides = block.sources, block.targets
    if all(present[side].all() and (np.diff(place[side]) == 1).all() for side in sides):
        return tuple(slice(place[side[0]], place[side[-1]] + 1) for side in sides)
    return None
