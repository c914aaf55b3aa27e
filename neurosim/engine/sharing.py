"""Synapses that have one weight between them: symmetric pairs, and the patches of a convolution.

One of each set leads. Its gradient is the sum of them all, and the others follow it.
"""

from typing import NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.graph.storage.blocks import PRESENT, SYMMETRIC, Patches
from neurosim.graph.storage.tables import Tables


class Sharing(NamedTuple):
    followers: Array
    leaders: Array  # one for each follower
    is_twin: Array  # whether the two are a symmetric pair

    def follow(self, values: Array) -> None:
        values[self.followers] = values[self.leaders]

    def pool(self, values: Array) -> None:
        """Give every synapse the sum over those that it shares with."""
        np.add.at(values, self.leaders, values[self.followers])
        self.follow(values)


def reference(tables: Tables, block: Patches) -> tuple[int, Array]:
    """The fullest patch, and which have the same synapses as it. The plan reads theirs from it."""
    present = block.matrix(tables.synapses["flags"]) & PRESENT
    fullest = int(present.sum(axis=1).argmax())
    return fullest, (present == present[fullest]).all(axis=1)


def sharing(tables: Tables) -> Sharing:
    flags, none = tables.synapses["flags"], np.zeros(0, np.int64)
    found = [(none, none)]
    if (flags & SYMMETRIC).any():
        listing = tables.listing()
        which, twins = tables.twins(listing)
        found.append((listing.ids[which], np.minimum(listing.ids[which], twins.ids)))
    twins_end = sum(len(members) for members, _ in found)
    for block in tables.patches:
        present, (fullest, _) = block.matrix(flags) & PRESENT != 0, reference(tables, block)
        leading = np.where(present[fullest], fullest, present.argmax(axis=0))
        patches, places = present.nonzero()
        found.append(
            (
                block.start + patches * block.size + places,
                block.start + leading[places] * block.size + places,
            )
        )
    members, leaders = map(np.concatenate, zip(*found, strict=True))
    follows = np.flatnonzero(members != leaders)
    return Sharing(members[follows], leaders[follows], follows < twins_end)
