"""The built-in models' own methods, compiled into loops over many neurons and examples.

Each function here takes a `kind`, which is a place in `BUILT_IN`, and runs that model's method.
"""

from collections.abc import Callable
from typing import Any

from neurosim.checks import Array
from neurosim.engine.native import polynomials  # noqa: F401  (the models' `expm1`)
from neurosim.engine.native.compiling import inlined, named
from neurosim.neurons import BUILT_IN
from neurosim.neurons.model import GradedModel


def over_models(method: str) -> Callable[[Any], Any]:
    """Chain one loop for each model that has its own `method`. For any other, nothing is done."""

    def chain(make_loop: Any) -> Any:
        loop = _nothing
        for kind, model in enumerate(BUILT_IN.values()):
            if (function := getattr(model, method)) is not getattr(GradedModel, method):
                loop = inlined(named(make_loop(kind, inlined(function), loop), model.name))
        return loop

    return chain


@inlined
def _nothing(*_: Any) -> None: ...


@over_models("function")
def activate(mine: int, function: Any, others: Any) -> Any:
    def loop(kind: int, values: Array) -> None:
        """Turn summed inputs into outputs."""
        if kind != mine:
            return others(kind, values)
        for i in range(len(values)):
            values[i] = function(values[i])

    return loop


@over_models("slope")
def apply_slope(mine: int, slope: Any, others: Any) -> Any:
    def loop(kind: int, outputs: Array, errors: Array) -> None:
        """Turn ∂loss/∂output into ∂loss/∂input."""
        if kind != mine:
            return others(kind, outputs, errors)
        for i in range(len(errors)):
            errors[i] *= slope(outputs[i])

    return loop


@over_models("combine")
def take_in(mine: int, combine: Any, others: Any) -> Any:
    def loop(kind: int, totals: Array, terms: Array, results: Array) -> None:
        if kind != mine:
            return others(kind, totals, terms, results)
        for i in range(len(results)):
            results[i] = combine(totals[i], terms[i])

    return loop


@over_models("partials")
def share_out(mine: int, partials: Any, others: Any) -> Any:
    def loop(kind: int, totals: Array, terms: Array, deltas: Array, squared: bool) -> None:
        """The reverse of `take_in`: put the totals' and the terms' deltas in their places."""
        if kind != mine:
            return others(kind, totals, terms, deltas, squared)
        once, twice = deltas.dtype.type(not squared), deltas.dtype.type(squared)
        for i in range(len(deltas)):
            by_total, by_term = partials(totals[i], terms[i])
            totals[i] = deltas[i] * by_total * (once + twice * by_total)
            terms[i] = deltas[i] * by_term * (once + twice * by_term)

    return loop
