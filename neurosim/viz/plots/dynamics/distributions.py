"""The figures for an exact `Distribution`, and for its `Comparison` with samples."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosim.checks import Array
from neurosim.engine.thermal.sampling import Comparison, Distribution
from neurosim.graph.handle import counted
from neurosim.viz.canvas import chart, figure_of, legend, stack
from neurosim.viz.colours import FAINT, INK, PAPER_TO_INK, POSITIVE
from neurosim.viz.plotting import plot

MAX_STATES = 64


@plot.register
def plot_distribution(exact: Distribution, ax: Axes | None = None) -> Figure:
    return figure_of(_bars(exact, ax)[0])


@plot.register
def plot_comparison(comparison: Comparison, ax: Axes | None = None) -> Figure:
    ax, shown = _bars(comparison.exact, ax)
    [dots] = ax.plot(comparison.frequencies[shown], "o", color=POSITIVE, ms=5, gid="sampled")
    dots.set_clip_on(False)
    words = f"{counted(comparison.count, 'sample')}, at a distance of {comparison.distance:.3f}"
    entries = [(ax.patches[0], "exact"), (dots, words)]
    legend(ax, entries, loc="upper right", bbox_to_anchor=(1, 1), fontsize="medium")
    return figure_of(ax)


def _bars(exact: Distribution, ax: Axes | None) -> tuple[Axes, Array]:
    """A bar for each of the likeliest states, over a column of its neurons. Also which they are."""
    shown = np.argsort(exact.energies, kind="stable")[:MAX_STATES]
    on = exact.states[shown][:, exact.free].T > 0
    bars, key = stack(ax, [3, 0.4 + 0.12 * len(on)])
    bars.bar(range(len(shown)), exact.probabilities[shown], color=FAINT, gid="exact")
    title = f"The Boltzmann distribution at T = {exact.temperature:g}"
    if len(shown) < len(exact.states):
        share = exact.probabilities[shown].sum()
        title += f"\n{len(shown)} of {len(exact.states):,} states, which hold {share:.1%} of it"
    bars.set_title(title, color=INK)
    chart(bars, "probability")

    edges = np.arange(len(shown) + 1) - 0.5, np.arange(len(on) + 1)
    if on.size:
        key.pcolormesh(*edges, on, cmap=PAPER_TO_INK, vmin=0, vmax=1, ec="white", linewidth=0.5)
    key.set(xticks=[], yticks=[], xlim=edges[0][[0, -1]], frame_on=False)
    key.invert_yaxis()
    key.set_ylabel("free\nneurons", color=INK)
    key.set_xlabel("states, from the lowest energy up (dark is on)", color=INK)
    bars.sharex(key)
    return bars, shown
