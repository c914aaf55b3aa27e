"""Activations, neuron models and plasticity rules in a file, which can hold no code.

A built-in one is kept with its settings. One of the user's is kept by name, and passed in again.
"""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from neurosim.errors import NeurosimError
from neurosim.neurons import BUILT_IN
from neurosim.neurons.lif import LIF
from neurosim.neurons.plasticity import STDP, Hebb, Oja
from neurosim.neurons.sources import Poisson, SpikeTimes

KNOWN: dict[str, Any] = {
    kind.__name__: kind for kind in (LIF, Poisson, SpikeTimes, STDP, Hebb, Oja)
}


def describe(formulas: list[Any]) -> list[Any]:
    described: list[Any] = []
    for formula in formulas:
        if formula is None or isinstance(formula, str):
            described.append(formula)
        elif type(formula) in KNOWN.values():
            described.append({"kind": type(formula).__name__, "settings": asdict(formula)})
        elif {"own": str(formula)} in described:
            raise NeurosimError(
                f"Two different activations, models or rules are named {str(formula)!r}, "
                "which a file could not tell apart."
            )
        else:
            described.append({"own": str(formula)})
    return described


def revive(described: list[Any], own: Iterable[Any]) -> list[Any]:
    by_name = {str(formula): formula for formula in own}
    for kind in (formula for formula in by_name.values() if isinstance(formula, type)):
        raise NeurosimError(f"`own` takes objects, so write {kind.__name__}() and not its class.")

    def one(entry: Any) -> Any:
        if isinstance(entry, str) and entry not in BUILT_IN:
            raise NeurosimError(f"it has {entry!r} neurons, which this neurosim lacks. Upgrade it.")
        if not isinstance(entry, dict):
            return BUILT_IN[entry] if isinstance(entry, str) else entry
        if "own" not in entry:
            return KNOWN[entry["kind"]](**entry["settings"])
        if entry["own"] not in by_name:
            raise NeurosimError(
                f"it uses your own {entry['own']!r}. Pass it as load(path, own=[...])."
            )
        return by_name[entry["own"]]

    return list(map(one, described))
