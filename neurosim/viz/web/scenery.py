"""A `Scene` as plain data: the map that stays put, and a stage for each way that it was wired."""

import numpy as np

from neurosim.checks import Array
from neurosim.graph import Network
from neurosim.graph.storage.blocks import Listing
from neurosim.viz.colours import CLAMPED, GREY, NEGATIVE, POSITIVE, UNKNOWN, Scale
from neurosim.viz.scene.layouts import Layout
from neurosim.viz.scene.scene import Scene
from neurosim.viz.scene.strongest import strongest
from neurosim.viz.web.folds import folds
from neurosim.viz.web.plain import Data, hexes, numbers, points

MAX_HELD = 5000  # synapses that are kept for the sums, though fewer are drawn
HUES = {
    "positive": POSITIVE, "negative": NEGATIVE, "clamped": CLAMPED, "unknown": UNKNOWN, "grey": GREY
}  # fmt: skip


def map_of(net: Network, whole: Scene, layout: Layout | None) -> Data:
    """What no edit moves. Lists about neurons are in the order of their ids."""
    places = np.zeros(net.tables.neurons.count, complex)
    places[whole.ids] = whole.places
    low, high = whole.bounds()
    return {
        "names": list(net.tables.names),
        "places": points(places),
        "corners": points([complex(low.real, high.imag), complex(high.real, low.imag)]),
        "radius": whole.radius,
        "crowded": bool(whole.is_crowded),
        "hues": HUES,
        **folds(net, whole, layout),
    }


def stage_of(
    net: Network, scene: Scene, at: float, caption: str = "", held: int = MAX_HELD
) -> Data:
    """The network as it is wired from the time `at` on, with the strongest `held` synapses."""
    tables, neurons = net.tables, net.tables.neurons
    kept, paired = strongest(tables, held)
    count = len(kept.ids) + int(paired.sum())
    note = f"Showing {scene.note}." if scene.note else ""
    if held and count < len(net.synapses):
        note += f" This page holds only the strongest {count:,}, and each update's summed input."
    kinds = list(map(str, tables.models))
    return {
        "at": at,
        "caption": caption,
        "note": note,
        "ids": scene.ids.tolist(),
        "inscriptions": scene.inscriptions,
        "labels": [[text, *points([place, side])] for text, place, side in scene.labels],
        "kinds": np.where(
            neurons["is_input"], "input", np.take(kinds, neurons["activation"])
        ).tolist(),
        "notSumming": [str(model) for model in tables.models if not model.sums_inputs],
        "biases": numbers(neurons["bias"]),
        "outputs": scene.ids[scene.is_output].tolist(),
        "clamped": scene.ids[scene.is_clamped].tolist(),
        "lines": _lines(net, scene),
        "linesOnTop": bool(scene.lines_on_top) and not _is_lattice(scene),
        "synapses": synapses_of(net, kept, paired),
    }


def synapses_of(net: Network, listing: Listing, paired: Array) -> list[list[object]]:
    """Rows of source, target, weight, delay, and whether the row stands for a symmetric pair."""
    ids, sources, targets = listing
    weights, delays = net.tables.synapses.read("weight", ids), net.tables.delay_of(ids)
    columns = sources.tolist(), targets.tolist(), numbers(weights), delays.tolist(), paired.tolist()
    return [list(row) for row in zip(*columns, strict=True)]


def shading(states: Array) -> Data:
    """The colours of these states. A few large ones are clipped, so as not to pale the rest."""
    sizes = np.abs(states[np.isfinite(states)])
    cap = max(1, float(f"{np.quantile(sizes, 0.95):.2g}")) if len(sizes) else 1
    scale = Scale.of(np.clip(states, -cap, cap))
    colours = hexes(scale(np.linspace(scale.low, scale.high, 65)))
    clipped = bool(sizes.max(initial=0) > cap)
    return {"low": scale.low, "high": scale.high, "clipped": clipped, "colours": colours}


def _is_lattice(scene: Scene) -> bool:
    """Whether a grid's synapses all join neighbours. They then show, unfaded, in the gaps."""
    return bool(scene.lines_on_top and (np.abs(np.diff(scene.paths)).sum(axis=1) < 1.5).all())


def _lines(net: Network, scene: Scene) -> list[Data]:
    paths = scene.paths
    is_straight = np.abs(paths.mean(axis=1) - (paths[:, 0] + paths[:, -1]) / 2) < 1e-6
    rows = synapses_of(net, scene.lines, scene.paired)
    colours = hexes(scene.colours[:, :3] if _is_lattice(scene) else scene.colours)
    return [
        {
            "synapse": rows[k],
            "path": points(path[[0, -1]] if is_straight[k] else path),
            "head": [] if scene.paired[k] else points(scene.arrowheads[k]),
            "colour": colours[k],
            "width": round(float(scene.widths[k]), 2),
        }
        for k, path in enumerate(paths)
    ]
