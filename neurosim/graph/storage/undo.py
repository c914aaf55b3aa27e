"""`undo`: take back a change. That ends a lesion, and rewinds a copy of a network for a replay."""

import numpy as np

from neurosim.checks import Array
from neurosim.graph.storage.blocks import PRESENT, Listing
from neurosim.graph.storage.changes import Change
from neurosim.graph.storage.tables import Tables


def undo(tables: Tables, change: Change) -> None:
    """Parts come back under their old ids. What is already as it was is left alone."""
    action, part, which, attribute, old, _ = change
    with tables.writing():
        if part == "neuron":
            ids = np.asarray(which)
            present = tables.neurons["present"][ids]
            if attribute:
                tables.set_neurons(ids, attribute, old)
            elif action == "add":
                tables.remove_neurons(ids[present])
            else:
                _restore_neurons(tables, ids[~present])
        elif action == "add":
            tables.remove_synapses(which)  # type: ignore[arg-type]
        elif attribute:
            tables.set_synapses(which, attribute, old)  # type: ignore[arg-type]
        else:
            _restore_synapses(tables, which, old)  # type: ignore[arg-type]


def _restore_neurons(tables: Tables, ids: Array) -> None:
    for neuron in ids.tolist():
        while tables.names[neuron] in tables.ids_by_name:  # another has taken its name
            tables.names[neuron] += "'"
        tables.ids_by_name[tables.names[neuron]] = neuron
    tables.neurons["present"][ids] = True
    if factors := tables.synapses.factors:
        factors.alive[ids[ids < factors.size]] = True
    tables.schedule.after_absence(tables, ids)
    tables.announce(Change("add", "neuron", ids))
    waiting, tables.synapses.stranded = tables.synapses.stranded, []
    for synapses in waiting:
        _restore_synapses(tables, *synapses)


def _restore_synapses(tables: Tables, listing: Listing, weights: Array) -> None:
    ready = tables.neurons["present"][listing.sources] & tables.neurons["present"][listing.targets]
    if not ready.all():  # another lesion has one of their neurons
        tables.synapses.stranded.append((listing.take(~ready), weights[~ready]))
    ends = tables.mask(listing.sources), tables.mask(listing.targets)
    others = tables.present(listing) if tables.synapses.factors else tables.between(*ends)
    ready &= ~np.isin(listing.pairs, others.pairs)  # a newer synapse keeps its place
    if not ready.any():
        return
    listing, weights = listing.take(ready), weights[ready]
    for block in tables.patches:  # a shared weight may have moved on meanwhile
        copies, stayed = (block.matrix(tables.synapses[name]) for name in ("weight", "flags"))
        patch, place = np.divmod(listing.ids - block.start, block.size)
        stayed = stayed & PRESENT
        rejoins = (patch >= 0) & (patch < len(copies)) & np.take(stayed.any(axis=0), place)
        weights = np.where(rejoins, copies[stayed.argmax(axis=0)[place], place], weights)
    tables.schedule.before_rewiring(tables)
    tables.synapses.write("weight", listing.ids, weights)
    tables.synapses.write(
        "flags", listing.ids, tables.synapses.read("flags", listing.ids) | PRESENT
    )
    tables.loose.renew(listing)
    tables.announce(Change("add", "synapse", listing, new=weights))
