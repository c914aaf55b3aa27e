"""`Descent`: an optimizer at work on one network. It cuts epochs into jobs for the kernel."""

import math
from typing import NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.engine.flowing import steps as actions
from neurosim.engine.flowing.examples import Data
from neurosim.engine.flowing.plan import Plan, plan, read_by
from neurosim.engine.flowing.propagation import carry_on, walk
from neurosim.engine.flowing.workspace import (
    Numbers,
    next_step,
    numbers,
    own_activations,
    read_past,
    widest,
    workspace,
)
from neurosim.engine.plastic import check_signs, signs
from neurosim.engine.sharing import sharing
from neurosim.errors import DivergenceError
from neurosim.graph.storage.tables import Tables
from neurosim.interrupts import jobs_per_call
from neurosim.learning.gradient.gradients import check_differentiable, trainable, zeros_like


class Method(NamedTuple):
    optimizer: int
    momentum: float
    decay: float
    clip: float
    goal: float  # the mean loss at which to stop
    carry: bool
    direct: bool = False
    ceiling: float = math.inf  # the mean loss above which training has diverged


class OptimizerState(NamedTuple):
    """What the optimizer remembers between batches."""

    gradient: Numbers
    weight_moments: Array
    bias_moments: Array
    ties: Array  # rows of (follower, leader), for the followers whose own weights are in use
    signs: Array  # for each synapse, or empty if no neuron is excitatory or inhibitory
    counts: Array  # of updates, and of the terms in the gradient so far


