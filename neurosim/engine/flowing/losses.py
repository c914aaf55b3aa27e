"""Softmax and the losses: the steps that look across neurons, one example at a time.

A loss step is given the wanted outputs, with NaN where nothing is wanted. It returns the summed
loss and the number of its terms, and leaves in their place the gradient of that sum.
"""

import math

from neurosim.checks import Array
from neurosim.engine.native.compiling import inlined, shared
from neurosim.engine.native.views import part
from neurosim.neurons.graded import Logistic
from neurosim.neurons.softmax import softmax, softmax_deltas

logistic = inlined(Logistic.function)


@inlined
def _gather(out: Array, values: Array, neurons: Array, example: int) -> None:
    for k in range(len(neurons)):
        out[k] = values[neurons[k], example]


@shared
def compete(values: Array, neurons: Array, scratch: Array) -> None:
    pool = part(scratch, 0, len(neurons))
    for b in range(values.shape[1]):
        _gather(pool, values, neurons, b)
        softmax(pool)
        for k in range(len(neurons)):
            values[neurons[k], b] = pool[k]


@shared
def share_errors(
    outputs: Array, errors: Array, neurons: Array, scratch: Array, second: bool
) -> None:
    pool, chances = part(scratch, 0, len(neurons)), part(scratch, len(neurons), len(neurons))
    for b in range(outputs.shape[1]):
        _gather(pool, errors, neurons, b)
        _gather(chances, outputs, neurons, b)
        softmax_deltas(chances, pool, second)
        for k in range(len(neurons)):
            errors[neurons[k], b] = pool[k]


@shared
def squared(outputs: Array, neurons: Array, wanted: Array, places: Array) -> tuple[float, int]:
    """(output − y)²"""
    loss, terms = 0.0, 0
    for k in range(len(neurons)):
        given, ys = outputs[neurons[k]], wanted[places[k]]
        for b in range(len(ys)):
            counts = not math.isnan(ys[b])
            miss = given[b] - ys[b] if counts else 0.0
            loss, terms, ys[b] = loss + miss * miss, terms + counts, 2 * miss
    return loss, terms


@shared
def binary(inputs: Array, neurons: Array, wanted: Array, places: Array) -> tuple[float, int]:
    """−y log p − (1 − y) log(1 − p), from the summed input x, for which the gradient is p − y."""
    loss, terms = 0.0, 0
    for k in range(len(neurons)):
        xs, ys = inputs[neurons[k]], wanted[places[k]]
        for b in range(len(ys)):
            x, y, ys[b] = xs[b], ys[b], 0
            if not math.isnan(y):
                loss += max(x, 0) - x * y + math.log1p(math.exp(-abs(x)))
                terms, ys[b] = terms + 1, logistic(x) - y
    return loss, terms


@shared
def categorical(
    inputs: Array, neurons: Array, wanted: Array, places: Array, scratch: Array
) -> tuple[float, int]:
    """−Σ y log p, where p is the softmax of the summed inputs, for which the gradient is p − y."""
    loss, terms = 0.0, 0
    for b in range(inputs.shape[1]):
        if math.isnan(wanted[places[0], b]):
            for place in places:
                wanted[place, b] = 0
            continue
        _gather(scratch, inputs, neurons, b)
        log_total = softmax(part(scratch, 0, len(neurons)))
        for k in range(len(neurons)):
            y, log_p = wanted[places[k], b], inputs[neurons[k], b] - log_total
            loss, wanted[places[k], b] = loss - y * log_p, scratch[k] - y
        terms += 1
    return loss, terms
