"""The settling schedule: each neuron wakes once per unit of time, and responds to its input.

Summed inputs are kept, and adjusted only when a neighbour changes.
"""

import heapq
import math
from collections.abc import Sequence
from typing import Literal, TypeAlias, get_args

import numpy as np

from neurosim.checks import Array
from neurosim.clock import arrival, on_tick
from neurosim.engine import kernels
from neurosim.engine.dynamics import Ending, Options, key_of
from neurosim.engine.graded_dynamics import Graded
from neurosim.engine.settling.circuit import axons, circuit, delayed_branches
from neurosim.engine.trace import Event, quick_event
from neurosim.graph import Network, Neuron
from neurosim.graph.schedules.graded import Settling
from neurosim.graph.storage.changes import Change
from neurosim.graph.storage.past import CHANGE
from neurosim.neurons.model import GradedModel
from neurosim.neurons.threshold import fire

Order: TypeAlias = Literal["shuffled", "sequential", "poisson", "synchronous"]
Flips: TypeAlias = Literal["glauber", "metropolis"]
ORDERS: tuple[Order, ...] = get_args(Order)
ENDINGS: tuple[Ending | None, ...] = (None, "fixed point", "cycle")  # as the kernel numbers them
SETTLED = 1e-12  # a graded neuron that would move by less stays as it is


