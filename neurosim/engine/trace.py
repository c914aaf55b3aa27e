"""`Trace`: the record of a run. It keeps what changed, and from that gives any moment's state."""

from __future__ import annotations

import weakref
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from neurosim.checks import Array, check_number
from neurosim.errors import NeurosimError
from neurosim.graph import Network, Neuron, Synapse
from neurosim.graph.handle import counted
from neurosim.graph.storage.blocks import Listing
from neurosim.graph.storage.changes import Change, Listener
from neurosim.graph.storage.columns import Log
from neurosim.graph.storage.past import CHANGE

SMALL_EDIT = 1000  # bytes. An edit up to this size always keeps its parts and values.
EDIT_BYTES = 32_000_000  # kept of the latest larger edits, or 100 a synapse if that is more


class Event(NamedTuple):
    """One update of one neuron, as given to a watcher, by `Simulation.step` and by a `Trace`.

    Attributes
    ----------
    time : float
        When it happened, in steps, sweeps or ms.
    neuron : Neuron
        The neuron that updated.
    input : float
        Its summed input, or its potential at a spike. NaN if the state was set from outside.
    old, new : float
        Its state before and after. A spike goes from 0 to 1.
    energy : float
        The network's energy just after, or NaN where it has none.
    """

    time: float
    neuron: Neuron
    input: float  # NaN if the state was set from outside
    old: float
    new: float
    energy: float

    @property
    def changed(self) -> bool:
        """Whether the new state differs from the old."""
        return self.new != self.old

    def __repr__(self) -> str:
        cause = "set from outside" if np.isnan(self.input) else f"input {self.input:.4g}"
        outcome = f"{self.old:.4g} → {self.new:.4g}" if self.changed else f"stays {self.new:.4g}"
        return f"<Event at {self.time:.6g}: neuron {self.neuron.name!r}, {cause}, {outcome}>"


quick_event = partial(tuple.__new__, Event)  # makes an Event of a tuple, three times as fast


def changes_of(*columns: Any) -> Array:
    """Rows of changes from their columns, of which some may be single values."""
    rows = np.empty(len(columns[1]), CHANGE)
    for name, column in zip(Event._fields, columns, strict=True):
        rows[name] = column
    return rows


@dataclass(repr=False, eq=False)
class Edit:
    """Something that was done to the network: parts added, removed, or given new values.

    A trace lists them in `edits`. Of bulk edits, it keeps the parts and values of only the latest
    32 MB, or 100 bytes for each synapse if that is more.

    Attributes
    ----------
    time : float
        When it was done, on the simulation's clock.
    network : Network
        The network that was edited.
    change : Change
        The record behind `action`, `attribute`, `parts`, `old` and `new`.
    is_forgotten : bool
        Whether only the number of its parts is still known. Then `old` and `new` are None, and
        `parts` raises an error.
    """

    time: float
    network: Network
    change: Change
    is_forgotten: bool = False  # whether only the number of its parts is still known

    action = property(lambda edit: edit.change.action, doc='"add", "remove" or "set".')
    attribute = property(
        lambda edit: edit.change.attribute, doc='What was set, such as "weight", or None.'
    )
    old = property(
        lambda edit: edit.change.old, doc="Each part's value before, or None if not kept."
    )
    new = property(
        lambda edit: edit.change.new, doc="Each part's value after, or None if not kept."
    )

    @property
    def parts(self) -> list[Neuron] | list[Synapse]:
        """The neurons or synapses that were edited."""
        ids = self.change.ids
        if self.is_forgotten:
            raise NeurosimError(
                f"A trace keeps the parts of only its latest bulk edits, and not of {self!r}."
            )
        if isinstance(ids, range) and self.change.part == "synapse":
            every = Listing.join(block.listing() for block in self.network.tables.all_blocks())
            ids = every.take((every.ids >= ids.start) & (every.ids < ids.stop))
            ids = self.network.tables.present(ids)
        if isinstance(ids, Listing):
            return [Synapse(self.network, *row) for row in np.transpose(ids).tolist()]
        return [Neuron(self.network, int(id)) for id in ids]

    @property
    def nbytes(self) -> int:
        """The memory that its ids and values take, in bytes."""
        ids, old, new = self.change.ids, self.old, self.new
        arrays = [*(ids if isinstance(ids, Listing) else [ids]), old, new]
        return sum(getattr(array, "nbytes", 0) for array in arrays)

    def forget(self) -> None:
        """Drop the parts and values, to save memory, and keep only their number."""
        ids = self.change.ids
        count = len(ids.ids if isinstance(ids, Listing) else ids)
        self.change = self.change._replace(ids=range(count), old=None, new=None)
        self.is_forgotten = True

    def __repr__(self) -> str:
        action, part, ids, attribute, *_ = self.change
        is_all = isinstance(ids, range) and len(ids) > 1 and not self.is_forgotten
        what = f"{part}s" if is_all else None
        what = what or counted(len(ids.ids if isinstance(ids, Listing) else ids), part)
        return (
            f"<Edit at {self.time:.6g}: {action} {f'{attribute} of ' if attribute else ''}{what}>"
        )


