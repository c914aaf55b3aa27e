"""How near to zero each neuron's input must be to count as a tie. `neurons.threshold` says why."""

import numpy as np

from neurosim.checks import Array
from neurosim.engine import kernels
from neurosim.graph import Neuron
from neurosim.graph.storage.blocks import Dense, Listing
from neurosim.graph.storage.tables import Tables
from neurosim.neurons.threshold import tie_width


def ties(tables: Tables) -> Array:
    """For each id: the rounding in a sum of its bias and all its incoming weights."""
    strength = np.abs(tables.neurons["bias"], dtype=float)
    if factors := tables.synapses.factors:  # which are summed in float64, in any network
        exceptions, corrections = tables.from_values(corrections_of)
        kernels.settling.add_factor_magnitudes(factors.rows, factors.scale, strength)
        np.add.at(strength, exceptions.targets, np.abs(corrections))
        return tie_width(strength)
    weights, terms = tables.synapses["weight"], np.zeros(len(strength))
    for block in tables.all_blocks():
        if isinstance(block, Dense):
            sums = np.zeros((2, len(block.targets)))
            kernels.settling.add_magnitudes(block.matrix(weights), *sums)
            strength[block.targets] += sums[0]
            terms[block.targets] += sums[1]
        elif len((listing := block.listing()).ids):
            np.add.at(strength, listing.targets, np.abs(weights[listing.ids], dtype=float))
            np.add.at(terms, listing.targets, 1.0 * (weights[listing.ids] != 0))
    return tie_width(strength, terms, tables.dtype.itemsize)


def corrections_of(tables: Tables) -> tuple[Listing, Array]:
    assert tables.synapses.factors
    return tables.synapses.factors.corrections()


def tie_of(neuron: Neuron) -> float:
    return neuron.network.tables.from_values(ties).item(neuron.id)
