"""The max neuron, y = bias + the largest weight × signal, as in max pooling.

All of its error goes back to that largest term, or of several that are equal, to the first.
"""

from typing import Any

from neurosim.neurons.model import GradedModel


class Maximum(GradedModel):
    name, inscription, sums_inputs = "max", "max", False

    @staticmethod
    def combine(total: Any, term: Any) -> Any:
        return term if term > total or term != term else total  # a NaN is passed on

    @staticmethod
    def partials(total: Any, term: Any) -> tuple[Any, Any]:
        return total >= term, total < term
