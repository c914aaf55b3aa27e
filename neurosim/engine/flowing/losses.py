"""Softmax and the losses: the steps that look across neurons, one example at a time.

A loss step is given the wanted outputs, with NaN where nothing is wanted. It returns the summed
loss and the number of its terms, and leaves in their place the gradient of that sum.
"""

import math

from neurosim.checks import Array
from neurosim.engine.flowing.dispatch import logistic
from neurosim.engine.native.compiling import shared


@shared
def _peak(values: Array, neurons: Array, example: int) -> float:
    peak = values[neurons[0], example]
    for neuron in neurons:
        peak = max(peak, values[neuron, example])
    return peak


@shared
def softmax(values: Array, neurons: Array) -> None:
    for b in range(values.shape[1]):
        peak, total = _peak(values, neurons, b), 0.0
        for i in neurons:
            values[i, b] = math.exp(values[i, b] - peak)
            total += values[i, b]
        for i in neurons:
            values[i, b] /= total


@shared
def softmax_slope(outputs: Array, errors: Array, neurons: Array, second: bool) -> None:
    """δ_i = Σ_j e_j ∂p_j/∂x_i = p_i (e_i − Σ p_j e_j). If `second`, each ∂ is squared."""
    for b in range(outputs.shape[1]):
        mean = 0.0
        for i in neurons:
            mean += outputs[i, b] * errors[i, b] * (outputs[i, b] if second else 1)
        for i in neurons:
            p, error = outputs[i, b], errors[i, b]
            errors[i, b] = p * p * (error * (1 - 2 * p) + mean) if second else p * (error - mean)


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
def categorical(inputs: Array, neurons: Array, wanted: Array, places: Array) -> tuple[float, int]:
    """−Σ y log p, where p is the softmax of the summed inputs, for which the gradient is p − y."""
    loss, terms = 0.0, 0
    for b in range(inputs.shape[1]):
        if math.isnan(wanted[places[0], b]):
            for place in places:
                wanted[place, b] = 0
            continue
        peak, total = _peak(inputs, neurons, b), 0.0
        for i in neurons:
            total += math.exp(inputs[i, b] - peak)
        log_total = inputs.dtype.type(math.log(total))
        for k in range(len(neurons)):
            log_p, y = inputs[neurons[k], b] - peak - log_total, wanted[places[k], b]
            loss, wanted[places[k], b] = loss - y * log_p, math.exp(log_p) - y
        terms += 1
    return loss, terms
