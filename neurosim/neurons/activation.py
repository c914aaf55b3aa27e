"""`Activation`: a graded neuron of the user's own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from neurosim.neurons.model import GradedModel


@dataclass(frozen=True, repr=False)
class Activation(GradedModel):
    """An activation of your own, to give to `add_neuron` or `add_group` in place of a name.

    It is called in Python for each value, so it is far slower than a built-in one.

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
    >>> import neurosim as ns
    >>> square = ns.Activation("square", lambda x: x * x, derivative=lambda x: 2 * x)
    >>> square
    Activation('square')
    >>> ns.Network().add_neuron("y", square)
    <Neuron 'y': square, bias 0, state 0>
    """

    name: str = field()
    function: Callable[[float], float] = field()  # type: ignore[assignment]
    derivative: Callable[[float], float] | None = None

    @property
    def has_slope(self) -> bool:  # type: ignore[override]
        """Whether backprop can pass it."""
        return self.derivative is not None

    def deltas(self, inputs: Any, outputs: Any, errors: Any) -> list[float]:
        """Multiply each error by the derivative. Without a derivative, no error passes.

        Parameters
        ----------
        inputs, outputs, errors : sequence of float
            Each neuron's summed input, its output, and its error, ∂loss/∂output.

        Returns
        -------
        list of float
            Each neuron's delta, ∂loss/∂input.
        """
        slopes = [self.derivative(input) if self.derivative else 0.0 for input in inputs]
        return [error * slope for error, slope in zip(errors, slopes, strict=True)]

    def __repr__(self) -> str:
        return f"Activation({self.name!r})"
