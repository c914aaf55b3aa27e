"""What the flowing and the settling schedule share: responses, delays and learning."""

import heapq
import math
from abc import abstractmethod
from collections.abc import Callable, Iterable

import numpy as np

from neurosim.checks import Array, check_number
from neurosim.clock import arrival, on_tick
from neurosim.engine.dynamics import Dynamics, Options
from neurosim.engine.plastic import learn, plastic
from neurosim.engine.ties import tie_of
from neurosim.graph import Network, Neuron
from neurosim.graph.storage.blocks import spans
from neurosim.graph.storage.changes import Change
from neurosim.graph.storage.models import pool_of
from neurosim.graph.storage.tables import Tables
from neurosim.neurons import BUILT_IN
from neurosim.neurons.model import GradedModel


class Graded(Dynamics):
    """Neurons whose states last, and reach their targets after their synapses' delays."""

    def __init__(self, network: Network, options: Options) -> None:
        super().__init__(network, options)
        self.arrivals: list[tuple[float, int, float]] = []  # a heap of (time, source, delay)
        self._booked: int | None = None  # how many changes of state `arrivals` accounts for
        self._questions = 0  # how many times `is_repeatable` calls the user's functions

    def edited(self, change: Change | None) -> None:
        super().edited(change)
        if change is None or change.attribute not in ("state", "bias", "weight"):
            self._booked = None

    def has_updates(self) -> bool:
        return not self.tables.held().all()

    def respond(self, neuron: Neuron, input: float) -> float:
        """A neuron's new state."""
        tables, id = self.tables, neuron.id
        model = tables.models[tables.neurons.item("activation", id)]
        if self.rule:
            new = self.rule(neuron, input)
        elif model.competes:
            pool = pool_of(tables, id)
            new = self.pool_outputs(model, pool)[pool.searchsorted(id)]
        else:
            [new] = model.outputs([input], 0.0 if model.low is None else tie_of(neuron))
        return check_number(f"The new state of {neuron.name!r}", new)

    @abstractmethod
    def pool_outputs(self, model: GradedModel, pool: Array) -> list[float]:
        """What the neurons of a softmax make of their present inputs."""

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
        answers = [case[0].state if self.rule else self.respond(*case) for case in cases]
        for _ in range(math.ceil(questions / len(cases)) if cases else 0):
            for case, answer in zip(cases, answers, strict=True):
                if abs(self.respond(*case) - answer) >= 1e-12:
                    return False
        self._questions = max(200, questions // 2)
        return True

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
