"""`plot_fields`: each neuron's incoming weights as a picture, which shows what excites it."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosim.checks import Array
from neurosim.errors import NeurosimError
from neurosim.graph import Network, Neuron
from neurosim.graph.network import Shape, as_shape
from neurosim.graph.neuron import Neurons
from neurosim.viz.canvas import axes, figure_of
from neurosim.viz.colours import GREY, Scale
from neurosim.viz.frames import as_picture, show_frames
from neurosim.viz.plotting import MAX_SHEET
from neurosim.viz.signed_colours import colour_bar, signed


def plot_fields(
    neurons: Neurons | Iterable[Neurons], shape: Shape | None = None, ax: Axes | None = None
) -> Figure:
    """Draw the weights that reach each neuron, laid out like the group that they come from.

    The pictures share one scale: orange excites, blue inhibits, and white is zero or no synapse.
    Of several groups with rows and columns, the one that feeds the neurons most is shown.

    Parameters
    ----------
    neurons : Group, Neuron or a list of them
        Whose incoming weights to draw. The first 100 get a picture.
    shape : (int, int), optional
        The (rows, columns) of the sources, if their group has none of its own. With neither, more
        than 12 weights are wrapped into a square.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, in a new pyplot figure.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import neurosim as ns
    >>> import matplotlib.pyplot as plt
    >>> plt.close(ns.plot_fields(ns.mlp([(8, 8), 4, 2], seed=0).groups["hidden"]))
    """
    parts = list(neurons) if isinstance(neurons, Iterable) else [neurons]
    if not parts or not all(isinstance(part, Neurons) for part in parts):
        raise NeurosimError(f"plot_fields takes a group, or some neurons, not {neurons!r}.")
    net = parts[0].network
    ids = net.ids_of(parts)
    shown = [Neuron(net, id) for id in ids[:MAX_SHEET].tolist()]
    weights, feeds = np.zeros((len(shown), net.tables.neurons.count)), net.tables.mask(ids[:0])
    for row, neuron in zip(weights, shown, strict=True):
        sources = neuron.incoming.listing().sources
        row[sources], feeds[sources] = neuron.incoming.weight, True
    fields = weights[:, _retina(net, feeds, shape)]

    ax = signed_sheet(ax, fields, [neuron.name for neuron in shown], "weight")
    if len(shown) < len(ids):
        ax.set_title(f"The first {len(shown)} of {len(ids):,} neurons", color=GREY)
    return figure_of(ax)


def signed_sheet(
    ax: Axes | None, pictures: Array, captions: list[str], quantity: str, columns: int = 0
) -> Axes:
    """Pictures in rows, on one scale from blue to orange, with its colour bar."""
    count, (height, width) = len(pictures), as_picture(pictures[0]).shape[:2]
    columns = columns or min(count, math.ceil(math.sqrt(2 * count * height / width)))
    side, rows = min(1.6, 10 / columns), math.ceil(count / columns)
    ax = axes(ax, side * columns + 1, rows * side * (min(height / width, 1.5) + 0.2) + 0.4)
    reach = float(np.abs(pictures).max()) or 1.0
    scale = Scale(-reach, reach, signed())
    show_frames(ax, list(pictures), captions, columns, scale)
    colour_bar(ax, scale, quantity)
    return ax


def _retina(net: Network, feeds: Array, shape: Shape | None) -> Array:
    """The ids of the sources to show, in the shape of the picture.

    They are the group of a fitting shape that holds the most sources, or else all the sources.
    """
    if not feeds.any():
        raise NeurosimError("No synapse leads to these neurons, so they have no field.")
    sources, groups = feeds.nonzero()[0], net.tables.groups.values()
    feeding = sorted((ids for ids in groups if feeds[ids].any()), key=lambda i: -feeds[i].sum())
    if shape is None:
        whole = (ids for ids in feeding if feeds[ids].sum() == len(sources))
        found = next((ids for ids in feeding if ids.ndim == 2), next(whole, sources))
        return found if found.ndim == 2 else found.ravel()
    shape = as_shape(shape)
    for ids in [*feeding, sources]:
        if ids.size == math.prod(shape) and len(shape) <= 2:
            return ids.reshape(shape)
    raise NeurosimError(
        f"shape must be (rows, columns) for the {len(sources):,} neurons that feed these, "
        f"or for a group among them, not {shape}."
    )
