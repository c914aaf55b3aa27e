"""`anneal`: find a low energy by cooling slowly (Kirkpatrick, Gelatt and Vecchi 1983)."""

from __future__ import annotations

import os
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, Seed, check_count, generator
from neurosim.engine import kernels
from neurosim.engine.simulation import Simulation
from neurosim.engine.thermal.cooling import Cooling, temperatures
from neurosim.engine.thermal.couplings import Couplings, couplings, random_states
from neurosim.engine.trace import Trace
from neurosim.errors import NeurosimError, TooLargeError
from neurosim.graph import Network
from neurosim.graph.handle import counted
from neurosim.graph.storage.changes import exclusive
from neurosim.interrupts import jobs_per_call
from neurosim.progress import progress_bar

MAX_STATES = 1_000_000_000  # runs × neurons
MAX_QUENCH = 1000  # sweeps


@dataclass(frozen=True, repr=False, eq=False)
class Annealing:
    """Where each run ended, and how its energy fell on the way."""

    network: Network
    states: Array  # (runs, neurons)
    energies: Array
    temperatures: Array  # one for each sweep
    times: Array  # the sweeps after which `history` was taken
    history: Array  # (times, runs) of energy
    _starts: Array
    _seed: int
    _couplings: Couplings

    @property
    def best(self) -> int:
        """The run that ended lowest."""
        return int(self.energies.argmin())

    @property
    def state(self) -> Array:
        return self.states[self.best]

    @property
    def energy(self) -> float:
        return float(self.energies[self.best])

    def simulation(self, run: int | None = None) -> Simulation:
        """One run, by default the best, ready to go again as a `Simulation` of a copy.

        Watch it, add processes, and `run` it. Left alone, it ends where that run did.
        """
        run = range(len(self.states))[self.best if run is None else run]
        now: Any = self.network.tables.from_values(couplings)
        if now is not self._couplings and not all(
            map(np.array_equal, now, list[Any](self._couplings))
        ):
            raise NeurosimError(
                "The network has been edited since it was annealed. Anneal it again."
            )
        twin = self.network.copy()
        twin.neurons.state = self._starts[run, twin.neurons.ids]
        simulation = Simulation(
            twin,
            self._seed + run,
            order="sequential",
            flips="metropolis",
            temperature=self.temperatures[0],
        )

        def cool() -> Generator[Any, None, None]:
            for temperature in [*self.temperatures[1:], 0]:
                yield simulation.env.timeout(1)
                simulation.temperature = temperature

        simulation.env.process(cool())
        return simulation

    def trace_of(self, run: int | None = None) -> Trace:
        """Every flip of one run."""
        simulation = self.simulation(run)
        simulation.run(limit=len(self.temperatures) + MAX_QUENCH)
        return simulation.trace

    @cached_property
    def trace(self) -> Trace:
        """Every flip of the best run."""
        return self.trace_of()

    def __repr__(self) -> str:
        effort = f"{counted(len(self.states), 'run')} of {counted(len(self.temperatures), 'sweep')}"
        return f"<Annealing: {effort}, lowest energy {self.energy:.6g}>"


@exclusive
def anneal(
    network: Network,
    sweeps: int | None = None,
    runs: int = 32,
    seed: Seed = None,
    *,
    schedule: Cooling | ArrayLike = "fitted",
    hot: float | None = None,
    cold: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Annealing:
    """Cool several runs from random states, and leave the network in the lowest state found.

    schedule: "fitted" to the weights; "linear" or "geometric" from `hot` to `cold`, by default the
        fitted ends; or your own temperatures, which share the sweeps equally.
    sweeps: by default 700, fewer for a dense network, or one for each of your own temperatures.
        After them, each run goes on at temperature 0 until no flip lowers its energy.
    threads: by default, one for each core. The result does not depend on it.
    """
    tables, rng = network.tables, generator(seed)
    wired = tables.from_values(couplings)
    if check_count("runs", runs) * tables.neurons.count > MAX_STATES:
        raise TooLargeError(
            f"{runs:,} runs of {tables.neurons.count:,} neurons are past the limit of "
            f"{MAX_STATES:,} states."
        )
    cooling = temperatures(wired, schedule, sweeps, hot, cold)
    key = int(rng.integers(2**40)) << 20
    starts, width = random_states(tables, runs, rng, np.int8), kernels.annealing.LANES
    batches = [
        _Replicas(wired, key + first, starts[first : first + width])
        for first in range(0, runs, width)
    ]

    # The energy is taken up to 50 times on the way. Each costs as much as a sweep.
    times = np.unique(
        np.linspace(
            0, len(cooling), 2 + min(len(cooling) // (20 if len(wired.weights) > 1000 else 1), 49)
        ).astype(int)
    )
    stride = jobs_per_call(width * (len(wired.weights) + 10 * len(wired.free)))
    stops = np.union1d(times, np.arange(0, len(cooling), stride)).tolist()
    workers = min(
        len(batches),
        check_count("threads", threads) if threads is not None else os.cpu_count() or 1,
    )
    history = [np.concatenate([batch.energies() for batch in batches])]
    with ThreadPoolExecutor(workers) as pool, progress_bar(len(cooling), "sweep", progress) as bar:
        each = pool.map if workers > 1 else map
        for first, stop in pairwise(stops):
            list(each(lambda batch: batch.sweep(first, cooling[first:stop]), batches))  # noqa: B023
            if stop in times:
                history.append(np.concatenate(list(each(_Replicas.energies, batches))))
            bar.update(stop - first)
        for _ in range(MAX_QUENCH):
            if not any(list(each(lambda batch: batch.sweep(0, np.zeros(1)), batches))):
                break

    ids = network.neurons.ids
    states = np.concatenate(
        [batch.states[ids, : batch.count].T for batch in batches], dtype=np.int32
    )
    energies = np.concatenate([batch.energies() for batch in batches])
    network.neurons.state = states[energies.argmin()]
    return Annealing(
        network, states, energies, cooling, times, np.array(history), starts, key, wired
    )


class _Replicas:
    """As many runs as the kernel takes side by side. Spare lanes repeat the others' starts."""

    def __init__(self, wired: Couplings, key: int, starts: Array) -> None:
        self.wired, self.key, self.count, width = (
            wired,
            np.uint64(key),
            len(starts),
            kernels.annealing.LANES,
        )
        self.states = np.ascontiguousarray(starts[np.arange(width) % len(starts)].T)
        self.inputs = np.empty(width, np.float32), np.empty(width)

    def sweep(self, first: int, cooling: Array) -> bool:
        return kernels.annealing.sweep(
            self.wired, self.key, first, cooling, self.states, *self.inputs
        )

    def energies(self) -> Array:
        inputs, energies = np.empty((2, self.states.shape[1]))
        kernels.annealing.measure(self.wired, self.states, inputs, energies)
        return energies[: self.count]
