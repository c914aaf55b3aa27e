"""The figures for an experiment: its `Curves` or its `PhaseDiagram`, beside the theory."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from neurosim.experiments.curves import Curves
from neurosim.experiments.memory_experiments import PhaseDiagram
from neurosim.viz.canvas import LITERAL, axes, chart, figure_of, inches, legend
from neurosim.viz.colours import GREY, INK, LINES, PAPER, POSITIVE, Scale
from neurosim.viz.plotting import plot
from neurosim.viz.scene.scene import legible
from neurosim.viz.signed_colours import colour_bar

QUANTITIES = {
    "load": "load (patterns per neuron)",
    "noise": "share of the cue's pixels flipped",
    "removed": "share removed",
    "overlap": "final overlap",
    "recalled": "share of cues recalled",
    "exact": "share of cues recalled exactly",
    "one_step_error": "share of pixels wrong after one step",
    "share": "share of random starts",
}
LABELS = {"size": "N = {}", "load": "load {}", "first": "{} first", "temperature": "T = {}"}
RECALL = Scale(0, 1, LinearSegmentedColormap.from_list("recall", [PAPER, POSITIVE]))


@plot.register
def plot_curves(curves: Curves, ax: Axes | None = None) -> Figure:
    """A dot for each mean, with a bar of one standard error each way."""
    ax, entries = _labelled(ax, curves, curves.y), list[tuple[Line2D, str]]()
    for (label, curve), colour, marker in zip(curves.curves.items(), cycle(LINES), cycle("os^Dv")):
        bars = ax.errorbar(*curve, color=colour, marker=marker, ms=5, linewidth=1.3, capsize=2)
        entries.append((bars.lines[0], legible(LABELS.get(curves.by, "{}").format(label))))
    if not isinstance(curves, PhaseDiagram):  # whose theory has other axes
        entries += _theory(ax, curves)
    for words, x in curves.marks.items():
        ax.axvline(x, color=GREY, linestyle="dotted", linewidth=1, zorder=1)
        place = ax.get_xaxis_transform()
        ax.text(x, 1, words, transform=place, ha="center", va="bottom", color=GREY, **LITERAL)
    _explain(ax, entries)
    return figure_of(ax)


@plot.register
def plot_phase_diagram(diagram: PhaseDiagram, ax: Axes | None = None) -> Figure:
    rows = sorted(diagram.curves.items(), key=lambda row: float(row[0]))
    loads, temperatures = rows[0][1].x, [float(label) for label, _ in rows]
    if min(len(loads), len(temperatures)) < 2:  # too few for a map
        return plot_curves(diagram, ax)
    ax, means = _labelled(ax, diagram, diagram.by), np.array([curve.mean for _, curve in rows])
    ax.pcolormesh(loads, temperatures, means, cmap=RECALL.cmap, vmin=RECALL.low, vmax=RECALL.high)
    ax.set(xlim=np.maximum(ax.get_xlim(), 0), ylim=np.maximum(ax.get_ylim(), 0))
    colour_bar(ax, RECALL, _quantity(diagram.y))
    _explain(ax, _theory(ax, diagram))
    return figure_of(ax)


def _quantity(key: str) -> str:
    return QUANTITIES.get(key, key.replace("_", " "))


def _labelled(ax: Axes | None, curves: Curves, y: str) -> Axes:
    ax = axes(ax, 7.5, 5)
    chart(ax, _quantity(y))
    ax.set_xlabel(_quantity(curves.x), color=INK)
    ax.set_title(curves.title, color=INK, pad=18 if curves.marks else None, **LITERAL)
    return ax


def _theory(ax: Axes, curves: Curves) -> list[tuple[Line2D, str]]:
    return [
        (
            ax.plot(*line, color=INK, linestyle=style, linewidth=1.3, zorder=1.5)[0],
            f"theory: {name}",
        )
        for (name, line), style in zip(curves.theory.items(), cycle(["-", "--", "-."]))
    ]


def _explain(ax: Axes, entries: list[tuple[Line2D, str]]) -> None:
    """A legend below the chart, where it can hide no curve."""
    below = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 3.6}
    fit_a_row = sum(len(words) + 8 for _, words in entries) < 11 * inches(ax)[0] + 15
    legend(ax, entries, ncols=len(entries) if fit_a_row else 2, fontsize="medium", **below)
