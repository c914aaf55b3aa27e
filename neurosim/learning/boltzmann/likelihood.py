"""How likely a Boltzmann machine finds some data: log P(v) = log Σ_h exp(−E(v, h)) − log Z.

A sum over up to 20 neurons is done exactly. A larger one is estimated by annealed importance
sampling (Neal 2001): chains are led from a machine whose Z is known to this one, and the mean of
their weights is the ratio of the two. Such chains can miss a deep, narrow valley altogether. So the
states near the valleys are summed apart, by importance sampling, and the chains count the rest.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, Self

import numpy as np

from neurosim.checks import Array
from neurosim.engine import kernels
from neurosim.engine.thermal.chains import Chains
from neurosim.engine.thermal.couplings import random_states
from neurosim.engine.thermal.sampling import MAX_ENUMERATED, every_state, find_valleys
from neurosim.learning.boltzmann.layers import Layers, Machine
from neurosim.neurons.threshold import energy_share, fire
from neurosim.progress import progress_bar


class Likelihood(float):
    """A mean log-likelihood, in nats an example: a float that knows how precise it is.

    `Boltzmann.log_likelihood` gives one.

    Attributes
    ----------
    exact : bool
        Whether every state was summed. If not, the value was estimated by annealed importance
        sampling (Neal 2001).
    error : float
        The standard error of the estimate, or 0 if it is exact.
    """

    exact: bool
    error: float

    def __new__(cls, value: float, error: float | None = None) -> Self:
        self = super().__new__(cls, value)
        self.exact, self.error = error is None, error or 0.0
        return self

    def __repr__(self) -> str:
        return (
            f"{float(self):.6g}"
            if self.exact
            else f"{float(self):.2f} ± {self.error:.2f} (estimated)"
        )


def log_likelihood(
    layers: Layers, data: Array, estimate: bool, chains: int, steps: int, rng: np.random.Generator
) -> Likelihood:
    if layers.restricted:
        machine = layers.machine()
        machine = machine._replace(weights=machine.weights.astype(float))
        if estimate or min(machine.weights.shape) > MAX_ENUMERATED:
            total = _estimate_restricted(layers.machine(), data, chains, steps, rng)
        else:
            total = Likelihood(_sum_restricted(machine))
        return Likelihood(
            _log_weight(machine, data).mean() - total, None if total.exact else total.error
        )

    def log_sum(free: Array, state: Array, estimate: bool) -> Likelihood:
        if (estimate and len(free)) or len(free) > MAX_ENUMERATED:
            return _estimate_any(layers, free, state, chains, steps, rng)
        return Likelihood(_log_sum(_given(layers, free, state)[2](every_state(layers.low[free]))))

    distinct, counts = np.unique(data, axis=0, return_counts=True)
    states = np.zeros((len(distinct), len(layers.ids)))
    states[:, layers.visible] = distinct
    sums = [log_sum(layers.hidden, state, False) for state in states]
    sums.append(log_sum(np.arange(len(layers.ids)), np.zeros(len(layers.ids)), estimate))
    shares = np.append(counts / len(data), -1)
    error = float(np.linalg.norm(shares * [part.error for part in sums]))
    return Likelihood(shares @ sums, None if all(part.exact for part in sums) else error)


def _with_valleys(
    log_weight: Callable[[Array], Array],
    valleys: Array,
    low: Any,
    annealed: tuple[Array, Array],
    rng: np.random.Generator,
) -> Likelihood:
    """log Σ exp(`log_weight(states)`), from the chains' last states and log weights.

    `valleys` has rows of inputs. States are drawn from the mixture q of those, and stand for every
    state whose weight / q is no higher than one of theirs. The chains stand for all the others.
    If the chains alone agree with that, and are more precise, their estimate is the answer.
    """
    from scipy.special import logsumexp

    norms = summed_out(valleys, low) + np.log(len(valleys))

    def log_ratios(states: Array) -> Array:
        return log_weight(states) - logsumexp(states @ valleys.T - norms, axis=1)

    near = log_ratios(drawn(valleys.repeat(1 + 4000 // len(valleys), axis=0), low, rng))
    far = np.where(log_ratios(annealed[0]) > near.max(), annealed[1], -np.inf)
    plain, both = _sum_of_means(annealed[1]), _sum_of_means(near, far)
    has_missed = both - plain > 2 * np.hypot(both.error, plain.error)
    return both if has_missed or both.error < plain.error else plain


def _sum_of_means(*log_weights: Array) -> Likelihood:
    peak = max(map(np.max, log_weights))
    parts = [np.exp(logs - peak) for logs in log_weights]
    total, variance = sum(p.mean() for p in parts), sum(p.var(ddof=1) / len(p) for p in parts)
    return Likelihood(peak + np.log(total), float(np.sqrt(variance) / total))


def drawn(inputs: Array, low: Any, rng: np.random.Generator) -> Array:
    """The states that neurons with these inputs take at temperature 1."""
    return fire(inputs, 0, low, 0, False, 1, rng.logistic(size=inputs.shape))


def _log_sum(log_terms: Array) -> float:
    from scipy.special import logsumexp

    return float(logsumexp(log_terms))


def summed_out(inputs: Array, low: Any) -> Array:
    """log Π (e^(low × input) + e^input) along rows: what independent neurons add to log Z."""
    gaps = (1 - low) * inputs
    return (low * inputs + np.maximum(gaps, 0) + np.log1p(np.exp(-np.abs(gaps)))).sum(
        axis=-1, dtype=float
    )


def _log_weight(machine: Machine, visible: Array) -> Array:
    """log Σ_h exp(−E(v, h))"""
    inputs = visible @ machine.weights + machine.hidden_bias
    return visible @ machine.visible_bias + summed_out(inputs, machine.low)


def _sum_restricted(machine: Machine) -> float:
    if len(machine.hidden_bias) < len(machine.visible_bias):  # the two sides are alike
        machine = machine.transposed()
    states = every_state(np.full(len(machine.weights), machine.low))
    pieces = np.array_split(states, 1 + len(states) * len(machine.hidden_bias) // 100_000)
    return _log_sum(np.concatenate([_log_weight(machine, piece) for piece in pieces]))


def _estimate_restricted(
    machine: Machine, data: Array, chains: int, steps: int, rng: np.random.Generator
) -> Likelihood:
    """From independent units fitted to the data (Salakhutdinov and Murray 2008)."""
    weights, visible_bias, hidden_bias, low = machine
    base, gibbs = independent_biases(data, low).astype(weights.dtype), kernels.block_gibbs
    stream = np.array([rng.integers(2**63), 0], np.uint64)
    visible, hidden = (np.zeros((size, chains), weights.dtype) for size in weights.shape)
    log_weights = np.full(chains, summed_out(base, low) + len(hidden_bias) * np.log(2))
    with progress_bar(steps, "step", None) as bar:
        for before, after in pairwise(np.linspace(1e-12, 1, steps + 1).tolist()):
            # At the inverse temperature β, these biases come to β × its own + (1 − β) × the base.
            between = machine._replace(visible_bias=visible_bias + (1 / before - 1) * base)
            gibbs.step(between, visible, hidden, 1 / before, stream)
            log_weights += (visible_bias - base) @ visible / steps
            log_weights += summed_out(after * hidden.T, low) - summed_out(before * hidden.T, low)
            bar.update()
    ends = drawn(hidden.T, low, rng), log_weights

    # The valleys are where short runs end, from some examples and from random hidden states.
    starts = rng.choice(data, 200) @ weights + hidden_bias
    starts = np.vstack([starts, rng.logistic(size=(800, 1)) + np.zeros(len(hidden_bias))])
    hidden = np.ascontiguousarray(starts.T, weights.dtype)
    visible = np.zeros((len(weights), len(starts)), weights.dtype)
    for _ in range(30):
        gibbs.step(machine, visible, hidden, 1.0, stream)
    return _with_valleys(partial(_log_weight, machine.transposed()), hidden.T, low, ends, rng)


def independent_biases(data: Array, low: float | Array) -> Array:
    """The biases with which unconnected units are on about as often as they are in the data."""
    on = (((data - low) / (1 - low)).sum(axis=0, dtype=float) + 1) / (len(data) + 2)
    return np.log(on / (1 - on)) / (1 - low)


def _given(
    layers: Layers, free: Array, state: Array
) -> tuple[Array, Array, Callable[[Array], Array]]:
    """The free neurons' weights, biases and −E. `state` has the others' states, and 0 for these."""
    weights = layers.network.weights
    inputs = state @ weights + layers.bias  # what the others send acts as a bias
    among, bias = weights[np.ix_(free, free)], inputs[free]
    rest = energy_share(state, inputs, layers.bias).sum()
    return among, bias, lambda s: -rest - energy_share(s, s @ among + bias, bias).sum(axis=1)


def _estimate_any(
    layers: Layers, free: Array, state: Array, chains: int, steps: int, rng: np.random.Generator
) -> Likelihood:
    """By cooling from an infinite temperature, at which every state is as likely."""
    tables, fixed = layers.tables, np.setdiff1d(np.arange(len(state)), free)
    starts, signs = random_states(tables, chains, rng), np.zeros(tables.neurons.count)
    starts[:, layers.ids[fixed]] = state[fixed]
    signs[layers.ids[fixed]] = np.where(state[fixed] > 0, 1, -1)
    runs = Chains.start(tables, starts, rng, signs != 0)
    _, energies = runs.follow(tables, np.append(1e300, steps / np.arange(1, steps)))
    ends = runs.states[:, layers.ids[free]], len(free) * np.log(2) - energies.mean(axis=0)
    (weights, bias, log_weight), low = _given(layers, free, state), layers.low[free]
    valleys = np.where(find_valleys(tables, 1, rng, signs).states[:, layers.ids[free]], 1, low)
    return _with_valleys(log_weight, valleys @ weights + bias, low, ends, rng)