class Descent:
    def __init__(
        self,
        tables: Tables,
        method: Method,
        data: Data,
        batch: int,
        window: int | None,
        state: OptimizerState | None = None,
    ) -> None:
        tables.from_structure(check_differentiable)
        self.tables, self.plan, self.net = tables, tables.from_structure(plan), numbers(tables)
        count, times, _ = self.shape = data.X.shape
        span = min(window or times, times)
        width = batch if span < times else min(batch, widest(tables, span))
        self.jobs = _jobs(count, batch, width, times, span)
        self.work = workspace(tables, self.plan, span, width, backward=True)

        free, self.sharing = trainable(tables), tables.from_structure(sharing)
        check_signs(tables)
        signed = (
            tables.from_structure(signs) if tables.neurons["sign"].any() else np.zeros(0, np.int8)
        )
        moments = [np.zeros((3, len(mask)), self.net.bias.dtype) for mask in free]
        for rows, mask in zip(moments, free, strict=True):
            rows[0] = mask
        self.state: OptimizerState = state or OptimizerState(
            zeros_like(self.net),
            moments[0],
            moments[1],
            tables.from_structure(_ties),
            signed,
            np.zeros(2),
        )
        plain = method.optimizer == actions.SGD and not method.decay and method.clip == math.inf
        alone = span == 1 and width == batch and not len(self.sharing.followers) and not len(signed)
        self.method = method._replace(
            direct=plain and alone and _all_free(self.plan, *free), ceiling=_ceiling(tables, data)
        )

        size = len(self.net.weights) + 20 * len(self.net.bias) + 50 * len(self.plan.steps)
        slowness = 300 if len(self.work.summed) else 1  # activations in Python
        self.jobs_per_call = jobs_per_call(size * (span * (width + 4) + 10) * slowness)

    def run(self, data: Data, orders: Array, rates: Array) -> Array:
        """Run an epoch for each row of `orders`, until the goal is met. Returns their losses."""
        tables, net, memory = self.tables, self.net, self.plan.memory
        tally, done, end = np.zeros((len(orders), 2)), 0, len(orders) * len(self.jobs)
        past = self.work.values[: memory * len(net.bias)].reshape(memory, len(net.bias))
        if self.method.carry:
            past[:] = read_past(tables, next_step(tables), memory)
        self.net = numbers(tables)
        while done < end:
            with tables.rewriting():
                stop = min(done + self.jobs_per_call, end)
                done = self._call(data, orders, rates, tally, done, stop)
                self.sharing.follow(net.weights)
                if self.method.carry and memory:
                    carry_on(tables, past)
            loss, terms = tally[(done - 1) // len(self.jobs)]
            if done % len(self.jobs) == 0 and loss <= self.method.goal * terms:
                break
        tally = tally[: done // len(self.jobs)]
        return tally[:, 0] / tally[:, 1]

    def _call(
        self, data: Data, orders: Array, rates: Array, tally: Array, first: int, stop: int
    ) -> int:
        """One call of the kernel, which is undone if it leaves anything that is not finite."""
        from neurosim.learning.gradient.descent_kernel import descend

        net = self.net
        before = net.weights.copy(), net.bias.copy()
        try:
            with own_activations(self.tables):
                done = descend(
                    self.plan, net, self.work, self.state, self.method, data,
                    self.jobs, orders, rates, tally, first, stop,
                )  # fmt: skip
        except BaseException:  # in an activation of the user's, which then gave no answers
            if len(self.work.summed):
                net.weights[:], net.bias[:] = before
            raise
        finally:
            bounded = (tally[:, 0] <= self.method.ceiling * tally[:, 1]).all()
            if diverged := not (
                bounded and np.isfinite(net.weights).all() and np.isfinite(net.bias).all()
            ):
                net.weights[:], net.bias[:] = before
        if diverged:
            rate = rates[(done - 1) // len(self.jobs)]
            raise DivergenceError(
                f"Training diverged: at the rate {rate:g} the loss grew without bound. "
                "The network has the last finite weights that were kept. "
                "Lower the rate, scale the inputs, or set clip."
            )
        return done


def _ties(tables: Tables) -> Array:
    ties = np.column_stack(tables.from_structure(sharing)[:2])
    return (
        ties[read_by(tables.from_structure(plan), tables.synapses.count)[ties[:, 0]]]
        if len(ties)
        else ties
    )


def _ceiling(tables: Tables, data: Data) -> float:
    """The mean loss above which training has diverged: 10¹² × the scale of the first loss."""
    X, Y = data.X[:1], data.Y[:1]
    [(*_, (first_loss, _))] = walk(tables, Data(X, Y, data.lengths[:1], data.loss))
    scale = max(
        float(np.fmax.reduce(np.abs(data.Y), axis=None)),
        float(data.X.max(initial=0)),
        -float(data.X.min(initial=0)),
    )
    return min(1e12 * (1 + first_loss + scale * scale), 1e300)


def _jobs(count: int, batch: int, width: int, times: int, span: int) -> Array:
    """An epoch's work: batches, in slices of `width` examples, in windows of `span` steps."""
    batches, slices, starts = np.meshgrid(
        range(0, count, batch), range(0, batch, width), range(0, times, span), indexing="ij"
    )
    first, stop = (batches + slices).ravel(), np.minimum(batches + batch, count).ravel()
    jobs = np.zeros(len(first), actions.JOB)
    jobs["first"], jobs["width"] = first, np.minimum(width, stop - first)
    jobs["start"], jobs["steps"], jobs["updates"] = starts.ravel(), span, first + width >= stop
    return jobs[jobs["width"] > 0]


def _all_free(plan: Plan, weights: Array, biases: Array) -> bool:
    """Whether every step that learns may change all that it touches, in any order."""
    for action, target, targets, _, sources, synapse, stride, *_ in plan.steps[
        plan.steps["learns"] != 0
    ].tolist():
        if action == actions.BIAS:
            touched = biases[target : target + targets]
        elif action == actions.LISTED:
            touched = weights[plan.synapses[target : target + targets]]
        elif action in (actions.PAIRS, actions.TERM):
            touched = weights[synapse : synapse + targets]
        else:
            touched = weights[synapse : synapse + (sources - 1) * stride + targets]
        if not touched.all():
            return False
    return True
