"""`lesion`: remove some parts of a network for a while."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from neurosim.checks import Array
from neurosim.engine.sharing import sharing
from neurosim.graph import Network
from neurosim.graph.network import Part
from neurosim.graph.storage.blocks import Listing
from neurosim.graph.storage.lookup import PRESENT
from neurosim.graph.storage.tables import Tables


@contextmanager
def lesion(network: Network, parts: Part | str | Iterable[Part | str]) -> Iterator[Network]:
    """Within the block the parts are removed. After it, even after an error, they are back.

    They come back as the same objects, with the weights and states that they left with.
    """
    tables = network.tables
    listing, ids, states = tables.listing(), network.neurons.ids, network.state
    weights, lost = tables.synapses["weight"][listing.ids], None
    try:
        with tables.writing():
            network.remove(parts)
            cut = tables.synapses["flags"][listing.ids] & PRESENT == 0
            lost, gone = (listing.take(cut), weights[cut]), ~tables.neurons["present"][ids]
        yield network
    finally:
        with tables.writing():
            if lost and gone.any():
                tables.restore_neurons(ids[gone], states[gone])
            waiting, tables.stranded = [*tables.stranded, *filter(None, [lost])], []
            for synapses in waiting:
                _restore(tables, *synapses)


def _restore(tables: Tables, listing: Listing, weights: Array) -> None:
    ready = tables.neurons["present"][listing.sources] & tables.neurons["present"][listing.targets]
    if not ready.all():  # another lesion has one of their neurons
        tables.stranded.append((listing.take(~ready), weights[~ready]))
    others = tables.between(tables.mask(listing.sources), tables.mask(listing.targets))
    ready &= ~np.isin(listing.pairs, others.pairs)  # a newer synapse keeps its place
    if not ready.any():
        return
    listing = listing.take(ready)
    tables.restore_synapses(listing, weights[ready])
    if tables.patches:
        _rejoin(tables, listing.ids)


def _rejoin(tables: Tables, restored: Array) -> None:
    """A restored synapse takes the value that its shared weight has reached meanwhile."""
    weights, leader = tables.synapses["weight"], np.arange(tables.synapses.count)
    tables.from_structure(sharing).follow(leader)
    stayed = np.setdiff1d(tables.listing().ids, restored)
    with tables.rewriting():
        weights[leader[stayed]] = weights[stayed]
        tables.from_structure(sharing).follow(weights)
