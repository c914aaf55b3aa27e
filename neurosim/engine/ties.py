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
    terms, is_single = np.zeros(len(strength)), tables.dtype.itemsize == 4
    for block in tables.all_blocks():
        if isinstance(block, Dense):
            matrix, height = block.matrix(weights), 1 + 2**16 // len(block.targets)
            parts = [matrix[top : top + height] for top in range(0, len(matrix), height)]
            # A few rows at a time stay in the cache.
            strength[block.targets] += sum(np.ones(len(p), p.dtype) @ np.abs(p) for p in parts)
            terms[block.targets] += is_single and sum(np.count_nonzero(p, axis=0) for p in parts)
        elif len((listing := block.listing()).ids):
            np.add.at(strength, listing.targets, np.abs(weights[listing.ids], dtype=float))
            np.add.at(terms, listing.targets, 1.0 * (weights[listing.ids] != 0))
    return tie_width(strength, terms, tables.dtype.itemsize)


def has_thresholds(tables: Tables) -> bool:
    return bool(np.isin(tables.neurons["activation"], [STEP, SIGN]).any())
