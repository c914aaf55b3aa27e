"""The walk along a plan: forward for activations, in reverse for gradients, once for each time.

`values[t, neuron, example]` first collects a neuron's summed input and then holds its output. Its
first `plan.memory` times are the past, so a delayed synapse simply reads an earlier one.
"""

from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.engine.flowing import losses, matrices, rows
from neurosim.engine.flowing.dispatch import activate, apply_slope, share_out, take_in
from neurosim.engine.flowing.steps import (
    ACTIVATE,
    BIAS,
    BINARY,
    COMBINE,
    DENSE,
    GAP,
    HOLD,
    LISTED,
    PAIRS,
    SOFTMAX,
    SQUARED,
    TERM,
    THRESHOLD,
)
from neurosim.engine.native.callbacks import ask_python
from neurosim.engine.native.compiling import embedded, in_place, inlined, shared
from neurosim.engine.native.views import flat, part, shaped
from neurosim.neurons import BUILT_IN
from neurosim.neurons.threshold import fire

OWN = len(BUILT_IN)  # the kinds from here on are written by the user, in Python


@embedded
def propagate(
    plan: Any, net: Any, work: Any, data: Any, examples: Array, start: int, times: int
) -> tuple[float, int]:
    """Run some examples forward over some of their steps, from the past that `work` holds.

    Returns the summed loss and the number of its terms.
    """
    width, loss = len(examples), data.loss
    values = shaped(work.values, (plan.memory + times, len(net.bias), width))
    summed = shaped(work.summed, (times if len(work.summed) else 0, len(net.bias), width))
    wanted = shaped(work.wanted, (times if loss else 0, len(plan.outputs), width))
    load(values[plan.memory :], plan.inputs, data.X, examples, start)
    load(wanted, plan.places, data.Y, examples, start)
    total, terms = 0.0, 0
    for t in range(times):
        now = values[plan.memory + t]
        for index in range(len(plan.steps)):
            step = plan.steps[index]
            first, count = step.target, step.targets
            action = step.action
            mine = part(now, first, count)
            weights = part(net.weights, step.synapse, count)
            then = values[plan.memory + t - step.delay]
            if action == BIAS:
                rows.fill_each(mine, part(net.bias, first, count))
            elif action == DENSE:
                matrices.add_forward(
                    mine, weights, step.stride, part(then, step.source, step.sources)
                )
            elif action == PAIRS:
                rows.add_weighted(mine, weights, part(then, step.source, step.sources))
            elif action == LISTED:
                _send_listed(plan, net.weights, first, count, then, now)
            elif action == COMBINE:
                slots = shaped(work.scratch, (2 * step.sources - 1, mine.size + GAP))
                _fold(slots, plan, net.weights, values, t, index, step.sources)
                rows.add_vector(flat(mine), values.dtype.type(1), slots[-1])
            elif action == ACTIVATE:
                if len(summed):
                    rows.copy(part(summed[t], first, count), mine)
                if step.kind >= OWN:
                    ask_python(step.kind, 0, mine.ctypes.data, mine.ctypes.data, mine.size)
                activate(step.kind, flat(mine))
            elif action == THRESHOLD:
                _threshold(mine, step.kind, part(net.ties, first, count))
            elif action == HOLD:
                rows.fill_each(mine, part(net.state, first, count))
            elif action == SOFTMAX:
                losses.compete(now, part(plan.targets, first, count), work.scratch)
            elif action >= SQUARED and step.kind == loss:
                neurons, places = part(plan.targets, first, count), part(plan.sources, first, count)
                if action == SQUARED:
                    more, counted = losses.squared(now, neurons, wanted[t], places)
                elif action == BINARY:
                    more, counted = losses.binary(now, neurons, wanted[t], places)
                else:
                    more, counted = losses.categorical(
                        now, neurons, wanted[t], places, work.scratch
                    )
                total, terms = total + more, terms + counted
    return total, terms


