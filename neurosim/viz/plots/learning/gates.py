"""Recurrent networks over time: what the gates do, and how far back an error reaches."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from neurosim.checks import Array, check_count
from neurosim.engine import Trace
from neurosim.engine.flowing.propagation import Activity
from neurosim.errors import NeurosimError
from neurosim.experiments import GradientByLag
from neurosim.viz.canvas import LITERAL, axes, chart, figure_of, legend, stack
from neurosim.viz.colours import FAINT, INK, LINES, Scale
from neurosim.viz.plots.learning.cells import cell_ids
from neurosim.viz.plotting import plot
from neurosim.viz.scene.scene import legible

GATES = ("write", "reset", "keep", "read")
MAX_INPUTS = 12  # that are named


def plot_gates(
    run: Activity | Trace,
    cells: int | Sequence[int] = 0,
    *,
    symbols: Sequence[str] | None = None,
    example: int = 0,
    ax: Axes | None = None,
) -> Figure:
    """Draw the gates, state and output of some LSTM or GRU cells at each step, under the inputs.

    Parameters
    ----------
    run : Activity or Trace
        What `activity` gives for a network from `lstm` or `gru`, or a simulation's trace.
    cells : int or sequence of int, default 0
        Which cells to draw, with a colour for each.
    symbols : sequence of str, optional
        A symbol for each step, to write in place of the inputs' values.
    example : int, default 0
        Which sequence of an `Activity` to draw.
    ax : matplotlib.axes.Axes, optional
        The axes whose place the panels share. By default, a new pyplot figure.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import neurosim as ns
    >>> import matplotlib.pyplot as plt
    >>> task, net = ns.embedded_reber(1, seed=0), ns.lstm(7, 2, 7, seed=0)
    >>> plt.close(ns.plot_gates(ns.activity(net, task.X), symbols=task.text[0]))
    """
    times, values = _steps(run, example)
    if symbols is not None and len(symbols) < len(times):
        raise NeurosimError(f"There are {len(times)} steps, but only {len(symbols)} symbols.")
    net, chosen = run.network, np.atleast_1d(cells).tolist()
    ids = [cell_ids(net, (*GATES, "cell", "hidden"), index) for index in chosen]
    if not ids:
        raise NeurosimError("cells is empty. Give the index of a cell, or several.")
    height = 0.25 if symbols is not None else min(0.2 + 0.2 * len(net.inputs), 1.6)
    top, *panels = stack(ax, [height] + [0.9] * len(ids[0]))
    edges = np.append(times, times[-1] + 1) - 0.5
    if symbols is None:
        inputs = values[:, net.inputs.ids].T
        extent = edges[0], edges[-1], len(inputs) - 0.5, -0.5
        top.imshow(Scale.of(inputs)(inputs), extent=extent, aspect="auto", interpolation="nearest")
        names = [legible(neuron.name) for neuron in net.inputs] * (len(inputs) <= MAX_INPUTS)
        top.set_yticks(range(len(names)), names, **LITERAL)
        chart(top, "")
    else:
        for time, symbol in zip(times, symbols, strict=False):
            top.text(time, 0, symbol, ha="center", color=INK, size="x-large", **LITERAL)
        top.set_axis_off()
    for panel, role in zip(panels, ids[0], strict=True):
        for own, colour in zip(ids, cycle(LINES)):
            panel.stairs(values[:, own[role]], edges, color=colour, lw=2, baseline=None, gid=role)
            panel.stairs(values[:, own[role]], edges, color=colour, alpha=0.15, fill=True)
        panel.axhline(0, color=FAINT, linewidth=0.8, zorder=0)
        panel.use_sticky_edges = False
        chart(panel, role)
        if role in GATES:
            panel.set(ylim=(-0.08, 1.08), yticks=[0, 1], yticklabels=["shut", "open"])
    for panel in [top, *panels[:-1]]:
        panel.sharex(panels[-1])
        panel.tick_params(labelbottom=False)
    panels[-1].set(xlim=(edges[0], edges[-1]), xlabel="time (steps)")
    panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    if len(chosen) > 1:
        lines = panels[0].patches[::2]
        legend(panels[0], [(line, f"cell {k}") for line, k in zip(lines, chosen, strict=True)])
    return figure_of(top)


def _steps(run: Activity | Trace, example: int) -> tuple[Array, Array]:
    """The whole times of a run, and a row of states by id for each."""
    if isinstance(run, Trace):
        times = np.arange(math.ceil(run.start), math.ceil(run.end))
        values = run.states_by_id(times)
    elif isinstance(run, Activity):
        if check_count("example", example, least=0) >= len(run.lengths):
            raise NeurosimError(f"example must be below {len(run.lengths)}, not {example}.")
        times = np.arange(run.lengths[example])
        values = run.values[times, :, example]
    else:
        raise NeurosimError(f"plot_gates takes an Activity or a Trace, not {type(run).__name__}.")
    if not len(times):
        raise NeurosimError("The run has no steps to plot.")
    return times, values


@plot.register
def plot_lags(result: GradientByLag, ax: Axes | None = None) -> Figure:
    """Several can share one `ax`. A straight line is a gradient that shrinks by a fixed factor."""
    ax = axes(ax, 7, 4.2)
    colour = LINES[len(ax.lines) % len(LINES)]
    ax.semilogy(result.size, color=colour, linewidth=2, label=result.label)
    chart(ax, "size of the gradient")
    ax.set_xlabel("lag (steps before the error)", color=INK)
    named = [(line, str(line.get_label())) for line in ax.lines]
    named = [(line, label) for line, label in named if label[:1] not in ("", "_")]
    legend(ax, named, loc="best", bbox_to_anchor=None, fontsize="medium")
    return figure_of(ax)
