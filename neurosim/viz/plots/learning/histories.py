"""The figure for a `History`, or for several by name: the loss in each epoch."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from neurosim.errors import NeurosimError
from neurosim.learning.history import History
from neurosim.learning.structure.edit_history import EditHistory
from neurosim.viz.canvas import axes, chart, figure_of, legend
from neurosim.viz.colours import GREY, INK, LINES, NEGATIVE, POSITIVE
from neurosim.viz.drawing import DASHED
from neurosim.viz.plots.learning.edits import compare_edits
from neurosim.viz.plotting import plot
from neurosim.viz.scene.scene import legible

BEST: dict[str, Any] = {"marker": "o", "ms": 8, "mec": INK, "linestyle": "none", "zorder": 3}
MAX_LINEAR = 30  # losses that differ by a larger factor get a logarithmic axis


@plot.register
def plot_history(history: History, ax: Axes | None = None) -> Figure:
    ax = _loss_chart(ax, [history])
    lines = _curves(ax, history, NEGATIVE, POSITIVE)
    words = ["training", "validation", f"best epoch, {history.best_epoch}"]
    legend(ax, list(zip(lines, words, strict=False)), loc="best", bbox_to_anchor=None)
    return figure_of(ax)


@plot.register(dict)
def plot_histories(histories: Mapping[Any, Any], ax: Axes | None = None) -> Figure:
    if histories and all(isinstance(history, EditHistory) for history in histories.values()):
        return compare_edits(histories, ax)
    if not histories or not all(isinstance(history, History) for history in histories.values()):
        raise NeurosimError(
            "A dictionary for plot must lead from labels to one History each, "
            "or to one EditHistory each."
        )
    ax = _loss_chart(ax, list(histories.values()))
    entries: list[tuple[Artist, str]] = [
        (_curves(ax, history, colour, colour)[0], legible(str(label)))
        for (label, history), colour in zip(histories.items(), cycle(LINES))
    ]
    if any(history.validation for history in histories.values()):
        entries.append((Line2D([], [], color=GREY, linestyle=DASHED), "validation"))
    if any(history.best_epoch for history in histories.values()):
        entries.append((Line2D([], [], color=GREY, **BEST), "best epoch"))
    legend(ax, entries, loc="best", bbox_to_anchor=None)
    return figure_of(ax)


def _loss_chart(ax: Axes | None, histories: list[History]) -> Axes:
    losses = np.concatenate([[*history.loss, *history.validation] for history in histories])
    if not len(losses):
        raise NeurosimError("There are no epochs to plot.")
    ax = axes(ax, 7, 4.2)
    measures = dict.fromkeys(history.measure.replace("_", "-") for history in histories)
    chart(ax, ", ".join(measures))
    ax.set_xlabel("epoch", color=INK)
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    if 0 < MAX_LINEAR * losses.min() < losses.max():
        ax.set_yscale("log")
    return ax


def _curves(ax: Axes, history: History, colour: str, validation_colour: str) -> list[Line2D]:
    """The training curve, then the validation curve and its best point if there are any."""
    epochs, dots = np.arange(1, history.epochs + 1), "." if history.epochs < 30 else ""
    lines = ax.plot(epochs, history.loss, color=colour, marker=dots, linewidth=2)
    if history.validation:
        style: dict[str, Any] = {"linestyle": DASHED, "marker": dots, "linewidth": 2}
        lines += ax.plot(epochs, history.validation, color=validation_colour, **style)
        if best := history.best_epoch:
            lines += ax.plot(best, history.validation[best - 1], color=validation_colour, **BEST)
    return lines
