"""How Boltzmann machines learn: Δw_ij ∝ ⟨s_i s_j⟩ with the data clamped − ⟨s_i s_j⟩ running free.

That is the gradient of the log-likelihood. The learners differ in how they get the averages.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from neurosim.checks import Array, as_finite, check_count, check_number, check_option
from neurosim.engine.thermal.chains import NO_VALLEYS, Chains, Valleys
from neurosim.engine.thermal.couplings import random_states
from neurosim.learning import boltzmann
from neurosim.learning.boltzmann.layers import Layers
from neurosim.learning.boltzmann.likelihood import summed_out
from neurosim.neurons.threshold import fire

WORK_PER_CALL = 2e9  # a kernel cannot be interrupted


@dataclass(frozen=True)
class Phases:
    """The original procedure (Ackley, Hinton and Sejnowski 1985), for any machine.

    Each example is clamped `repeats` times, with `noise` = the chances that an on unit is turned
    off and an off unit on. The other units start at random and are annealed, a sweep at each
    temperature of `cooling`, and are then watched for `sweeps` more at the last. The free phase
    does the same as often with nothing clamped. With `step="sign"`, each weight moves by the whole
    rate. With `jumps`, the free runs may also jump between the valleys that the clamped ones found.
    """

    cooling: tuple[float, ...] = (2, 2, 1.5, 1.5, 1.2, 1.2, 1, 1, 1, 1)
    sweeps: int = 10
    repeats: int = 2
    noise: tuple[float, float] = (0, 0)
    step: Literal["gradient", "sign"] = "gradient"
    jumps: bool = False

    def __post_init__(self) -> None:
        check_number(
            "A temperature", as_finite("cooling", self.cooling).min(initial=np.inf), least=0
        )
        check_count("sweeps", self.sweeps)
        check_count("repeats", self.repeats)
        check_option("step", self.step, ["gradient", "sign"])
        for chance in self.noise:
            check_number("noise", chance, 0, 1)

    def epoch(
        self,
        layers: Layers,
        data: Array,
        order: Array,
        batch: int,
        rates: Array,
        rng: np.random.Generator,
    ) -> None:
        tables, low, seen = layers.tables, layers.low[layers.visible], layers.ids[layers.visible]
        cooling = np.append(self.cooling, [self.cooling[-1]] * self.sweeps)
        for first, rate in zip(range(0, len(order), batch), rates, strict=True):
            on = ((data[order[first : first + batch]] - low) / (1 - low)).repeat(
                self.repeats, axis=0
            )
            on = rng.random(on.shape) < on * (1 - self.noise[0]) + (1 - on) * self.noise[1]
            starts, held = random_states(tables, 2 * len(on), rng), tables.mask(seen)
            starts[: len(on), seen] = np.where(on, 1, low)
            chains = Chains.start(tables, starts[: len(on)], rng, held)
            clamped, energies = chains.follow(tables, cooling, self.sweeps)
            valleys = Valleys.among(chains.states, energies[-1]) if self.jumps else NO_VALLEYS
            chains = Chains.start(tables, starts[len(on) :], rng)
            free, _ = chains.follow(tables, cooling, self.sweeps, valleys)
            clamped, free = (
                s[:, :, layers.ids].reshape(-1, len(layers.ids)) for s in (clamped, free)
            )
            pairs = (clamped.T @ clamped - free.T @ free) / len(free)
            singles = (clamped - free).mean(axis=0)
            if self.step == "sign":
                pairs, singles = np.sign(pairs), np.sign(singles)
            layers.weights += rate * pairs * layers.free_weights
            layers.bias += rate * singles * layers.free_biases
            layers.write()


class Work(NamedTuple):
    visible: Array
    hidden: Array
    dream: Array
    cause: Array  # the hidden means behind the dream, which persistent chains go on from
    turned: Array
    free_visible: Array
    free_hidden: Array
    fixed: Array  # the places of the weights that may not change
    fixed_weights: Array
    dice: Array
    grey: bool


class Divergence:
    """Contrastive divergence (Hinton 2002), or its persistent form (Tieleman 2008).

    In a restricted machine the clamped phase is exact, and k block updates stand for the free one.
    """

    def __init__(
        self,
        layers: Layers,
        data: Array,
        batch: int,
        k: int,
        persistent: bool,
        rng: np.random.Generator,
    ) -> None:
        self.machine, self.k, self.persistent = layers.machine(), k, persistent
        (seen, unseen), dtype, low = self.machine.weights.shape, data.dtype, self.machine.low
        fixed = np.flatnonzero(~layers.free_weights[np.ix_(layers.visible, layers.hidden)])
        self.work = Work(
            visible=np.empty((seen, batch), dtype),
            hidden=np.empty((unseen, batch), dtype),
            dream=np.empty((seen, batch), dtype),
            cause=np.full((unseen, batch), (1 + low) / 2, dtype),
            turned=np.empty((batch, unseen), dtype),
            free_visible=layers.free_biases[layers.visible].astype(dtype),
            free_hidden=layers.free_biases[layers.hidden].astype(dtype),
            fixed=fixed,
            fixed_weights=self.machine.weights.ravel()[fixed],
            dice=np.array([rng.integers(2**63), 0], np.uint64),
            grey=bool(((data != 1) & (data != low)).any()),
        )

    def epoch(
        self,
        layers: Layers,
        data: Array,
        order: Array,
        batch: int,
        rates: Array,
        rng: np.random.Generator,
    ) -> None:
        stride = 1 + int(
            WORK_PER_CALL / ((self.machine.weights.size + 5000) * (batch + 16) * self.k)
        )
        for first in range(0, len(rates), stride):
            examples, some = order[first * batch :], rates[first : first + stride]
            boltzmann.contrastive_kernel.contrast(
                self.machine, self.work, data, examples, some, self.k, self.persistent
            )
        layers.adopt(self.machine)
        layers.write()


class Enumeration:
    """For a small restricted machine: the free phase exactly, as a sum over all hidden states."""

    def __init__(self, layers: Layers, hidden: Array) -> None:
        self.machine, self.hidden = layers.machine(float), hidden.astype(float)
        self.free = (
            layers.free_weights[np.ix_(layers.visible, layers.hidden)],
            layers.free_biases[layers.visible],
            layers.free_biases[layers.hidden],
        )

    def steps(self, slopes: list[Array], causes: Array) -> list[Array]:
        """The way to move the weights, the visible biases and the hidden ones."""
        return slopes

    def free_phase(self, data: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        """Some hidden states, the visible neurons' inputs in each, and the chance of each."""
        from scipy.special import softmax

        dreams, log_weights = self._weigh(self.hidden)
        return self.hidden, dreams, softmax(log_weights)

    def _weigh(self, hidden: Array) -> tuple[Array, Array]:
        weights, visible_bias, hidden_bias, low = self.machine
        dreams = hidden @ weights.T + visible_bias
        return dreams, hidden @ hidden_bias + summed_out(dreams, low)

    def epoch(
        self,
        layers: Layers,
        data: Array,
        order: Array,
        batch: int,
        rates: Array,
        rng: np.random.Generator,
    ) -> None:
        weights, _, hidden_bias, low = self.machine
        for first, rate in zip(range(0, len(order), batch), rates, strict=True):
            visible = data[order[first : first + batch]]
            causes = visible @ weights + hidden_bias
            hidden, dreams, chances = self.free_phase(data, rng)
            for inputs in (causes, dreams):
                boltzmann.contrastive_kernel.expect(inputs, low)
            pairs = visible.T @ causes / len(visible) - (dreams.T * chances) @ hidden
            slopes = (
                pairs,
                visible.mean(axis=0) - chances @ dreams,
                causes.mean(0) - chances @ hidden,
            )
            steps = self.steps(
                [slope * free for slope, free in zip(slopes, self.free, strict=True)], causes
            )
            for values, step, free in zip(self.machine[:3], steps, self.free, strict=True):
                values += rate * step * free
        layers.adopt(self.machine)
        layers.write()


