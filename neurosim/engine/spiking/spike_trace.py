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
    """The record of a spiking run: a `Trace` in which each change is a spike.

    Get it from `Simulation.trace`. A neuron's state is 1 at the instant of a spike, and otherwise
    0. Times are in ms.

    Attributes
    ----------
    network : Network
        The network that ran.
    start : float
        The time at which the record begins.
    edits : list of Edit
        What was done to the network, in order.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network("spiking")
    >>> cell = net.add_neuron("cell", ns.LIF(), bias=2)
    >>> sim = ns.Simulation(net)
    >>> _ = sim.run(until=50)
    >>> sim.trace.spikes(cell).round(1)
    array([13.9, 29.7, 45.6])
    >>> sim.trace.rates()
    array([60.])
    >>> sim.trace.potential(cell, [0, 5, 10]).round(2)
    array([0.  , 0.44, 0.79])
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Each jump of a probed neuron's potential, as a change whose "input" is the potential,
        # "old" the time from which it drifts, and "energy" the drive.
        self.jumps = Log(CHANGE)
        self.models: dict[int, list[tuple[int, Any]]] = {}  # by id: (from which jump on, model)

    def edited(self, time: float, change: Change, energy: Callable[[], float]) -> None:
        self._add_edit(Edit(time, self.network, change))  # a state that is set shows as a spike

    def spikes(self, neuron: Neuron | str) -> Array:
        """Give the times at which one neuron fired.

        Parameters
        ----------
        neuron : Neuron or str
            The neuron, or its name.

        Returns
        -------
        ndarray
            The times in ms, in order.
        """
        return self.history(neuron)[0][1:]

    def trains(self, neurons: SomeNeurons | None = None, start: float | None = None) -> list[Array]:
        """Give the spike times of each of some neurons.

        Parameters
        ----------
        neurons : Neuron, Group, str or list of those, optional
            By default all.
        start : float, optional
            Leave out spikes before this time, in ms. By default none are left out.

        Returns
        -------
        list of ndarray
            For each neuron, its times in ms.
        """
        ids = self.network.ids_of(self.network.neurons if neurons is None else neurons)
        spikes = self.changes[self.changes["time"] >= (self.start if start is None else start)]
        spikes = spikes[spikes["neuron"].argsort(kind="stable")]
        firsts, stops = spikes["neuron"].searchsorted([ids, ids + 1])
        return [spikes["time"][first:stop] for first, stop in zip(firsts, stops, strict=True)]

    def rates(self, neurons: SomeNeurons | None = None, start: float | None = None) -> Array:
        """Give each neuron's mean firing rate, up to the end of the run.

        Parameters
        ----------
        neurons : Neuron, Group, str or list of those, optional
            By default all.
        start : float, optional
            Count from this time, in ms. By default from the start of the trace.

        Returns
        -------
        ndarray
            Spikes a second, for each neuron.
        """
        if (duration := self.end - (self.start if start is None else start)) <= 0:
            raise NeurosimError(
                f"There are no rates yet: the run has only reached {self.end:g} ms."
            )
        return 1000 * np.array([*map(len, self.trains(neurons, start))]) / duration

    def irregularities(
        self, neurons: SomeNeurons | None = None, start: float | None = None
    ) -> Array:
        """Give the coefficient of variation of each neuron's intervals between spikes.

        Parameters
        ----------
        neurons : Neuron, Group, str or list of those, optional
            By default all.
        start : float, optional
            Leave out spikes before this time, in ms. By default none are left out.

        Returns
        -------
        ndarray
            The intervals' standard deviation over their mean: 0 for a clock, and 1 for Poisson. It
            is NaN for a neuron with fewer than three spikes.
        """
        gaps = map(np.diff, self.trains(neurons, start))
        return np.array([gap.std(ddof=1) / gap.mean() if len(gap) > 1 else np.nan for gap in gaps])

    def raster(self, ids: Array, start: float, end: float) -> tuple[Array, Array]:
        """Give the points of a raster plot: the spikes of some neurons in a span of time.

        Parameters
        ----------
        ids : ndarray of int
            The neurons' ids, such as `group.ids`.
        start, end : float
            The span in ms, with both ends included.

        Returns
        -------
        times : ndarray
            The time of each spike.
        rows : ndarray of int
            Its neuron's place in `ids`.
        """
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
        """Give the times at which a probed neuron's potential may have jumped.

        Include them in the times given to `potential`, for a curve with sharp corners.

        Parameters
        ----------
        neuron : Neuron or str
            One of `probed`, or its name.

        Returns
        -------
        ndarray
            The times in ms, in order.
        """
        return self.jumps.rows["time"][self._jumps_of(neuron)]

    def potential(self, neuron: Neuron | str, times: ArrayLike) -> Array:
        """Give a probed neuron's exact potential at some times, after all that happens at each.

        Parameters
        ----------
        neuron : Neuron or str
            The neuron, or its name. In a network of more than 20 neurons, call `sim.probe(neuron)`
            before the run.
        times : float or array_like
            In ms, in any order.

        Returns
        -------
        ndarray
            In the shape of `times`. It is NaN before the neuron was probed, and after the end of
            the run.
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
