"""Storage rules: from ±1 patterns, one to a row, to symmetric weights that hold them.

A rule gives a matrix, or `LowRank` if it is a sum of outer products. The diagonal is ignored.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from neurosim.checks import Array

StorageRule: TypeAlias = (
    Literal["projection", "hebb", "storkey", "perceptron", "margin", "covariance", "palimpsest"]
    | Callable[[Array], Any]
)


class LowRank(NamedTuple):
    """W = scale × F Fᵀ, where F has a row for each neuron and at most a column for each pattern."""

    factors: Array
    scale: float


def hebb(patterns: Array) -> LowRank:
    """w_ij = Σ ξ_i ξ_j / N: neurons that agree attract (Hopfield 1982).

    It holds about 0.138 N random patterns, and far fewer that resemble each other.
    """
    return LowRank(np.array(patterns.T, float, order="C"), 1 / patterns.shape[1])


def covariance(patterns: Array) -> LowRank:
    """w_ij = Σ (ξ_i − m)(ξ_j − m) / (N (1 − m²)), with m the mean pixel.

    With biases that let a neuron feel Σ w (s − m) + m, it holds many sparse patterns (Tsodyks and
    Feigelman 1988).
    """
    (factors, scale), mean = hebb(patterns), float(patterns.mean(dtype=float))
    factors -= mean
    return LowRank(factors, scale / (1 - mean**2 or 1))


def palimpsest(patterns: Array) -> LowRank:
    """W ← λ W + ξ ξᵀ / N for each pattern in turn, with λ = exp(−8.44 / N), so old ones fade.

    It holds about the latest 0.05 N, however many came before (Mézard, Nadal and Toulouse 1986).
    """
    factors, scale = hebb(patterns[-5 * patterns.shape[1] :])  # the rest are below rounding
    ages = np.arange(factors.shape[1])[::-1]
    factors *= np.exp(-8.44 * scale * ages / 2)
    return LowRank(factors, scale)


def projection(patterns: Array) -> LowRank:
    """W = X⁺X, which projects a state onto the patterns' span (Personnaz, Guyon and Dreyfus 1985).

    Every pattern is mapped to itself, however alike they are. The factors are an orthonormal basis.
    """
    if len(patterns) > patterns.shape[1]:
        patterns = np.linalg.qr(patterns.astype(float)).R  # fewer rows with the same span
    basis = hebb(patterns).factors
    for _ in range(2):
        sizes, directions = np.linalg.eigh(basis.T @ basis)
        kept = sizes > 1e-12 * sizes[-1]
        basis = basis @ (directions[:, kept] / np.sqrt(sizes[kept]))
        if sizes[0] > sizes[-1] / 20:  # or else a second pass mends the rounding of the first
            break
    return LowRank(basis, 1.0)


def storkey(patterns: Array) -> Array:
    """Δw_ij = (ξ_i ξ_j − ξ_i h_ji − h_ij ξ_j) / N, with h_ij = Σ w_ik ξ_k over k ≠ i, j.

    Storkey (1997). Off the diagonal it is W ← (1 + 2/N) W + ξgᵀ + gξᵀ with g = (ξ/2 − Wξ) / N,
    so only the vectors g are kept until the end.
    """
    size = patterns.shape[1]
    partners, diagonal = np.zeros_like(patterns), np.zeros(size)
    for count, pattern in enumerate(patterns):
        xs, gs = patterns[:count], partners[:count]
        field = (gs @ pattern) @ xs + (xs @ pattern) @ gs - diagonal * pattern
        gs *= 1 + 2 / size
        partners[count] = (pattern / 2 - field) / size
        diagonal = (1 + 2 / size) * diagonal + 2 * pattern * partners[count]
    half = patterns.T @ partners
    return half + half.T


def perceptron(patterns: Array, present: Array, epochs: int = 1000) -> Array:
    """Add Hebb's term, again and again, for each pixel whose input agrees with it by less than 1.

    After Diederich and Opper (1987), made symmetric. It uses only the synapses that are `present`.
    """
    size = patterns.shape[1]
    weights = np.zeros((size, size))
    # Patterns that are alike push the same way, so the step shrinks with their likeness.
    rate = 0.5 / np.linalg.norm(patterns, 2) ** 2
    for _ in range(epochs):
        weak = patterns * (patterns @ weights) < 1
        if not weak.any():
            break
        step = (rate * weak * patterns).T @ patterns
        weights += (step + step.T) * present
    return weights


def margin(patterns: Array, present: Array) -> Array:
    """Minimise Σ n_i max(0, 1 − ξ_i h_i / n_i)², where neuron i has n_i synapses and the input h_i.

    It has the perceptron rule's aim, but by L-BFGS, and is fair to neurons with few synapses.
    """
    from scipy.optimize import minimize

    upper, counts = np.triu(present | present.T, 1), np.maximum(present.sum(axis=0), 1)
    rows, columns = np.flatnonzero(upper.any(axis=1)), np.flatnonzero(upper.any(axis=0))
    free, left, right = upper[np.ix_(rows, columns)], patterns[:, rows], patterns[:, columns]

    def shortfall(weights: Array) -> Array:
        inputs = np.zeros(patterns.shape)
        inputs[:, columns] += left @ weights
        inputs[:, rows] += right @ weights.T
        return np.maximum(1 - patterns * inputs / counts, 0)

    def loss(flat: Array) -> tuple[float, Array]:
        short = shortfall(flat.reshape(free.shape))
        pulls = short * patterns
        slopes = -2 * (left.T @ pulls[:, columns] + pulls[:, rows].T @ right) * free
        return (counts * short * short).sum(), slopes.ravel()

    half = np.zeros(free.shape)
    for _ in range(10 * bool(free.size)):  # until every pixel of every pattern is well held
        found = minimize(loss, half.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 100})
        half = found.x.reshape(free.shape)
        if found.success or shortfall(half).max() < 0.9:
            break
    weights = np.zeros(present.shape)
    weights[np.ix_(rows, columns)] = half / len(weights)
    return weights + weights.T


LOW_RANK: dict[str, Any] = {r.__name__: r for r in (projection, hebb, covariance, palimpsest)}
USE_WIRING: dict[str, Any] = {rule.__name__: rule for rule in (perceptron, margin)}
RULES: dict[str, Any] = LOW_RANK | {"storkey": storkey} | USE_WIRING
