"""What theory says of Hebb's rule in a very large network, at a load α = patterns / neurons.

The equations are those of Amit, Gutfreund and Sompolinsky (1985), with replica symmetry.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array

CRITICAL_LOAD = 0.138
MIXTURE_MELTS = 0.46  # the temperature above which a mixture of three patterns is not stable
erf = np.vectorize(math.erf, otypes=[float])


def one_step_overlap(load: ArrayLike, overlap: ArrayLike = 1, kept: ArrayLike = 1) -> Array:
    """After one update of each neuron from some overlap, with a share of the synapses kept."""
    return erf(np.multiply(overlap, np.sqrt(np.divide(kept, np.multiply(2, load)))))


def one_step_error(load: ArrayLike) -> Array:
    """The share of a stored pattern's pixels that would flip: ½ erfc(1 / √(2α))."""
    return (1 - one_step_overlap(load)) / 2


def retrieval_overlap(load: ArrayLike) -> Array:
    """The overlap of the valley beside a stored pattern, at T = 0; 0 where there is none."""
    y = np.linspace(12, 1, 4000)
    loads = (erf(y) / y - 2 / math.sqrt(math.pi) * np.exp(-(y**2))) ** 2 / 2
    rising = slice(loads.argmax() + 1)
    return np.interp(np.asarray(load, float), loads[rising], erf(y)[rising], right=0)


def warm_overlap(temperature: ArrayLike, mixed: int = 1) -> Array:
    """At a low load: the overlap with each of 1 or 3 mixed patterns, m = ⟨ξ tanh(m Σ ξ / T)⟩."""
    beta = 1 / np.maximum(temperature, 1e-9)
    overlap = np.ones_like(beta)
    for _ in range(3000):
        overlap = (
            np.tanh(beta * overlap)
            if mixed == 1
            else (np.tanh(3 * beta * overlap) + np.tanh(beta * overlap)) / 4
        )
    return overlap if mixed == 1 else np.where(beta > 1 / MIXTURE_MELTS, overlap, 0)


def glass_temperature(load: ArrayLike) -> Array:
    """Above this, nothing is frozen at all."""
    return 1 + np.sqrt(load)


def retrieval_load(temperature: float) -> float:
    """The greatest load at which memories survive a temperature."""
    if temperature >= 1:
        return 0.0
    beta, z = 1 / max(temperature, 0.02), np.linspace(-6, 6, 1201)
    weights = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum()
    # Each overlap m = ⟨tanh β(m + σz)⟩ fixes the crosstalk σ = √(α r), and then q, r and α.
    overlaps, widths = np.linspace(0.01, 0.999, 200)[:, None], np.full((200, 1), 0.5)
    for step in 0.5 ** np.arange(2, 22):  # bisection
        states = np.tanh(beta * (overlaps + widths * z))
        widths += step * np.sign(states @ weights[:, None] - overlaps)
    q = states**2 @ weights
    return float((widths[:, 0] ** 2 * np.maximum(1 - beta * (1 - q), 0) ** 2 / q).max())
