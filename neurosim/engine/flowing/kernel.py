"""The walk along a plan: forward for activations, in reverse for gradients, once for each time.

`values[t, neuron, example]` first collects a neuron's summed input and then holds its output. Its
first `plan.memory` times are the past, so a delayed synapse simply reads an earlier one.
"""

from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.engine.flowing import losses, matrices, rows
from neurosim.engine.flowing.dispatch import activate, apply_slope
from neurosim.engine.flowing.steps import (
    ACTIVATE,
    BIAS,
    BINARY,
    DENSE,
    FACTOR,
    HOLD,
    LISTED,
    MULTIPLY,
    PAIRS,
    SHARE,
    SQUARED,
)
from neurosim.engine.native.callbacks import ask_python
from neurosim.engine.native.compiling import in_place, inlined, shared
from neurosim.engine.native.views import flat, part, shaped
from neurosim.neurons.activation import SOFTMAX


@shared
def forward(plan: Any, net: Any, work: Any, times: int, width: int, loss: int) -> tuple[float, int]:
    """Compute every neuron at every time. Returns the summed loss and the number of its terms."""
    values = shaped(work.values, (plan.memory + times, len(net.bias), width))
    summed = shaped(work.summed, (times if len(work.summed) else 0, len(net.bias), width))
    wanted = shaped(work.wanted, (times if loss else 0, len(plan.outputs), width))
    total, terms = 0.0, 0
    for t in range(times):
        now = values[plan.memory + t]
        for index in range(len(plan.steps)):
            step = plan.steps[index]
            first, count = step.target, step.targets
            does = step.does
            mine = part(now, first, count)
            weights = part(net.weights, step.synapse, count)
            then = values[plan.memory + t - step.delay]
            if does == BIAS:
                rows.fill_each(mine, part(net.bias, first, count))
            elif does == DENSE:
                matrices.add_forward(
                    mine, weights, step.stride, part(then, step.source, step.sources)
                )
            elif does == PAIRS:
                rows.add_weighted(mine, weights, part(then, step.source, step.sources))
            elif does == LISTED:
                _send_listed(plan, net.weights, first, count, then, now)
            elif does == MULTIPLY:
                product = shaped(work.scratch, mine.shape)
                rows.fill(product, 1)
                _multiply(product, plan, net, values, t, index, -1)
                rows.add_vector(flat(mine), values.dtype.type(1), flat(product))
            elif does == ACTIVATE:
                if len(summed):
                    rows.copy(part(summed[t], first, count), mine)
                if step.kind > SOFTMAX:
                    ask_python(step.kind, 0, mine.ctypes.data, mine.ctypes.data, mine.size)
                activate(step.kind, flat(mine), part(net.ties, first, count), width)
            elif does == HOLD:
                rows.fill_each(mine, part(net.state, first, count))
            elif does == SHARE:
                losses.softmax(now, part(plan.targets, first, count))
            elif does != FACTOR and step.kind == loss:
                listed = (
                    now,
                    part(plan.targets, first, count),
                    wanted[t],
                    part(plan.sources, first, count),
                )
                if does == SQUARED:
                    more, counted = losses.squared(*listed)
                elif does == BINARY:
                    more, counted = losses.binary(*listed)
                else:
                    more, counted = losses.categorical(*listed)
                total, terms = total + more, terms + counted
    return total, terms


