"""Finding synapses by their ends, across all of a network's blocks."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from neurosim.checks import Array
from neurosim.graph.storage.blocks import (
    PRESENT,
    SYMMETRIC,
    Block,
    Bulk,
    Dense,
    Listing,
    Loose,
    Patches,
    pair_numbers,
)
from neurosim.graph.storage.columns import Columns, Log
from neurosim.graph.storage.factors import SynapseColumns

MANY = 12  # blocks: too many to ask each in turn
Span: TypeAlias = tuple[int, int]  # the lowest and the highest of some ids
ANY: Span = (0, 2**62)


class Lookup:
    """The part of `Tables` that only reads. What it finds leaves out removed synapses."""

    neurons: Columns
    synapses: SynapseColumns

    def __init__(self) -> None:
        self.loose = Loose()
        self.blocks: list[Bulk] = []
        self.patches: list[Patches] = []  # those of the blocks that are convolutions
        self._spans = Log([(end, "i8") for end in ("from", "from to", "onto", "onto to")])

    def list_block(self, block: Bulk) -> None:
        self.blocks.append(block)
        self.patches += [block] * isinstance(block, Patches)  # type: ignore[list-item]
        sides = block.sources, block.targets
        self._spans.append(tuple(end for side in sides for end in (side.min(), side.max())))

    def mask(self, ids: Array) -> Array:
        mask = np.zeros(self.neurons.count, bool)
        mask[ids] = True
        return mask

    def all_blocks(self) -> Iterator[Block]:
        yield from self.blocks
        yield self.loose

    def _blocks_near(self, sources: Span = ANY, targets: Span = ANY) -> list[Block]:
        """The blocks that may lead from one range of ids to another. A network can have many."""
        if len(self.blocks) < MANY:
            return [*self.blocks, self.loose]
        spans = self._spans.rows
        near = np.flatnonzero((spans["from"] <= sources[1]) & (spans["from to"] >= sources[0]))
        near = near[(spans["onto"][near] <= targets[1]) & (spans["onto to"][near] >= targets[0])]
        return [*(self.blocks[k] for k in near.tolist()), self.loose]

    def present(self, listing: Listing) -> Listing:
        present = self.synapses.read("flags", listing.ids) & PRESENT != 0
        return listing if present.all() else listing.take(present)

    def listing(self) -> Listing:
        return self.present(Listing.join(block.listing() for block in self.all_blocks()))

    def listing_of(self, ids: Array) -> Listing:
        """Those of some synapses that are present, with their ends. Dense blocks are not listed."""
        found = []
        for block in self.all_blocks() if len(ids) else ():
            if isinstance(block, Dense):
                rows, columns = np.divmod(ids - block.start, len(block.targets))
                mine = (rows >= 0) & (rows < len(block.sources))
                ends = block.sources[rows[mine]], block.targets[columns[mine]]
                found.append(Listing(ids[mine], *ends))
            else:
                whole = block.listing()
                found.append(whole.take(np.isin(whole.ids, ids)))
        return self.present(Listing.join(found))

    def leaving(self, source: int) -> Listing:
        blocks = self._blocks_near(sources=(source, source))
        return self.present(Listing.join(block.leaving(source) for block in blocks))

    def entering(self, target: int) -> Listing:
        blocks = self._blocks_near(targets=(target, target))
        return self.present(Listing.join(block.entering(target) for block in blocks))

    def between(self, is_source: Array, is_target: Array) -> Listing:
        spans = (_span(mask) for mask in (is_source, is_target) if len(self.blocks) >= MANY)
        found = (block.between(is_source, is_target) for block in self._blocks_near(*spans))
        return self.present(Listing.join(found))

    def find(self, source: int, target: int) -> int | None:
        near = (
            self._blocks_near((source, source), (target, target)) if self.blocks else [self.loose]
        )
        for block in near:
            synapse = block.find(source, target)
            if synapse is not None and self.synapses.item("flags", synapse) & PRESENT:
                return synapse
        return None

    def twins(self, listing: Listing) -> tuple[Array, Listing]:
        """Which of these synapses are symmetric, and the reverse synapse of each that is."""
        symmetric = (self.synapses.read("flags", listing.ids) & SYMMETRIC).nonzero()[0]
        _, targets, sources = listing.take(symmetric)
        if factors := self.synapses.factors:
            ids = sources * factors.size + targets
        elif len(symmetric) < 100:
            ends = zip(sources.tolist(), targets.tolist(), strict=True)
            ids = np.array([self.find(*pair) for pair in ends], np.int64)
        else:
            near = self.between(self.mask(sources), self.mask(targets))
            pairs = near.pairs
            order = pairs.argsort(kind="stable")
            ids = near.ids[order[pairs[order].searchsorted(pair_numbers(sources, targets))]]
        return symmetric, Listing(ids, sources, targets)

    def sharers(self, listing: Listing) -> tuple[Array, Listing]:
        """Find the synapses tied to these, by symmetry or in a convolution.

        Returns `(which, others)`: synapse k of `others` is tied to synapse `which[k]` of `listing`.
        """
        found = [self.twins(listing)]
        for block in self.patches:
            offsets, stop = listing.ids - block.start, len(block.sources) * block.size
            inside = np.flatnonzero((offsets >= 0) & (offsets < stop))
            places, first = np.unique(offsets[inside] % block.size, return_index=True)
            copies = block.start + places[:, None] + np.arange(0, stop, block.size)
            rows, columns = (self.synapses["flags"][copies] & PRESENT).nonzero()
            found.append((inside[first][rows], block.at(copies[rows, columns])))
        which, others = zip(*found, strict=True)
        return np.concatenate(which), Listing.join(others)

    def had_twin(self, synapse: int) -> bool:
        return bool(self.synapses.item("flags", synapse) & SYMMETRIC)


def _span(mask: Array) -> Span:
    flags = mask.tobytes()
    return flags.find(1), flags.rfind(1)
