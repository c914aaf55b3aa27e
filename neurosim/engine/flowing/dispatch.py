"""The built-in activations and their slopes, for the scheduler and the kernels alike.

`type(x)(1)` is 1 in the precision of x: a plain 1.0 would turn float32 sums into float64.
"""

from typing import Any

from neurosim.checks import Array
from neurosim.engine.native.compiling import inlined, shared
from neurosim.engine.native.polynomials import expm1
from neurosim.neurons.activation import LOGISTIC, RELU, SIGN, STEP, TANH
from neurosim.neurons.threshold import reaches


@inlined
def logistic(x: Any) -> Any:
    return type(x)(1) / (type(x)(2) + expm1(-x))


@inlined
def tanh(x: Any) -> Any:
    grown = expm1(x + x)
    return grown / (grown + type(x)(2))


@shared
def activate(kind: int, values: Array, ties: Array, width: int) -> None:
    """Turn summed inputs, `width` for each neuron, into outputs. Linear ones stay as they are."""
    if kind == LOGISTIC:
        for i in range(len(values)):
            values[i] = logistic(values[i])
    elif kind == TANH:
        for i in range(len(values)):
            values[i] = tanh(values[i])
    elif kind == RELU:
        for i in range(len(values)):
            values[i] = 0 if values[i] < 0 else values[i]
    elif kind == STEP or kind == SIGN:  # noqa: SIM109
        low = 0 if kind == STEP else -1
        for neuron in range(len(values) // width):
            for i in range(neuron * width, (neuron + 1) * width):
                values[i] = 1 if reaches(values[i], ties[neuron]) else low


@shared
def apply_slope(kind: int, outputs: Array, errors: Array) -> None:
    """Turn ∂loss/∂output into ∂loss/∂input, in place. Each slope follows from the output."""
    one = outputs.dtype.type(1)
    if kind == LOGISTIC:
        for i in range(len(errors)):
            errors[i] *= outputs[i] * (one - outputs[i])
    elif kind == TANH:
        for i in range(len(errors)):
            errors[i] *= one - outputs[i] * outputs[i]
    elif kind == RELU:
        for i in range(len(errors)):
            errors[i] = errors[i] if outputs[i] > 0 else 0
    elif kind == STEP or kind == SIGN:  # noqa: SIM109
        for i in range(len(errors)):
            errors[i] = 0
