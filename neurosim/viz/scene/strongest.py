"""Picking the synapses that are worth a line, out of millions, without listing them all."""

import math

import numpy as np

from neurosim.checks import Array
from neurosim.graph.storage.blocks import Dense, Listing, Patches, pair_numbers
from neurosim.graph.storage.lookup import PRESENT, SYMMETRIC
from neurosim.graph.storage.tables import Tables


def strongest(tables: Tables, values: Array, limit: int) -> tuple[Listing, Array]:
    """At most `limit` lines, weakest first, and whether each stands for a symmetric pair.

    `values` has one for each synapse id. A pair whose two values differ stays two lines.
    """
    flags = tables.synapses["flags"]
    strength = np.abs(values, dtype=np.float32)
    strength[flags & PRESENT == 0] = -1
    if tables.patches and np.sum(strength >= 0) > limit:
        strength[~_fair_shares(tables, strength, limit)] = -1
    elif tables.schedule.has_spikes and np.sum(strength >= 0) > limit:
        # Each sign gets half of the lines, or the strong inhibiting synapses would take them all.
        sides = [
            _largest(np.where(side, strength, -1), limit // 2) for side in (values >= 0, values < 0)
        ]
        strength[np.isin(np.arange(len(strength)), np.concatenate(sides), invert=True)] = -1
    found = _with_ends(tables, _largest(strength, 2 * limit))
    lots = np.random.default_rng(0).random(len(found.ids))  # so that ties favour no corner
    found = found.take(np.lexsort((lots, -strength[found.ids])))

    ids, sources, targets = found
    pairs = pair_numbers(np.minimum(sources, targets), np.maximum(sources, targets))
    _, first, which = np.unique(pairs, return_index=True, return_inverse=True)
    uneven = which[values[ids] != values[ids[first]][which]]
    paired = (flags[ids] & SYMMETRIC != 0) & (sources != targets) & ~np.isin(which, uneven)
    lines = (~paired | (first[which] == np.arange(len(ids)))).nonzero()[0][:limit][::-1]
    return found.take(lines), paired[lines]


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


def _with_ends(tables: Tables, ids: Array) -> Listing:
    found = []
    for block in tables.all_blocks():
        if isinstance(block, Dense):
            rows, columns = np.divmod(ids - block.start, len(block.targets))
            mine = (rows >= 0) & (rows < len(block.sources))
            ends = block.sources[rows[mine]], block.targets[columns[mine]]
            found.append(Listing(ids[mine], *ends))
        else:
            whole = block.listing()
            found.append(whole.take(np.isin(whole.ids, ids)))
    return Listing.join(found)
