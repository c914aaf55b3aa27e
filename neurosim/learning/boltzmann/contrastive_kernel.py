"""Block updates for a restricted machine: a layer's neurons are not joined, so all wake at once.

Layers are (neuron, example), as in the flowing kernel, whose matrix products these are.
"""

from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.engine.flowing import matrices, rows
from neurosim.engine.flowing.dispatch import logistic
from neurosim.engine.native.compiling import in_place, shared
from neurosim.engine.native.views import flat, shaped
from neurosim.engine.randomness import bits


@in_place
def expect(layer: Array, low: float) -> None:
    """Turn summed inputs into mean states, by the chance that `fire` gives at temperature 1."""
    values, off, gap = flat(layer), layer.dtype.type(low), layer.dtype.type(1 - low)
    for i in range(len(values)):
        values[i] = off + gap * logistic(gap * values[i])


@in_place
def draw(layer: Array, low: float, dice: Array) -> None:
    """Turn mean states into states. `dice` holds a key and how many numbers it has given."""
    values, off, step = flat(layer), layer.dtype.type(low), layer.dtype.type((1 - low) * 2.0**-24)
    key, used = dice[0], np.int64(dice[1])
    for i in range(len(values)):
        chance = layer.dtype.type(np.int32(bits(key, used + i) >> np.uint64(40)))
        values[i] = 1 if off + step * chance < values[i] else off
    dice[1] = used + len(values)


@shared
def _up(machine: Any, visible: Array, hidden: Array) -> None:
    rows.fill_each(hidden, machine.hidden_bias)
    matrices.add_forward(hidden, flat(machine.weights), len(hidden), visible)
    expect(hidden, machine.low)


@shared
def _down(machine: Any, visible: Array, hidden: Array) -> None:
    rows.fill_each(visible, machine.visible_bias)
    matrices.add_backward(visible, flat(machine.weights), len(hidden), hidden)
    expect(visible, machine.low)


@shared
def _add_correlations(machine: Any, work: Any, visible: Array, hidden: Array, rate: float) -> None:
    """Add rate × the mean of v h to each weight, and the same of v or h to each bias, if free."""
    (seen, width), step = visible.shape, visible.dtype.type(rate / visible.shape[1])
    turned = shaped(work.turned, (width, len(hidden)))
    for b in range(width):
        for j in range(len(hidden)):
            turned[b, j] = step * hidden[j, b]
        rows.add_weighted(
            shaped(machine.hidden_bias, (len(hidden), 1)),
            work.free_hidden,
            shaped(turned[b], (len(hidden), 1)),
        )
    for i in range(seen):
        total = visible.dtype.type(0)
        for b in range(width):
            total += visible[i, b]
        machine.visible_bias[i] += work.free_visible[i] * step * total
    matrices.add_outer(flat(machine.weights), len(hidden), visible, turned)


@in_place
def contrast(
    machine: Any, work: Any, data: Array, examples: Array, rates: Array, k: int, persistent: bool
) -> None:
    """For each batch: Δw = rate × (⟨v h⟩ of the data − ⟨v h⟩ after k block updates).

    The updates start from the data, or with `persistent` from where the last batch's ended.
    """
    seen, unseen = machine.weights.shape
    most = work.cause.shape[1]
    weights = flat(machine.weights)
    for batch in range(len(rates)):
        chosen = examples[batch * most : (batch + 1) * most]
        width, count = len(chosen), most if persistent else len(chosen)
        visible, hidden = shaped(work.visible, (seen, width)), shaped(work.hidden, (unseen, width))
        dream, cause = shaped(work.dream, (seen, count)), shaped(work.cause, (unseen, count))
        for b in range(width):
            for i in range(seen):
                visible[i, b] = data[chosen[b], i]
        if work.grey:
            draw(visible, machine.low, work.dice)
        _up(machine, visible, hidden)
        if not persistent:
            rows.copy(cause, hidden)
        for _ in range(k):
            draw(cause, machine.low, work.dice)
            _down(machine, dream, cause)
            draw(dream, machine.low, work.dice)
            _up(machine, dream, cause)
        _add_correlations(machine, work, visible, hidden, rates[batch])
        _add_correlations(machine, work, dream, cause, -rates[batch])
        for place in range(len(work.fixed)):  # frozen and missing synapses go back
            weights[work.fixed[place]] = work.fixed_weights[place]
