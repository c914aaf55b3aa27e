"""The interface of a neuron model. The engine, files and pictures know models only through it.

To add a built-in one, subclass `GradedModel` in a file of its own, and name it in `__init__.py`.
"""

import math
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from typing import Any


class NeuronModel:
    """A neuron's own mathematics. Its `str` is the name by which a file knows it."""

    sums_inputs = True  # or else it combines them in another way
    inscription = ""  # in its circle, in a picture

    def __str__(self) -> str:
        return type(self).__name__


class GradedModel(NeuronModel):
    """output = function(bias + the combination of its terms), where a term is weight × signal.

    The static methods are plain arithmetic on single numbers, which kernels compile as they stand.
    """

    name = ""
    low: float | None = None  # for a neuron with two levels: its state when off
    competes = False  # whether its output depends on the inputs of a whole pool of neurons
    has_slope = True  # whether backprop can pass it

    @staticmethod
    def combine(total: Any, term: Any) -> Any:
        """Take one more term into the total.

        Parameters
        ----------
        total, term : float
            The combination so far, and the next weight × signal.

        Returns
        -------
        float
            The new total: by default the sum.
        """
        return total + term

    @staticmethod
    def partials(total: Any, term: Any) -> tuple[Any, Any]:
        """Differentiate `combine`.

        Parameters
        ----------
        total, term : float
            The arguments of `combine`.

        Returns
        -------
        by_total, by_term : float
            Its derivative by each.
        """
        return 1.0, 1.0

    @staticmethod
    def function(input: Any) -> Any:
        """Turn one neuron's input into its output.

        Parameters
        ----------
        input : float
            The bias plus the combination of the terms.

        Returns
        -------
        float
            The output. Step, sign and softmax neurons give theirs by `outputs` instead.
        """
        return input

    @staticmethod
    def slope(output: Any) -> Any:
        """Differentiate `function`, given its result. An `Activation` has `derivative` instead.

        Parameters
        ----------
        output : float
            The neuron's output, not its input.

        Returns
        -------
        float
            ∂output/∂input.
        """
        return 1.0

    def energy(self, states: Any) -> Any:
        """What neurons in these states add to a settling network's energy: ∫₀ˢ f⁻¹ (Hopfield 1984).

        With this term, no update of a neuron with a rising function f raises the energy.

        Parameters
        ----------
        states : float or ndarray
            Each neuron's state, s.

        Returns
        -------
        float or ndarray
            Each one's term. It is NaN for a model that has none, such as an `Activation`.
        """
        return math.nan * states

    def combination(self, terms: Sequence[float]) -> float:
        """Take all of a neuron's terms together, by `combine`.

        Parameters
        ----------
        terms : sequence of float
            Weight × signal, for each incoming synapse.

        Returns
        -------
        float
            The neuron's input, less its bias. It is 0 if there are no terms.
        """
        return reduce(self.combine, terms) if len(terms) else 0.0

    def term_slopes(self, terms: Sequence[float]) -> list[float]:
        """Differentiate `combination` by the chain rule, back along the running totals.

        Parameters
        ----------
        terms : sequence of float
            Weight × signal, for each incoming synapse.

        Returns
        -------
        list of float
            ∂combination/∂term, for each term.
        """
        totals, slopes, carried = list(accumulate(terms, self.combine)), [], 1.0
        for k in range(len(terms) - 1, -1, -1):
            by_total, by_term = self.partials(totals[k - 1], terms[k]) if k else (0, 1)
            slopes.append(carried * by_term)
            carried *= by_total
        return slopes[::-1]

    def outputs(self, inputs: Sequence[float], tie: float) -> list[float]:
        """Turn inputs into outputs, for a softmax pool or a neuron alone.

        Parameters
        ----------
        inputs : sequence of float
            Each neuron's input, with its bias.
        tie : float
            An input within this distance of a threshold has reached it.

        Returns
        -------
        list of float
            Each neuron's output.
        """
        return [self.function(input) for input in inputs]

    def deltas(self, inputs: Any, outputs: Any, errors: Any) -> list[float]:
        """Carry errors back from outputs to inputs, for a softmax pool or a neuron alone.

        Parameters
        ----------
        inputs, outputs, errors : sequence of float
            Each neuron's input, its output, and its error, ∂loss/∂output.

        Returns
        -------
        list of float
            Each neuron's delta, ∂loss/∂input.
        """
        return [error * self.slope(output) for output, error in zip(outputs, errors, strict=True)]

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name