@embedded
def backpropagate(
    plan: Any, net: Any, work: Any, times: int, width: int, loss: int, scale: float, into: Any
) -> None:
    """After `propagate`: add `scale` × the gradient of the summed loss to `into`.

    `errors` first collects ∂loss/∂output for a neuron, and then holds its delta, ∂loss/∂input.
    Unless `work.keeps` all of it, only the times that a delay can reach are kept, in a ring.

    `work.squares` may hold the squares of the values and then of the weights. Then slopes are
    squared too, and the same walk carries second derivatives instead of first.
    """
    values = shaped(work.values, (plan.memory + times, len(net.bias), width))
    summed = shaped(work.summed, (times if len(work.summed) else 0, len(net.bias), width))
    wanted = shaped(work.wanted, (times, len(plan.outputs), width))
    errors = shaped(work.errors, (plan.memory + (times if work.keeps else 1), len(net.bias), width))
    second = len(work.squares) > 0
    sent = shaped(work.squares if second else work.values, values.shape)
    through = part(work.squares, len(work.values), len(net.weights)) if second else net.weights
    rows.fill(errors, 0)
    for t in range(times - 1, -1, -1):
        slot = (plan.memory + t) % len(errors)
        now, here, transposed = values[plan.memory + t], errors[slot], (0, 0, 0)
        for index in range(len(plan.steps) - 1, -1, -1):
            step = plan.steps[index]
            first, count = step.target, step.targets
            action = step.action
            deltas = part(here, first, count)
            weights = part(through, step.synapse, count)
            then, there = sent[plan.memory + t - step.delay], errors[slot - step.delay]
            learns, passes = step.learns or work.keeps, step.passes or work.keeps
            if action == BIAS:
                if learns:
                    rows.add_sums(part(into.bias, first, count), deltas)
            elif action == DENSE:
                if passes:
                    matrices.add_backward(
                        part(there, step.source, step.sources), weights, step.stride, deltas
                    )
                if learns:
                    if transposed != (index + 1, first, count):  # the step before may have done it
                        matrices.transpose(work.scratch, deltas)
                    transposed, signals = (
                        (index, first, count),
                        part(then, step.source, step.sources),
                    )
                    gradient = part(into.weights, step.synapse, count)
                    matrices.add_outer(
                        gradient, step.stride, signals, shaped(work.scratch, (width, count))
                    )
            elif action == COMBINE:
                slots = shaped(work.scratch, (2 * step.sources - 1, deltas.size + GAP))
                _fold(slots, plan, net.weights, values, t, index, step.sources - 1)
                rows.copy(shaped(slots[-1], deltas.shape), deltas)
                for k in range(len(slots) - 1, 0, -2):
                    share_out(
                        step.kind,
                        slots[k - 2],
                        slots[k - 1],
                        part(slots[k], 0, deltas.size),
                        second,
                    )
            elif action == PAIRS or action == TERM:  # noqa: SIM109
                if action == TERM:
                    slot_start = max(2 * step.stride - 1, 0) * (deltas.size + GAP)
                    deltas = shaped(part(work.scratch, slot_start, 1), deltas.shape)
                if passes:
                    rows.add_weighted(part(there, step.source, step.sources), weights, deltas)
                if learns:
                    rows.add_dots(
                        part(into.weights, step.synapse, count),
                        part(then, step.source, step.sources),
                        deltas,
                    )
            elif action == LISTED:
                for k in range(first, first + count):
                    synapse = plan.synapses[k]
                    source = plan.sources[k]
                    delta = here[plan.targets[k]]
                    if passes:
                        rows.add_vector(there[source], through[synapse], delta)
                    if learns:
                        into.weights[synapse] += rows.dot(then[source], delta)
            elif action == ACTIVATE:
                for _ in range(1 + second):
                    if step.kind >= OWN and passes:
                        inputs = part(summed[t], first, count)
                        ask_python(
                            step.kind, 1, inputs.ctypes.data, deltas.ctypes.data, deltas.size
                        )
                    apply_slope(step.kind, flat(part(now, first, count)), flat(deltas))
            elif action == HOLD:
                rows.fill(deltas, 0)
            elif action == SOFTMAX:
                losses.share_errors(
                    now, here, part(plan.targets, first, count), work.scratch, second
                )
            elif action >= SQUARED and step.kind == loss:
                for k in range(first, first + count):
                    gradient = wanted[t, plan.sources[k]]
                    rows.add_vector(here[plan.targets[k]], values.dtype.type(scale), gradient)
        if t and not work.keeps:
            rows.fill(here, 0)


@inlined
def _fold(
    slots: Array, plan: Any, weights: Array, values: Array, t: int, at: int, count: int
) -> None:
    """For the COMBINE step at an index, rows of: term 0, term 1, their total, term 2, the total...

    All terms are filled in, and the totals of the first `count`.
    """
    step = plan.steps[at]
    for k in range(step.sources):
        term = plan.steps[at - step.sources + k]
        signals = part(values[plan.memory + t - term.delay], term.source, term.sources)
        out = shaped(slots[max(2 * k - 1, 0)], signals.shape)
        rows.set_weighted(out, part(weights, term.synapse, term.targets), signals)
        if 0 < k < count:
            take_in(step.kind, slots[2 * k - 2], slots[2 * k - 1], part(slots[2 * k], 0, out.size))


@shared
def _threshold(values: Array, low: float, ties: Array) -> None:
    for i in range(len(values)):
        for b in range(values.shape[1]):
            values[i, b] = fire(values[i, b], 0.0, low, ties[i], False, 0.0, 0.0)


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
def respond(
    plan: Any, net: Any, work: Any, data: Any, first: int, width: int, answers: Array
) -> None:
    """Run some neighbouring examples from rest, and copy out their outputs."""
    times, examples = data.X.shape[1], part(work.examples, 0, width)
    values = shaped(work.values, (plan.memory + times, len(net.bias), width))
    rows.fill(values[: plan.memory], 0)
    for b in range(width):
        examples[b] = first + b
    propagate(plan, net, work, data, examples, 0, times)
    for t in range(times):
        for k in range(len(plan.outputs)):
            for b in range(width):
                answers[first + b, t, k] = values[plan.memory + t, plan.outputs[k], b]
