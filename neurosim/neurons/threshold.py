"""The threshold neuron of Hopfield networks and Boltzmann machines, and their energy.

It turns on when its input is at least 0 (McCulloch and Pitts 1943). In floating point
0.3 − 0.1 − 0.2 is not 0, and its sign depends on the order of summing. So an input within rounding
of zero is a *tie*. Every schedule, kernel and learning rule decides here.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neurosim.neurons.model import GradedModel


def reaches(input: Any, tie: Any) -> Any:
    """Whether an input is at least 0. A tie counts, unless its width is given as negative."""
    return input >= -tie


def turns_on(
    input: Any, state: Any, low: Any, tie: Any, keeps: bool, temperature: float, noise: Any
) -> Any:
    """Whether a neuron whose levels are `low` and 1 turns on: with chance 1 / (1 + exp(−ΔE / T)).

    ΔE = (1 − low) × input is the energy that being on saves. Comparing it with T × logistic noise
    gives that probability and cannot overflow. At T = 0 this is Hopfield's rule (1982).

    A tie turns the neuron on. But one that `keeps` its state on a tie, as a Boltzmann machine's
    does, has no favourite sign. If it has no state yet, the noise's sign picks one.
    """
    if keeps and temperature == 0:
        tie = tie - 2.0 * tie * ((state == low) | ((state != 1.0) & (noise > 0.0)))
    gap = 1.0 - low
    return reaches(gap * input - temperature * noise, gap * tie)


def fire(
    input: Any, state: Any, low: Any, tie: Any, keeps: bool, temperature: float, noise: Any
) -> Any:
    """Its new state, 1 or `low`."""
    return low + (1.0 - low) * turns_on(input, state, low, tie, keeps, temperature, noise)


def energy_share(state: Any, input: Any, bias: Any) -> Any:
    """A neuron's share of E = −½ Σ w_ij s_i s_j − Σ b_i s_i, given its input b_i + Σ w_ij s_j."""
    return -0.5 * state * (input + bias)


def tie_width(strength: Any, terms: Any = 1, itemsize: int = 8) -> Any:
    """How far rounding may move a sum of so many floats, whose magnitudes add up to `strength`."""
    share = 1e-12 if itemsize == 8 else 4e-7 + 1.5e-8 * np.minimum(terms, 256)
    return share * strength + 1e-300


class Step(GradedModel):
    """0 or 1."""

    name, low, has_slope = "step", 0.0, False

    @staticmethod
    def slope(output: Any) -> Any:
        return False

    def outputs(self, inputs: Sequence[float], tie: float) -> list[float]:
        return [fire(input, 0, self.low, tie, False, 0, 0) for input in inputs]

    def energy(self, states: Any) -> Any:
        return 0 * states


class Sign(Step):
    """−1 or 1."""

    name, low = "sign", -1.0
