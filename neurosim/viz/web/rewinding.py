"""The network as it was earlier in a run. A trace has only its end, so a copy has edits undone."""

from collections.abc import Iterator
from itertools import groupby

from neurosim.engine import Edit, Trace
from neurosim.graph import Network
from neurosim.graph.storage.undo import undo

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
    for edit in reversed(removals):
        undo(net.tables, edit.change)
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
                undo(net.tables, edit.change)
    yield [], net
