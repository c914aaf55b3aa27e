"""The product neuron, y = bias + Π weight × signal, by which one signal gates another."""

from typing import Any

from neurosim.neurons.model import GradedModel


class Product(GradedModel):
    name, inscription, sums_inputs = "product", "×", False

    @staticmethod
    def combine(total: Any, term: Any) -> Any:
        return total * term

    @staticmethod
    def partials(total: Any, term: Any) -> tuple[Any, Any]:
        return term, total
