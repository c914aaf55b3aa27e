"""Markov chains: runs of the settling kernel whose states are written down as they go."""

import math
from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.engine.native.compiling import compiled
from neurosim.engine.randomness import bits, uniform
from neurosim.engine.settling.kernel import SHUFFLED, advance, change


@compiled
def _sweep(circuit: Any, chains: Any, row: int, temperature: float) -> None:
    mine, until = slice(row, row + 1), float(chains.runs[row].sweep + 1)
    chains.runs[row].ending = 0
    advance(
        circuit, SHUFFLED, temperature, until,
        chains.runs[mine], chains.free[mine], chains.states[mine], chains.memory[mine], chains.log,
    )  # fmt: skip


@compiled
def _nearest(valleys: Array, state: Array, here: int, there: int) -> int:
    """The valley nearest to a state, once that is flipped wherever two valleys differ."""
    best, fewest = 0, len(state) + 1
    for k in range(len(valleys)):
        count = 0
        for i in range(len(state)):
            count += ((state[i] > 0) ^ valleys[here, i] ^ valleys[there, i]) != valleys[k, i]
        if count < fewest:
            best, fewest = k, count
    return best


@compiled
def _offer(circuit: Any, chains: Any, row: int, flips: Array, most: float) -> None:
    """Flip some neurons together, and back unless the energy has risen by less than `most`."""
    state, memory, cost = chains.states[row], chains.memory[row], 0.0
    for _ in range(2):
        for i in range(len(state)):
            if flips[i]:
                cost += change(
                    circuit, i, 1 + circuit.low[i] - state[i], state, memory[0], memory[1]
                )
        if cost < most:
            chains.runs[row].energy += cost
            return


@compiled
def _jump(circuit: Any, chains: Any, row: int, temperature: float, valleys: Any) -> None:
    """Offer a chain the same place in another valley, by the rule of Metropolis and Hastings.

    Single flips take an age to cross a high barrier. This leaves the distribution exact, since the
    way back is the same flips, and is offered whenever the way there is.
    """
    run, places, chances = chains.runs[row], valleys.states, valleys.chances
    key = bits(~run.key, run.sweep)
    here, there, draw = _nearest(places, chains.states[row], 0, 0), 0, uniform(key, 0)
    while there < len(chances) - 1 and draw > chances[there]:
        draw, there = draw - chances[there], there + 1
    if there != here and _nearest(places, chains.states[row], here, there) == there:
        most = -temperature * math.log(uniform(key, 1) * chances[there] / chances[here])
        _offer(circuit, chains, row, places[here] != places[there], most)
    if len(valleys.clusters):
        flips = valleys.clusters == 1 + int(uniform(key, 2) * valleys.clusters.max())
        _offer(circuit, chains, row, flips, -temperature * math.log(uniform(key, 3)))


@compiled
def follow(
    circuit: Any, chains: Any, temperatures: Array, valleys: Any, states: Array, energies: Array
) -> None:
    """Give every chain a sweep at each temperature, and a jump if there are valleys.

    `energies[sweep, chain]` is written after each, and `states` after the last that it has room
    for.
    """
    unrecorded = len(temperatures) - len(states)
    for row in range(len(chains.runs)):
        for k in range(len(temperatures)):
            _sweep(circuit, chains, row, temperatures[k])
            if len(valleys.chances) > 1:
                _jump(circuit, chains, row, temperatures[k], valleys)
            energies[k, row] = chains.runs[row].energy
            if k >= unrecorded:
                for i in range(states.shape[2]):
                    states[k - unrecorded, row, i] = chains.states[row, i]


@compiled
def temper(
    circuit: Any, chains: Any, ladder: Array, rungs: Array, valleys: Any, thin: int, samples: Array
) -> None:
    """Sample at `ladder[0]` every `thin` sweeps, with a chain at each temperature of the ladder.

    After each sweep, neighbours on the ladder may swap, with probability exp(Δ(1/T) ΔE). That keeps
    each temperature's distribution exact, and lets the cold chain cross barriers by way of the hot
    ones. `rungs` says which chain is at each temperature.
    """
    runs = chains.runs
    for sample in samples:
        for _ in range(thin):
            for k in range(len(ladder)):
                _sweep(circuit, chains, rungs[k], ladder[k])
            if len(valleys.chances) > 1 and runs[rungs[0]].sweep % valleys.every == 0:
                _jump(circuit, chains, rungs[0], ladder[0], valleys)
            for k in range(len(ladder) - 1):
                cold, hot = rungs[k], rungs[k + 1]
                gain = (1 / ladder[k] - 1 / ladder[k + 1]) * (runs[cold].energy - runs[hot].energy)
                if gain > math.log(uniform(np.uint64(~runs[k].key), runs[k].sweep)):
                    rungs[k], rungs[k + 1] = hot, cold
        for i in range(len(sample)):
            sample[i] = chains.states[rungs[0], i]
