"""The numbers of a network, kept once, and the few operations that change them.

Everything here speaks in ids. A neuron's or synapse's id is its row, and is never used again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from neurosim.checks import Array
from neurosim.errors import NeurosimError, TooLargeError
from neurosim.graph.schedules.potentials import PARAMETERS, catch_up, rest
from neurosim.graph.schedules.spikes_in_flight import book_arrivals
from neurosim.graph.storage.blocks import Bulk, Dense, Listing
from neurosim.graph.storage.changes import Announcer, Change
from neurosim.graph.storage.columns import Columns, Log, Registry
from neurosim.graph.storage.lookup import FROZEN, PRESENT, SYMMETRIC, Lookup
from neurosim.graph.storage.past import CHANGE, REMEMBERED, Past
from neurosim.neurons.activation import BUILT_IN

MAX_NEURONS = 20_000_000
MAX_SYNAPSES = 500_000_000

LONE_POOL = -1  # that of the neurons that were made softmax one at a time

# A plastic synapse's "memory": when a spike last arrived, when its target last fired, when it was
# last brought up to date, and then its rule's variables.
ARRIVED, FIRED, TOUCHED, VARIABLES = range(4)

Schedule: TypeAlias = Literal["flowing", "settling", "spiking"]


class Tables(Lookup, Announcer):
    """A column for each attribute of neurons and of synapses, and the blocks that join them.

    A removed synapse keeps its row, with a weight of zero, so that a dense block stays a matrix.
    """

    def __init__(self, schedule: Schedule, dtype: DTypeLike) -> None:
        Lookup.__init__(self)
        Announcer.__init__(self)
        self.schedule, self.dtype = schedule, np.dtype(dtype)
        self.keeps_ties = False  # whether a two-level neuron stays as it is on a tie, or turns on
        flags = dict.fromkeys(["present", "is_input", "is_output", "clamped", "frozen"], bool)
        # The neurons of one softmax share a `pool`.
        self.neurons = Columns(
            state=float, bias=dtype, activation=np.int32, pool=np.int32, sign=np.int8, **flags
        )
        if schedule == "spiking":
            # A source's times count from its `origin`, once a run has `begun` with them.
            for name in ("potential", "since", "origin", *PARAMETERS):
                self.neurons.add_column(name, float)
            self.neurons.add_column("begun", bool)
        self.names: list[str] = []
        self.ids_by_name: dict[str, int] = {}
        self.groups: dict[str, Array] = {}  # ids, in the group's shape
        self.activations = Registry(BUILT_IN)  # what the column's numbers mean

        self.synapses = Columns(weight=dtype, flags=np.uint8)  # and "delay", once there is one
        self.delays = Log.of(np.zeros(1))  # what that column's numbers mean
        self._delay_numbers = {0.0: 0}
        self.ties_weights = False  # whether it has had symmetric synapses or a convolution
        self.rules = Registry([None])  # what the numbers in the column "rule" mean, if it is there

        self.notes: dict[str, dict[int, dict[str, Any]]] = {"neuron": {}, "synapse": {}}
        self.graph_notes: dict[str, Any] = {}
        self.stranded: list[tuple[Listing, Array]] = []  # lesioned, and waiting for their neurons
        self.past = Past(0 if schedule == "spiking" else REMEMBERED)

    @contextmanager
    def rewriting(self, attribute: str = "weight") -> Iterator[None]:
        """For writing straight to the columns of weights and biases. It announces all of them."""
        with self.writing():
            try:
                yield
            finally:
                self.announce(Change("set", "synapse", range(self.synapses.count), attribute))

    # Neurons

    def neuron_ids(self) -> Array:
        return self.neurons["present"].nonzero()[0]

    def held(self) -> Array:
        """A mask of the neurons that do not update: inputs, and clamped or removed ones."""
        return self.neurons["clamped"] | self.neurons["is_input"] | ~self.neurons["present"]

    def add_neurons(self, names: list[str], **values: Any) -> Array:
        with self.writing():
            if not self.ids_by_name.keys().isdisjoint(names):
                taken = next(name for name in names if name in self.ids_by_name)
                raise NeurosimError(f"There is already a neuron named {taken!r}.")
            self.check_fits("bias", values.get("bias", 0))
            rows = self.neurons.add_rows(len(names))
            for column, value in {"present": True, "pool": LONE_POOL, **values}.items():
                self.neurons.arrays[column][rows.start : rows.stop] = value
            if self.schedule == "spiking":
                rest(self, np.arange(rows.start, rows.stop))
            self.names += names
            self.ids_by_name.update(zip(names, rows, strict=True))
            self.announce(Change("add", "neuron", rows))
        return np.arange(rows.start, rows.stop)

    def set_neurons(self, ids: Array, attribute: str, values: Any, /, **others: Any) -> None:
        """Write to a column, and to any others that go with it."""
        self.check_fits(attribute, values)
        with self.writing():
            steers_potential = attribute in ("potential", "bias", "activation", "clamped")
            if self.schedule == "spiking" and steers_potential:
                catch_up(self, ids)
            column = self.neurons[attribute]
            old = column[ids]
            column[ids] = values
            for name, more in others.items():
                self.neurons[name][ids] = more
            if attribute == "state" and self.schedule != "spiking":
                self._send(ids, old)
            self.announce(Change("set", "neuron", ids, attribute, old, column[ids]))

    def _send(self, ids: Array, old: Array) -> None:
        """Start the states that were set from outside on their way."""
        past, neurons, settles = self.past, self.neurons, self.schedule == "settling"
        sent = old != neurons["state"][ids]
        if not (settles and past.started):  # then a free neuron's last signal is amended instead
            sent &= neurons["clamped"][ids] | neurons["is_input"][ids]
        if sent.any():
            rows = np.zeros(np.count_nonzero(sent), CHANGE)
            rows["time"], rows["neuron"], rows["old"] = past.earliest, ids[sent], old[sent]
            past.extend(rows)
        may_be_all = settles and past.started and len(ids) >= min(2, len(self.ids_by_name))
        if may_be_all and (self.mask(ids) | self.held()).all():
            past.set_at = past.now

    def restore_neurons(self, ids: Array, states: Array) -> None:
        """Bring back removed neurons, without their synapses."""
        with self.writing():
            for neuron in ids.tolist():
                while self.names[neuron] in self.ids_by_name:  # another has taken its name
                    self.names[neuron] += "'"
                self.ids_by_name[self.names[neuron]] = neuron
            self.neurons["present"][ids] = True
            if self.schedule == "spiking":  # it has not drifted while it was away
                self.neurons["since"][ids] = np.maximum(
                    self.neurons["since"][ids], self.past.earliest
                )
            self.announce(Change("add", "neuron", ids))
            self.set_neurons(ids, "state", states)

    def forget_past(self, state: Array | None = None) -> None:
        """Drop the signals in flight, so that a state, by id, is an initial condition."""
        with self.writing():
            self.past.forget()
            if "memory" in self.synapses:
                self._forget_spikes(np.arange(self.synapses.count))
            if state is not None:
                old, self.neurons["state"][:] = self.neurons["state"].copy(), state
                self.announce(Change("set", "neuron", range(len(old)), "state", old, state.copy()))
            if self.listener and (self.past.reach or self.schedule == "spiking"):
                self.announce(Change("set", "synapse", range(self.synapses.count), "signal"))

    def remove_neurons(self, ids: Array) -> None:
        with self.writing():
            if len(ids) == 1:
                attached = [self.leaving(int(ids[0])), self.entering(int(ids[0]))]
            else:
                going, anyone = self.mask(ids), self.neurons["present"]
                attached = [self.between(going, anyone), self.between(anyone & ~going, going)]
            if self.schedule == "spiking":
                catch_up(self, ids)
            self.remove_synapses(Listing.join(attached))
            self.set_neurons(ids, "state", 0.0)
            self.neurons["present"][ids] = False
            for neuron in ids.tolist():
                del self.ids_by_name[self.names[neuron]]
            self.announce(Change("remove", "neuron", ids))

    # Delays

    @property
    def longest_delay(self) -> float:
        """Of all that the network has had."""
        return self.past.reach

    def delay_of(self, ids: Array) -> Array:
        if "delay" not in self.synapses:
            return np.zeros(len(ids))
        return self.delays.rows[self.synapses["delay"][ids]]

    def common_delay(self, block: Dense) -> float | None:
        """The delay that a whole block has, or None if its synapses differ."""
        if "delay" not in self.synapses:
            return 0.0
        numbers = block.matrix(self.synapses["delay"])
        return self.delays.rows.item(numbers[0, 0]) if (numbers == numbers[0, 0]).all() else None

    # Changing synapses

    def check_room(self, neurons: int = 0, synapses: int = 0) -> None:
        if self.synapses.count + synapses > MAX_SYNAPSES:
            size = synapses * sum(array.itemsize for array in self.synapses.arrays.values())
            raise TooLargeError(
                f"{synapses:,} synapses would need {size / 1e9:,.1f} GB of memory; the limit is "
                f"{MAX_SYNAPSES:,} synapses. Use fewer neurons, or connect them sparsely."
            )
        if self.neurons.count + neurons > MAX_NEURONS:
            raise TooLargeError(f"{neurons:,} neurons are too many; the limit is {MAX_NEURONS:,}.")

    def check_fits(self, attribute: str, values: Any) -> None:
        single = attribute in ("weight", "bias") and self.dtype.itemsize == 4
        if single and np.abs(values).max(initial=0) > 3.4e38:
            raise NeurosimError(
                f"A {attribute} of {np.abs(values).max():g} is too large for float32."
            )

    def add_synapse(self, source: int, target: int, weight: float, delay: float, flags: int) -> int:
        """Call this while `writing`, so that a symmetric pair is made whole."""
        self._before_rewiring()
        ids = self.synapses.add_rows(1)
        self._fill(ids.start, weight, delay, flags)
        self.loose.add(ids.start, source, target)
        self.announce(Change("add", "synapse", ids))
        return ids.start

    def add_block(self, block: Bulk, weight: Array, delay: Array, flags: Array) -> None:
        """Add a block that starts at the next id. Weight and delay may each be one number."""
        self.check_fits("weight", weight)
        with self.writing():
            self._before_rewiring()
            ids = self.synapses.add_rows(flags.size)
            rows = slice(ids.start, ids.stop)
            self._fill(rows, 0, delay.ravel() if delay.ndim else delay.item(), flags.ravel())
            np.copyto(self.synapses["weight"][rows].reshape(flags.shape), weight, where=flags != 0)
            self.list_block(block)
            self.ties_weights |= bool(self.patches)
            self.announce(Change("add", "synapse", ids))

    def _before_rewiring(self) -> None:
        if self.schedule == "spiking":
            book_arrivals(self)

    def _fill(self, rows: int | slice, weight: float, delay: Any, flags: Any) -> None:
        self.synapses.arrays["weight"][rows] = weight
        self.synapses.arrays["flags"][rows] = flags
        if not self.ties_weights:
            tied = flags & SYMMETRIC
            self.ties_weights = bool(tied if isinstance(tied, int) else tied.any())
        if not isinstance(delay, float) or delay:
            self._write_delay(rows, delay)

    def _write_delay(self, rows: int | slice | Array, delay: Any) -> None:
        distinct: Any
        distinct, which = ([delay], 0) if np.isscalar(delay) else np.unique_inverse(delay)
        for value in map(float, distinct):
            if value not in self._delay_numbers:
                self._delay_numbers[value] = len(self.delays)
                self.delays.append(value)
                if value > self.past.reach:
                    self.past.trim()  # so that what is remembered does not depend on when that was
                    self.past.reach = value
        if self.longest_delay:
            if "delay" not in self.synapses:
                self.synapses.add_column("delay", np.int32)
            self.synapses["delay"][rows] = np.take(
                [self._delay_numbers[d] for d in distinct], which
            )

    def set_rules(self, ids: Array, numbers: Array) -> None:
        if "rule" not in self.synapses:
            self.synapses.add_column("rule", np.int32)
        self.synapses["rule"][ids] = numbers
        if self.schedule == "spiking":
            self._forget_spikes(ids)

    def _forget_spikes(self, ids: Array) -> None:
        numbers = self.synapses["rule"][ids]
        for number in np.unique(numbers).tolist():
            variables = getattr(self.rules[number], "variables", {})
            start = [-np.inf, -np.inf, self.past.earliest, *variables.values()]
            self.synapses.widen("memory", len(start))
            self.synapses["memory"][ids[numbers == number], : len(start)] = start

    def get_synapses(self, ids: Array, attribute: str) -> Array:
        if attribute == "weight":
            return self.synapses["weight"][ids]
        if attribute == "delay":
            return self.delay_of(ids)
        if attribute == "rule":
            return (
                self.synapses["rule"][ids] if "rule" in self.synapses else np.zeros(len(ids), int)
            )
        return (
            self.synapses["flags"][ids] & {"frozen": FROZEN, "symmetric": SYMMETRIC}[attribute] > 0
        )

    def set_synapses(self, listing: Listing, attribute: str, values: Array) -> None:
        """Set the weight, delay or frozenness of synapses, and of those tied to them."""
        self.check_fits(attribute, values)
        tied, others = self.sharers(listing)
        if len(tied):
            both = Listing.join([listing, others])
            values = np.concatenate([values, values[tied]])
            _, first, which = np.unique(both.ids, return_index=True, return_inverse=True)
            if len(clashes := (values != values[first][which]).nonzero()[0]):
                ends = " to ".join(repr(self.names[end[clashes[0]]]) for end in both[1:])
                raise NeurosimError(
                    f"The synapse from {ends} and those tied to it must get the same {attribute}. "
                    "To make a symmetric pair's weights differ, "
                    "assign a whole matrix to net.weights."
                )
            listing, values = both.take(first), values[first]
        with self.writing():
            ids = listing.ids
            old = self.get_synapses(ids, attribute)
            if attribute == "weight":
                self.synapses["weight"][ids] = values
            elif attribute == "rule":
                self.set_rules(ids, values)
            elif attribute == "delay":
                self._before_rewiring()
                self._write_delay(ids, values)
            else:
                self.synapses["flags"][ids] ^= (old != values) * np.uint8(FROZEN)
            self.announce(Change("set", "synapse", listing, attribute, old, values))

    def remove_synapses(self, listing: Listing) -> None:
        listing = listing.take(np.unique(listing.ids, return_index=True)[1])
        if len(listing.ids):
            with self.writing():
                old = self.synapses["weight"][listing.ids]
                self.synapses["weight"][listing.ids] = 0
                self.synapses["flags"][listing.ids] &= ~np.uint8(PRESENT)
                self.announce(Change("remove", "synapse", listing, old=old))

    def restore_synapses(self, listing: Listing, weights: Array) -> None:
        with self.writing():
            self._before_rewiring()
            self.synapses["weight"][listing.ids] = weights
            self.synapses["flags"][listing.ids] |= PRESENT
            self.loose.renew(listing)
            self.announce(Change("add", "synapse", listing, new=weights))
