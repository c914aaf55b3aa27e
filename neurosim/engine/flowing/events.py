"""The flowing schedule: at each whole time, every neuron fires once, after its undelayed inputs.

A signal that arrives between two steps makes its targets fire then, and those that they feed.
A whole step is worked out by the kernel, watched or not, so both runs agree to the last bit.
"""

import heapq
import math
from collections.abc import Sequence

import numpy as np

from neurosim.checks import Array, check_number
from neurosim.clock import on_tick
from neurosim.engine.dynamics import Options
from neurosim.engine.flowing.plan import MAX_DELAY
from neurosim.engine.flowing.stepper import Stepper
from neurosim.engine.graded_dynamics import Graded, delayed_axons
from neurosim.engine.ordering import depths
from neurosim.engine.plastic import check_signs
from neurosim.engine.trace import Event, changes_of
from neurosim.graph import Network, Neuron
from neurosim.graph.schedules.graded import Flowing
from neurosim.graph.storage.changes import Change
from neurosim.graph.storage.tables import Tables
from neurosim.neurons.model import GradedModel

MAX_PAST_VALUES = 50_000_000  # neurons × the longest delay; more are simulated event by event


class FlowingDynamics(Graded, runs=Flowing):
    def __init__(self, network: Network, options: Options) -> None:
        super().__init__(network, options)
        self.waiting = self.past.waiting  # who has still to fire at the present moment
        self.stepper: Stepper | None = None
        self.step: tuple[list[float], list[float]] | None = None  # its inputs and outputs, by id
        self.pools: dict[int, list[float]] = {}  # their outputs at the present moment
        self.incoming: dict[int, tuple[Array, Array, Array]] = {}
        self.quiet = False  # whether nothing has been edited since the latest step began
        self.repeats = False  # whether the user's functions are known to give the same again
        self.last_arrival = -math.inf
        self.stride = 1  # how many steps to try at once; it grows while nothing is edited
        self.rewired = True

    def take_over(self, now: float) -> None:
        """Steps stay at whole times: what is due next comes at the first time that allows."""
        self._booked = None
        self._send()
        due = min([math.ceil(self.past.earliest), *(entry[0] for entry in self.arrivals[:1])])
        due = self.past.moment if self.waiting or self.past.closing else due
        self.past.shift(math.ceil(on_tick(now - due)), now)

    def edited(self, change: Change | None) -> None:
        super().edited(change)
        self.quiet = self.repeats = False
        self.step, self.pools, self.stride = None, {}, 16
        if self._booked is None:
            self.rewired, self.incoming = True, {}
        amends = change and change.attribute == "state" and not self.tables.held()[change.ids].all()
        if self.stepper and (amends or self.waiting):
            self.stepper.forget()

    def refresh(self) -> None:
        tables = self.tables
        check_signs(tables)
        if self.rewired:
            self.order = tables.from_structure(_firing_order)
            self.state = tables.neurons["state"]
            is_planned = not self.rule and tables.from_structure(_can_be_planned)
            self.stepper = Stepper(tables) if is_planned else None
            self.can_fast_forward = is_planned
            if waiting := set(self.waiting):  # edited or copied in the middle of a step
                self.waiting.clear()
                self.waiting.extend(id for id in self.order.tolist() if id in waiting)
            self.rewired = False
        self.stale = False
        self._look_ahead()

    def advance(self) -> Sequence[Event]:
        if not (self.waiting or self.past.closing):
            self._begin_moment()
        self.unseen = events = [self._fire()] if self.waiting else []
        if not self.waiting:
            self._close_moment()
        self.unseen = ()
        return events

    def fast_forward(self, until: float) -> None:
        """Walk the plan for some whole steps, and then record what they changed."""
        first, past = self.next_time, self.past
        if self.waiting or past.closing or not first.is_integer():
            self.advance()
            return
        assert self.stepper
        until = min([until, first + self.stride, *(entry[0] for entry in self.arrivals[:1])])
        asks_python = self.is_plastic or len(self.own_neurons())  # which must see every step
        summed, values = self.stepper.look(first, 1 if asks_python else math.ceil(until - first))
        states = np.vstack([self.state, values])[:, self.order]
        finite = np.isfinite(states[1:]).all(axis=1)
        changed = states[1:] != states[:-1]
        count = min(
            self._steps_until_rest(changed), len(finite) if finite.all() else finite.argmin()
        )
        if not count:  # go on by events, which name the neuron
            self.advance()
            return
        steps, places = changed[:count].nonzero()
        neurons, old, new = self.order[places], states[steps, places], states[steps + 1, places]
        rows = changes_of(first + steps, neurons, summed[steps, neurons], old, new, math.nan)
        self.stepper.keep(count)
        self.state[self.order] = states[count]
        past.now = past.moment = float(first + count - 1)
        self.move_clock(past.now)
        past.extend(rows)
        if self.trace is not None:
            self.trace.extend(rows)
        self.quiet = past.closing = True
        self.repeats &= not len(rows)
        self.stride *= 2 if count == self.stride else 1
        self._close_moment()

    def _steps_until_rest(self, changed: Array) -> int:
        """How many of the coming steps it takes until no signal is on its way; at most, all."""
        steps, reach = np.arange(len(changed)), self.tables.from_structure(_longest_delays)
        last_arrival = steps + (changed * reach[self.order]).max(axis=1, initial=0)
        earlier = self.last_arrival - self.next_time
        resting = np.maximum(np.maximum.accumulate(last_arrival), earlier) <= steps
        return int(resting.argmax()) + 1 if resting.any() else len(steps)

    def _begin_moment(self) -> None:
        moment, self.step, self.pools = self.next_time, None, {}
        if moment.is_integer():
            if self.stepper:
                summed, values = self.stepper.look(moment, 1)
                self.step = summed[0].tolist(), values[0].tolist()
                self.stepper.keep(1)
            self.waiting.extend(self.order.tolist())
            self.quiet = self.past.closing = True
        else:
            arrived = set()
            while self.arrivals and self.arrivals[0][0] <= moment:
                arrived.add(heapq.heappop(self.arrivals)[1:])
            for neuron in self.order.tolist():
                _, sources, delays = self._incoming(neuron)
                if not arrived.isdisjoint(zip(sources.tolist(), delays.tolist(), strict=True)):
                    self.waiting.append(neuron)
                    arrived.add((neuron, 0.0))
        self.past.moment = moment

    def _fire(self) -> Event:
        id, moment = self.waiting[0], self.past.moment
        neuron, old = Neuron(self.network, id), self.state.item(id)
        if self.step:
            input, new = self.step[0][id], self.step[1][id]
            if not math.isfinite(new):
                check_number(f"The new state of {neuron.name!r}", new)
        else:
            input = self._input(id)
            new = self.respond(neuron, input)
        if self.waiting:  # unless a rule has reset the network
            self.waiting.popleft()
        if new != old:
            self.tables.neurons["state"][id], self.repeats = new, False
            self.past.add(row := (moment, id, input, old, new, math.nan))
            if self.trace is not None:
                self.trace.add(row)
        return Event(moment, neuron, input, old, new, math.nan)

    def _close_moment(self) -> None:
        """After a whole step, plastic synapses learn."""
        if self.past.closing:
            self._send()
            if self.quiet and not self.repeats and self.last_arrival <= self.past.moment:
                self.repeats = self.is_repeatable(map(self._input, self.own_neurons().tolist()))
            if self.learn(self.past.moment):
                self.quiet = False
            self.past.closing = False
        self._look_ahead()

    def pool_outputs(self, model: GradedModel, pool: Array) -> list[float]:
        if pool[0] not in self.pools:
            self.pools[pool[0]] = model.outputs([*map(self._input, pool.tolist())], 0.0)
        return self.pools[pool[0]]

    def _input(self, neuron: int) -> float:
        """Bias + Σ weight × signal, or whatever its model does in place of that sum."""
        tables, (synapses, sources, delays) = self.tables, self._incoming(neuron)
        terms = tables.synapses["weight"][synapses] * self.signals(
            sources, delays, self.past.moment
        )
        model = tables.models[tables.neurons.item("activation", neuron)]
        total = float(terms.sum()) if model.sums_inputs else model.combination(terms.tolist())
        return tables.neurons.item("bias", neuron) + total

    def _incoming(self, neuron: int) -> tuple[Array, Array, Array]:
        """The ids, sources and delays of a neuron's incoming synapses."""
        if neuron not in self.incoming:
            ids, sources, _ = self.tables.entering(neuron)
            self.incoming[neuron] = ids, sources, self.tables.delay_of(ids)
        return self.incoming[neuron]

    def _send(self) -> None:
        """Note when the latest changes will arrive. Only times between steps need an event."""
        if self._booked is None:
            self.last_arrival = -math.inf
        if self._booked != self.past.count and len(changes := self.unsent()):
            longest = self.tables.from_structure(_longest_delays)[changes["neuron"]]
            latest = (changes["time"] + longest).max(where=longest > 0, initial=-math.inf)
            self.last_arrival = max(self.last_arrival, float(on_tick(latest)))
            if self.tables.from_structure(_can_be_planned):
                changes = changes[changes["time"] != np.floor(changes["time"])]
            self.send(changes, lambda times: times % 1 != 0)

    def _look_ahead(self) -> None:
        self._send()
        if self.waiting or self.past.closing:
            self.next_time, self.ending = self.past.moment, None
            return
        earliest = self.past.earliest
        self.next_time = self.rest_time = float(math.ceil(earliest))
        if self.arrivals:
            self.next_time = min(self.next_time, self.arrivals[0][0])
        rests = self.quiet and self.repeats and self.last_arrival < earliest
        self.ending = "fixed point" if rests and not self.arrivals else None


def _firing_order(tables: Tables) -> Array:
    free = (~tables.held()).nonzero()[0]
    return free[tables.from_structure(depths)[free].argsort(kind="stable")]


def _can_be_planned(tables: Tables) -> bool:
    _, delays = tables.from_structure(delayed_axons)
    most = min(MAX_DELAY, MAX_PAST_VALUES / max(tables.neurons.count, 1))
    return bool(tables.neurons.count) and not (delays % 1).any() and not (delays > most).any()


def _longest_delays(tables: Tables) -> Array:
    """For each neuron, how long its signals may be on their way."""
    longest = np.zeros(tables.neurons.count)
    np.maximum.at(longest, *tables.from_structure(delayed_axons))
    return longest
