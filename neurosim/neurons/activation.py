"""`Activation`: a graded neuron of the user's own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from neurosim.neurons.model import GradedModel


@dataclass(frozen=True, repr=False)
class Activation(GradedModel):
    """An activation of your own, to give to `add_neuron` or `add_group` in place of a name.

    Parameters
    ----------
    name : str
        What pictures and files call it.
    function : callable
        From one number, the neuron's summed input, to its output.
    derivative : callable, optional
        The slope of `function` at that input. Only learning needs it.

    Examples
    --------
    >>> Activation("square", lambda x: x * x, derivative=lambda x: 2 * x)
    Activation('square')
    """

    name: str = field()
    function: Callable[[float], float] = field()  # type: ignore[assignment]
    derivative: Callable[[float], float] | None = None

    @property
    def has_slope(self) -> bool:  # type: ignore[override]
        """Whether backprop can pass it."""
        return self.derivative is not None

    def deltas(self, inputs: Any, outputs: Any, errors: Any) -> list[float]:
        """Each error, ∂loss/∂output, times the derivative. Without one, no error passes."""
        slopes = [self.derivative(input) if self.derivative else 0.0 for input in inputs]
        return [error * slope for error, slope in zip(errors, slopes, strict=True)]

    def __repr__(self) -> str:
        return f"Activation({self.name!r})"
