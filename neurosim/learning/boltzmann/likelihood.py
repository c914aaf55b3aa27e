"""How likely a Boltzmann machine finds some data: log P(v) = log Σ_h exp(−E(v, h)) − log Z.

A sum over up to 20 neurons is done exactly. A larger one is estimated by annealed importance
sampling (Neal 2001): chains are led from a machine whose Z is known to this one, and the mean of
their weights is the ratio of the two.
"""

from itertools import pairwise
from typing import Self

import numpy as np

from neurosim.checks import Array
from neurosim.engine import kernels
from neurosim.engine.thermal.chains import Chains
from neurosim.engine.thermal.couplings import random_states
from neurosim.engine.thermal.sampling import MAX_ENUMERATED, every_state
from neurosim.learning.boltzmann.layers import Layers, Machine
from neurosim.neurons.threshold import energy_share
from neurosim.progress import progress_bar


class Likelihood(float):
    """Mean nats an example. If it is not `exact`, `error` is the standard error of the estimate."""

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
            total = _mean_weight(_anneal_restricted(layers.machine(), data, chains, steps, rng))
        else:
            total = Likelihood(_sum_restricted(machine))
        return Likelihood(
            _log_weight(machine, data).mean() - total, None if total.exact else total.error
        )

    def log_sum(free: Array, state: Array, estimate: bool) -> Likelihood:
        if estimate or len(free) > MAX_ENUMERATED:
            return _mean_weight(_anneal_any(layers, free, state, chains, steps, rng))
        return Likelihood(_sum_any(layers, free, state))

    distinct, counts = np.unique(data, axis=0, return_counts=True)
    states = np.zeros((len(distinct), len(layers.ids)))
    states[:, layers.visible] = distinct
    sums = [log_sum(layers.hidden, state, False) for state in states]
    sums.append(log_sum(np.arange(len(layers.ids)), np.zeros(len(layers.ids)), estimate))
    shares = np.append(counts / len(data), -1)
    error = float(np.linalg.norm(shares * [part.error for part in sums]))
    return Likelihood(shares @ sums, None if all(part.exact for part in sums) else error)


def _mean_weight(log_weights: Array) -> Likelihood:
    weights = np.exp(log_weights - log_weights.max())
    error = weights.std(ddof=1) / np.sqrt(len(weights)) / weights.mean()
    return Likelihood(log_weights.max() + np.log(weights.mean()), float(error))


def _log_sum(log_terms: Array) -> float:
    from scipy.special import logsumexp

    return float(logsumexp(log_terms))


def summed_out(inputs: Array, low: float) -> Array:
    """log Π (e^(low × input) + e^input) along rows: what independent neurons add to log Z."""
    gaps = (1 - low) * inputs
    return (low * inputs + np.maximum(gaps, 0) + np.log1p(np.exp(-np.abs(gaps)))).sum(
        axis=-1, dtype=float
    )


def _log_weight(machine: Machine, visible: Array) -> Array:
    return visible @ machine.visible_bias + summed_out(
        visible @ machine.weights + machine.hidden_bias, machine.low
    )


def _sum_restricted(machine: Machine) -> float:
    if len(machine.hidden_bias) < len(machine.visible_bias):  # the two sides are alike
        machine = Machine(machine.weights.T, machine.hidden_bias, machine.visible_bias, machine.low)
    states = every_state(np.full(len(machine.weights), machine.low))
    pieces = np.array_split(states, 1 + len(states) * len(machine.hidden_bias) // 100_000)
    return _log_sum(np.concatenate([_log_weight(machine, piece) for piece in pieces]))


def _anneal_restricted(
    machine: Machine, data: Array, chains: int, steps: int, rng: np.random.Generator
) -> Array:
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
    return log_weights


def independent_biases(data: Array, low: float | Array) -> Array:
    """The biases with which unconnected units are on about as often as they are in the data."""
    on = (((data - low) / (1 - low)).sum(axis=0, dtype=float) + 1) / (len(data) + 2)
    return np.log(on / (1 - on)) / (1 - low)


def _sum_any(layers: Layers, free: Array, state: Array) -> float:
    """log Σ exp(−E) over the states of the free neurons. `state` has the others', and 0 here."""
    states = every_state(layers.low[free]).astype(float)
    weights = layers.network.weights
    inputs = state @ weights + layers.bias  # what the others send acts as a bias
    shares = energy_share(states, states @ weights[np.ix_(free, free)] + inputs[free], inputs[free])
    return _log_sum(-shares.sum(axis=1)) - energy_share(state, inputs, layers.bias).sum()


def _anneal_any(
    layers: Layers, free: Array, state: Array, chains: int, steps: int, rng: np.random.Generator
) -> Array:
    """The same by cooling from an infinite temperature, at which every state is as likely."""
    tables, fixed = layers.tables, np.setdiff1d(np.arange(len(state)), free)
    starts = random_states(tables, chains, rng)
    starts[:, layers.ids[fixed]] = state[fixed]
    cooling = np.append(1e300, steps / np.arange(1, steps))
    _, energies = Chains.start(tables, starts, rng, tables.mask(layers.ids[fixed])).follow(
        tables, cooling
    )
    return len(free) * np.log(2) - energies.mean(axis=0)
