"""Neurons whose output is a smooth function of their summed input, each beside its slope."""

import math
from typing import Any

import numpy as np

from neurosim.neurons.model import GradedModel

ONE = np.int8(1)  # a plain 1 would turn a compiled float32 into a float64


def expm1(x: float) -> float:
    """eˣ − 1, short of overflow. A kernel takes a polynomial in its place, which vectorises."""
    return math.expm1(min(x, 80.0 if isinstance(x, np.float32) else 700.0))


def entropy(chance: Any) -> Any:
    """−p log p − (1 − p) log(1 − p)"""
    from scipy.special import entr

    return entr(np.clip(chance, 0, 1)) + entr(np.clip(1 - chance, 0, 1))


class Linear(GradedModel):
    """y = x"""

    name = "linear"

    def energy(self, states: Any) -> Any:
        return states * states / 2


class ReLU(Linear):
    """y = max(x, 0), the rectifier."""

    name = "relu"

    @staticmethod
    def function(input: Any) -> Any:
        return type(input)(0) if input < 0 else input

    @staticmethod
    def slope(output: Any) -> Any:
        return output > 0


class Logistic(GradedModel):
    """y = 1 / (1 + e⁻ˣ)"""

    name = "logistic"

    @staticmethod
    def function(input: Any) -> Any:
        return ONE / (expm1(-input) + ONE + ONE)  # e⁻ˣ is expm1(−x) + 1

    @staticmethod
    def slope(output: Any) -> Any:
        return output * (ONE - output)

    def energy(self, states: Any) -> Any:
        return -entropy(states)


class Tanh(GradedModel):
    """y = (e²ˣ − 1) / (e²ˣ + 1)"""

    name = "tanh"

    @staticmethod
    def function(input: Any) -> Any:
        grown = expm1(input + input)
        return grown / (grown + ONE + ONE)

    @staticmethod
    def slope(output: Any) -> Any:
        return ONE - output * output

    def energy(self, states: Any) -> Any:
        return math.log(2) - entropy((1 + states) / 2)
