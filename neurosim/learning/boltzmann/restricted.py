"""Learning in a restricted machine. The clamped phase is exact; methods differ in the free one."""

from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.engine import kernels
from neurosim.interrupts import jobs_per_call
from neurosim.learning.boltzmann.contrastive import Learner
from neurosim.learning.boltzmann.layers import Layers, Machine
from neurosim.learning.boltzmann.likelihood import drawn, summed_out


class RestrictedLearner(Learner):
    work_per_weight: float  # in one batch

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        layers = self.layers
        biases = layers.free_biases[layers.visible], layers.free_biases[layers.hidden]
        self.free = layers.free_weights[layers.across], *biases

    def epoch(self, order: Array, rates: Array) -> None:
        stride = jobs_per_call((self.free[0].size + 5000) * self.work_per_weight)
        for first in range(0, len(rates), stride):
            with self.layers.learning() as machine:
                self.learn(machine, order[first * self.batch :], rates[first : first + stride])

    @abstractmethod
    def learn(self, machine: Machine, order: Array, rates: Array) -> None:
        """Take a batch for each rate."""


class Work(NamedTuple):
    visible: Array
    hidden: Array
    fantasy: Array  # the chains' visible states
    chains: Array  # the inputs to their hidden neurons
    scratch: Array
    free_visible: Array
    free_hidden: Array
    fixed: Array  # the places of the weights that may not change
    fixed_weights: Array
    stream: Array  # of random numbers
    grey: bool