class Trace:
    """Every change of state in a run, in order, and every edit.

    Get it from `Simulation.trace`. It is a sequence of `Event`s, and leaves out updates that change
    nothing. `changes` has the same as columns: `trace.changes["energy"]`.

    Attributes
    ----------
    network : Network
        The network that ran.
    start : float
        The time at which the record begins.
    first_state, first_present : ndarray
        By id, each neuron's state at the start, and whether it was in the network.
    first_energy : float
        The energy at the start, or NaN where there is none.
    edits : list of Edit
        What was done to the network, in order.
    temperatures : list of (float, float)
        Each time that the temperature was set, and to what.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network()
    >>> counter = net.add_neuron("counter", bias=1)
    >>> _ = net.connect(counter, counter, delay=1)
    >>> sim = ns.Simulation(net)
    >>> _ = sim.run(until=3)
    >>> sim.trace[-1]
    <Event at 2: neuron 'counter', input 3, 2 → 3>
    >>> sim.trace.state_at(1.5)
    array([2.])
    """

    def __init__(
        self, network: Network, start: float, state: Array, present: Array, energy: float
    ) -> None:
        self.network = network
        self.start = self._end = start
        self.first_state, self.first_present, self.first_energy = state, present, energy
        self.edits: list[Edit] = []
        self.temperatures: list[tuple[float, float]] = []  # each time that it was set, and to what
        self._changes = Log(CHANGE)
        self.add, self.extend = self._changes.append, self._changes.extend
        self._bulk_edits: deque[Edit] = deque()  # those that still have their parts and values
        self._bulk_bytes = 0
        self._simulation: Callable[[], Listener | None] | None = None

    def follow(self, simulation: Listener) -> None:
        """Keep `end` at a simulation's time while it runs the network. The simulation calls this.

        Parameters
        ----------
        simulation : Simulation
            The one that writes this trace.
        """
        self._simulation = weakref.ref(simulation)

    @property
    def end(self) -> float:
        """The time that the run has reached."""
        simulation = self._simulation and self._simulation()
        if simulation and simulation is self.network.tables.listener:
            self._end = simulation.now
        return max([self._end, *self.changes["time"][-1:].tolist()])

    @end.setter
    def end(self, time: float) -> None:
        self._end = time

    def edited(self, time: float, change: Change, energy: Callable[[], float]) -> None:
        """Note an edit, and the changes of state that it made. The simulation calls this.

        Parameters
        ----------
        time : float
            When it was done.
        change : Change
            What was added, removed or set.
        energy : callable
            Gives the network's energy after the edit.
        """
        self._add_edit(Edit(time, self.network, change))
        if change.attribute == "state":
            changed = change.old != change.new
            ids, old, new = (a[changed] for a in (np.asarray(change.ids), *change[-2:]))
            time = max([time, *self.changes["time"][-1:].tolist()])
            self.extend(changes_of(time, ids, np.nan, old, new, energy()))

    def _add_edit(self, edit: Edit) -> None:
        self.edits.append(edit)
        if edit.nbytes > SMALL_EDIT and (edit.action == "set" or edit.change.part == "synapse"):
            self._bulk_edits.append(edit)
            self._bulk_bytes += edit.nbytes
            while self._bulk_bytes > max(EDIT_BYTES, 100 * self.network.tables.synapses.count):
                self._bulk_bytes -= self._bulk_edits[0].nbytes
                self._bulk_edits.popleft().forget()

    @property
    def changes(self) -> Array:
        """A structured array with the columns time, neuron (its id), input, old, new and energy.

        It has a row for each `Event`, and `pandas.DataFrame` takes it as it is.
        """
        return self._changes.rows

    @property
    def times(self) -> Array:
        """The start, and then the time of each change."""
        return np.append(self.start, self.changes["time"])

    @property
    def energies(self) -> Array:
        """The energy at each of `times`."""
        return np.append(self.first_energy, self.changes["energy"])

    def state_at(self, time: float) -> Array:
        """Give what `net.state` was once everything at a time had happened.

        Parameters
        ----------
        time : float
            On the simulation's clock.

        Returns
        -------
        ndarray
            The state of each neuron that was in the network then.
        """
        state = self.states_by_id(np.array([check_number("time", time)]))[0]
        return state[~np.isnan(state)]

    def states_by_id(self, times: Array) -> Array:
        """Give every neuron's state at several times.

        Parameters
        ----------
        times : ndarray
            Times on the simulation's clock, in rising order.

        Returns
        -------
        ndarray of shape (times, ids)
            A column for each neuron that the network has ever had: NaN while it was not there.
        """
        changes, size = self.changes, self.network.tables.neurons.count
        state, states = np.zeros(size), np.empty((len(times), size))
        state[: len(self.first_state)] = self.first_state
        done = 0
        for row, stop in enumerate(changes["time"].searchsorted(times, side="right")):
            neurons, last = np.unique(changes["neuron"][done:stop][::-1], return_index=True)
            state[neurons] = changes["new"][stop - 1 - last]
            states[row], done = state, stop
        present = np.zeros(states.shape, bool)
        present[:, : len(self.first_present)] = self.first_present
        for edit in self.edits:
            if edit.change.part == "neuron" and edit.action != "set":
                present[times.searchsorted(edit.time) :, edit.change.ids] = edit.action == "add"
        states[~present] = np.nan
        return states

    def history(self, neuron: Neuron | str) -> tuple[Array, Array]:
        """Give one neuron's states, from the start on.

        Parameters
        ----------
        neuron : Neuron or str
            The neuron, or its name.

        Returns
        -------
        times : ndarray
            The start, and then the time of each of its changes.
        states : ndarray
            The state that it took at each.
        """
        id = (neuron if isinstance(neuron, Neuron) else self.network[neuron]).id
        mine = self.changes[self.changes["neuron"] == id]
        first = self.first_state[id] if id < len(self.first_state) else 0.0
        return np.append(self.start, mine["time"]), np.append(first, mine["new"])

    def __len__(self) -> int:
        return len(self._changes)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_end": self.end, "_simulation": None}

    def __getitem__(self, index: int | slice) -> Any:
        rows = self.changes[index].tolist()
        return list(map(self._event, rows)) if isinstance(index, slice) else self._event(rows)

    def __iter__(self) -> Iterator[Event]:
        return map(self._event, self.changes.tolist())

    def _event(self, row: tuple[Any, ...]) -> Event:
        return Event(row[0], Neuron(self.network, row[1]), *row[2:])

    def __repr__(self) -> str:
        contents = f"{counted(len(self), 'change')} and {counted(len(self.edits), 'edit')}"
        return f"<Trace from time {self.start:g} to {self.end:g}: {contents}>"
