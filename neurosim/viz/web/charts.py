"""The curves that run beside the graph, each a staircase over time."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import cycle
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from neurosim.engine import Trace
from neurosim.errors import NeurosimError
from neurosim.graph import Neuron
from neurosim.viz.colours import LINES
from neurosim.viz.plots.learning.cells import cell_ids
from neurosim.viz.plots.learning.gates import GATES
from neurosim.viz.replay import MAX_CURVES, Charts
from neurosim.viz.scene.scene import legible
from neurosim.viz.web.plain import Data, evenly, numbers

Curve: TypeAlias = tuple[ArrayLike, ArrayLike]  # times and values
MAX_POINTS = 1000


def as_data(charts: Charts) -> list[Data]:
    return [chart(*item) for item in charts.items()]


def chart(title: str, curves: Mapping[str, Curve]) -> Data:
    lines = []
    for (name, (times, values)), colour in zip(curves.items(), cycle(LINES)):
        kept = evenly(np.size(times), MAX_POINTS)
        lines.append(
            {
                "name": legible(name, 16),
                "colour": colour if name else None,
                "times": np.take(times, kept).tolist(),
                "values": numbers(np.take(values, kept)),
                "sampled": len(kept) < np.size(times),
            }
        )
    return {"title": str(title), "curves": lines}


def charts_of(trace: Trace) -> list[Data]:
    """Whichever suit the run: spikes, energy, temperature, a cell's gates, or the outputs."""
    net, found = trace.network, list[Data]()
    if net.tables.schedule.has_spikes:
        return [{"title": "spikes", "curves": [], "raster": True}]
    if np.isfinite(trace.first_energy):
        found.append(chart("energy", {"": (trace.times, trace.energies)}))
    if any(temperature for _, temperature in trace.temperatures):
        times, temperatures = np.transpose(trace.temperatures)
        found.append(chart("temperature", {"": (times, temperatures)}))
    with suppress(NeurosimError):  # the network has no cells
        for title, roles in ("gates", GATES), ("contents", ("cell", "hidden")):
            found.append(_states(trace, f"{title} of cell 0", cell_ids(net, roles, 0)))
    if len(found) < 2 and len(outputs := net.outputs):
        shown = outputs[np.sort(np.argsort(-outputs.state, kind="stable")[:MAX_CURVES])]
        title = "outputs" if len(shown) == len(outputs) else "outputs that end highest"
        found.append(_states(trace, title, {neuron.name: neuron.id for neuron in shown}))
    return found


def _states(trace: Trace, title: str, ids: Mapping[str, int]) -> Data:
    return chart(
        title, {name: trace.history(Neuron(trace.network, id)) for name, id in ids.items()}
    )
