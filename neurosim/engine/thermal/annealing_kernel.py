"""Many annealing runs side by side: a neuron's row of `states` has a lane for each run.

Every lane does what a sequential simulation with Metropolis flips does, by the same rule and with
the same noise. All lanes wake the same neuron at once, so one pass over its synapses serves them
all.
"""

from typing import Any

from neurosim.checks import Array
from neurosim.engine.native.compiling import in_place, inlined
from neurosim.engine.native.tiles import weigh_rows
from neurosim.engine.native.views import part
from neurosim.engine.randomness import EXPONENTIAL, LANES, table_place
from neurosim.engine.settling.kernel import metropolis
from neurosim.neurons.threshold import energy_share, turns_on


@inlined
def _sum_inputs(inputs: Array, weights: Array, couplings: Any, neuron: int, states: Array) -> None:
    first, count = couplings.first[neuron], couplings.first[neuron + 1] - couplings.first[neuron]
    weigh_rows(inputs, part(weights, first, count), part(couplings.sources, first, count), states)


@inlined
def _is_close(
    single: Array, state: Array, noise: Array, temperature: float, couplings: Any, i: int
) -> bool:
    """Whether, in any lane, neuron i's input is too near its threshold for float32 to decide."""
    gap = 1 - couplings.low[i]
    offset = couplings.bias[i]
    rounding = couplings.rounding[i] + gap * couplings.tie[i]
    close = False
    for lane in range(len(state)):
        close |= (
            abs(gap * (single[lane] + offset) - temperature * metropolis(noise[lane], state[lane]))
            < rounding
        )
    return close


@inlined
def _update(
    inputs: Array, state: Array, noise: Array, temperature: float, couplings: Any, i: int
) -> bool:
    """Give neuron i its next state in every lane. Returns whether it flipped in any."""
    bias, low, tie, flipped = couplings.bias[i], couplings.low[i], couplings.tie[i], False
    keeps, on, off = couplings.keeps_ties, state.dtype.type(1), state.dtype.type(low)
    for lane in range(len(state)):
        signed_noise = metropolis(noise[lane], state[lane])
        input = inputs[lane] + bias
        new = (
            on if turns_on(input, state[lane], low, tie, keeps, temperature, signed_noise) else off
        )
        flipped |= new != state[lane]
        state[lane] = new
    return flipped


@in_place
def measure(couplings: Any, states: Array, inputs: Array, energies: Array) -> None:
    """Set each lane's energy."""
    for lane in range(LANES):
        energies[lane] = 0
    for i in range(len(states)):
        _sum_inputs(inputs, couplings.weights, couplings, i, states)
        bias = couplings.bias[i]
        for lane in range(LANES):
            energies[lane] += energy_share(states[i, lane], inputs[lane] + bias, bias)


@in_place
def sweep(
    couplings: Any,
    key: Any,
    first: int,
    temperatures: Array,
    states: Array,
    single: Array,
    double: Array,
) -> bool:
    """Do a sweep at each temperature, counting from `first`. Returns whether any neuron flipped.

    Inputs are summed in float32, at twice the speed, and again exactly if that might have mattered.
    """
    flipped = False
    for k in range(len(temperatures)):
        for i in couplings.free:
            noise = part(EXPONENTIAL, table_place(key, first + k, i), LANES)
            _sum_inputs(single, couplings.weights32, couplings, i, states)
            if couplings.rounding[i] and _is_close(
                single, states[i], noise, temperatures[k], couplings, i
            ):
                _sum_inputs(double, couplings.weights, couplings, i, states)
                flipped |= _update(double, states[i], noise, temperatures[k], couplings, i)
            else:
                flipped |= _update(single, states[i], noise, temperatures[k], couplings, i)
    return flipped
