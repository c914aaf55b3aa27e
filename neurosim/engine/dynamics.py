"""What a schedule must tell the simulation, and what the two graded schedules share."""

import heapq
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeAlias

import numpy as np

from neurosim.checks import Array, check_number
from neurosim.clock import arrival, on_tick
from neurosim.engine import kernels
from neurosim.engine.ordering import pools
from neurosim.engine.plastic import learn, plastic
from neurosim.engine.ties import ties
from neurosim.engine.trace import Event, Trace
from neurosim.graph import Activation, Network, Neuron
from neurosim.graph.storage.blocks import spans
from neurosim.graph.storage.changes import Change
from neurosim.graph.storage.tables import Tables
from neurosim.neurons.activation import BUILT_IN, SIGN, SOFTMAX, STEP

Ending: TypeAlias = Literal["fixed point", "cycle", "limit"]
Rule: TypeAlias = Callable[[Neuron, float], float]


class Dynamics(ABC):
    """Knows which neuron wakes next and what it then does. It knows nothing of SimPy.

    A user's function may raise an error. Then all that was done before it stands, and the next
    call takes up the rest.
    """

    def __init__(self, network: Network) -> None:
        self.network, self.tables, self.past = network, network.tables, network.tables.past
        self.trace: Trace | None = None
        self.move_clock: Callable[[float], object] = lambda time: None  # as a kernel gets ahead
        self.stale = True  # whether `refresh` is owed
        self.next_time = math.inf  # of the next wake-up or arrival
        self.rest_time = 0.0  # the end of the last whole sweep or step
        self.can_fast_forward = False
        self.ending: Ending | None = None  # set once nothing new can happen
        self.period = 0  # of a cycle
        self.rule: Rule | None = None
        self.unseen: Sequence[Event] = ()  # updates that an error kept from being returned

    @abstractmethod
    def take_over(self, now: float) -> None:
        """Move the network to the clock of this simulation, which stands at `now`."""

    def edited(self, change: Change | None) -> None:
        """Hear of an edit, or with None that anything may have changed."""
        self.stale, self.ending = True, None

    @abstractmethod
    def refresh(self) -> None:
        """Catch up with edits, and with the clock after a sleep."""

    @abstractmethod
    def advance(self) -> Sequence[Event]:
        """Do what is due at `next_time`."""

    @abstractmethod
    def fast_forward(self, until: float) -> None:
        """Do some or all of what is due before a time, in the kernel."""

    def energy(self) -> float:
        return math.nan


