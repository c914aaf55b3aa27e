"""The two schedules for neurons whose states last: flowing and settling."""

from typing import TYPE_CHECKING, Any

import numpy as np

from neurosim.checks import Array
from neurosim.graph.schedules.schedule import Pace, Schedule

if TYPE_CHECKING:
    from neurosim.graph.storage.tables import Tables


class Flowing(Schedule):
    """At each whole time, every neuron fires once, after its undelayed inputs."""

    name, unit, pace, is_ordered = "flowing", "steps", Pace(1.0, 0.6), True

    def after_reset(self, tables: "Tables") -> None:
        for id in np.flatnonzero(tables.neurons["state"]).tolist():  # clamped, and yet to send
            tables.past.add((tables.past.earliest, id, 0, 0, 0, 0))


class Settling(Schedule):
    """Each neuron wakes once in each unit of time, a sweep, and responds to its input."""

    name, unit, pace, has_energy = "settling", "sweeps", Pace(4.0, 0.15, 0.2), True

    def states_set(self, tables: "Tables", ids: Array, old: Array) -> None:
        super().states_set(tables, ids, old)
        may_be_all = tables.past.started and len(ids) >= min(2, len(tables.ids_by_name))
        if may_be_all and (tables.mask(ids) | tables.held()).all():
            tables.past.set_at = tables.past.now

    def sends_when_set(self, tables: "Tables", ids: Array) -> Any:
        return tables.past.started or super().sends_when_set(tables, ids)
