"""`replay`: all that the player needs to show a result, as one piece of plain data."""

from typing import TypeAlias

import numpy as np

from neurosim.engine import Edit, Trace
from neurosim.engine.plastic import plastic
from neurosim.engine.thermal.annealing import Annealing
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.graph.handle import counted
from neurosim.learning.structure.edit_history import EditHistory
from neurosim.models import Recall
from neurosim.models.dense_memory import DenseRecall
from neurosim.viz.scene.layouts import Layout
from neurosim.viz.scene.scene import Scene, number
from neurosim.viz.stages import common_scene, stages
from neurosim.viz.web.charts import chart, charts_of, overlaps
from neurosim.viz.web.plain import Data, evenly
from neurosim.viz.web.rewinding import is_lost, rewind, rewirings, with_every_part
from neurosim.viz.web.scenery import MAX_HELD, map_of, shading, stage_of
from neurosim.viz.web.timeline import Timeline

Replayable: TypeAlias = Trace | Recall | Annealing | EditHistory | Network
MAX_STAGES = 100
SLOWEST = {"flowing": 0.6, "settling": 0.15, "spiking": 2.0}  # units of time in a second
SECONDS = 20  # that a longer run takes to play


def replay(result: Replayable, layout: Layout | None = None) -> Data:
    if isinstance(result, Recall):
        data, stored = _run(result.trace, layout), result.stored
        if not isinstance(result, DenseRecall):  # whose grey levels are compared in another way
            data["charts"] += overlaps(result.trace, stored.patterns, list(stored.names))
        return data | {"title": f"{result.finding[0].upper()}{result.finding[1:]}; {result.course}"}
    if isinstance(result, Annealing):
        best = f"the best of {counted(len(result.energies), 'run')}"
        title = f"Annealing to energy {result.energy:,.8g}, {best}".replace("-", "−")
        return _run(result.trace, layout) | {"title": title}
    if isinstance(result, Trace):
        return _run(result, layout)
    if isinstance(result, EditHistory):
        return _edits(result, layout)
    if isinstance(result, Network):
        return _run(_standstill(result), layout) | {"charts": []}
    raise NeurosimError(
        "Expected a Trace, a Recall, an Annealing, an EditHistory or a Network, "
        f"not {type(result).__name__}."
    )


def describe(thing: object) -> str:
    """A repr without its brackets."""
    return repr(thing).removeprefix("<").removesuffix(">")


def _standstill(net: Network) -> Trace:
    neurons = net.tables.neurons
    return Trace(net, 0.0, neurons["state"], neurons["present"], np.nan)


def _run(trace: Trace, layout: Layout | None) -> Data:
    everything, timeline = with_every_part(trace), Timeline.whole(trace)
    whole, edits, notes = Scene(everything, layout), rewirings(trace), []
    count = 1 + len({edit.time for edit in edits})
    kept, shown = evenly(count, _most_stages(everything)), list[Data]()
    for index, (together, net) in enumerate(rewind(trace)):
        if index in kept:
            at = timeline.time_of_edit(together[0].time) if together else timeline.start
            scene = Scene(net, within=whole) if edits else whole
            shown.insert(0, stage_of(net, scene, at, _caption(together), _held(len(kept))))
    timeline.end = max(timeline.end, shown[-1]["at"])

    if len(timeline.changes) < len(trace):
        notes.append(f"Of {len(trace):,} changes, {len(timeline.changes):,} are replayed.")
    if len(kept) < count:
        notes.append(f"The wiring is shown at {len(kept)} of its {count:,} stages.")
    if lost := [edit.time for edit in edits if is_lost(edit)]:
        notes.append(f"The weights from before t = {lost[-1]:g} were not recorded.")
    if everything.tables.from_structure(plastic):
        notes.append("Weights that learnt during the run are shown as they ended.")
    pace = max((timeline.end - timeline.start) / SECONDS, SLOWEST[timeline.schedule])
    return timeline.data(pace) | {
        "title": describe(trace.network),
        "map": map_of(everything, whole, layout),
        "stages": shown,
        "shading": shading(timeline.states),
        "charts": charts_of(trace),
        "notes": notes,
    }


def _edits(history: EditHistory, layout: Layout | None) -> Data:
    if not len(history):
        raise NeurosimError("The edit history has no steps to show.")
    largest = max(history[0], history[-1], key=lambda step: step.size).network
    measure, steps = history.measure.replace("_", "-"), np.arange(len(history))
    chosen, shown = stages(history, _most_stages(largest), layout), []
    for step, scene in chosen:
        caption = step.deed + (f": {step.reason}" if step.reason else "")
        at = history.index(step)
        shown.append(stage_of(step.network, scene, at, caption, _held(len(chosen))))
    first, last = history[0], history[-1]
    title = f"{measure} {number(first.error)} → {number(last.error)}"
    charts = [chart(measure, {"": (steps, history.errors)})]
    if first.size != last.size:
        title = f"Size {first.size:,} → {last.size:,}, {title}"
        charts.append(chart("synapses and biases", {"": (steps, history.sizes)}))
    sample = f"Showing {len(shown)} of {len(history):,} steps."
    return Timeline.whole(_standstill(largest)).data(max(1, len(history) / SECONDS)) | {
        "title": title,
        "schedule": "edits",
        "unit": "edits",
        "start": 0,
        "end": len(history) - 1,
        "first": [0] * largest.tables.neurons.count,
        "map": map_of(largest, common_scene(history, layout), layout),
        "stages": shown,
        "shading": shading(np.ones(1)),
        "charts": charts,
        "notes": [sample] * (len(shown) < len(history)),
    }


def _most_stages(net: Network) -> int:
    return int(np.clip(100_000 // (len(net.neurons) + 1), 2, MAX_STAGES))


def _held(stages: int) -> int:
    """Many stages share the room for synapses."""
    return int(np.clip(10 * MAX_HELD // stages, 600, MAX_HELD))


def _caption(edits: list[Edit]) -> str:
    more = f", and {counted(len(edits) - 1, 'other')}" if len(edits) > 1 else ""
    return describe(edits[-1]) + more if edits else ""