class Graded(Dynamics):
    """Neurons whose states last, and reach their targets after their synapses' delays."""

    def __init__(self, network: Network, rule: Rule | None) -> None:
        super().__init__(network)
        self.rule = rule
        self.arrivals: list[tuple[float, int, float]] = []  # a heap of (time, source, delay)
        self._booked: int | None = None  # how many of the network's changes those are for
        self._questions = 0  # that `is_repeatable` asks

    def edited(self, change: Change | None) -> None:
        super().edited(change)
        if change is None or change.attribute not in ("state", "bias", "weight"):
            self._booked = None

    def respond(self, neuron: Neuron, input: float, rivals: Callable[[], Array]) -> float:
        """A neuron's new state. A softmax neuron also needs the inputs of its whole pool."""
        kind = self.tables.neurons.item("activation", neuron.id)
        activation = self.tables.activations[kind]
        if self.rule:
            new = self.rule(neuron, input)
        elif isinstance(activation, Activation):
            new = activation.function(input)
        elif kind == SOFTMAX:
            new = np.exp(input - np.logaddexp.reduce(rivals()))
        else:
            values = np.array([input], self.network.dtype)
            tie = self.tables.from_values(ties)[neuron.id :] if kind in (STEP, SIGN) else values
            kernels.activations.activate(kind, values, tie, 1)
            new = values[0]
        return check_number(f"The new state of {neuron.name!r}", new)

    def own_neurons(self) -> Array:
        """The ids of the free neurons whose states come from a function of the user's."""
        return self.tables.from_structure(_free if self.rule else _free_with_own_activation)

    def is_repeatable(self, inputs: Iterable[float]) -> bool:
        """Whether the `own_neurons` keep their states, given these inputs, however often asked.

        A function of the user's may draw random numbers, and then one quiet moment proves nothing.
        So it is asked thousands of times, and less often once it has passed.
        """
        cases = [
            (Neuron(self.network, id), input)
            for id, input in zip(self.own_neurons().tolist(), inputs, strict=True)
        ]
        questions = self._questions or max(5000, 30 * len(cases))
        answers = [
            neuron.state if self.rule else self.respond(neuron, input, list)  # type: ignore[arg-type]
            for neuron, input in cases
        ]
        for _ in range(math.ceil(questions / len(cases)) if cases else 0):
            for (neuron, input), answer in zip(cases, answers, strict=True):
                if abs(self.respond(neuron, input, list) - answer) >= 1e-12:  # type: ignore[arg-type]
                    return False
        self._questions = max(200, questions // 2)
        return True

    def pool_of(self, neuron: int) -> Array:
        return next(pool for pool in self.tables.from_structure(pools) if neuron in pool)

    def signals(self, sources: Array, delays: Array, now: float) -> Array:
        """What some synapses deliver: their sources' states, as they were a delay ago."""
        signals = self.tables.neurons["state"][sources]
        if len(late := delays.nonzero()[0]):
            asked, which = np.unique_inverse(sources[late] + 1j * on_tick(now - delays[late]))
            state = self.tables.neurons["state"]
            found = [
                self.past.state_at(int(pair.real), pair.imag, state.item(int(pair.real)))
                for pair in asked.tolist()
            ]
            signals[late] = np.take(found, which)
        return signals

    @property
    def is_plastic(self) -> bool:
        return bool(self.tables.from_structure(plastic))

    def learn(self, now: float) -> bool:
        """Let plastic synapses learn from a step or sweep. Returns whether a weight changed."""
        tables = self.tables
        return self.is_plastic and learn(
            tables, lambda some: self.signals(some.sources, tables.delay_of(some.ids), now)
        )

    def unsent(self) -> Array:
        """The changes of state since this was last asked, or after rewiring all recent ones."""
        booked, self._booked = self._booked, self.past.count
        if booked is None:
            self.arrivals = []
            return self.past.since(-self.past.reach)
        rows = self.past.changes.rows
        return rows[max(0, len(rows) - (self.past.count - booked)) :]

    def send(self, changes: Array, wanted: Callable[[Array], Array] = np.isfinite) -> None:
        """Put on the heap the times, if `wanted`, at which some changes will end their delays."""
        sources, delays = self.tables.from_structure(delayed_axons)
        if len(changes) and len(sources):
            firsts, stops = sources.searchsorted([changes["neuron"], changes["neuron"] + 1])
            axons = spans(firsts, stops)
            times = arrival(changes["time"].repeat(stops - firsts), delays[axons])
            due = (times >= self.past.earliest) & wanted(times)
            columns = times[due], sources[axons[due]], delays[axons[due]]
            for entry in zip(*(column.tolist() for column in columns), strict=True):
                heapq.heappush(self.arrivals, entry)


def delayed_axons(tables: Tables) -> tuple[Array, Array]:
    """Each different (source, delay) of the delayed synapses, in order, as two arrays."""
    pairs = np.zeros(0, complex)
    if tables.longest_delay:
        ids, sources, _ = tables.listing()
        delays = tables.delay_of(ids)
        pairs = np.unique(sources[delays > 0] + 1j * delays[delays > 0])
    return pairs.real.astype(np.int64), pairs.imag


def _free(tables: Tables) -> Array:
    return np.flatnonzero(~tables.held())


def _free_with_own_activation(tables: Tables) -> Array:
    return np.flatnonzero(~tables.held() & (tables.neurons["activation"] >= len(BUILT_IN)))
