"""How Boltzmann machines learn: Δw_ij ∝ ⟨s_i s_j⟩ with the data clamped − ⟨s_i s_j⟩ running free.

That is the gradient of the log-likelihood. The learners differ in how they get the averages.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from neurosim.checks import Array, as_finite, check_count, check_number, check_option
from neurosim.engine.thermal.chains import NO_VALLEYS, Chains, Valleys
from neurosim.engine.thermal.couplings import random_states
from neurosim.learning.boltzmann.layers import Layers


@dataclass
class Learner(ABC):
    layers: Layers
    data: Array
    batch: int  # examples
    rng: np.random.Generator

    @abstractmethod
    def epoch(self, order: Array, rates: Array) -> None:
        """Learn from the examples in this order, with a rate for each batch."""


@dataclass(frozen=True)
class Phases:
    """Settings for the original Boltzmann learning procedure, to give `fit` as its `method`.

    The rule is Δw_ij ∝ ⟨s_i s_j⟩ clamped − ⟨s_i s_j⟩ free (Ackley, Hinton and Sejnowski 1985), and
    suits any machine. With an example clamped, the other units start at random, are annealed, and
    are then watched. The free phase does the same as often, with nothing clamped.

    Parameters
    ----------
    cooling : tuple of float, default (2, 2, 1.5, 1.5, 1.2, 1.2, 1, 1, 1, 1)
        The temperatures of the annealing, with a sweep at each.
    sweeps : int, default 10
        The further sweeps, at the last temperature, over which the units are watched.
    repeats : int, default 2
        How often each example is clamped in an epoch.
    noise : (float, float), default (0, 0)
        The chances that an example's on unit is turned off, and that an off unit is turned on.
    step : {"gradient", "sign"}, default "gradient"
        Whether a weight moves in proportion to the difference, or by the whole rate.
    jumps : bool, default False
        Whether the free runs may also jump between the valleys that the clamped ones found.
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


class TwoPhases(Learner):
    def __init__(self, phases: Phases, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.phases = phases

    def epoch(self, order: Array, rates: Array) -> None:
        layers, data, batch, rng, phases = self.layers, self.data, self.batch, self.rng, self.phases
        tables, low, seen = layers.tables, layers.low[layers.visible], layers.ids[layers.visible]
        cooling = np.append(phases.cooling, [phases.cooling[-1]] * phases.sweeps)
        for first, rate in zip(range(0, len(order), batch), rates, strict=True):
            on = ((data[order[first : first + batch]] - low) / (1 - low)).repeat(
                phases.repeats, axis=0
            )
            on = rng.random(on.shape) < on * (1 - phases.noise[0]) + (1 - on) * phases.noise[1]
            starts, held = random_states(tables, 2 * len(on), rng), tables.mask(seen)
            starts[: len(on), seen] = np.where(on, 1, low)
            chains = Chains.start(tables, starts[: len(on)], rng, held)
            clamped, energies = chains.follow(tables, cooling, phases.sweeps)
            valleys = Valleys.among(chains.states, energies[-1]) if phases.jumps else NO_VALLEYS
            chains = Chains.start(tables, starts[len(on) :], rng)
            free, _ = chains.follow(tables, cooling, phases.sweeps, valleys)
            clamped, free = (
                s[:, :, layers.ids].reshape(-1, len(layers.ids)) for s in (clamped, free)
            )
            pairs = (clamped.T @ clamped - free.T @ free) / len(free)
            singles = (clamped - free).mean(axis=0)
            if phases.step == "sign":
                pairs, singles = np.sign(pairs), np.sign(singles)
            layers.bias += rate * singles * layers.free_biases
            layers.write(layers.network.weights + rate * pairs * layers.free_weights)
