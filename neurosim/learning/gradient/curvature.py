"""Second derivatives of the mean loss, in Gauss and Newton's form: the terms in f″ are left out."""

from collections.abc import Iterator

import numpy as np

from neurosim.checks import Array
from neurosim.engine import kernels
from neurosim.engine.flowing.examples import Data
from neurosim.engine.flowing.plan import Plan, plan
from neurosim.engine.flowing.propagation import walk
from neurosim.engine.flowing.steps import BINARY, CATEGORICAL, SQUARED
from neurosim.engine.flowing.workspace import (
    Numbers,
    Work,
    numbers,
    own_activations,
    widest,
    workspace,
)
from neurosim.engine.sharing import sharing
from neurosim.graph.storage.blocks import Listing
from neurosim.graph.storage.tables import Tables
from neurosim.learning.gradient.gradients import check_differentiable, zeros_like


def diagonal(tables: Tables, data: Data) -> Numbers:
    """Each weight's and bias's own second derivative, passed back as by LeCun, Denker and Solla.

    That is backprop with every weight, signal and slope squared. It leaves out the products of
    different paths, of which a network with one hidden layer has none.
    """
    own, terms = numbers(tables), 0
    into = zeros_like(own)
    for work, values, roots, count in _batches(tables, data, keeps=False):
        work = work._replace(squares=np.append(work.values, own.weights) ** 2)
        _backward(tables, data, work, values, np.square(roots).sum(axis=0), into)
        terms += count
    tables.from_structure(sharing).pool(into.weights)
    return into._replace(weights=into.weights / terms, bias=into.bias / terms)


def hessian(tables: Tables, data: Data, synapses: Listing, places: Array, biases: Array) -> Array:
    """The whole matrix, for some synapses onto summing neurons and then some neurons' biases.

    `places` gives each synapse's row, which those that share a weight have in common.
    """
    own, weights, terms = numbers(tables), places.max(initial=-1) + 1, 0
    total = np.zeros((weights + len(biases),) * 2)
    for work, values, roots, count in _batches(tables, data, keeps=True):
        for root in roots:
            _backward(tables, data, work, values, root, zeros_like(own))
            deltas = work.errors[: values.size].reshape(values.shape)
            slopes = np.zeros((len(total), *values.shape[::2]))
            np.add.at(
                slopes,
                places,
                (values[:, synapses.sources] * deltas[:, synapses.targets]).swapaxes(0, 1),
            )
            slopes[weights:] = deltas[:, biases].swapaxes(0, 1)
            slopes = slopes.reshape(len(total), -1)
            total += slopes @ slopes.T
        terms += count
    return total / terms


def _batches(
    tables: Tables, data: Data, keeps: bool
) -> Iterator[tuple[Work, Array, list[Array], int]]:
    tables.from_structure(check_differentiable)
    steps, (count, times, _) = tables.from_structure(plan), data.X.shape
    work = workspace(
        tables, steps, times, min(count, widest(tables, times)), backward=True, keeps=keeps
    )
    for examples, values, (_, terms) in walk(tables, data, work):
        wanted = data.Y[examples].transpose(1, 2, 0)
        gradient = work.wanted[: wanted.size].reshape(wanted.shape)
        yield work, values, _roots(steps, data.loss, gradient + wanted), terms


def _roots(steps: Plan, loss: int, chances: Array) -> list[Array]:
    """Vectors r, one for each output, such that the loss's own second derivative is Σ r rᵀ.

    They are (time, output, example), like `chances`, which is NaN where nothing is wanted.
    """
    roots, counts, p = [], ~np.isnan(chances), np.clip(np.nan_to_num(chances), 0, 1)
    for step in steps.steps[(steps.steps["action"] >= SQUARED) & (steps.steps["kind"] == loss)]:
        places = steps.sources[step["target"] : step["target"] + step["targets"]]
        for k in places:
            roots.append(root := np.zeros_like(p))
            if step["action"] == CATEGORICAL:  # diag(p) − p pᵀ
                root[:, places] = -np.sqrt(p[:, [k]]) * p[:, places]
                root[:, k] += np.sqrt(p[:, k])
            else:
                root[:, k] = np.sqrt(
                    p[:, k] * (1 - p[:, k]) if step["action"] == BINARY else 2 * counts[:, k]
                )
    return roots


def _backward(
    tables: Tables, data: Data, work: Work, values: Array, start: Array, into: Numbers
) -> None:
    """Walk back from `start` at the outputs, in place of the loss's gradient."""
    work.wanted[: start.size] = start.ravel()
    steps, (times, _, width) = tables.from_structure(plan), values.shape
    with own_activations(tables):
        kernels.flowing.backpropagate(
            steps, numbers(tables), work, times, width, data.loss, 1.0, into
        )
