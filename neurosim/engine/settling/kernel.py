"""The rules of a settling network, and the loop that runs them when nobody watches.

The event-by-event simulation calls the same functions, which is why both flip the same neurons.
"""

from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.clock import on_tick
from neurosim.engine.native.compiling import compiled, embedded, inlined, shared
from neurosim.engine.randomness import EXPONENTIAL, scramble, sweep_key, table_place, uniform
from neurosim.interrupts import SCATTERED, WORK_PER_CALL
from neurosim.neurons.threshold import energy_share, fire

SHUFFLED, SEQUENTIAL, POISSON, SYNCHRONOUS = range(4)
RUNNING, FIXED_POINT, CYCLE = range(3)

# How far one run has got. A sweep lasts one unit of time, and `place` counts its wake-ups.
PROGRESS = np.dtype(
    [("key", "u8"), ("first_energy", "f8"), ("energy", "f8")]
    + [(name, "i8") for name in ("sweep", "place", "size", "changes", "ending", "period")]
    + [("marked", "i8"), ("patience", "i8")]  # for finding cycles
    # `origin` is the time at which sweep 0 began, and `time` that of the latest wake-up.
    + [("metropolis", "i8"), ("origin", "f8"), ("time", "f8")],
)


@inlined
def metropolis(noise: float, state: float) -> float:
    """Exponential noise, turned so that `fire` flips with probability min(1, exp(−ΔE / T))."""
    return noise if state > 0 else -noise


@shared
def most_wake_ups(size: int) -> int:
    """Even Poisson clocks stay below this in a sweep: it is ten standard deviations out."""
    return size + int(10 * size**0.5) + 30


@compiled
def draw_sweep(run: Any, order: int, noisy: bool) -> tuple[Array, Array, Array]:
    """Who wakes in the run's current sweep, when, and with what noise."""
    size, key = run.size, sweep_key(run.key, run.sweep)
    if order == POISSON:
        # Independent clocks of rate 1 are one clock of rate `size` that picks a neuron at random.
        neurons, times = np.empty(most_wake_ups(size), np.int64), np.empty(most_wake_ups(size))
        count, time = 0, -np.log(uniform(key, 0)) / size
        while time < 1 - 1e-9 and count < len(times):
            neurons[count], times[count] = int(uniform(key, 2 * count + 1) * size), time
            count += 1
            time -= np.log(uniform(key, 2 * count)) / size
        neurons, times = neurons[:count], times[:count]
    else:
        neurons, times = np.empty(size, np.int64), np.empty(size)
        for place in range(size):
            neurons[place] = place
            times[place] = 0.5 if order == SYNCHRONOUS else (place + 0.5) / size
        if order == SHUFFLED:
            for place in range(1, size):
                other = int(uniform(key, place) * (place + 1))
                neurons[place], neurons[other] = neurons[other], neurons[place]
    noise, key, start = np.empty(len(times)), scramble(key), run.origin + run.sweep
    for place in range(len(times)):
        times[place] = on_tick(start + np.rint(times[place] * 1e9) / 1e9)
        if noisy and run.metropolis:
            noise[place] = EXPONENTIAL[table_place(run.key, run.sweep, place)]
        else:
            noise[place] = np.log(1 / uniform(key, place) - 1) if noisy else 0.0
    return neurons, times, noise


@embedded
def input_of(factors: Array, inputs: Array, neuron: int) -> float:
    """A neuron's summed input. What comes through the factors is not kept, but added here."""
    total, tail = 0.0, np.uint64(len(inputs) - factors.shape[1])
    for k in range(np.uint64(factors.shape[1] if neuron < len(factors) else 0)):
        total += factors[neuron, k] * inputs[tail + k]
    return inputs[neuron] + total


