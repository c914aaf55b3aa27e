"""Where a network's run has got to, and the signals that are on their way.

These are the network's and not the simulation's, so a copy or a file goes on as the original does.
"""

import math
from bisect import bisect_right
from collections import deque

import numpy as np

from neurosim.checks import Array
from neurosim.clock import next_tick, on_tick
from neurosim.graph.storage.columns import Log

CHANGE = np.dtype(
    [
        ("time", "f8"),
        ("neuron", "i8"),
        ("input", "f8"),
        ("old", "f8"),
        ("new", "f8"),
        ("energy", "f8"),
    ]
)
BOOKED = np.dtype([("time", "f8"), ("source", "i8"), ("target", "i8"), ("synapse", "i8")])
REMEMBERED = 20_000  # changes, in case a delay is lengthened; more if the longest one needs them


class Past:
    """A network's clock, and its recent changes of state.

    A synapse with delay d delivers the state that its source had d ago. So a signal in flight is
    only a change that is less than d old, and it vanishes with its synapse.
    """

    def __init__(self, remembered: int = REMEMBERED) -> None:
        self.now = 0.0
        self.moment = -math.inf  # the latest step or instant that has begun
        self.started = False  # until a simulation starts, a state is an initial condition
        self.resumes = False  # whether the next simulation goes on with this run
        self.waiting: deque[int] = deque()  # flowing: who has yet to fire at that moment
        self.closing = False  # flowing: whether synapses have yet to learn from that step
        # Settling: the time at which sweep 0 began, and how far the present sweep has got.
        self.origin, self.sweep, self.place, self.size = 0.0, -1, 0, 0
        self.set_at = math.nan  # when the whole state was last assigned
        self.booked = np.zeros(0, BOOKED)  # spiking: what was on its way when the wiring changed
        self.remembered, self.reach = remembered, 0.0  # `reach` is the longest delay so far
        self.count = 0  # of all the changes that it has been told of
        self.replace(np.zeros(0, CHANGE))

    @property
    def earliest(self) -> float:
        """The first time at which anything can still happen."""
        now = float(on_tick(self.now))
        return now if now > self.moment else float(next_tick(self.moment))

    def add(self, row: tuple[float, int, float, float, float, float]) -> None:
        self.changes.append(row)
        self.count += 1
        if self.count > self._trim_at:
            self.trim()

    def extend(self, rows: Array) -> None:
        self.changes.extend(rows)
        self.count += len(rows)
        if self.count > self._trim_at:
            self.trim()

    def replace(self, rows: Array) -> None:
        self.changes, self._trim_at = Log.of(rows), self.count + len(rows) + 4 * REMEMBERED
        self._by_neuron: dict[int, tuple[list[float], list[float]]] = {}  # times, and old states
        self._indexed = 0

    def trim(self) -> None:
        """Forget what is too old to be needed."""
        rows = self.changes.rows
        first = max(0, min(len(rows) - len(self.since(-self.reach)), len(rows) - self.remembered))
        if first:
            self.replace(rows[first:].copy())
        self._trim_at = self.count + len(self.changes) + 4 * REMEMBERED

    def since(self, offset: float) -> Array:
        """The changes from `now + offset` on, and those of a tick before."""
        rows = self.changes.rows
        return rows[bisect_right(rows["time"], -next_tick(-(self.now + offset))) :]

    def state_at(self, neuron: int, time: float, current: float) -> float:
        """A neuron's state once all had happened at a tick."""
        if self._indexed < len(self.changes):
            new = self.changes.rows[self._indexed :]
            for when, who, old in new[["time", "neuron", "old"]].tolist():
                times, olds = self._by_neuron.setdefault(who, ([], []))
                times.append(when)
                olds.append(old)
            self._indexed += len(new)
        times, olds = self._by_neuron.get(neuron, ([], []))
        first_after = bisect_right(times, time)
        return olds[first_after] if first_after < len(times) else current

    def shift(self, by: float, now: float) -> None:
        """Move to another simulation's clock, which is `by` ahead and stands at `now`."""
        if self.now + by > now:  # it goes on a little later, and what came before that is past
            self.moment = max(self.moment, float(-next_tick(-self.earliest)))
        if by:
            rows, self.booked = self.changes.rows.copy(), self.booked.copy()
            for table in (rows, self.booked):
                table["time"] = on_tick(table["time"] + by)
            self.replace(rows)
            self.moment, self.origin = (float(on_tick(t + by)) for t in (self.moment, self.origin))
        self.now, self.started, self.resumes = now, True, False

    def forget(self) -> None:
        """Drop the signals in flight. The next simulation starts a new run."""
        if len(self.changes):
            self.replace(np.zeros(0, CHANGE))
        self.waiting.clear()
        self.booked, self.set_at = self.booked[:0], self.now
        self.started = self.resumes = self.closing = False

    def __getstate__(self) -> dict[str, object]:
        self.trim()
        return vars(self) | {"resumes": self.started, "_by_neuron": {}, "_indexed": 0}
