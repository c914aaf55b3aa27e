"""Giving a memory's pixels the weights of a storage rule: as factors, where that pays."""

from typing import Any

import numpy as np

from neurosim.checks import Array, as_finite, check_option
from neurosim.errors import NeurosimError
from neurosim.graph import Group
from neurosim.graph.matrix import presence, read_matrix, write_matrix
from neurosim.graph.storage.blocks import FROZEN, MAX_SYNAPSES, check_whole
from neurosim.graph.storage.factors import product
from neurosim.learning.storage import LOW_RANK, RULES, USE_WIRING, LowRank

FACTORED_FROM = 200  # neurons; a smaller matrix is quicker whole


def name_of_rule(rule: Any) -> str:
    """A built-in rule's name, or a function's with brackets."""
    if callable(rule):
        return f"{getattr(rule, '__name__', type(rule).__name__)}()"
    check_option("rule", rule, RULES)
    return rule


def apply_rule(rule: Any, pixels: Group, patterns: Array) -> Array | LowRank:
    """The weights among the pixels that are left, which come first among the neurons."""
    count = len(pixels)
    left = patterns if count == patterns.shape[1] else patterns[:, pixels.ids]
    if not left.size:
        return LowRank(np.zeros((count, 0)), 1.0)
    if not callable(rule) and rule in LOW_RANK:
        return LOW_RANK[rule](left)
    check_whole(count * count)
    if callable(rule):
        if (given := rule(left.astype(float))) is None:
            raise NeurosimError(
                f"{name_of_rule(rule)} returned nothing. It must return the weights."
            )
        weights = as_finite(f"The weights from {name_of_rule(rule)}", given)
        if weights.shape != (count, count):
            raise NeurosimError(
                f"{name_of_rule(rule)} must return weights of shape {(count, count)}, not "
                f"{weights.shape}. It is given a row of ±1 for each pattern, so try X.T @ X."
            )
        pixels.network.tables.check_fits("weight", weights)
        return weights
    if rule in USE_WIRING:
        present = pixels.network.tables.from_structure(presence)[:count, :count]
        return RULES[rule](left.astype(float), present)
    return RULES[rule](left.astype(float))


def write_weights(pixels: Group, weights: Array | LowRank) -> None:
    """Frozen synapses stay as they are, and removed ones stay removed."""
    net, size = pixels.network, pixels.layout.size
    if isinstance(weights, LowRank):
        rows, scale = weights
        is_thin = 2 * rows.shape[1] <= size or size * size > MAX_SYNAPSES
        if len(rows) < size and net.tables.lesions:  # factors cannot keep those neurons' weights
            check_whole(size * size)
        elif size >= FACTORED_FROM and is_thin:
            if len(rows) < size:
                rows = np.zeros((size, rows.shape[1]))
                rows[pixels.ids] = weights.factors
            if net.tables.factorise(rows, scale):
                return
        weights, is_symmetric = product(*weights), True
    else:
        is_symmetric = np.array_equal(weights, weights.T)
        if not is_symmetric and np.allclose(weights, weights.T, 0, 1e-12 * np.abs(weights).max()):
            weights, is_symmetric = (weights + weights.T) / 2, True  # it differs only by rounding
    whole = weights
    if len(weights) < len(net.neurons):
        whole = net.weights.copy()
        whole[: len(weights), : len(weights)] = weights
    if not is_symmetric:  # which unties the pairs that differ
        frozen = read_matrix(net.tables, net.tables.synapses["flags"] & FROZEN != 0)
        whole = np.where(frozen, net.weights, whole * presence(net.tables))
    write_matrix(net.tables, whole, learning=is_symmetric)
