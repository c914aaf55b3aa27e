"""The figures of pruning and growing: an `EditHistory`, several by name, and a `Saliency`."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from neurosim.learning.structure.edit_history import EditHistory
from neurosim.learning.structure.saliency import Saliency
from neurosim.viz.canvas import LITERAL, axes, chart, figure_of, legend, stack
from neurosim.viz.colours import INK, LINES, NEGATIVE, Scale
from neurosim.viz.drawing import Drawing, draw
from neurosim.viz.plotting import plot
from neurosim.viz.scene.scene import legible, number
from neurosim.viz.stages import Stage, stages


@plot.register
def plot_edits(history: EditHistory, ax: Axes | None = None) -> Figure:
    """The network before and after, above its error at every size between."""
    if len(history) > 1 and not history[0].size:  # tiling starts empty, so show its first unit
        history = replace(history, steps=history[1:])
    before, below = stack(ax, [4.6, 1.9], width=11)
    place = before.get_subplotspec()
    assert place is not None
    halves = place.subgridspec(1, 2)
    before.set_subplotspec(halves[0])
    ends = stages(history, 2)
    draw_stage(ends[0], before, f"Before: {standing(ends[0], history)}")
    draw_stage(
        ends[-1], before.figure.add_subplot(halves[1]), f"After: {standing(ends[-1], history)}"
    )
    _curve(_size_chart(below, [history]), history, NEGATIVE)
    return figure_of(below)


def compare_edits(histories: Mapping[Any, EditHistory], ax: Axes | None = None) -> Figure:
    ax = _size_chart(axes(ax, 7, 4.2), list(histories.values()))
    entries = [
        (_curve(ax, history, colour), legible(str(label)))
        for (label, history), colour in zip(histories.items(), cycle(LINES))
    ]
    legend(ax, entries, loc="best", bbox_to_anchor=None)
    return figure_of(ax)


@plot.register
def plot_saliency(saliency: Saliency, ax: Axes | None = None) -> Figure:
    """Of what cannot be cut, a synapse shows as the most salient, and a neuron is left blank."""
    net = saliency.network
    synapses, neurons = saliency[net.synapses], saliency[net.neurons]
    ax = draw(
        net,
        ax,
        neurons=np.where(np.isfinite(neurons), neurons, 0),
        synapses=np.minimum(synapses, synapses.max(initial=0, where=np.isfinite(synapses))),
        neuron_label="saliency",
        synapse_label=f"{saliency.method} saliency",
    )
    return figure_of(ax)


def draw_stage(stage: Stage, ax: Axes, title: str) -> None:
    Drawing(stage.scene, ax, Scale(0, 1)).show(np.zeros(len(stage.scene.ids)))
    note = f"\n({stage.scene.note})" if stage.scene.note else ""
    ax.set_title(title + note, color=INK, **LITERAL)


def standing(stage: Stage, history: EditHistory) -> str:
    size, error = stage.step.size, stage.step.error
    return f"size {size:,}, {_measure(history)} {number(error)}" if size else "no synapses"


def _measure(history: EditHistory) -> str:
    return history.measure.replace("_", "-")


def _size_chart(ax: Axes, histories: list[EditHistory]) -> Axes:
    """Time runs from left to right, so for pruning the sizes fall."""
    chart(ax, ", ".join(dict.fromkeys(map(_measure, histories))))
    ax.set_xlabel("size: synapses and biases", color=INK)
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    ax.xaxis.set_inverted(all(history[-1].size < history[0].size for history in histories))
    return ax


def _curve(ax: Axes, history: EditHistory, colour: str) -> Line2D:
    dots = "." if len(history) < 60 else ""
    return ax.plot(history.sizes, history.errors, color=colour, marker=dots, linewidth=2)[0]
