"""Block Gibbs sampling: in a restricted machine, a layer's neurons can all wake at once.

A layer is (neuron, chain), as in the flowing kernel, whose matrix products these are.
"""

from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.engine.flowing import matrices, rows
from neurosim.engine.flowing.losses import logistic
from neurosim.engine.native.compiling import in_place, shared
from neurosim.engine.native.polynomials import log32
from neurosim.engine.native.views import flat
from neurosim.engine.randomness import uniform32
from neurosim.neurons.threshold import fire


@in_place
def mean_states(layer: Array, low: float) -> None:
    """Turn summed inputs into the mean of what `fire` makes of them at temperature 1."""
    values, off, gap = flat(layer), layer.dtype.type(low), layer.dtype.type(1 - low)
    for i in range(len(values)):
        values[i] = off + gap * logistic(gap * values[i])


@shared
def _wake(layer: Array, low: float, temperature: float, stream: Array) -> None:
    """Turn summed inputs into states. `stream` holds a key, and how many numbers it has given."""
    values, key, used = flat(layer), stream[0], np.int64(stream[1])
    for i in range(len(values)):
        noise = log32(np.float32(1) / uniform32(key, used + i) - np.float32(1))
        values[i] = fire(values[i], 0.0, low, 0.0, False, temperature, noise)
    stream[1] = used + len(values)


@in_place
def hidden_inputs(machine: Any, visible: Array, hidden: Array) -> None:
    rows.fill_each(hidden, machine.hidden_bias)
    matrices.add_forward(hidden, flat(machine.weights), len(hidden), visible)


@in_place
def step(machine: Any, visible: Array, hidden: Array, temperature: float, stream: Array) -> None:
    """Wake the hidden layer, then the visible. `hidden` holds summed inputs, before and after."""
    _wake(hidden, machine.low, temperature, stream)
    rows.fill_each(visible, machine.visible_bias)
    matrices.add_backward(visible, flat(machine.weights), len(hidden), hidden)
    _wake(visible, machine.low, temperature, stream)
    hidden_inputs(machine, visible, hidden)