class Divergence(RestrictedLearner):
    """Contrastive divergence (Hinton 2002), or its persistent form (Tieleman 2008)."""

    def __init__(self, k: int, persistent: bool, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.k, self.persistent, self.work_per_weight = k, persistent, k * (self.batch + 16) / 2
        (weights, *_, low), data = self.layers.machine(), self.data
        sizes, fixed = (
            (*weights.shape, *weights.shape, weights.shape[1]),
            np.flatnonzero(~self.free[0]),
        )
        buffers = [np.zeros((size, self.batch), data.dtype) for size in sizes]
        free = [mask.astype(data.dtype) for mask in self.free[1:]]
        stream = np.array([self.rng.integers(2**63), 0], np.uint64)
        grey = bool(((data != 1) & (data != low)).any())
        self.work = Work._make([*buffers, *free, fixed, weights.ravel()[fixed], stream, grey])

    def learn(self, machine: Machine, order: Array, rates: Array) -> None:
        from neurosim.learning.boltzmann.contrastive_kernel import contrast

        contrast(machine, self.work, self.data, order, rates, self.k, self.persistent)


class Enumeration(RestrictedLearner):
    """For a small restricted machine: the free phase exactly, as a sum over all hidden states."""

    def __init__(self, hidden: Array, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.hidden, self.work_per_weight = (
            hidden.astype(float),
            5 * (len(hidden) + self.batch + 50),
        )

    def steps(self, slopes: list[Array], features: Array) -> list[Array]:
        """The way to move the weights, the visible biases and the hidden ones."""
        return slopes

    def free_phase(self, machine: Machine) -> tuple[Array, Array, Array]:
        """Some hidden states, the visible neurons' inputs in each, and the chance of each."""
        from scipy.special import softmax

        fantasy, log_weights = _weigh(machine, self.hidden)
        return self.hidden, fantasy, softmax(log_weights)

    def learn(self, machine: Machine, order: Array, rates: Array) -> None:
        weights, _, hidden_bias, low = machine
        for first, rate in zip(range(0, len(order), self.batch), rates, strict=False):
            visible = self.data[order[first : first + self.batch]]
            features = visible @ weights + hidden_bias
            hidden, fantasy, chances = self.free_phase(machine)
            for inputs in (features, fantasy):
                kernels.block_gibbs.mean_states(inputs, low)
            pairs = visible.T @ features / len(visible) - (fantasy.T * chances) @ hidden
            slopes = (
                pairs,
                visible.mean(axis=0) - chances @ fantasy,
                features.mean(0) - chances @ hidden,
            )
            steps = self.steps(
                [slope * free for slope, free in zip(slopes, self.free, strict=True)], features
            )
            for values, step, free in zip(machine[:3], steps, self.free, strict=True):
                values += rate * step * free


class Adam(Enumeration):
    """The exact gradient with Adam's steps, which go on deepening a valley as its slope fades."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.count, self.moments = 0, [np.zeros((2, *free.shape)) for free in self.free]

    def steps(self, slopes: list[Array], features: Array) -> list[Array]:
        self.count += 1
        for (mean, square), slope in zip(self.moments, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
        scale = (1 - self.layers.low[0]) ** 2 * (1 - 0.999**self.count) ** 0.5
        return [scale * mean / (np.sqrt(square) + 1e-8) for mean, square in self.moments]


def _weigh(machine: Machine, hidden: Array) -> tuple[Array, Array]:
    """For some hidden states: the visible neurons' inputs, and log Σ_v exp(−E)."""
    fantasy = hidden @ machine.weights.T + machine.visible_bias
    return fantasy, hidden @ machine.hidden_bias + summed_out(fantasy, machine.low)


class Resampling(Enumeration):
    """Persistent chains that can jump to any valley in which an example lies.

    A chain alone stays in one valley, and learning then digs the others far too deep. So hidden
    states are also drawn from the examples. All are weighed by their chance in the machine over
    their chance of being drawn, and each chain goes on from one of them (importance resampling).
    Explorers start at random, in case a valley has formed where no example lies.
    """

    CHAINS, EXPLORERS, DRAWN = 10, 16, 48

    def __init__(self, layers: Layers, *arguments: Any) -> None:
        off = layers.low[layers.hidden]
        super().__init__(np.tile(off, (self.CHAINS + self.EXPLORERS, 1)), layers, *arguments)
        self.means = self.data.mean(axis=0), (1 + off) / 2

    def steps(self, slopes: list[Array], features: Array) -> list[Array]:
        """The centred gradient. Without centring, the hidden neurons all learn the same thing."""
        (pairs, visible, hidden), (seen, unseen) = slopes, self.means
        unseen += 0.05 * (features.mean(axis=0) - unseen)
        pairs = (pairs - np.outer(seen, hidden) - np.outer(visible, unseen)) * self.free[0]
        return [pairs, visible - pairs @ unseen, hidden - seen @ pairs]

    def free_phase(self, machine: Machine) -> tuple[Array, Array, Array]:
        from scipy.special import softmax

        (weights, _, hidden_bias, low), chains = machine, np.arange(self.CHAINS)
        data, rng = self.data, self.rng
        examples = rng.choice(data, min(len(data), self.DRAWN), replace=False)
        inputs, repeats = examples @ weights + hidden_bias, self.DRAWN // len(examples)
        hidden = np.vstack([self.hidden, drawn(inputs.repeat(repeats, axis=0), low, rng)])
        fantasy, log_weights = _weigh(machine, hidden)
        log_draws = np.logaddexp.reduce(hidden @ inputs.T - summed_out(inputs, low), axis=1)
        log_draws += np.log(repeats)
        explorers = np.arange(self.CHAINS, len(self.hidden))
        log_weights[
            explorers[log_draws[explorers] > -3]
        ] = -np.inf  # the examples lead there anyway
        log_draws[explorers], best_explorer = 0, explorers[log_weights[explorers].argmax()]

        # Each chain chooses between its own state, the best explorer's, and all that were drawn.
        shared = np.append(best_explorer, np.arange(len(self.hidden), len(hidden)))
        choices = np.column_stack([chains, np.tile(shared, (self.CHAINS, 1))])
        chances = softmax((log_weights - log_draws)[choices], axis=1)
        picks = (chances.cumsum(axis=1)[:, :-1] < rng.random((self.CHAINS, 1))).sum(axis=1)
        visible = drawn(fantasy[np.append(choices[chains, picks], explorers)], low, rng)
        features = visible @ weights + hidden_bias
        features[rng.choice(explorers, 4)] = 0
        self.hidden = drawn(features, low, rng)
        return hidden, fantasy, np.bincount(choices.ravel(), chances.ravel()) / self.CHAINS
