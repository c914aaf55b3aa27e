"""A loop that says `synapse.weight *= 0.9` would scale a tied weight once for each of its synapses.

It is known by one statement reading and rewriting two synapses that are tied, with no use of the
network in between. Then all that the loop wrote is put back, and the error gives the bulk form.
"""

import sys
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from neurosim.errors import NeurosimError
from neurosim.graph.handle import one_each
from neurosim.graph.storage.blocks import Listing
from neurosim.graph.storage.tables import Tables

Row = tuple[int, int, int]


@dataclass
class Loop:
    time: float
    writes: list[tuple[Row, str, float]] = field(default_factory=list)  # with the old values
    firsts: dict[Hashable, int] = field(default_factory=dict)  # each statement's first write
    writers: dict[Hashable, int] = field(default_factory=dict)  # by statement and tie: a synapse


def check_rewrite(tables: Tables, row: Row, attribute: str, old: float, new: Any) -> None:
    """Call this before writing to a synapse that has just been read."""
    if tables.loop is None or tables.loop.time != tables.now:
        tables.loop = Loop(tables.now)
    loop, statement = tables.loop, _statement()
    first = loop.firsts.setdefault(statement, len(loop.writes))
    tie = tables.tie_of(*row)
    writer = row[0] if tie is None else loop.writers.setdefault((statement, tie), row[0])
    if writer != row[0] and new != old:
        with tables.writing():
            for written, name, value in reversed(loop.writes[first:]):
                if tables.find(*written[1:]) == written[0]:
                    tables.set_synapses(Listing.of([written]), name, one_each(name, value, 1))
            tables.loop = None
        ends = " to ".join(repr(tables.names[end]) for end in row[1:])
        raise NeurosimError(
            f"The synapse from {ends} shares its {attribute} with one that this loop has "
            "already changed, so it would be changed twice. The loop has been undone. Change "
            f"all at once, as in net.synapses.{attribute} = 0.9 * net.synapses.{attribute}. "
            "To a networkx algorithm that rewrites weights, give net.graph.copy()."
        )
    loop.writes.append((row, attribute, old))


def _statement() -> Hashable:
    """The place, outside the graph's own code, that is writing."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return id(frame.f_code), frame.f_lasti
