"""The figure for a `Landscape`: a valley for each basin, with its attractor pictured below it.

A valley widens with the number of its basin's states that lie below each energy. Which valleys
stand side by side means nothing, and nor does the height at which they meet.
"""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosim.checks import Array
from neurosim.experiments.landscape import Landscape
from neurosim.graph.handle import counted
from neurosim.viz.canvas import LITERAL, axes, chart, figure_of, inches
from neurosim.viz.colours import FAINT, GREY, INK, NEGATIVE, POSITIVE, Scale
from neurosim.viz.frames import as_picture
from neurosim.viz.plotting import plot
from neurosim.viz.scene.scene import legible

MAX_VALLEYS = 16


@plot.register
def plot_landscape(landscape: Landscape, ax: Axes | None = None) -> Figure:
    basins, energies = landscape.basins, dict(landscape.nodes(data="energy"))
    shown = sorted(basins, key=lambda state: "name" not in landscape.nodes[state])[:MAX_VALLEYS]
    ax = axes(ax, np.clip(1.1 * len(shown) + 1, 6, 13), 5.5)
    low, high = min(energies.values()), max(energies.values())
    span, scale = high - low or 1, Scale.of(np.array(list(landscape)))
    for x, attractor in enumerate(shown):
        name, colour = _kind(landscape, attractor)
        _valley(ax, x, np.sort([energies[state] for state in basins[attractor]]), colour)
        room = x - 0.35, energies[attractor] - 0.25 * span, 0.7, 0.2 * span
        inset = ax.inset_axes(room, transform=ax.transData, anchor="N", xticks=[], yticks=[])
        inset.imshow(as_picture(_shaped(landscape, attractor), scale), interpolation="nearest")
        inset.spines[:].set_color(FAINT)
        caption = f"{name}\n{len(basins[attractor]) / len(landscape):.1%}"
        size = np.clip(11 * inches(ax)[0] / len(shown), 6, 11)
        inset.set_xlabel(caption, color=colour, fontsize=size, **LITERAL)
    chart(ax, "energy")
    ax.set(xlim=(-0.55, len(shown) - 0.45), ylim=(low - 0.42 * span, high + 0.03 * span), xticks=[])
    ax.set_xlabel("attractors, and the share of all states that roll to each", color=INK)
    title = f"{counted(len(landscape), 'state')} in {counted(len(basins), 'valley')}"
    ax.set_title(
        title + f", of which {len(shown)} are shown" * (len(shown) < len(basins)), color=INK
    )
    return figure_of(ax)


def _kind(landscape: Landscape, state: tuple[int, ...]) -> tuple[str, str]:
    """What to call an attractor, and its colour."""
    names = {each: name for each, name in landscape.nodes(data="name") if name is not None}
    if state in names:
        return legible(names[state], 12), POSITIVE
    if (inverse := tuple(-value for value in state)) in names:
        return f"−{legible(names[inverse], 11)}", NEGATIVE
    return "not stored" if names else "", GREY


def _valley(ax: Axes, x: float, energies: Array, colour: str) -> None:
    """Rising energies as the two walls of a valley that is 1 wide."""
    levels, counts = np.unique(energies.round(9), return_counts=True)
    widths = (counts.cumsum() - counts[0]) ** (1 / 3)  # the root gives the few low states room
    walls = np.interp(np.linspace(0, widths[-1], 80), widths, levels)
    xs, ys = x + np.linspace(-0.5, 0.5, 159), np.append(walls[:0:-1], walls)
    ax.fill_between(xs, ys, energies[-1], color=colour, alpha=0.15, linewidth=0)
    ax.plot(xs, ys, color=colour, linewidth=1.8)
    ax.plot(x, energies[0], "o", color=colour, mec=INK, ms=8)


def _shaped(landscape: Landscape, state: tuple[int, ...]) -> Array:
    shape = landscape.graph["shape"]
    return np.reshape(state, shape if math.prod(shape) == len(state) else -1)
