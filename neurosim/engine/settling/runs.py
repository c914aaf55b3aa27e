"""Many unwatched runs of one settling network, handed straight to the kernel.

Each is what a `Simulation` with the same seed does from the same state, without the cost of an
environment for each. The network's own state is left alone.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from neurosim.checks import Array, Seed
from neurosim.clock import on_tick
from neurosim.engine import kernels
from neurosim.engine.dynamics import Ending, key_of
from neurosim.engine.plastic import plastic
from neurosim.engine.settling.circuit import axons, circuit, summed_inputs
from neurosim.engine.settling.completion import Relaxation
from neurosim.engine.settling.events import ENDINGS, ORDERS, Order
from neurosim.engine.simulation import Simulation
from neurosim.engine.trace import Trace
from neurosim.graph import Network
from neurosim.graph.storage.past import CHANGE
from neurosim.graph.storage.tables import Tables


class Run(NamedTuple):
    state: Array  # by id
    ending: Ending
    sweeps: int
    period: int
    make_trace: Callable[[], Trace]


class Landmarks:
    """States whose summed inputs are remembered, for as long as the weights stay the same.

    A run that starts near one, as a cue does near its memory, need only sum the differences.
    """

    def __init__(self, tables: Tables, states: Array) -> None:
        self.states = np.zeros((len(states), tables.neurons.count))
        self.states[:, : states.shape[1]] = states
        self._compact = self.states.astype(np.float32)  # half as much to read
        self._inputs, self._missing = np.empty_like(self.states), set(range(len(states)))

    def inputs(self, tables: Tables, which: Array) -> Array:
        if self._missing and (new := list(self._missing.intersection(which.tolist()))):
            self._inputs[new] = summed_inputs(tables, self.states[new])
            self._missing.difference_update(new)
        return self._inputs.take(which, axis=0)

    def nearest(self, states: Array) -> Array:
        return (states.astype(np.float32) @ self._compact.T).argmax(axis=1)


def settle(
    network: Network,
    starts: Array,
    free: Array,
    seed: Seed,
    order: Order,
    limit: int,
    landmarks: Landmarks | None,
    relaxation: Relaxation | None,
) -> list[Run]:
    """Run from each row of `starts` to its ending, updating the neurons in that row of `free`."""
    tables, kernel, (count, size) = network.tables, kernels.settling, starts.shape
    wiring, wired = tables.from_structure(axons), tables.from_values(circuit)
    if len(wiring.sources) > size or not wiring.all_two_level or tables.from_structure(plastic):
        return [
            _simulate(network, *row, seed, order, limit) for row in zip(starts, free, strict=True)
        ]

    progress = np.zeros(count, kernel.PROGRESS)
    progress["key"] = key_of(seed) if isinstance(seed, int) else [key_of(seed) for _ in starts]
    states = starts.copy()
    if len(wired.factors):
        memory = wired.memory(count)
    elif landmarks and len(landmarks.states):
        memory, near = np.empty((count, 3, size)), landmarks.nearest(starts)
        memory[:, 0], memory[:, 1] = landmarks.states.take(near, 0), landmarks.inputs(tables, near)
    else:
        memory = np.stack([starts, summed_inputs(tables, starts), starts], axis=1)
    fills = {}
    if relaxation and wiring.symmetric:
        for row in np.flatnonzero((unknown := free & (starts == 0)).any(axis=1)).tolist():
            fills[row] = _fill(tables, relaxation, states[row], unknown[row], memory[row])

    logs, done = [], 0
    while done < count:
        log = np.empty(kernel.most_wake_ups(size) + size + count * size // 4, CHANGE)
        finished, logged = kernel.advance(
            wired, ORDERS.index(order), 0.0, float(limit),
            progress[done:], free[done:], states[done:], memory[done:], log,
        )  # fmt: skip
        logs.append(log[:logged])
        done += finished
    log = np.concatenate(logs) if len(logs) > 1 else logs[0]

    runs, first = [], 0
    facts = progress[["first_energy", "sweep", "changes", "ending", "period"]].tolist()
    for row, (energy, sweeps, changes, ending, period) in enumerate(facts):
        span, first, fill = slice(first, first + changes), first + changes, fills.get(row)
        sweeps += fill is not None
        trace = partial(
            _trace, network, starts, row, wiring.present, energy, fill, log, span, sweeps
        )
        runs.append(Run(states[row], ENDINGS[ending] or "limit", sweeps, period, trace))
    return runs


def _fill(
    tables: Tables, relaxation: Relaxation, state: Array, unknown: Array, memory: Array
) -> tuple[float, Array]:
    """Move the unknown neurons through their graded states, which counts as one sweep.

    Returns the energy before that, and the changes.
    """
    ids = np.random.default_rng(0).permutation(np.flatnonzero(unknown))
    values = np.concatenate(relaxation.steps(tables, state, ids))
    neurons, log = np.tile(ids, len(values) // len(ids)), np.empty(len(values), CHANGE)
    energy = kernels.settling.impose(
        tables.from_values(circuit), neurons, values, state, memory, log
    )
    log["time"] = on_tick((np.arange(len(log)) + 0.5) / len(log))
    return energy, log[log["old"] != log["new"]]


def _trace(
    network: Network,
    starts: Array,
    row: int,
    present: Array,
    energy: float,
    fill: tuple[float, Array] | None,
    log: Array,
    span: slice,
    end: int,
) -> Trace:
    trace, flips = Trace(network, 0.0, starts[row], present, energy), log[span].copy()
    if fill:
        trace.first_energy, flips["time"] = fill[0], on_tick(flips["time"] + 1)
        trace.extend(fill[1])
    trace.extend(flips)
    trace.end = float(end)
    return trace


def run_of(simulation: Simulation, limit: int) -> Run:
    """Run a simulation to its ending."""
    ending, trace = simulation.run(limit=limit), simulation.trace
    state = simulation.network.tables.neurons["state"].copy()
    simulation.network.tables.listener = None  # the trace is finished
    return Run(state, ending, round(simulation.now), simulation.period, lambda: trace)


def _simulate(
    network: Network, start: Array, free: Array, seed: Seed, order: Order, limit: int
) -> Run:
    """Use a `Simulation` for what the kernel cannot do alone: delays, and graded neurons."""
    twin = network.copy()
    twin.reset()
    twin.neurons.state, twin.neurons.clamped = start[twin.neurons.ids], ~free[twin.neurons.ids]
    twin.tables.forget_past()
    return run_of(Simulation(twin, seed, order=order), limit)
