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
    """Where each run of `anneal` ended, and how its energy fell on the way.

    Attributes
    ----------
    network : Network
        The network that was annealed.
    states : ndarray of int, of shape (runs, neurons)
        Each run's last state.
    energies : ndarray
        Each run's last energy.
    temperatures : ndarray
        The temperature in each sweep.
    times : ndarray of int
        The numbers of sweeps after which `history` was taken, from 0.
    history : ndarray of shape (times, runs)
        Each run's energy at those times.
    """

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
        """The index of the run that ended lowest."""
        return int(self.energies.argmin())

    @property
    def state(self) -> Array:
        """The last state of the best run."""
        return self.states[self.best]

    @property
    def energy(self) -> float:
        """The last energy of the best run."""
        return float(self.energies[self.best])

    def simulation(self, run: int | None = None) -> Simulation:
        """Set up one run to go again, flip for flip, on a copy of the network.

        Watch it, add processes, and `run` it. Left alone, it ends where that run did. The network
        must not have been edited since it was annealed.

        Parameters
        ----------
        run : int, optional
            The index of the run. By default the best.

        Returns
        -------
        Simulation
            At time 0, with a process that lowers its temperature after each sweep.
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
        """Repeat one run, and record every flip.

        Parameters
        ----------
        run : int, optional
            The index of the run. By default the best.

        Returns
        -------
        Trace
            Of a copy of the network.
        """
        simulation = self.simulation(run)
        simulation.run(limit=len(self.temperatures) + MAX_QUENCH)
        return simulation.trace

    @cached_property
    def trace(self) -> Trace:
        """Every flip of the best run.

        Returns
        -------
        Trace
            That of `trace_of()`, made on first use and then kept.
        """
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

    This is simulated annealing (Kirkpatrick, Gelatt and Vecchi 1983), with Metropolis flips. After
    its sweeps, each run goes on at temperature 0 until no flip lowers its energy.

    Parameters
    ----------
    network : Network
        A settling network of sign and step neurons, with symmetric weights and no delays or
        synapses from a neuron to itself. Clamped neurons keep their states.
    sweeps : int, optional
        The length of each run. By default 700, falling to 300 for a dense network, or one for each
        of your own temperatures.
    runs : int, default 32
        The number of runs. They go 32 side by side, so fewer are no quicker. Runs × neurons may be
        up to 10⁹.
    seed : int or numpy.random.Generator, optional
        Fixes the starts and the noise. By default they vary.
    schedule : {"fitted", "linear", "geometric"} or array_like, default "fitted"
        "fitted" to the weights: from 0.8 to 0.12 of the neurons' RMS inputs, with time at every
        scale. "linear" or "geometric" from `hot` to `cold`. Or your own temperatures, which share
        the sweeps equally.
    hot, cold : float, optional
        The first and the last temperature, by default the fitted ends. Giving either makes "fitted"
        linear. They cannot go with your own temperatures.
    threads : int, optional
        By default one for each core, each with 32 runs at a time. The result does not depend on it.
    progress : bool, optional
        Whether to show a bar. By default it appears after 2 s, in a terminal or a notebook.

    Returns
    -------
    Annealing
        The best `state` and `energy`, and those of every run.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network("settling")
    >>> spins = net.add_group("spins", 4, "sign")
    >>> _ = net.connect(spins, spins, weight=-1, symmetric=True)
    >>> ns.anneal(net, sweeps=50, seed=0)
    <Annealing: 32 runs of 50 sweeps, lowest energy -2>
    >>> int(net.state.sum())
    0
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
