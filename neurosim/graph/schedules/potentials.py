"""A spiking neuron's model and potential. The potential is kept as its value at the time `since`.

The parameters of `LIF` and `Poisson` are columns, so neurons that all differ cost nothing more.
"""

from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np

from neurosim.checks import Array
from neurosim.clock import on_tick
from neurosim.neurons.spiking import LIF, Poisson, SpikingModel

if TYPE_CHECKING:
    from neurosim.graph.storage.tables import Tables

PROTOTYPES: dict[type, Any] = {LIF: LIF(), Poisson: Poisson(0.0)}  # each stands for its whole kind
PARAMETERS = ("tau", "threshold", "reset", "refractory", "rate")


def model_columns(tables: "Tables", models: Sequence[Any]) -> dict[str, Any]:
    """What the columns must hold for neurons to have these activations or models."""
    columns: dict[str, Any] = {
        "activation": [tables.activations.number(PROTOTYPES.get(type(m), m)) for m in models]
    }
    if "tau" in tables.neurons:
        for name in PARAMETERS:
            columns[name] = [_parameter(model, name) for model in models]
        columns |= {"origin": 0.0, "begun": False}
    return columns


def _parameter(model: Any, name: str) -> float:
    is_kept = hasattr(SpikingModel, name) or isinstance(model, tuple(PROTOTYPES))
    return float(getattr(model, name, 0)) if is_kept else 0.0


def model_of(tables: "Tables", which: int | Array) -> Any:
    """A neuron's activation or model. For several of one kind, its parameters are arrays."""
    one = isinstance(which, int)
    model = tables.activations[tables.neurons["activation"][which if one else which[0]]]  # type: ignore[index]
    if type(model) not in PROTOTYPES:
        return model
    mine = object.__new__(type(model))
    for field in fields(model):
        values = tables.neurons[field.name][which]
        vars(mine)[field.name] = values.item() if one else values
    return mine


def potentials(tables: "Tables", ids: Array) -> Array:
    """The potentials now. A clamped neuron's stands still."""
    neurons, now = tables.neurons, on_tick(tables.now)
    found, drives = neurons["potential"][ids], neurons["bias"][ids].astype(float)
    times = np.where(neurons["clamped"][ids], 0, now - neurons["since"][ids])
    leaky = neurons["activation"][ids] == tables.activations.number(PROTOTYPES[LIF])
    if len(some := np.flatnonzero(leaky & (times > 0))):
        found[some] = model_of(tables, ids[some]).drift(found[some], drives[some], times[some])
    for k in np.flatnonzero(~leaky & (times > 0)).tolist():
        if isinstance(model := model_of(tables, ids.item(k)), SpikingModel):
            found[k] = model.drift(found.item(k), drives.item(k), times.item(k))
    return found


def rest(tables: "Tables", ids: Array) -> None:
    """Put potentials at 0, or at the reset where 0 would fire, as it would in millivolts."""
    neurons = tables.neurons
    neurons["potential"][ids] = np.where(neurons["threshold"][ids] > 0, 0, neurons["reset"][ids])
    neurons["since"][ids] = on_tick(tables.now)


def catch_up(tables: "Tables", ids: Array) -> None:
    """Bring some potentials up to now, before what makes them drift is changed."""
    neurons, found = tables.neurons, potentials(tables, ids)
    threshold = neurons["threshold"][ids]
    # A drive that equals the threshold never gets there, though rounding would say so.
    never = (neurons["tau"][ids] > 0) & (neurons["bias"][ids] <= threshold)
    never &= (neurons["potential"][ids] < threshold) & (found >= threshold)
    neurons["potential"][ids] = np.where(never, np.nextafter(threshold, -np.inf), found)
    neurons["since"][ids] = np.maximum(neurons["since"][ids], on_tick(tables.now))
