"""Filling in unknown neurons: they settle as graded ones (Hopfield 1984) before any takes a side.

A two-level neuron commits itself as it first wakes, when most of its neighbours are still unknown.
A graded one, s = input / margin clipped to ±1, can wait for them. Its margin is the size of its
input in a stored pattern, so each of those is a resting state of the graded network too.
"""

from typing import NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.engine.settling.circuit import energies_of, summed_inputs
from neurosim.graph.storage.tables import Tables

MOST_STEPS, MOST_GUESSES = 300, 3
SURE = 0.9  # once every neuron is this near to a side, there is nothing left to wait for


class Relaxation(NamedTuple):
    margins: Array  # by id
    rate: float  # the largest that is stable

    @classmethod
    def of(cls, tables: Tables, margins: Array) -> "Relaxation":
        """The rate is 1 / the largest eigenvalue of 1 − W / margins, by the power method."""
        margins = np.maximum(margins, 0.05 * np.abs(margins).mean() or 1.0)
        present, bias = tables.neurons["present"], tables.neurons["bias"]
        vector, size = np.random.default_rng(0).normal(size=len(margins)) * present, 1.0
        for _ in range(20):
            vector -= (summed_inputs(tables, vector[None])[0] - bias) / margins * present
            vector /= (size := float(np.linalg.norm(vector)) or 1.0)
        return cls(margins, 0.9 / max(size, 1.0))

    def steps(self, tables: Tables, state: Array, unknown: Array) -> list[Array]:
        """The unknown neurons' states near the start, a little later, and at the end.

        The known ones may leave a flat valley floor, on which some stay grey. Then the greyest is
        held on and held off in turn, and the way that leads to the lower energy is kept.
        """
        *early, values = self._descend(tables, state, unknown)
        best, free = state.copy(), unknown
        best[unknown] = values
        lowest = energies_of(tables, np.sign(best)[None]).item()
        for _ in range(MOST_GUESSES):
            sizes = np.abs(best[free])
            if len(free) < 2 or sizes.min() > SURE:
                break
            greyest, free, start = free[sizes.argmin()], np.delete(free, sizes.argmin()), best
            for side in (1, -1):
                trial = start.copy()
                trial[greyest] = side
                trial[free] = self._descend(tables, trial, free)[-1]
                energy = energies_of(tables, np.sign(trial)[None]).item()
                if energy < lowest - 1e-9 * abs(lowest):
                    best, lowest = trial, energy
            if best is start:
                break
        return [*early, best[unknown]]

    def _descend(self, tables: Tables, state: Array, free: Array) -> list[Array]:
        """Each step goes down the graded network's energy, with Nesterov's momentum."""
        ahead, margins, values, seen = state[None].copy(), self.margins[free], state[free], []
        for step in range(1, MOST_STEPS + 1):
            now = ahead[0, free]
            pull = summed_inputs(tables, ahead)[0, free] / margins - now
            before, values = values, np.clip(now + self.rate * pull, -1, 1)
            ahead[0, free] = values + (step - 1) / (step + 2) * (values - before)
            if np.abs(values).min() > SURE or np.abs(values - before).max() < 1e-4:
                break
            if step in (1, 4):
                seen.append(values)
        return [*seen, values]
