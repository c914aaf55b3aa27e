"""Which model each neuron has. The column "activation" holds its place in `tables.models`.

The parameters of `LIF` and `Poisson` are columns, so neurons that all differ cost nothing more.
"""

from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.neurons import BUILT_IN, PROTOTYPES
from neurosim.neurons.model import GradedModel

if TYPE_CHECKING:
    from neurosim.graph.storage.tables import Tables


def model_columns(tables: "Tables", models: Sequence[Any]) -> dict[str, Any]:
    """What the columns must hold for neurons to have these models."""
    columns: dict[str, Any] = dict.fromkeys(tables.schedule.cleared_with_model, 0)
    columns["activation"] = [tables.models.number(PROTOTYPES.get(type(m), m)) for m in models]
    for name in tables.schedule.parameters:  # a user's model may mean something else by "tau"
        kinds = object if hasattr(tables.schedule.accepts, name) else tuple(PROTOTYPES)
        columns[name] = [float(getattr(m, name, 0)) if isinstance(m, kinds) else 0 for m in models]
    return columns


def model_of(tables: "Tables", which: Any) -> Any:
    """The model of one id. Given an array of ids of one kind, its parameters are arrays."""
    one = isinstance(which, int)
    model = tables.models[tables.neurons["activation"][which if one else which[0]]]
    if type(model) not in PROTOTYPES:
        return model
    mine = object.__new__(type(model))
    for field in fields(model):
        values = tables.neurons[field.name][which]
        vars(mine)[field.name] = values.item() if one else values
    return mine


class Traits(NamedTuple):
    """What their models say of the neurons, by id."""

    two_level: Array
    low: Array  # the state when off; −1 where there is none
    sums_inputs: Array
    competes: Array
    has_slope: Array


def traits(tables: "Tables") -> Traits:
    others = [m if isinstance(m, GradedModel) else GradedModel() for m in tables.models[_COUNT:]]
    table = np.append(_BUILT_IN_TRAITS, _traits_of(others)) if others else _BUILT_IN_TRAITS
    return Traits(*(table[name].take(tables.neurons["activation"]) for name in Traits._fields))


def _traits_of(models: Any) -> Array:
    rows = [
        (m.low is not None, -1 if m.low is None else m.low, m.sums_inputs, m.competes, m.has_slope)
        for m in models
    ]
    return np.array(rows, [(name, "f8" if name == "low" else "?") for name in Traits._fields])


_COUNT, _BUILT_IN_TRAITS = len(BUILT_IN), _traits_of(BUILT_IN.values())


def pools(tables: "Tables") -> list[Array]:
    """The ids in each softmax. A neuron that is clamped drops out of its pool."""
    competing = np.flatnonzero(tables.traits.competes & ~tables.held())
    numbers = tables.neurons["pool"][competing]
    return [competing[numbers == number] for number in np.unique(numbers)]


def pool_of(tables: "Tables", neuron: int) -> Array:
    """The ids in a neuron's softmax, or its own alone."""
    mine = (pool for pool in tables.from_structure(pools) if neuron in pool)
    return next(mine, np.array([neuron]))
