"""`plot_decision`: a network's answer at every point of a plane, and where that answer changes."""

from __future__ import annotations

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from neurosim.checks import Array, check_count, check_number
from neurosim.engine.flowing.examples import as_data, as_inputs
from neurosim.engine.flowing.propagation import predict
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.viz import canvas
from neurosim.viz.canvas import LITERAL, axes, chart, figure_of
from neurosim.viz.colours import INK, LINES, NEGATIVE, POSITIVE, Scale
from neurosim.viz.plots.learning.activations import as_span
from neurosim.viz.scene.scene import legible, number
from neurosim.viz.signed_colours import colour_bar, signed

LEVELS = {"step": (0, 1), "logistic": (0, 1), "sign": (-1, 1), "tanh": (-1, 1)}
HUES = (NEGATIVE, POSITIVE, *LINES[2:])
MARKERS = "o^sDvPX"
TINT = 0.5  # the plane is paler than the examples on it


def plot_decision(
    net: Network,
    X: ArrayLike | None = None,
    Y: ArrayLike | None = None,
    ax: Axes | None = None,
    *,
    span: tuple[float, float] | None = None,
    threshold: float | None = None,
    resolution: int = 200,
    legend: bool = True,
) -> Figure:
    """Colour the plane of a network's two inputs by its output, or by its most active output.

    One output runs from blue through white to orange, with a line where it crosses the threshold.
    With several, each point has the hue of the winner, and is paler where that wins narrowly.

    Parameters
    ----------
    net : Network
        A flowing network with two inputs and no delays.
    X, Y : array_like, optional
        Examples to mark, as for `train`. With Y, each class has its own marker.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, in a new pyplot figure.
    span : (float, float), optional
        The lowest and highest value of both inputs. By default, just beyond X, or beyond 0 to 1.
    threshold : float, optional
        Where one output's boundary lies. By default, halfway between the ends of Y. With no Y, or
        for a step or sign neuron, it is halfway between the output's low and high.
    resolution : int, default 200
        The points along each side.
    legend : bool, default True
        Whether to add the legend and the colour bar.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import neurosim as ns
    >>> import matplotlib.pyplot as plt
    >>> X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> plt.close(ns.plot_decision(ns.mlp([2, 4, 1], seed=0), X, Y))
    """
    points, targets = _examples(net, X, Y)
    low, high = _corners(points, span)
    xs, ys = np.linspace(low, high, check_count("resolution", resolution, 2)).T
    plane = np.stack(np.meshgrid(xs, ys), axis=-1)
    outputs = predict(net, plane.reshape(-1, 2)).reshape(len(ys), len(xs), -1)
    scale = _scale(net, outputs, targets, threshold) if outputs.shape[-1] == 1 else None
    if scale:
        middle = (scale.low + scale.high) / 2
        picture, leads = scale(outputs[..., 0]), outputs - middle
        classes, names = (targets[:, 0] > middle).astype(int), _sides(targets, middle)
    else:
        picture, leads = _territories(outputs)
        classes, names = targets.argmax(axis=1), [f"class {k}" for k in range(len(net.outputs))]

    ax = axes(ax, 5.8, 5.2)
    extent = xs[0], xs[-1], ys[0], ys[-1]
    ax.imshow(picture, extent=extent, origin="lower", aspect="auto", interpolation="bilinear")
    borders = [lead for lead in np.moveaxis(leads, -1, 0) if lead.min() < 0 < lead.max()]
    for lead in borders:
        ax.contour(xs, ys, lead, [0], colors=INK, linewidths=1.6)
    entries = _mark(ax, points, classes, names)
    entries += [(Line2D([], [], color=INK), "boundary")] * bool(borders)
    chart(ax, "")
    for axis, neuron in (ax.xaxis, net.inputs[0]), (ax.yaxis, net.inputs[1]):
        axis.set_label_text(legible(neuron.name), color=INK, **LITERAL)
    ax.set(xlim=extent[:2], ylim=extent[2:], box_aspect=1)
    if legend:
        canvas.legend(ax, entries, loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=4)
        if scale:
            colour_bar(ax, scale, "output")
    return figure_of(ax)


def _examples(net: Network, X: ArrayLike | None, Y: ArrayLike | None) -> tuple[Array, Array]:
    """A row for each point, and a row for each target. Either may have no rows."""
    if not isinstance(net, Network) or len(net.inputs) != 2 or net.tables.longest_delay:
        raise NeurosimError(f"plot_decision needs two inputs and no delays, but got {net!r}.")
    none = np.zeros((0, max(len(net.outputs), 1)))
    if X is None:
        if Y is not None:
            raise NeurosimError("Y needs the X that it belongs to.")
        return np.zeros((0, 2)), none
    if Y is None:
        return as_inputs(net.tables, X)[0].X[:, -1], none
    data, _ = as_data(net.tables, X, Y, "mse")
    known = ~np.isnan(data.Y[:, -1]).any(axis=1)
    return data.X[known, -1], data.Y[known, -1]


def _corners(points: Array, span: tuple[float, float] | None) -> Array:
    """The lower left and the upper right."""
    if span is not None:
        return np.outer(as_span(span), [1, 1])
    points = points if len(points) else np.eye(2)
    size = np.ptp(points, axis=0)
    margin = np.where(size > 0, size, 1) * (0.25 if len(points) < 10 else 0.08)
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def _scale(net: Network, outputs: Array, targets: Array, threshold: float | None) -> Scale:
    """Colours for one output, with white at its boundary."""
    kind = str(net.outputs[0].activation)
    low, high = LEVELS.get(kind, (outputs.min(), outputs.max()))
    if targets.size and np.ptp(targets) and kind not in ("step", "sign"):
        low, high = targets.min(), targets.max()
    middle = (low + high) / 2 if threshold is None else check_number("threshold", threshold)
    reach = max(high - middle, middle - low) or 1.0
    return Scale(middle - reach, middle + reach, signed(TINT))


def _sides(targets: Array, middle: float) -> list[str]:
    levels = np.unique(targets)
    sides = {"≤": levels[levels <= middle], ">": levels[levels > middle]}
    return [
        f"target {number(side[0])}" if len(side) == 1 else f"target {sign} {number(middle)}"
        for sign, side in sides.items()
    ]


def _territories(outputs: Array) -> tuple[Array, Array]:
    """Each winner's hue, paler where it wins narrowly; and each output's lead over its rivals."""
    ranked = np.sort(outputs, axis=-1)
    best, second = ranked[..., -1:], ranked[..., -2:-1]
    picture = to_rgba_array(HUES)[outputs.argmax(axis=-1) % len(HUES)]
    picture[..., 3:] = TINT * np.sqrt((best - second) / ((best - second).max() or 1))
    return picture, outputs - np.where(outputs == best, second, best)


def _mark(ax: Axes, points: Array, classes: Array, names: list[str]) -> list[tuple[Artist, str]]:
    """Each class has its own shape as well as its own hue."""
    size = np.clip(600 / np.sqrt(len(points) + 1), 12, 140)
    style: dict[str, Any] = {"s": size, "edgecolor": "white", "linewidth": 0.7, "zorder": 3}
    if not len(classes):
        ax.scatter(*points.T, color=INK, **style)
        return []
    return [
        (ax.scatter(*points[classes == k].T, color=hue, marker=marker, **style), name)
        for k, (name, hue, marker) in enumerate(zip(names, cycle(HUES), cycle(MARKERS)))
        if k in classes
    ]
