"""The network as it was earlier in a run. A trace has only its end, so a copy has edits undone."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from neurosim.engine import Edit, Trace
from neurosim.graph import Network
from neurosim.graph.storage.blocks import Listing
from neurosim.graph.storage.changes import Change
from neurosim.graph.storage.lookup import PRESENT

SHOWN = ("weight", "weight and symmetry", "delay", "bias", "clamped", "activation", "is_output")


def rewirings(trace: Trace) -> list[Edit]:
    """The edits that a stage shows."""
    return [edit for edit in trace.edits if edit.action != "set" or edit.attribute in SHOWN]


def is_lost(edit: Edit) -> bool:
    """Whether the old values are unknown, as when all weights are written at once."""
    return edit.is_forgotten or (edit.action == "set" and edit.old is None)


def with_every_part(trace: Trace) -> Network:
    """The network with all that was removed during the run put back."""
    removals = [edit for edit in trace.edits if edit.action == "remove" and not is_lost(edit)]
    net = trace.network.copy() if removals else trace.network
    for edit in removals:
        _undo(net, edit.change)
    return net


def rewind(trace: Trace) -> Iterator[tuple[list[Edit], Network]]:
    """From the end back: the edits of each moment, and the network after them; last, with none."""
    edits = rewirings(trace)
    net = trace.network.copy() if edits else trace.network
    for _, group in groupby(reversed(edits), lambda edit: edit.time):
        together = list(group)
        yield together[::-1], net
        for edit in together:
            if not is_lost(edit):
                _undo(net, edit.change)
    yield [], net


def _undo(net: Network, change: Change) -> None:
    tables, (action, part, which, attribute, old, _) = net.tables, change
    ids = which.ids if isinstance(which, Listing) else np.asarray(which)
    if part == "neuron":
        tables.neurons[attribute or "present"][ids] = old if attribute else action == "remove"
    elif attribute and isinstance(which, Listing):
        tables.set_synapses(which, attribute, old)
    elif action == "remove":
        tables.synapses["flags"][ids] |= PRESENT
        tables.synapses["weight"][ids] = old
    else:
        tables.synapses["flags"][ids] &= ~np.uint8(PRESENT)
    tables.announce(change)