@inlined
def spread(circuit: Any, branch: int, step: float, inputs: Array) -> None:
    """Add a step in one branch's signal to the summed input of every neuron that it reaches."""
    weights, segments = circuit.weights, circuit.segments
    for row in range(circuit.first[branch], circuit.first[branch + 1]):
        synapse, target = np.uint64(segments[row, 0]), np.uint64(segments[row, 1])
        for k in range(np.uint64(segments[row, 2])):
            inputs[target + k] += step * weights[synapse + k]
    if branch < len(circuit.factors):
        factors, scaled = circuit.factors, step * circuit.scale
        tail = np.uint64(len(inputs) - factors.shape[1])
        for k in range(np.uint64(factors.shape[1])):
            inputs[tail + k] += scaled * factors[branch, k]
        inputs[branch] -= step * circuit.diagonal[branch]


@embedded
def hear(circuit: Any, signals: Array, heard: Array, inputs: Array) -> None:
    """Update the summed inputs from each branch whose signal is not the one last heard."""
    for branch in range(len(signals)):
        if signals[branch] != heard[branch]:
            spread(circuit, branch, signals[branch] - heard[branch], inputs)
            heard[branch] = signals[branch]


@embedded
def energy(circuit: Any, state: Array, inputs: Array) -> float:
    total = 0.0
    for neuron in range(len(state)):
        total += energy_share(state[neuron], inputs[neuron], circuit.bias[neuron])
    for k in range(len(inputs) - circuit.factors.shape[1], len(inputs)):
        total -= 0.5 * inputs[k] * inputs[k] / circuit.scale
    return total


@embedded
def change(
    circuit: Any, neuron: int, new: float, state: Array, heard: Array, inputs: Array
) -> float:
    """Give a neuron a new state and tell its neighbours. Returns the change in energy."""
    step, felt = new - state[neuron], input_of(circuit.factors, inputs, neuron)
    state[neuron] = heard[neuron] = new
    spread(circuit, neuron, step, inputs)
    if circuit.symmetric:
        return -step * felt
    sent = 0.0  # without symmetry, what a neuron sends is not what it receives
    for row in range(circuit.first[neuron], circuit.first[neuron + 1]):
        synapse, target = np.uint64(circuit.segments[row, 0]), np.uint64(circuit.segments[row, 1])
        for k in range(np.uint64(circuit.segments[row, 2])):
            sent += circuit.weights[synapse + k] * state[target + k]
    return -0.5 * step * (felt + circuit.bias[neuron] + sent)


@embedded
def is_stable(circuit: Any, free: Array, state: Array, inputs: Array) -> bool:
    for i in range(len(state)):
        input = input_of(circuit.factors, inputs, i)
        new = fire(input, state[i], circuit.low[i], circuit.tie[i], circuit.keeps_ties, 0.0, 0.0)
        if free[i] and new != state[i]:
            return False
    return True


@shared
def repeats(order: int, temperature: float) -> bool:
    """Whether a sweep from the same state always does the same."""
    return temperature == 0 and (order == SEQUENTIAL or order == SYNCHRONOUS)  # noqa: SIM109


@compiled
def end_sweep(run: Any, stable: bool, repeating: bool, state: Array, mark: Array) -> None:
    """Move to the next sweep, and note a fixed point or, where sweeps repeat exactly, a cycle.

    A cycle is found as by Brent: mark a state, and wait twice as long each time for its return.
    """
    run.sweep, run.place, run.size = run.sweep + 1, 0, len(state)
    if stable:
        run.ending = FIXED_POINT
    elif repeating and run.ending == RUNNING:
        returned = run.patience > 0
        for i in range(len(state)):
            returned &= state[i] == mark[i]
        if returned:
            run.ending, run.period = CYCLE, run.sweep - run.marked
        elif run.sweep - run.marked >= run.patience:
            run.marked, run.patience = run.sweep, max(2, 2 * run.patience)
            for i in range(len(state)):
                mark[i] = state[i]


