"""Gradient descent, many batches to a call, because a small network's batch is over in no time."""

import math
from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.engine.flowing import rows
from neurosim.engine.flowing.kernel import backpropagate, propagate
from neurosim.engine.flowing.steps import ADAM, MOMENTUM
from neurosim.engine.native.compiling import in_place, inlined, shared
from neurosim.engine.native.views import shaped


@shared
def update(
    values: Array,
    gradient: Array,
    moments: Array,
    method: Any,
    rate: float,
    count: float,
    scale: float,
    decay: float,
) -> None:
    """Take the `count`-th step down `scale` × gradient + `decay` × value, and clear the gradient.

    The rows of `moments` are: 1 where a value is free, the mean gradient, and the mean square.
    """
    real = values.dtype.type
    free, mean, square = moments[0], moments[1], moments[2]
    step, momentum, gain, shrink = real(rate), real(method.momentum), real(scale), real(decay)
    if method.optimizer == ADAM:  # Kingma and Ba (2015)
        step, debias = real(rate / (1 - method.momentum**count)), real(1 / (1 - 0.999**count))
        for i in range(len(values)):
            g = free[i] * (gain * gradient[i] + shrink * values[i])
            mean[i] = momentum * mean[i] + (real(1) - momentum) * g
            square[i] = real(0.999) * square[i] + real(0.001) * g * g
            values[i] -= step * mean[i] / (np.sqrt(debias * square[i]) + real(1e-8))
            gradient[i] = 0
    elif method.optimizer == MOMENTUM:
        for i in range(len(values)):
            mean[i] = momentum * mean[i] + free[i] * (gain * gradient[i] + shrink * values[i])
            values[i] -= step * mean[i]
            gradient[i] = 0
    else:
        for i in range(len(values)):
            values[i] -= step * free[i] * (gain * gradient[i] + shrink * values[i])
            gradient[i] = 0


@shared
def _squared_length(gradient: Array, free: Array) -> float:
    total = 0.0
    for i in range(len(gradient)):
        total += free[i] * gradient[i] * gradient[i]
    return total


@inlined
def _learn(net: Any, state: Any, method: Any, rate: float, terms: float) -> None:
    """Update by the gradient that has been summed over some terms of the loss."""
    gradient, scale = state.gradient, 1 / terms
    for follower, leader in state.ties:
        gradient.weights[leader] += gradient.weights[follower]
        gradient.weights[follower] = 0
    if method.clip < math.inf:
        squared = _squared_length(gradient.weights, state.weight_moments[0])
        squared += _squared_length(gradient.bias, state.bias_moments[0])
        scale *= min(1, method.clip / (scale * math.sqrt(squared) + 1e-6))
    state.counts[0] += 1
    count = state.counts[0]
    update(
        net.weights,
        gradient.weights,
        state.weight_moments,
        method,
        rate,
        count,
        scale,
        method.decay,
    )
    update(net.bias, gradient.bias, state.bias_moments, method, rate, count, scale, 0.0)
    for i in range(len(state.signs)):
        if net.weights[i] * state.signs[i] < 0:
            net.weights[i] = 0
    for follower, leader in state.ties:
        net.weights[follower] = net.weights[leader]


@in_place
def descend(
    plan: Any,
    net: Any,
    work: Any,
    state: Any,
    method: Any,
    data: Any,
    jobs: Array,
    orders: Array,
    rates: Array,
    tally: Array,
    first: int,
    stop: int,
) -> int:
    """Do jobs `first` to `stop`, counted on through the epochs; each epoch has the same `jobs`.

    An epoch has its row of `orders`, its rate, and its row of `tally`: summed loss and terms.
    Returns where it got to, which is earlier if an epoch's loss is low enough or has run away.
    """
    for number in range(first, stop):
        epoch, job = number // len(jobs), jobs[number % len(jobs)]
        examples, longest = orders[epoch, job.first : job.first + job.width], 0
        for example in examples:
            longest = max(longest, data.lengths[example])
        times = min(job.steps, longest - job.start)
        if times > 0:
            values = shaped(work.values, (plan.memory + times, len(net.bias), job.width))
            if not (job.start or method.carry):
                rows.fill(values[: plan.memory], 0)
            loss, terms = propagate(plan, net, work, data, examples, job.start, times)
            tally[epoch, 0] += loss
            tally[epoch, 1] += terms
            if terms:  # plain SGD can step the weights directly, as it walks back
                scale, into = (
                    (-rates[epoch] / terms, net) if method.direct else (1.0, state.gradient)
                )
                backpropagate(plan, net, work, times, job.width, data.loss, scale, into)
                state.counts[1] += 0 if method.direct else terms
            rows.copy(values[: plan.memory], values[times:])  # the last steps become the past
        if job.updates and state.counts[1]:
            _learn(net, state, method, rates[epoch], state.counts[1])
            state.counts[1] = 0
        ends_epoch = (number + 1) % len(jobs) == 0
        if not tally[epoch, 0] <= method.ceiling * tally[epoch, 1] or (
            ends_epoch and tally[epoch, 0] <= method.goal * tally[epoch, 1]
        ):
            return number + 1
    return stop
