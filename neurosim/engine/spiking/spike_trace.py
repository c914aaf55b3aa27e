"""`SpikeTrace`: the record of a spiking run. Each of its changes is a spike."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, as_finite
from neurosim.clock import TICK
from neurosim.engine.trace import Edit, Trace
from neurosim.errors import NeurosimError
from neurosim.graph import Group, Neuron
from neurosim.graph.handle import counted
from neurosim.graph.network import SomeNeurons
from neurosim.graph.storage.changes import Change
from neurosim.graph.storage.columns import Log
from neurosim.graph.storage.past import CHANGE


class SpikeTrace(Trace):
    """A neuron's state is 1 at the instant of a spike, and otherwise 0."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Each jump of a probed neuron's potential, as a change whose "input" is the potential,
        # "old" the time from which it drifts, and "energy" the drive.
        self.jumps = Log(CHANGE)
        self.models: dict[int, list[tuple[int, Any]]] = {}  # by id: (from which jump on, model)

    def edited(self, time: float, change: Change, energy: Callable[[], float]) -> None:
        self._add_edit(Edit(time, self.network, change))  # a state that is set shows as a spike

    def spikes(self, neuron: Neuron | str) -> Array:
        """The times at which one neuron fired."""
        return self.history(neuron)[0][1:]

    def trains(self, neurons: SomeNeurons | None = None, start: float | None = None) -> list[Array]:
        """The spike times of each of some neurons, by default all, from a time on."""
        ids = self.network.ids_of(self.network.neurons if neurons is None else neurons)
        spikes = self.changes[self.changes["time"] >= (self.start if start is None else start)]
        spikes = spikes[spikes["neuron"].argsort(kind="stable")]
        firsts, stops = spikes["neuron"].searchsorted([ids, ids + 1])
        return [spikes["time"][first:stop] for first, stop in zip(firsts, stops, strict=True)]

    def rates(self, neurons: SomeNeurons | None = None, start: float | None = None) -> Array:
        """Spikes a second, for each neuron."""
        if (duration := self.end - (self.start if start is None else start)) <= 0:
            raise NeurosimError(
                f"There are no rates yet: the run has only reached {self.end:g} ms."
            )
        return 1000 * np.array([*map(len, self.trains(neurons, start))]) / duration

    def irregularities(
        self, neurons: SomeNeurons | None = None, start: float | None = None
    ) -> Array:
        """Each neuron's intervals' deviation over their mean: 0 for a clock, and 1 for Poisson.

        It is NaN for a neuron with fewer than three spikes.
        """
        gaps = map(np.diff, self.trains(neurons, start))
        return np.array([gap.std(ddof=1) / gap.mean() if len(gap) > 1 else np.nan for gap in gaps])

    def raster(self, ids: Array, start: float, end: float) -> tuple[Array, Array]:
        """The time of each spike of some neurons in a span, and its neuron's place in `ids`."""
        places = np.full(self.network.tables.neurons.count, -1)
        places[ids] = np.arange(len(ids))
        times, rows = self.changes["time"], places[self.changes["neuron"]]
        kept = (rows >= 0) & (start <= times) & (times <= end)
        return times[kept], rows[kept]

    @property
    def probed(self) -> list[Neuron]:
        """The neurons whose potentials were recorded, and that are still there."""
        return list(Group(self.network, np.array(sorted(self.models), int)))

    def turning_points(self, neuron: Neuron | str) -> Array:
        """The times at which a probed neuron's potential may have jumped."""
        return self.jumps.rows["time"][self._jumps_of(neuron)]

    def potential(self, neuron: Neuron | str, times: ArrayLike) -> Array:
        """A probed neuron's exact potential at some times, after all that happens at each.

        It is NaN before the neuron was probed, and after the end of the run.
        """
        places, moments = self._jumps_of(neuron), as_finite("times", times)
        firsts, models = zip(*self.models[self.network.ids_of(neuron).item()], strict=True)
        jumps, end = self.jumps.rows, self.end + TICK
        latest = jumps["time"][places].searchsorted(moments.ravel(), side="right") - 1

        def drifted(place: int, moment: float) -> float:
            _, _, potential, since, _, drive = jumps[place].item()
            model = models[bisect_right(firsts, place) - 1]
            return model.drift(potential, drive, moment - since) if moment > since else potential

        found = [
            drifted(places[k], moment) if k >= 0 and moment <= end else np.nan
            for k, moment in zip(latest, moments.ravel().tolist(), strict=True)
        ]
        return np.reshape(found, moments.shape)

    def _jumps_of(self, neuron: Neuron | str) -> Array:
        if (id := self.network.ids_of(neuron).item()) not in self.models:
            raise NeurosimError(
                f"The potential of {str(neuron)!r} was not recorded. "
                "Call sim.probe(neuron) before the run."
            )
        return np.flatnonzero(self.jumps.rows["neuron"] == id)

    def states_by_id(self, times: Array) -> Array:
        states, spikes = super().states_by_id(times) * 0, self.changes
        firsts, stops = (spikes["time"].searchsorted(times, side) for side in ("left", "right"))
        for row, first, stop in zip(states, firsts, stops, strict=True):
            row[spikes["neuron"][first:stop]] += 1
        return states

    def __repr__(self) -> str:
        return f"<SpikeTrace from {self.start:g} to {self.end:g} ms: {counted(len(self), 'spike')}>"