class SettlingDynamics(Graded, runs=Settling):
    def __init__(self, network: Network, options: Options) -> None:
        super().__init__(network, options)
        self.kernel, self.order = kernels.settling, ORDERS.index(options.order)
        self.runs = np.zeros(1, self.kernel.PROGRESS)  # the kernel takes many runs; this is one
        self.run = self.runs[0]
        self.run["key"] = key_of(options.seed)
        self.run["metropolis"] = self.metropolis = options.flips == "metropolis"
        self.rewired = self.disturbed = True
        self.wake_ups: list[tuple[int, float, float]] | None = None  # (neuron, time, noise)
        self.profiles: list[tuple[Neuron, bool, bool, float, float]] = []  # what `_decide` needs
        self.together, self.keeps_ties = options.order == "synchronous", self.tables.keeps_ties

    def take_over(self, now: float) -> None:
        """Go on in the sweep that the network had reached, unless its whole state has been set."""
        past = self.past
        starts_anew = not past.started or past.set_at == past.now
        past.shift(now - past.now, now)
        past.set_at = now if starts_anew else math.nan
        if starts_anew:
            past.origin, past.sweep, past.place, past.size = 0.0, math.floor(now) - 1, 0, 0
        elif self.together and past.place < past.size:
            past.place = 0

    def edited(self, change: Change | None) -> None:
        super().edited(change)
        self.rewired |= change is None or change.attribute != "state"
        self.disturbed = True

    def heat(self, temperature: float) -> None:
        self.temperature, self.stale, self.disturbed, self.ending = temperature, True, True, None

    def refresh(self) -> None:
        tables, size = self.tables, self.tables.neurons.count
        if self.rewired:
            self.axons, self.circuit = tables.from_structure(axons), tables.from_values(circuit)
            self.is_graded = not (self.rule or self.axons.all_two_level)
            self.can_fast_forward = not (self.rule or self.is_graded or self.is_plastic)
            self.state = tables.neurons["state"]
            self.memory = self.circuit.memory(1)
            self.heard, self.inputs, self.mark = self.memory[0]
            self.quick_state, self.quick_inputs = self.state.data, self.inputs.data  # one at a time
            self.is_delayed = len(self.axons.sources) > size
            self.is_factored = bool(self.circuit.factors.size)
            self.rewired, self.profiles = False, []
        if self.disturbed:
            self.send(self.unsent() if tables.longest_delay else self.past.booked[:0])
            self._hear(range(size, len(self.axons.sources)), self.past.now)
        self._seek(float(on_tick(self.past.now)))
        self.stale = self.disturbed = False

    def energy(self) -> float:
        if self.stale:
            self.refresh()
        return self._energy

    def advance(self) -> Sequence[Event]:
        if self.arrivals and self.arrivals[0][0] <= self.next_time:
            return self._arrive()
        wake_ups, past = self.wake_ups or self._list_wake_ups(), self.past
        events: Sequence[Event]
        if past.place >= len(wake_ups):  # only the sweep's end is left
            events = ()
        elif self.together:  # all decide before any changes
            decisions = [self._decide(wake_up) for wake_up in wake_ups]
            events = tuple(self._apply(event) for event in decisions if event)
            past.place = len(wake_ups)
        else:
            event = self._decide(wake_ups[past.place])
            events = (
                () if event is None else (event if event[3] == event[4] else self._apply(event),)
            )
            past.place += 1
        if past.place >= len(wake_ups):
            self.unseen = events
            self._end_sweep()
            self.unseen = ()
        else:
            self.next_time = wake_ups[past.place][1]
            if self.arrivals:
                self.next_time = min(self.next_time, self.arrivals[0][0])
        return events

    def fast_forward(self, until: float) -> None:
        if self.arrivals and self.arrivals[0][0] <= self.next_time:
            self._arrive()
            return
        if self.is_delayed:  # the kernel knows nothing of delays, so it stops before any arrival
            soonest = arrival(self.next_time, self.axons.delays[len(self.state) :].min())
            until = min([until, float(soonest), *(entry[0] for entry in self.arrivals[:1])])
        log, past = np.empty(self.kernel.most_wake_ups(len(self.state)) + 20_000, CHANGE), self.past
        self.run["place"] = past.place
        _, count = self.kernel.advance(
            self.circuit, self.order, self.temperature, until,
            self.runs, self.axons.free[None], self.state[None], self.memory, log,
        )  # fmt: skip
        past.sweep, past.place, past.size = self.run[["sweep", "place", "size"]].item()
        self._energy, past.now = float(self.run["energy"]), max(past.now, float(self.run["time"]))
        self.move_clock(past.now)
        past.extend(log := log[:count].copy())
        if self.trace is not None:
            self.trace.extend(log)
        if self.is_delayed:
            self.send(self.unsent())
        self._look_ahead()

    def pool_outputs(self, model: GradedModel, pool: Array) -> list[float]:
        return model.outputs(self._inputs_of(pool), 0.0)

    def _inputs_of(self, ids: Array) -> list[float]:
        return [self.kernel.input_of(self.circuit.factors, self.inputs, id) for id in ids.tolist()]

    def _decide(self, wake_up: tuple[int, float, float]) -> Event | None:
        """What a neuron makes of its input, unless it is held."""
        id, time, noise = wake_up
        neuron, free, two_level, low, tie = self.profiles[id]
        if not free:
            return None
        input, old = self.quick_inputs[id], self.quick_state[id]
        if self.is_factored:
            input = self.kernel.input_of(self.circuit.factors, self.inputs, id)
        if two_level:
            if self.metropolis:
                noise = self.kernel.metropolis(noise, old)
            new = fire(input, old, low, tie, self.keeps_ties, self.temperature, noise)
        else:
            new = self.respond(neuron, input)
            new = old if abs(new - old) < SETTLED else new
        return quick_event((time, neuron, input, old, new, self._energy))

    def _apply(self, event: Event) -> Event:
        time, neuron, input, old, new, _ = event
        if new != old:
            id = neuron.id
            self._energy += self.kernel.change(
                self.circuit, id, new, self.state, self.heard, self.inputs
            )
            if self.is_graded:
                self._energy += float(neuron.model.energy(new) - neuron.model.energy(old))
            self.past.add(row := (time, id, input, old, new, self._energy))
            if self.trace is not None:
                self.trace.add(row)
            if self.is_delayed:
                self.send(self.unsent())
            if self.ending and self.rule:  # which may depend on anything
                self.run["ending"], self.ending = 0, None
        return quick_event((time, neuron, input, old, new, self._energy))

    def _arrive(self) -> Sequence[Event]:
        """Deliver the signals that are due."""
        time, due = self.next_time, []
        while self.arrivals and self.arrivals[0][0] <= time:
            _, source, delay = heapq.heappop(self.arrivals)
            due.append(self.tables.from_structure(delayed_branches)[source, delay])
        self._hear(due, time)
        self._look_ahead()
        return ()

    def _hear(self, delayed_branches: Sequence[int], now: float) -> None:
        """Update the summed inputs from every neuron's state, and from some delayed branches."""
        signals = self.heard.copy()
        signals[: len(self.state)] = self.state
        if len(delayed_branches):
            sources, delays = (
                self.axons.sources[delayed_branches],
                self.axons.delays[delayed_branches],
            )
            signals[delayed_branches] = self.signals(sources, delays, now)
        self.kernel.hear(self.circuit, signals, self.heard, self.inputs)
        self._energy = self.kernel.energy(self.circuit, self.state, self.inputs)
        if self.is_graded:
            neurons = self.tables.neurons
            counts = neurons["present"] & ~neurons["is_input"]
            for kind in np.unique(neurons["activation"][counts]).tolist():
                states = self.state[counts & (neurons["activation"] == kind)]
                self._energy += float(self.tables.models[kind].energy(states).sum())
        self.run["ending"] = self.run["patience"] = 0  # what was found out no longer holds

    def _seek(self, now: float) -> None:
        """Skip the wake-ups that were slept through."""
        past = self.past
        if past.sweep < (sweep := math.floor(on_tick(now - past.origin))):
            past.sweep, past.place = sweep, 0
        if (now <= self._start() and not past.place) or not past.size:
            past.size = len(self.state)  # a neuron added later waits for the next sweep
        times = self._draw()[1]
        if now > (times[-1] if len(times) else self._start()):
            past.sweep, past.place, past.size = past.sweep + 1, 0, len(self.state)
        else:
            past.place = max(past.place, int(times.searchsorted(now)))
        self._look_ahead()

    def _start(self) -> float:
        """The time at which the present sweep begins."""
        return float(on_tick(self.past.origin + self.past.sweep))

    def _draw(self) -> tuple[Array, Array, Array]:
        run, past = self.run, self.past
        run["origin"], run["sweep"], run["size"] = past.origin, past.sweep, past.size
        return self.kernel.draw_sweep(run, self.order, self.temperature > 0 or self.keeps_ties)

    def _list_wake_ups(self) -> list[tuple[int, float, float]]:
        if not self.profiles:
            two_level = self.tables.traits.two_level & (not self.rule)
            columns = self.axons.free, two_level, self.circuit.low, self.circuit.tie
            neurons = (Neuron(self.network, id) for id in range(len(self.state)))
            self.profiles = list(
                zip(neurons, *(column.tolist() for column in columns), strict=True)
            )
        self.wake_ups = list(zip(*(column.tolist() for column in self._draw()), strict=True))
        return self.wake_ups

    def _is_stable(self) -> bool:
        if self.temperature:
            return False
        if not (self.rule or self.is_graded):
            return self.kernel.is_stable(self.circuit, self.axons.free, self.state, self.inputs)
        if self.ending == "fixed point" and not self.rule:
            return True
        decisions = (self._decide((neuron, 0, 0)) for neuron in range(len(self.state)))
        return all(not event.changed for event in decisions if event) and (
            self.ending == "fixed point" or self.is_repeatable(self._inputs_of(self.own_neurons()))
        )

    def _end_sweep(self) -> None:
        stable, past = self._is_stable(), self.past
        repeats = self.kernel.repeats(self.order, self.temperature) and not len(self.own_neurons())
        learnt = self.learn(self._start() + 1)
        self.run["ending"] *= stable or repeats
        self.kernel.end_sweep(
            self.run, stable and not learnt, repeats and not learnt, self.state, self.mark
        )
        past.sweep, past.place, past.size = past.sweep + 1, 0, len(self.state)
        if learnt:
            self.stale = self.rewired = self.disturbed = True
        self._look_ahead()

    def _look_ahead(self) -> None:
        self.wake_ups, times, self.rest_time = None, self._draw()[1], self._start()
        if not len(self.state):
            self.next_time, self.ending = math.inf, "fixed point"
            return
        # Poisson clocks may all miss a sweep. Then it ends as it begins.
        place = min(self.past.place, len(times) - 1)
        self.next_time = times.item(place) if len(times) else self.rest_time
        self.ending = ENDINGS[self.run["ending"]]
        self.period = int(self.run["period"]) if self.ending == "cycle" else 0
        if self.arrivals:
            self.next_time, self.ending = min(self.next_time, self.arrivals[0][0]), None
