"""The spiking schedule: a neuron wakes when a spike reaches it, or when it drifts to its threshold.

This drives the kernel, and answers the kernel's questions on users' own models and rules.
"""

import math
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.clock import next_tick, on_tick
from neurosim.engine import kernels
from neurosim.engine.dynamics import Dynamics, Options, key_of
from neurosim.engine.plastic import check_signs
from neurosim.engine.spiking.layout import lay_out, plastic_layout, used_models
from neurosim.engine.spiking.spike_trace import SpikeTrace
from neurosim.engine.trace import Event, Trace, changes_of
from neurosim.errors import DivergenceError, NeurosimError
from neurosim.graph import Network, Neuron
from neurosim.graph.schedules.spiking import VARIABLES, Spiking
from neurosim.graph.storage.changes import Change
from neurosim.graph.storage.models import model_of
from neurosim.graph.storage.past import CHANGE
from neurosim.neurons.sources import Source
from neurosim.neurons.spiking import SpikingModel

ALWAYS_PROBED = 20  # in a network of up to this many neurons, every potential is recorded


class SpikingDynamics(Dynamics, runs=Spiking):
    trace: SpikeTrace | None

    def __init__(self, network: Network, options: Options) -> None:
        super().__init__(network, options)
        if options.rule is not None:
            raise NeurosimError(
                "A spiking network takes no rule. Subclass ns.SpikingModel instead."
            )
        self.kernel, self.key, self.can_fast_forward = kernels.spiking, key_of(options.seed), True
        self.clocks = np.zeros(1, self.kernel.CLOCK)
        self.clock = self.clocks[0]
        self.probed: set[int] = set()

    def take_over(self, now: float) -> None:
        """A copy's sources go on where they were. Otherwise they start again, as a new trial."""
        neurons, past, by = self.tables.neurons, self.past, now - self.past.now
        resumes = past.resumes
        past.shift(by, now)
        past.origin *= resumes
        neurons["origin"][:] = on_tick(neurons["origin"] + by) * (resumes & neurons["begun"])
        neurons["since"][:] = on_tick(neurons["since"] + by)
        if "memory" in self.tables.synapses:
            times = self.tables.synapses["memory"][:, :VARIABLES]
            times[:] = on_tick(times + by)
        if not resumes and past.moment >= now:  # a source may fire at 0, though that has begun
            past.shift(float(-next_tick(-now)) - past.moment, now)

    def edited(self, change: Change | None) -> None:
        super().edited(change)
        if self.trace is None:
            return
        if self.tables.neurons.count <= ALWAYS_PROBED:
            self.probed.update(range(self.tables.neurons.count))
        if change is None or change.attribute == "signal":
            self._record_potentials(sorted(self.probed))
        elif change.part == "neuron":
            self._record_potentials(
                sorted(self.probed.intersection(np.asarray(change.ids).tolist()))
            )

    def start_trace(self, now: float, kind: type[Trace] = SpikeTrace) -> None:
        super().start_trace(now, kind)
        self.edited(None)  # which starts the probes

    def probe(self, ids: Array) -> None:
        if self.trace is not None:
            self.probed.update(ids.tolist())
            self._record_potentials(ids.tolist())
            self.stale = True

    def _record_potentials(self, ids: list[int]) -> None:
        """Note where some probed neurons' potentials stand, and how they drift from there."""
        assert self.trace is not None
        neurons, drifts = self.tables.neurons, []
        for place, id in enumerate(ids, len(self.trace.jumps)):
            self.trace.models.setdefault(id, []).append((place, model := model_of(self.tables, id)))
            drifts.append(isinstance(model, SpikingModel) and not isinstance(model, Source))
        moves = np.array(drifts, bool) & neurons["present"][ids] & ~neurons["clamped"][ids]
        since, now = np.where(moves, neurons["since"][ids], math.inf), on_tick(self.past.now)
        rows = changes_of(now, ids, neurons["potential"][ids], since, 0, neurons["bias"][ids])
        self.trace.jumps.extend(rows)

    def refresh(self) -> None:
        tables, past, size = self.tables, self.past, self.tables.neurons.count
        check_signs(tables)
        self.plastic, self.kinds, self.rules = tables.from_structure(plastic_layout)
        self.asks_python = bool(tables.from_structure(used_models).own) or not all(
            self.kinds.values()
        )
        self.net = lay_out(tables, self.key, 100 if self.asks_python else 1)
        self.net.cells["probed"][list(self.probed)] = True
        in_flight = past.since(-past.reach)
        self.heap = np.empty(6 * size + len(in_flight) + 100, self.kernel.ENTRY)
        self.log = np.empty(4 * size + 20_000, CHANGE)
        self.clocks[0] = past.earliest, past.moment, math.inf, 0, 0, 0, False, -1, -1
        self.rest_time = past.now
        self._ask(
            self._answer, lambda: self.kernel.begin(self.net, self.heap, self.clocks, in_flight)
        )
        self.stale = False
        self._look_ahead()

    def advance(self) -> Sequence[Event]:
        self._run(math.nextafter(self.next_time, math.inf), watched=True)
        events, self.unseen = self.unseen, ()
        return events

    def fast_forward(self, until: float) -> None:
        self._run(until, watched=False)

    def _run(self, until: float, watched: bool) -> None:
        for number, kind in self.kinds.items():  # the user may have changed a rule's numbers
            if kind:
                values = [getattr(self.tables.rules[number], name) for name in kind.parameters]
                self.plastic.numbers[number, len(kind.variables) :][: len(values)] = values
        if self.asks_python:
            self._run_with_python(until, watched)
        else:
            self._record(self._instants(until), watched)

    def _run_with_python(self, until: float, watched: bool) -> None:
        """If a user's method fails, go back, and on again with its answers up to that instant."""
        net, plastic, answers = self.net, self.plastic, list[tuple[float, Array]]()
        arrays = [self.clocks, net.cells, net.sources, net.potential, net.since, net.state]
        arrays += [net.weights, plastic.memory, plastic.change] * bool(self.kinds)
        kept, queue = [array.copy() for array in arrays], self.heap[: self.clock["count"]].copy()

        def memory(question: int, index: int) -> Array:
            return plastic.memory[index] if question < self.kernel.DRIFT else np.zeros(0)

        def answer(question: int, index: int, *numbers: float) -> float:
            self.move_clock(self.clocks.item(0)[0])
            found = self._answer(question, index, *numbers)
            answers.append((found, memory(question, index).copy()))
            return found

        def repeat(question: int, index: int, *_: float) -> float:
            found, memory(question, index)[:] = answers.pop()
            return found

        try:
            log = self._ask(answer, lambda: self._instants(until))
        except BaseException:
            failed_at = float(self.clock["time"])
            for array, copy in zip(arrays, kept, strict=True):
                array[:] = copy
            self.heap[: len(queue)] = queue
            answers.reverse()
            log = self._ask(repeat, lambda: self._instants(failed_at))
            self._record(log, watched)
            raise
        self._record(log, watched)

    def _ask(self, answer: Callable[..., float], job: Callable[[], Any]) -> Any:
        def halting(*question: Any) -> float:
            try:
                return answer(*question)
            except BaseException:
                self.clock["halt"] = True
                raise

        self.tables.in_kernel = True
        try:
            with kernels.callbacks.answering(halting):
                return job()
        finally:
            self.tables.in_kernel = False

    def _instants(self, until: float) -> Array:
        """Run the kernel for a while, but never stop in the middle of an instant."""
        logs, clock = list[Array](), self.clock
        while True:
            if clock["count"] + 4 * len(self.net.cells) + 10 > len(self.heap):
                self.heap = np.resize(self.heap, 2 * len(self.heap))
            self.kernel.advance(
                self.net, self.plastic, self.rules, self.heap, self.clocks, self.log, until
            )
            _, done, _, count, logged, _, halt, runaway, _ = clock.item()
            logs.append(self.log[:logged].copy())
            if halt or runaway >= 0 or not count or self.heap.item(0)[0] != done:
                return logs[0] if len(logs) == 1 else np.concatenate(logs)
            until = math.nextafter(done, math.inf)

    def _record(self, log: Array, watched: bool) -> None:
        tables, past, spikes = self.tables, self.past, log
        _, done, *_, runaway, diverged = self.clock.item()
        past.moment, past.now = done, max(past.now, done)
        self.rest_time = past.now
        self.move_clock(done)
        if len(log):
            if self.trace is not None and self.probed:
                is_spike = log["new"] == 1
                self.trace.jumps.extend(log[~is_spike])
                spikes = log[is_spike]
            if self.trace is not None:
                self.trace.extend(spikes)
            past.extend(spikes)
            if watched:
                self.unseen = [
                    Event(time, Neuron(self.network, id), *rest)
                    for time, id, *rest in spikes.tolist()
                ]
        if self.kinds:
            tables.forget_derived()
        self._look_ahead()
        if runaway >= 0:
            self.stale, self.plastic.change[:] = True, math.nan
            raise NeurosimError(
                f"Runaway activity at {done:g} ms: {tables.names[runaway]!r} fired twice within "
                f"{self.kernel.SHORTEST_GAP:g} ms. Give it a refractory period, "
                "or the synapses of its loop a delay."
            )
        if diverged >= 0:
            self.clock["diverged"], rule = -1, tables.rules[self.plastic.rule[diverged]]
            raise DivergenceError(
                f"At {done:g} ms, {rule} gave a synapse no finite weight, so it has kept its last. "
                "Its methods must return a finite number."
            )

    def _look_ahead(self) -> None:
        is_due = self.clock["count"]
        self.next_time = self.heap.item(0)[0] if is_due else math.inf
        self.ending = None if is_due else "fixed point"

    def _answer(self, question: int, index: int, a: float, b: float, c: float) -> float:
        if question < self.kernel.DRIFT:
            rule, memory = self.tables.rules[self.plastic.rule[index]], self.plastic.memory[index]
            return float(kernels.spike_rules.update_in_python(rule, rule, memory, question, a, b))
        model, is_time = self.tables.models[index], question == self.kernel.TIME_TO_FIRE
        answer = model.time_to_fire(a, b) if is_time else model.drift(a, b, c)
        if not isinstance(answer, Real) or not (
            float(answer) >= 0 if is_time else math.isfinite(answer)
        ):
            wanted = "time_to_fire must return a time from 0 up"
            wanted = wanted if is_time else "drift must return a finite number"
            raise NeurosimError(f"{model}.{wanted}, not {answer!r}.")
        return float(answer)