@shared
def backward(
    plan: Any, net: Any, work: Any, times: int, width: int, loss: int, scale: float, into: Any
) -> None:
    """After `forward`: add `scale` × the gradient of the summed loss to `into.weights` and `.bias`.

    `errors` first collects ∂loss/∂output for a neuron, and then holds its delta, ∂loss/∂input.
    Unless `work.keeps` all of it, only the times that a delay can reach are kept, in a ring.

    With `work.squares` of the values, and squared weights, slopes are squared too. The same walk
    then carries second derivatives instead of first.
    """
    values = shaped(work.values, (plan.memory + times, len(net.bias), width))
    summed = shaped(work.summed, (times if len(work.summed) else 0, len(net.bias), width))
    wanted = shaped(work.wanted, (times, len(plan.outputs), width))
    errors = shaped(work.errors, (plan.memory + (times if work.keeps else 1), len(net.bias), width))
    second = len(work.squares) > 0
    sent = shaped(work.squares if second else work.values, values.shape)
    rows.fill(errors, 0)
    for t in range(times - 1, -1, -1):
        slot = (plan.memory + t) % len(errors)
        now, here, turned = values[plan.memory + t], errors[slot], (0, 0, 0)
        for index in range(len(plan.steps) - 1, -1, -1):
            step = plan.steps[index]
            first, count = step.target, step.targets
            does = step.does
            deltas = part(here, first, count)
            weights = part(net.weights, step.synapse, count)
            then, there = sent[plan.memory + t - step.delay], errors[slot - step.delay]
            learns, passes = step.learns or work.keeps, step.passes or work.keeps
            if does == BIAS:
                if learns:
                    rows.add_sums(part(into.bias, first, count), deltas)
            elif does == DENSE:
                if passes:
                    matrices.add_backward(
                        part(there, step.source, step.sources), weights, step.stride, deltas
                    )
                if learns:
                    if turned != (index + 1, first, count):  # the step before may have done it
                        matrices.transpose(work.scratch, deltas)
                    turned, signals = (index, first, count), part(then, step.source, step.sources)
                    gradient = part(into.weights, step.synapse, count)
                    matrices.add_outer(
                        gradient, step.stride, signals, shaped(work.scratch, (width, count))
                    )
            elif does == PAIRS or does == FACTOR:  # noqa: SIM109
                if does == FACTOR:  # its share of the delta is the product of the other factors
                    deltas = shaped(work.scratch, deltas.shape)
                    rows.copy(deltas, part(here, first, count))
                    _multiply(deltas, plan, net, sent, t, index - step.stride, index)
                if passes:
                    rows.add_weighted(part(there, step.source, step.sources), weights, deltas)
                if learns:
                    rows.add_dots(
                        part(into.weights, step.synapse, count),
                        part(then, step.source, step.sources),
                        deltas,
                    )
            elif does == LISTED:
                for k in range(first, first + count):
                    synapse = plan.synapses[k]
                    source = plan.sources[k]
                    delta = here[plan.targets[k]]
                    if passes:
                        rows.add_vector(there[source], net.weights[synapse], delta)
                    if learns:
                        into.weights[synapse] += rows.dot(then[source], delta)
            elif does == ACTIVATE:
                for _ in range(1 + second):
                    if step.kind > SOFTMAX and passes:
                        inputs = part(summed[t], first, count)
                        ask_python(
                            step.kind, 1, inputs.ctypes.data, deltas.ctypes.data, deltas.size
                        )
                    apply_slope(step.kind, flat(part(now, first, count)), flat(deltas))
            elif does == HOLD:
                rows.fill(deltas, 0)
            elif does == SHARE:
                losses.softmax_slope(now, here, part(plan.targets, first, count), second)
            elif does != MULTIPLY and step.kind == loss:
                for k in range(first, first + count):
                    gradient = wanted[t, plan.sources[k]]
                    rows.add_vector(here[plan.targets[k]], values.dtype.type(scale), gradient)
        if t and not work.keeps:
            rows.fill(here, 0)


@inlined
def _multiply(
    product: Array, plan: Any, net: Any, values: Array, t: int, at: int, but: int
) -> None:
    """Multiply by each factor of the MULTIPLY step at one index, but for one."""
    for index in range(at + 1, at + 1 + plan.steps[at].sources):
        if index != but:
            factor = plan.steps[index]
            signals = part(values[plan.memory + t - factor.delay], factor.source, factor.sources)
            rows.multiply_weighted(
                product, part(net.weights, factor.synapse, factor.targets), signals
            )


@shared
def _send_listed(
    plan: Any, weights: Array, first: int, count: int, signals: Array, inputs: Array
) -> None:
    targets, synapses, k, stop = plan.targets, plan.synapses, first, first + count
    while k < stop:  # one source at a time
        signal = signals[plan.sources[k]]
        run = range(np.uint64(k), np.uint64(min(plan.run_ends[k], stop)))
        if len(signal) > 1:
            for j in run:
                rows.add_vector(inputs[targets[j]], weights[synapses[j]], signal)
        elif signal[0] != 0:
            value, column = signal[0], flat(inputs)
            for j in run:
                column[targets[j]] += weights[synapses[j]] * value
        k = plan.run_ends[k]


@shared
def load(out: Array, places: Array, data: Array, examples: Array, start: int) -> None:
    """Copy `data[example, time, k]` to `out[time, places[k], column]`, from a time on."""
    for t in range(len(out)):
        if len(examples) == 1:
            given, column = data[examples[0], start + t], flat(out[t])
            for k in range(len(places)):
                column[places[k]] = given[k]
        else:
            for k in range(len(places)):
                row = out[t, places[k]]
                for b in range(len(examples)):
                    row[b] = data[examples[b], start + t, k]


@in_place
def propagate(
    plan: Any,
    net: Any,
    work: Any,
    X: Array,
    Y: Array,
    examples: Array,
    start: int,
    times: int,
    loss: int,
) -> tuple[float, int]:
    """Run some examples forward over some of their steps, from the past that `work` holds."""
    values = shaped(work.values, (plan.memory + times, len(net.bias), len(examples)))
    load(values[plan.memory :], plan.inputs, X, examples, start)
    if loss:
        wanted = shaped(work.wanted, (times, len(plan.outputs), len(examples)))
        load(wanted, plan.places, Y, examples, start)
    return forward(plan, net, work, times, len(examples), loss)


@in_place
def respond(
    plan: Any, net: Any, work: Any, X: Array, first: int, width: int, answers: Array
) -> None:
    """Run some neighbouring examples from rest, and copy out their outputs."""
    times, examples = X.shape[1], part(work.examples, 0, width)
    values = shaped(work.values, (plan.memory + times, len(net.bias), width))
    rows.fill(values[: plan.memory], 0)
    for b in range(width):
        examples[b] = first + b
    propagate(plan, net, work, X, X, examples, 0, times, 0)
    for t in range(times):
        for k in range(len(plan.outputs)):
            for b in range(width):
                answers[first + b, t, k] = values[plan.memory + t, plan.outputs[k], b]


@in_place
def backpropagate(
    plan: Any, net: Any, work: Any, times: int, width: int, loss: int, scale: float, into: Any
) -> None:
    backward(plan, net, work, times, width, loss, scale, into)
