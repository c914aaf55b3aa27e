"""Picking the synapses that are worth a line, out of millions, without listing them all."""

import math

import numpy as np

from neurosim.checks import Array
from neurosim.graph.storage.blocks import PRESENT, Dense, Listing, Patches, pair_numbers
from neurosim.graph.storage.factors import Factors, product
from neurosim.graph.storage.tables import Tables

MOST_SEARCHED = 2048  # neurons of a memory that is kept as factors


def strongest(tables: Tables, limit: int, values: Array | None = None) -> tuple[Listing, Array]:
    """At most `limit` lines, weakest first, and whether each stands for a symmetric pair.

    `values` has one for each synapse id; by default, the weights. A pair whose two values differ
    stays two lines.
    """
    if values is None and tables.synapses.factors:
        found = tables.listing_of(_among_factors(tables.synapses.factors, 2 * limit))
    else:
        found = tables.listing_of(
            _chosen(tables, tables.synapses["weight"] if values is None else values, limit)
        )
    mine = tables.synapses.read("weight", found.ids) if values is None else values[found.ids]
    lots = np.random.default_rng(0).random(len(found.ids))  # so that ties favour no corner
    order = np.lexsort((lots, -np.abs(mine, dtype=np.float32)))
    found, mine = found.take(order), mine[order]

    ids, sources, targets = found
    pairs = pair_numbers(np.minimum(sources, targets), np.maximum(sources, targets))
    _, first, which = np.unique(pairs, return_index=True, return_inverse=True)
    uneven = which[mine != mine[first][which]]
    paired = tables.get_synapses(ids, "symmetric") & (sources != targets) & ~np.isin(which, uneven)
    lines = (~paired | (first[which] == np.arange(len(ids)))).nonzero()[0][:limit][::-1]
    return found.take(lines), paired[lines]


def _among_factors(factors: Factors, count: int) -> Array:
    """Of the exceptions, and of the synapses between the neurons that have the longest rows."""
    lengths = np.where(factors.alive, np.einsum("ij,ij->i", factors.rows, factors.rows), -1)
    some = _largest(lengths.astype(np.float32), MOST_SEARCHED)
    ids, exceptions = (some[:, None] * factors.size + some).ravel(), factors.living_exceptions().ids
    strength = np.abs(product(factors.rows[some], factors.scale), dtype=np.float32)
    np.fill_diagonal(strength, -1)
    strength = np.where(np.isin(ids, exceptions), -1, strength.ravel())
    is_there = factors.read("flags", exceptions) & PRESENT
    written = np.where(is_there, np.abs(factors.read("weight", exceptions), dtype=np.float32), -1)
    return np.append(ids, exceptions)[_largest(np.append(strength, written), count)]


def _chosen(tables: Tables, values: Array, limit: int) -> Array:
    strength = np.abs(values, dtype=np.float32)
    strength[tables.synapses["flags"] & PRESENT == 0] = -1
    if tables.patches and np.sum(strength >= 0) > limit:
        strength[~_fair_shares(tables, strength, limit)] = -1
    elif tables.schedule.has_spikes and np.sum(strength >= 0) > limit:
        # Each sign gets half of the lines, or the strong inhibiting synapses would take them all.
        sides = [
            _largest(np.where(side, strength, -1), limit // 2) for side in (values >= 0, values < 0)
        ]
        strength[np.isin(np.arange(len(strength)), np.concatenate(sides), invert=True)] = -1
    return _largest(strength, 2 * limit)


def _fair_shares(tables: Tables, strength: Array, limit: int) -> Array:
    """A mask of the strongest in each block, and of a convolution only at its middle place.

    Otherwise the copies of one shared weight would take every line.
    """
    blocks = [_middle(b) if isinstance(b, Patches) else b for b in tables.all_blocks()]
    members = sorted((block.listing().ids for block in blocks), key=len)
    chosen = np.zeros(len(strength), bool)
    for done, ids in enumerate(members):  # what a small block leaves goes to the larger ones
        share = (limit - int(chosen.sum())) // (len(members) - done)
        chosen[ids[_largest(strength[ids], share)]] = True
    return chosen


def _middle(block: Patches) -> Dense:
    side = math.isqrt(len(block.sources))
    return block.patch(side // 2 * (side + 1))


def _largest(strength: Array, count: int) -> Array:
    """Ids of the `count` largest that are not negative. Ties are drawn by lot, to spread them."""
    if not 0 < count < len(strength):
        return (strength >= 0).nonzero()[0][:count]
    bar = max(np.partition(strength, -count)[-count], 0)
    above, level = (strength > bar).nonzero()[0], (strength == bar).nonzero()[0]
    places = min(count - len(above), len(level))
    return np.union1d(above, np.random.default_rng(0).choice(level, places, replace=False))
