"""`Chains`: independent runs of a symmetric network at a temperature, away from its own state."""

from functools import partial
from typing import NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.engine import kernels
from neurosim.engine.settling.circuit import circuit
from neurosim.graph.storage.past import CHANGE
from neurosim.graph.storage.tables import Tables
from neurosim.interrupts import jobs_per_call

MOST_VALLEYS = 64


class Valleys(NamedTuple):
    """Some low states, between which chains may jump."""

    states: Array  # a row of on and off for each, by id
    chances: Array  # with which each is offered
    every: int  # how many sweeps to a jump
    clusters: Array  # for each id: a number, from 1, for neurons that flip together, or else 0

    @classmethod
    def among(cls, states: Array, energies: Array, temperature: float = 1.0) -> "Valleys":
        """The lowest of some states. The lower are offered more often, but all sometimes."""
        order = energies.argsort(kind="stable")
        _, firsts = np.unique(np.packbits(states[order] > 0, axis=1), axis=0, return_index=True)
        kept = order[np.sort(firsts)[:MOST_VALLEYS]]
        weights = np.exp((energies.min() - energies[kept]) / temperature)
        chances = 0.7 * weights / weights.sum() + 0.3 / len(kept)
        return cls(states[kept] > 0, chances, 1 + states.shape[1] // 100, np.zeros(0, int))

    def with_clusters(self, states: Array) -> "Valleys":
        """Parts that are nearly independent make too many valleys to list, but flip one by one."""
        flips = np.packbits((states > 0) != (states[0] > 0), axis=0).T
        kinds, which, sizes = np.unique(flips, axis=0, return_inverse=True, return_counts=True)
        is_cluster = kinds.any(axis=1) & (sizes > 1)
        return self._replace(clusters=(is_cluster.cumsum() * is_cluster)[which.ravel()])


NO_VALLEYS = Valleys(np.zeros((0, 0), bool), np.zeros(0), 1, np.zeros(0, int))


class Chains(NamedTuple):
    """A row of each array for each chain, as the settling kernel takes them."""

    runs: Array
    free: Array
    states: Array
    memory: Array
    log: Array

    @classmethod
    def start(
        cls, tables: Tables, states: Array, rng: np.random.Generator, held: Array | None = None
    ) -> "Chains":
        """From rows of states. `held` marks, in each, more neurons that do not update."""
        (count, size), kernel = states.shape, kernels.settling
        runs, memory = np.zeros(count, kernel.PROGRESS), tables.from_values(circuit).memory(count)
        runs["key"] = rng.integers(2**63, size=count)
        free = np.tile(~tables.held(), (count, 1))
        log = np.empty(kernel.most_wake_ups(size), CHANGE)
        return cls(
            runs, free if held is None else free & ~held, np.array(states, float), memory, log
        )

    def follow(
        self, tables: Tables, temperatures: Array, recorded: int = 0, valleys: Valleys = NO_VALLEYS
    ) -> tuple[Array, Array]:
        """Sweep at each temperature. Returns the last few sweeps' states, and all energies."""
        count, stride = len(temperatures), self._sweeps_per_call(tables)
        wired = tables.from_values(circuit)
        states = np.empty((recorded, *self.states.shape))
        energies = np.empty((count, len(self.runs)))
        for first in range(0, count, stride):
            some = slice(first, first + stride)
            kept = slice(
                *(max(0, min(end, count) - count + recorded) for end in (first, first + stride))
            )
            heat = np.array(temperatures[some], float)
            kernels.chains.follow(wired, self, heat, valleys, states[kept], energies[some])
        return states, energies

    def temper(
        self, tables: Tables, ladder: Array, valleys: Valleys, burn_in: int, thin: int, count: int
    ) -> Array:
        """Samples at the ladder's first temperature, from a chain for each of its rungs."""
        wired, rungs = tables.from_values(circuit), np.arange(len(ladder))
        run = partial(kernels.chains.temper, wired, self, ladder, rungs, valleys)
        stride = self._sweeps_per_call(tables)
        samples = np.empty((count, self.states.shape[1]), np.int32)

        def discard(sweeps: int) -> None:
            for done in range(0, sweeps, stride):
                run(min(stride, sweeps - done), np.empty_like(samples[:1]))

        discard(burn_in)
        batch = max(1, stride // thin)
        for first in range(0, count, batch):
            discard(thin - min(thin, stride))
            run(min(thin, stride), samples[first : first + batch])
        return samples

    def _sweeps_per_call(self, tables: Tables) -> int:
        sweep = tables.synapses.count + 50 * tables.neurons.count + 1000
        return jobs_per_call(3 * sweep * len(self.runs))
