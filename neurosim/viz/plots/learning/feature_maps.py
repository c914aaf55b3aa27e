"""`plot_filters` and `plot_maps`: what a convolution looks for, and where it finds it."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from neurosim.checks import Array, as_finite
from neurosim.engine.flowing.propagation import activity
from neurosim.errors import NeurosimError
from neurosim.graph import Group
from neurosim.models.convolution import filters
from neurosim.viz.canvas import figure_of
from neurosim.viz.colours import GREY
from neurosim.viz.plots.learning.fields import signed_sheet
from neurosim.viz.plotting import MAX_SHEET

ROW = 8  # pictures


def plot_filters(maps: Group, ax: Axes | None = None) -> Figure:
    """Draw the first 100 filters of a convolution, on one scale: orange excites, blue inhibits.

    With several channels below, each has a row, and "2.5" is filter 2 on channel 5.

    Parameters
    ----------
    maps : Group
        A group that `convolve` made.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, in a new pyplot figure.

    Returns
    -------
    matplotlib.figure.Figure
    """
    weights = np.moveaxis(filters(_picture_group(maps)), 3, 0)  # channel, filter, row, column
    channels, count, size, _ = weights.shape
    captions = [
        f"{k}.{channel}" if channels > 1 else f"filter {k}"
        for channel, k in np.ndindex(channels, count)
    ]
    columns = min(count, 2 * ROW if channels > 1 else ROW)
    return _sheet(ax, weights.reshape(-1, size, size), captions, "weight", columns)


def plot_maps(maps: Group, example: ArrayLike, ax: Axes | None = None) -> Figure:
    """Draw the first 100 channels of a group as they respond to one example, on one scale.

    A removed neuron shows as 0.

    Parameters
    ----------
    maps : Group
        A group with rows and columns, such as `convolve` or `pool` makes.
    example : array_like
        A value for each of the network's inputs, flat or as a picture.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, in a new pyplot figure.

    Returns
    -------
    matplotlib.figure.Figure
    """
    net, picture = _picture_group(maps).network, as_finite("example", example)
    if picture.size != len(net.inputs):
        raise NeurosimError(
            f"plot_maps takes one example of {len(net.inputs):,} inputs, "
            f"not an array of shape {picture.shape}."
        )
    outputs = np.zeros(net.tables.neurons.count)
    outputs[maps.ids] = activity(net, picture.reshape(1, -1))[maps][0]
    channels = np.moveaxis(np.atleast_3d(outputs[maps.layout]), 2, 0)
    captions = [f"map {k}" for k in range(len(channels))]
    return _sheet(ax, channels, captions, "output", min(len(channels), ROW))


def _picture_group(maps: Group) -> Group:
    if not isinstance(maps, Group) or len(maps.shape) not in (2, 3):
        raise NeurosimError(f"maps must be a group with rows and columns, not {maps!r}.")
    return maps


def _sheet(
    ax: Axes | None, pictures: Array, captions: list[str], quantity: str, columns: int
) -> Figure:
    ax = signed_sheet(ax, pictures[:MAX_SHEET], captions[:MAX_SHEET], quantity, columns)
    if len(pictures) > MAX_SHEET:
        ax.set_title(f"The first {MAX_SHEET} of {len(pictures):,}", color=GREY)
    return figure_of(ax)
