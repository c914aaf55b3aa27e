"""The kinds of neuron: the built-in ones by name, and a user's own as an `Activation`.

The built-in formulas stand with the kernels that compile them, in `neurosim.engine.kernels`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from neurosim.neurons.spiking import SpikingModel

BuiltIn: TypeAlias = Literal[
    "linear", "step", "sign", "logistic", "tanh", "relu", "product", "softmax"
]
BUILT_IN: tuple[BuiltIn, ...] = get_args(BuiltIn)
LINEAR, STEP, SIGN, LOGISTIC, TANH, RELU, PRODUCT, SOFTMAX = range(len(BUILT_IN))


@dataclass(frozen=True, repr=False)
class Activation:
    """An activation of your own: plain functions of one number, the neuron's summed input.

    Only learning needs the derivative.

    >>> Activation("square", lambda x: x * x, derivative=lambda x: 2 * x)
    Activation('square')
    """

    name: str
    function: Callable[[float], float]
    derivative: Callable[[float], float] | None = None

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Activation({self.name!r})"


AnyActivation: TypeAlias = BuiltIn | Activation | SpikingModel
