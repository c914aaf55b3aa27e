"""How near to zero each neuron's input must be to count as a tie. `graph.threshold` says why."""

import numpy as np

from neurosim.checks import Array
from neurosim.graph.activations import SIGN, STEP
from neurosim.graph.blocks import Dense
from neurosim.graph.tables import Tables
from neurosim.graph.threshold import tie_width


def ties(tables: Tables) -> Array:
    """For each id: the rounding in a sum of its bias and all its incoming weights."""
    weights, strength = tables.synapses["weight"], np.abs(tables.neurons["bias"], dtype=float)
    for block in tables.all_blocks():
        if isinstance(block, Dense):
            matrix, height = block.matrix(weights), 1 + 2**15 // len(block.targets)
            strength[block.targets] += sum(  # a few rows at a time, which stay in the cache
                np.ones(len(rows)) @ np.abs(rows)
                for rows in (matrix[top : top + height] for top in range(0, len(matrix), height))
            )
        elif len((listing := block.listing()).ids):
            np.add.at(strength, listing.targets, np.abs(weights[listing.ids], dtype=float))
    return tie_width(strength, tables.dtype.itemsize)


def has_thresholds(tables: Tables) -> bool:
    return bool(np.isin(tables.neurons["activation"], [STEP, SIGN]).any())
