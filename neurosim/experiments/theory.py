"""What theory says of Hebb's rule in a very large network, at a load α = patterns / neurons.

The equations are those of Amit, Gutfreund and Sompolinsky (1985), with replica symmetry.

Attributes
----------
CRITICAL_LOAD : float
    0.138, the load above which recall fails.
MIXTURE_MELTS : float
    0.46, the temperature above which a mixture of three patterns is not stable.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array
from neurosim.errors import NeurosimError

CRITICAL_LOAD = 0.138
MIXTURE_MELTS = 0.46  # the temperature above which a mixture of three patterns is not stable
erf = np.vectorize(math.erf, otypes=[float])


def one_step_overlap(load: ArrayLike, overlap: ArrayLike = 1, kept: ArrayLike = 1) -> Array:
    """The overlap with a pattern after one update of each neuron: erf(m √(kept / 2α)).

    Parameters
    ----------
    load : array_like
        α, in patterns per neuron.
    overlap : array_like, default 1
        m, the overlap before the update.
    kept : array_like, default 1
        The share of the synapses that are left, chosen at random.

    Returns
    -------
    ndarray
        The overlaps, with the arguments broadcast together.
    """
    return erf(np.multiply(overlap, np.sqrt(np.divide(kept, np.multiply(2, load)))))


def one_step_error(load: ArrayLike) -> Array:
    """The share of a stored pattern's pixels that would flip: ½ erfc(1 / √(2α)).

    Parameters
    ----------
    load : array_like
        α, in patterns per neuron.

    Returns
    -------
    ndarray
        A share for each load.

    Examples
    --------
    >>> import neurosim as ns
    >>> print(ns.theory.one_step_error(0.138).round(4))
    0.0036
    """
    return (1 - one_step_overlap(load)) / 2


def retrieval_overlap(load: ArrayLike) -> Array:
    """The overlap of the valley beside a stored pattern, at T = 0.

    It is erf(y), where y solves y √(2α) = erf(y) − 2 y exp(−y²) / √π.

    Parameters
    ----------
    load : array_like
        α, in patterns per neuron.

    Returns
    -------
    ndarray
        An overlap for each load. It is 0 where there is no such valley, above about 0.138.

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.theory.retrieval_overlap([0.05, 0.13, 0.15]).round(2).tolist()
    [1.0, 0.99, 0.0]
    """
    y = np.linspace(12, 1, 4000)
    loads = (erf(y) / y - 2 / math.sqrt(math.pi) * np.exp(-(y**2))) ** 2 / 2
    rising = slice(loads.argmax() + 1)
    return np.interp(np.asarray(load, float), loads[rising], erf(y)[rising], right=0)


def warm_overlap(temperature: ArrayLike, mixed: int = 1) -> Array:
    """The overlap with each of 1 or 3 mixed patterns, at a low load: m = ⟨ξ tanh(m Σ ξ / T)⟩.

    Parameters
    ----------
    temperature : array_like
        T.
    mixed : {1, 3}, default 1
        1 for a memory, and 3 for a mixture of three.

    Returns
    -------
    ndarray
        An overlap for each temperature. It falls to 0 at 1 for a memory, and at 0.46 for a mixture.
    """
    if mixed not in (1, 3):
        raise NeurosimError(f"mixed must be 1 or 3, not {mixed!r}.")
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
    """The temperature above which nothing is frozen at all, not even a spin glass: 1 + √α.

    Parameters
    ----------
    load : array_like
        α, in patterns per neuron.

    Returns
    -------
    ndarray
        A temperature for each load.
    """
    return 1 + np.sqrt(load)


def retrieval_load(temperature: float) -> float:
    """The greatest load at which memories survive a temperature.

    Parameters
    ----------
    temperature : float
        A single temperature.

    Returns
    -------
    float
        In patterns per neuron. It falls from about 0.138 at T = 0 to 0 at T = 1.
    """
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
