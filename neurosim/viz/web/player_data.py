"""`player_data`: all that the player needs to show a result, as one piece of plain data."""

import numpy as np

from neurosim.engine import Edit, Trace
from neurosim.engine.plastic import plastic
from neurosim.graph import Network
from neurosim.graph.handle import counted
from neurosim.learning.structure.edit_history import EditHistory
from neurosim.viz.replay import replay
from neurosim.viz.scene.layouts import Layout
from neurosim.viz.scene.scene import Scene
from neurosim.viz.stages import common_scene, stages
from neurosim.viz.web.charts import as_data, charts_of
from neurosim.viz.web.plain import Data, evenly
from neurosim.viz.web.rewinding import is_lost, rewind, rewirings, with_every_part
from neurosim.viz.web.scenery import MAX_HELD, map_of, shading, stage_of
from neurosim.viz.web.timeline import Timeline

MAX_STAGES = 100
SECONDS = 20  # that a longer run takes to play


def player_data(result: object, layout: Layout | None = None) -> Data:
    shown = replay(result)
    trace, history = shown.trace, shown.history
    data = _run(trace, layout) if history is None else _edits(trace, history, layout)
    usual = charts_of(trace) if len(trace) or trace.end > trace.start else []
    title = shown.title or describe(trace.network)
    return data | {"title": title, "charts": usual + as_data(shown.charts)}


def describe(thing: object) -> str:
    """A repr without its brackets."""
    return repr(thing).removeprefix("<").removesuffix(">")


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
    pace = max((timeline.end - timeline.start) / SECONDS, timeline.schedule.pace.slowest_replay)
    return timeline.data(pace) | {
        "map": map_of(everything, whole, layout),
        "stages": shown,
        "shading": shading(timeline.states),
        "notes": notes,
    }


def _edits(still: Trace, history: EditHistory, layout: Layout | None) -> Data:
    largest = still.network
    chosen, shown = stages(history, _most_stages(largest), layout), []
    for step, scene in chosen:
        caption = step.deed + (f": {step.reason}" if step.reason else "")
        at = history.index(step)
        shown.append(stage_of(step.network, scene, at, caption, _held(len(chosen))))
    sample = f"Showing {len(shown)} of {len(history):,} steps."
    return Timeline.whole(still).data(max(1, len(history) / SECONDS)) | {
        "ofEdits": True,
        "unit": "edits",
        "start": 0,
        "end": len(history) - 1,
        "first": [0] * largest.tables.neurons.count,
        "map": map_of(largest, common_scene(history, layout), layout),
        "stages": shown,
        "shading": shading(np.ones(1)),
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
