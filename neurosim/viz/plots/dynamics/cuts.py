"""`draw_cut`: a network as two sides, on and off, and the edges that run between them."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from neurosim.checks import Array, check_count
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.viz.canvas import axes, legend
from neurosim.viz.colours import GREY, INK, PAPER, POSITIVE, Scale
from neurosim.viz.drawing import Drawing, paper_size
from neurosim.viz.scene.layouts import Layout, choose, grids
from neurosim.viz.scene.scene import MAX_LINES, Scene


def draw_cut(
    net: Network, ax: Axes | None = None, *, layout: Layout | None = None, limit: int = MAX_LINES
) -> Axes:
    """Draw a network with the edges between an on and an off neuron in orange, and the rest grey.

    A neuron is on if its state is above 0. An edge's width gives its weight's size, not its sign.

    Parameters
    ----------
    net : Network
        A network of on and off neurons, such as a `Boltzmann` after annealing.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, in a new pyplot figure.
    layout : {"grid", "ring", "layers", "force", "pos"} or dict, optional
        Where the neurons go, as for `draw`. By default, a large or dense graph with no shape of its
        own becomes two discs, one for each side.
    limit : int, default 600
        Of more edges than this, a random sample is shown. The legend counts them all.

    Returns
    -------
    matplotlib.axes.Axes
    """
    if not isinstance(net, Network):
        raise NeurosimError(f"draw_cut takes a network, not {type(net).__name__}.")
    on, listing = net.state > 0, net.synapses.listing()
    if layout is None and choose(net) == "grid" and not grids(net):
        layout = dict(zip(net.neurons, _two_discs(on), strict=True))
    alike = np.ones(net.tables.synapses.count)  # so that none is preferred
    scene = Scene(net, layout, alike, check_count("limit", limit, least=0), numbers=False)
    sides = net.tables.mask(net.neurons.ids[on])
    is_cut = sides[scene.lines.sources] != sides[scene.lines.targets]
    strengths = np.abs(net.tables.synapses["weight"][scene.lines.ids])
    scene.widths *= 0.4 + 0.6 * strengths / (strengths.max(initial=0) or 1)
    scene.colours[:, :3] = np.where(is_cut[:, None], to_rgba(POSITIVE)[:3], to_rgba(GREY)[:3])
    scene.note = scene.note and f"{len(is_cut):,} of the edges, chosen at random"
    drawing = Drawing(scene, axes(ax, *paper_size(scene)), Scale(0, 1))
    drawing.show(on.astype(float))

    crossing = sides[listing.sources] != sides[listing.targets]
    share = crossing.mean() if len(crossing) else 0
    entries: list[tuple[Any, str]] = [
        (Patch(fc=INK, ec=INK), f"on: {on.sum():,}"),
        (Patch(fc=PAPER, ec=INK), f"off: {(~on).sum():,}"),
        (Line2D([], [], color=POSITIVE, linewidth=2.5), f"cut: {share:.0%} of the edges"),
        (Line2D([], [], color=GREY, linewidth=2.5), "not cut"),
    ]
    legend(drawing.ax, entries, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2)
    return drawing.ax


def _two_discs(on: Array) -> Array:
    """An (x, y) for each neuron. Each side fills a disc, as seeds fill a sunflower."""
    rank = np.where(on, on.cumsum(), (~on).cumsum())
    golden_angle, apart = np.pi * (3 - np.sqrt(5)), 1.5 * np.sqrt(rank.max())
    places = np.sqrt(rank) * np.exp(1j * golden_angle * rank) + np.where(on, -apart, apart)
    return np.column_stack([places.real, places.imag])