class Resampling(Enumeration):
    """Persistent chains that can jump to any valley in which an example lies.

    A chain alone stays in one valley, and learning then digs the others far too deep. So hidden
    states are also drawn from the examples. All are weighed by their chance in the machine over
    their chance of being drawn, and each chain goes on from one of them (importance resampling).
    Scouts start at random, in case a valley has formed where no example lies.
    """

    CHAINS, SCOUTS, DRAWN = 10, 16, 48

    def __init__(self, layers: Layers, data: Array) -> None:
        super().__init__(layers, np.tile(layers.low[layers.hidden], (self.CHAINS + self.SCOUTS, 1)))
        self.means = data.mean(axis=0), (1 + layers.low[layers.hidden]) / 2

    def steps(self, slopes: list[Array], causes: Array) -> list[Array]:
        """As if every neuron's mean were 0, or the hidden ones would all learn the same thing."""
        (pairs, visible, hidden), (seen, unseen) = slopes, self.means
        unseen += 0.05 * (causes.mean(axis=0) - unseen)
        pairs = (pairs - np.outer(seen, hidden) - np.outer(visible, unseen)) * self.free[0]
        return [pairs, visible - pairs @ unseen, hidden - seen @ pairs]

    def free_phase(self, data: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        from scipy.special import softmax

        (weights, _, hidden_bias, low), chains = self.machine, np.arange(self.CHAINS)
        examples = rng.choice(data, min(len(data), self.DRAWN), replace=False)
        inputs, repeats = examples @ weights + hidden_bias, self.DRAWN // len(examples)
        hidden = np.vstack([self.hidden, self._draw(inputs.repeat(repeats, axis=0), rng)])
        dreams, log_weights = self._weigh(hidden)
        log_draws = np.logaddexp.reduce(hidden @ inputs.T - summed_out(inputs, low), axis=1)
        log_draws += np.log(repeats)
        scouts = np.arange(self.CHAINS, len(self.hidden))
        log_weights[scouts[log_draws[scouts] > -3]] = -np.inf  # the examples lead there anyway
        log_draws[scouts], best_scout = 0, scouts[log_weights[scouts].argmax()]

        # Each chain chooses between its own state, the best scout's, and all that were drawn.
        shared = np.append(best_scout, np.arange(len(self.hidden), len(hidden)))
        choices = np.column_stack([chains, np.tile(shared, (self.CHAINS, 1))])
        chances = softmax((log_weights - log_draws)[choices], axis=1)
        picks = (chances.cumsum(axis=1)[:, :-1] < rng.random((self.CHAINS, 1))).sum(axis=1)
        visible = self._draw(dreams[np.append(choices[chains, picks], scouts)], rng)
        causes = visible @ weights + hidden_bias
        causes[rng.choice(scouts, 4)] = 0
        self.hidden = self._draw(causes, rng)
        return hidden, dreams, np.bincount(choices.ravel(), chances.ravel()) / self.CHAINS

    def _draw(self, inputs: Array, rng: np.random.Generator) -> Array:
        return fire(inputs, 0, self.machine.low, 0, False, 1, rng.logistic(size=inputs.shape))
