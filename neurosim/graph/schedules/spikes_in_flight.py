"""A spike on its way arrives once, at the time that it was due, whatever is rewired meanwhile.

A network keeps only the times at which its neurons fired. Before a delay is changed or a synapse is
added, those become arrivals that are booked on each synapse as it stands.
"""

from typing import TYPE_CHECKING

import numpy as np

from neurosim.clock import arrival
from neurosim.graph.storage.blocks import PRESENT, spans
from neurosim.graph.storage.past import BOOKED

if TYPE_CHECKING:
    from neurosim.checks import Array
    from neurosim.graph.storage.tables import Tables


def still_booked(tables: "Tables") -> "Array":
    """The booked arrivals that are yet to come, on synapses that are still there."""
    booked = tables.past.booked
    booked = booked[booked["time"] >= tables.past.earliest]
    return booked[tables.synapses.read("flags", booked["synapse"]) & PRESENT != 0]


def book_arrivals(tables: "Tables") -> None:
    past = tables.past
    if not (len(past.changes) or len(past.booked)):
        return
    spikes = past.since(-past.reach)
    axons = tables.between(tables.mask(spikes["neuron"]), tables.neurons["present"])
    axons = axons.take(np.flatnonzero(tables.delay_of(axons.ids)))
    axons = axons.take(axons.sources.argsort(kind="stable"))
    firsts, stops = axons.sources.searchsorted([spikes["neuron"], spikes["neuron"] + 1])
    reached = axons.take(spans(firsts, stops))

    new = np.empty(len(reached.ids), BOOKED)
    new["time"] = arrival(spikes["time"].repeat(stops - firsts), tables.delay_of(reached.ids))
    new["synapse"], new["source"], new["target"] = reached
    booked = np.concatenate([still_booked(tables), new[new["time"] >= past.earliest]])
    past.booked = booked[np.lexsort((booked["target"], booked["source"], booked["time"]))]
    past.replace(spikes[:0].copy())