@compiled
def advance(
    circuit: Any,
    order: int,
    temperature: float,
    until: float,
    runs: Array,
    free: Array,
    states: Array,
    memory: Array,
    log: Array,
) -> tuple[int, int]:
    """Take each run, a row of every array, up to a time or to the sweep in which it ends.

    A row of `memory` holds the signals last heard, the summed inputs and the marked state. Changes
    go to the log. Returns how many runs are done and how many changes were logged: it stops early
    when the log is full or it has worked for long.
    """
    logged, size, keeps = 0, states.shape[1], circuit.keeps_ties
    work, work_per_change = 0, 1 + len(circuit.weights) // size
    for row in range(len(runs)):
        run, state, heard, inputs = runs[row], states[row], memory[row, 0], memory[row, 1]
        hear(circuit, state, heard, inputs)
        run.energy, ending = energy(circuit, state, inputs), run.ending
        if run.size == 0:
            run.size, run.first_energy = size, run.energy
        while run.ending == ending and on_tick(run.origin + run.sweep) < until:
            if logged + most_wake_ups(size) > len(log) or SCATTERED * work > WORK_PER_CALL:
                return row, logged
            neurons, times, noise = draw_sweep(run, order, temperature > 0 or keeps)
            seen = inputs.copy() if order == SYNCHRONOUS else inputs
            while run.place < len(neurons) and times[run.place] < until:
                i = neurons[run.place]
                signed_noise = (
                    metropolis(noise[run.place], state[i]) if run.metropolis else noise[run.place]
                )
                low, tie = circuit.low[i], circuit.tie[i]
                input = input_of(circuit.factors, seen, i)
                new = fire(input, state[i], low, tie, keeps, temperature, signed_noise)
                if new != state[i] and free[row, i]:
                    entry = log[logged]
                    entry.time, entry.neuron, entry.input = times[run.place], i, input
                    entry.old, entry.new = state[i], new
                    run.energy += change(circuit, i, new, state, heard, inputs)
                    entry.energy = run.energy
                    logged, run.changes, work = logged + 1, run.changes + 1, work + work_per_change
                run.place += 1
            if run.place:
                run.time = times[run.place - 1]
            if run.place < len(neurons):
                break
            stable = temperature == 0 and is_stable(circuit, free[row], state, inputs)
            end_sweep(run, stable, repeats(order, temperature), state, memory[row, 2])
            work += 20 * size + 200 + circuit.factors.size // 4
    return len(runs), logged


@compiled
def impose(
    circuit: Any, neurons: Array, values: Array, state: Array, memory: Array, log: Array
) -> float:
    """Give some neurons new states in turn, and log that. Returns the energy before."""
    heard, inputs = memory[0], memory[1]
    hear(circuit, state, heard, inputs)
    first = total = energy(circuit, state, inputs)
    for k in range(len(neurons)):
        entry, i = log[k], neurons[k]
        entry.neuron, entry.input = i, input_of(circuit.factors, inputs, i)
        entry.old, entry.new = state[i], values[k]
        total += change(circuit, i, values[k], state, heard, inputs)
        entry.energy = total
    return first


@compiled
def add_factor_magnitudes(rows: Array, scale: float, strength: Array) -> None:
    """Add scale × |F_i| Σ_j |F_j|, which is no less than the sum of neuron i's weights' sizes."""
    lengths = np.zeros(len(rows))
    for i in range(len(rows)):
        for k in range(rows.shape[1]):
            lengths[i] += rows[i, k] * rows[i, k]
    total = 0.0
    for i in range(len(rows)):
        total += np.sqrt(lengths[i])
    for i in range(len(rows)):
        strength[i] += scale * np.sqrt(lengths[i]) * total


@compiled
def add_magnitudes(matrix: Array, strength: Array, terms: Array) -> None:
    """Add up each column's magnitudes. Only in float32 does it matter how many are not 0."""
    for i in range(matrix.shape[0]):
        for k in range(matrix.shape[1]):
            strength[k] += abs(matrix[i, k])
        for k in range(matrix.shape[1] if matrix.itemsize == 4 else 0):
            terms[k] += matrix[i, k] != 0
