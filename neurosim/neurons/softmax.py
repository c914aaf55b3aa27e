"""Softmax: the neurons of a pool share out a total of 1, as p_i = exp(x_i) / Σ exp(x_j)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from neurosim.neurons.model import GradedModel


def softmax(values: Any) -> float:
    """Turn inputs into outputs, in place. Returns log Σ exp(x)."""
    peak, total = values[0], 0.0
    for value in values:
        peak = max(peak, value)
    for i in range(len(values)):
        values[i] = math.exp(values[i] - peak)  # which cannot overflow
        total += values[i]
    for i in range(len(values)):
        values[i] /= total
    return peak + math.log(total)


def softmax_deltas(outputs: Any, errors: Any, squared: bool) -> None:
    """δ_i = Σ_j e_j ∂p_j/∂x_i = p_i (e_i − Σ p_j e_j), in place. Curvature needs each ∂ squared."""
    mean = 0.0
    for i in range(len(errors)):
        mean += outputs[i] * errors[i] * (outputs[i] if squared else 1)
    for i in range(len(errors)):
        p, error = outputs[i], errors[i]
        errors[i] = p * p * (error * (1 - 2 * p) + mean) if squared else p * (error - mean)


class Softmax(GradedModel):
    name, competes = "softmax", True

    def outputs(self, inputs: Sequence[float], tie: float) -> list[float]:
        softmax(values := list(inputs))
        return values

    def deltas(self, inputs: Any, outputs: Any, errors: Any) -> list[float]:
        softmax_deltas(outputs, values := list(errors), squared=False)
        return values

    def energy(self, states: Any) -> Any:
        from scipy.special import entr

        return -entr(np.clip(states, 0, 1))
