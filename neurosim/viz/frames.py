"""States as little pictures: which moments of a run to show, and a sheet or strip of them."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch, Rectangle

from neurosim.checks import Array
from neurosim.engine import Trace
from neurosim.graph import Network
from neurosim.models import Bidirectional, DenseMemory
from neurosim.neurons.threshold import Sign
from neurosim.viz.canvas import LITERAL, inches, legend
from neurosim.viz.colours import FAINT, INK, UNKNOWN, Scale
from neurosim.viz.scene.layouts import grids
from neurosim.viz.scene.scene import legible

BIPOLAR = Scale()
GAP = np.inf  # in a picture of states: a place with no neuron, which stays clear


def moments(trace: Trace, count: int) -> Array:
    """Up to `count` times from the start to the last change, with as many changes between each."""
    times = np.unique(trace.times)
    if len(trace) and trace.times[1] == trace.start:  # also show how it was before that
        times = np.append(trace.start - 1e-9, times)
    return times[np.linspace(0, len(times) - 1, min(count, len(times))).round().astype(int)]


def clock(time: float) -> str:
    return f"t = {round(time)}" if abs(time - round(time)) < 1e-6 else f"t = {time:.2f}"


def pixels_of(net: Network) -> Array | None:
    """The ids that make a network's picture, if it has one. A pair's sides have −1 around them."""
    if isinstance(net, DenseMemory) and is_colour(net.tables.groups["pixels"]):
        return net.tables.groups["pixels"]
    if not isinstance(net, Bidirectional):
        is_input = net.tables.neurons["is_input"]  # a picture that is only read shows nothing
        return next((ids for ids in grids(net).values() if not is_input[ids].all()), None)
    sides = [_wrapped(net.tables.groups[side], -1) for side in ("left", "right")]
    spare = max(map(len, sides)) - np.array([*map(len, sides)])
    left, right = (
        np.pad(side, [(rows // 2, rows - rows // 2), (0, 0)], constant_values=-1)
        for side, rows in zip(sides, spare, strict=True)
    )
    return np.hstack([left, np.full((len(left), 1 + len(left) // 12), -1), right])


def states_at(trace: Trace, times: Array, ids: Array) -> Array:
    """The states of some neurons, in the shape of `ids`. A sign neuron at 0 is unknown: NaN."""
    states = trace.states_by_id(times)[:, ids]
    is_sign = trace.network.tables.has_model(Sign, ids)
    return np.where(ids < 0, GAP, np.where(is_sign & (states == 0), np.nan, states))


def arranged(state: Array, ids: Array) -> Array:
    """A memory's state in the shape of `ids`. Its zeros are unknown: NaN."""
    return np.where(ids < 0, GAP, np.where(state == 0, np.nan, state).ravel()[ids])


def is_colour(pixels: Array) -> bool:
    return pixels.shape[2:] == (3,)


def as_picture(state: Array, scale: Scale = BIPOLAR) -> Array:
    """A state as RGBA pixels."""
    state = np.asarray(state, float)
    if is_colour(state) and scale.low >= 0:
        light = np.clip((state - scale.low) / (scale.high - scale.low), 0, 1)
        light[np.isnan(state).any(axis=2)] = to_rgb(UNKNOWN)
        return np.dstack([light, np.ones(state.shape[:2])])
    rows = _wrapped(state.reshape(len(state), -1) if state.ndim > 2 else state, GAP)
    return np.where(rows[..., None] == GAP, 0, scale(rows))


def _wrapped(values: Array, filler: float) -> Array:
    """Values in rows. A long flat list is wrapped, like text, into a square."""
    columns = values.shape[-1]
    if values.ndim == 1 and columns > 12:
        columns = math.ceil(math.sqrt(columns))
    return np.append(values, np.full(-values.size % columns, filler)).reshape(-1, columns)


def strip_height(state: Array) -> float:
    """In inches, for a filmstrip of such states."""
    rows, columns, _ = as_picture(state, Scale(0, 1)).shape
    return 0.45 + 1.3 * min(rows / columns, 1.3)


def show_frames(
    ax: Axes,
    states: Sequence[Array],
    captions: Sequence[str],
    columns: int,
    scale: Scale | None = None,
    notes: Sequence[str] = (),
) -> None:
    """States of one shape in rows, each over its caption and any note. A frame is 1 wide."""
    scale = scale or Scale.of(np.array(states))
    pictures = [as_picture(state, scale) for state in states]
    height, rows = len(pictures[0]) / pictures[0].shape[1], math.ceil(len(states) / columns)
    across, down = 1.12, height + 0.3 * max(height, 1)
    ax.set_axis_off()
    width = min(inches(ax)[0] / columns, inches(ax)[1] / rows / down * across)
    size = np.clip(13 * width, 6, 11)
    style = {"ha": "center", "va": "top", "fontsize": size, "color": INK, **LITERAL}
    for k, (picture, caption) in enumerate(zip(pictures, captions, strict=True)):
        x, y = k % columns * across, -(k // columns) * down
        extent = x, x + 1, y - height, y
        ax.imshow(picture, extent=extent, origin="upper", interpolation="nearest")
        ax.add_patch(Rectangle((x, y), 1, -height, fill=False, edgecolor=FAINT, clip_on=False))
        words = "\n".join([legible(caption, max(10, int(125 * width / size))), *notes[k : k + 1]])
        ax.annotate(words, (x + 0.5, y - height), (0, -4), textcoords="offset points", **style)
    ax.set(xlim=(0, (columns - 1) * across + 1), ylim=(-rows * down, 0), aspect="equal")


def explain_blanks(ax: Axes, trace: Trace, states: Sequence[Array]) -> None:
    if any(np.isnan(state).any() for state in states):
        is_whole = trace.network.tables.neurons["present"].all()
        legend(ax, [(Patch(color=UNKNOWN), "unknown" if is_whole else "removed\nor unknown")])
