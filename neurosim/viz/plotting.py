"""`plot`: the usual figure for a result. Each kind of result registers its own."""

from __future__ import annotations

import math
from functools import singledispatch

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.patterns import Patterns
from neurosim.viz.canvas import axes, figure_of
from neurosim.viz.colours import GREY
from neurosim.viz.frames import as_picture, show_frames
from neurosim.viz.replay import has_replay, replay

MAX_SHEET = 100  # patterns


@singledispatch
def plot(result: object, ax: Axes | None = None) -> Figure:
    """Draw a result in a new figure, or in the place of `ax`, and return the figure."""
    if has_replay(result) and not isinstance(result, Network):
        return plot(replay(result), ax)
    known = ", ".join(sorted(kind.__name__ for kind in plot.registry if kind is not object))
    hint = " For a network, use draw." if isinstance(result, Network) else ""
    raise NeurosimError(f"plot takes one of {known}, not {type(result).__name__}.{hint}")


@plot.register
def contact_sheet(patterns: Patterns, ax: Axes | None = None) -> Figure:
    if not len(patterns):
        raise NeurosimError("There are no patterns to plot.")
    shown = patterns[:MAX_SHEET]
    height, width = as_picture(shown[0]).shape[:2]
    columns = len(shown) if len(shown) <= 6 else math.ceil(math.sqrt(2.6 * len(shown)))
    side = min(1.8, 10 / columns)
    rows = math.ceil(len(shown) / columns)
    ax = axes(ax, side * columns, rows * (side * min(height / width, 1.5) + 0.3) + 0.2)
    show_frames(ax, list(shown), shown.names, columns)
    if len(shown) < len(patterns):
        ax.set_title(f"The first {len(shown)} of {len(patterns):,} patterns", color=GREY)
    return figure_of(ax)
