"""The figure for a `Trace`: the neurons' states over time, energy, temperature and edits."""

from collections import defaultdict
from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosim.checks import Array
from neurosim.engine import Trace
from neurosim.graph import Neuron
from neurosim.graph.storage.models import model_of
from neurosim.neurons.threshold import Sign
from neurosim.viz.canvas import LITERAL, chart, figure_of, legend, stack
from neurosim.viz.colours import FAINT, GREY, INK, LINES, POSITIVE, Scale
from neurosim.viz.frames import clock, explain_blanks, moments, show_frames, states_at, strip_height
from neurosim.viz.plotting import plot
from neurosim.viz.replay import Replay
from neurosim.viz.scene.layouts import grids
from neurosim.viz.scene.scene import legible, number

MAX_LANES = 16  # neurons in a timing diagram
MAX_ROWS = 1000  # neurons in a raster
FRAMES = 6


@plot.register
def plot_trace(trace: Trace, ax: Axes | None = None) -> Figure:
    ids, pixels = _everyone(trace), next(iter(grids(trace.network).values()), None)
    has_energy, is_small = bool(np.isfinite(trace.energies).any()), len(ids) <= MAX_LANES
    is_warm = any(temperature > 0 for _, temperature in trace.temperatures)
    if pixels is not None:
        panels = stack(ax, [strip_height(pixels), 2.4] + [1.2] * is_warm)
        times = moments(trace, FRAMES)
        states, captions = states_at(trace, times, pixels), [clock(time) for time in times]
        show_frames(panels[0], list(states), captions, len(times), scale_of(trace))
        explain_blanks(panels[0], trace, list(states))
        charts = panels[1:]
        if not has_energy:
            _raster(charts[0], trace, ids)
    else:
        height = 0.5 * len(ids) + 0.5 if is_small else 3
        charts = panels = stack(ax, [height] + [1.6] * has_energy + [1.2] * is_warm)
        (_timing_diagram if is_small else _raster)(charts[0], trace, ids)
    if has_energy:
        show_energy(charts[-1 - is_warm], trace)
    if is_warm:
        show_temperature(charts[-1], *held(trace, *np.transpose(trace.temperatures)))
    share_time(charts, trace)
    marks = [_mark_edits(panel, trace) for panel in charts]
    legend(charts[0], marks[0], bbox_to_anchor=(1.04, 0.5))
    return figure_of(panels[0])


@plot.register
def plot_replay(replay: Replay, ax: Axes | None = None) -> Figure:
    if replay.history is not None:
        return plot(replay.history, ax)
    above, *below = stack(ax, [4.5] + [1.6] * len(replay.charts))
    for panel, (title, curves) in zip(below, replay.charts.items(), strict=True):
        named = zip(curves.items(), cycle(LINES))
        lines = [(panel.step(*curve, where="post", color=c)[0], name) for (name, curve), c in named]
        chart(panel, legible(title))
        legend(panel, [(line, legible(name)) for line, name in lines if name])
    if below:
        share_time(below, replay.trace)
    figure = plot(replay.trace, above)
    if replay.title and ax is None:
        figure.suptitle(legible(replay.title, 80), color=INK, **LITERAL)
    return figure


def scale_of(trace: Trace) -> Scale:
    """One scale for every state that the run went through."""
    return Scale.of(np.append(trace.first_state, trace.changes["new"]))


def held(trace: Trace, times: Array, values: Array) -> tuple[Array, Array]:
    """The corners of a staircase that goes on to the end of the run."""
    return np.append(times, _end(trace)), np.concatenate([values, values[-1:]])


def show_energy(ax: Axes, trace: Trace) -> None:
    ax.step(*held(trace, trace.times, trace.energies), where="post", color=INK, gid="energy")
    chart(ax, "energy")


def show_temperature(ax: Axes, times: Array, temperatures: Array) -> None:
    ax.step(times, temperatures, where="post", color=POSITIVE, gid="temperature", clip_on=False)
    ax.set_ylim(0, 1.1 * temperatures.max() or 1)
    chart(ax, "temperature")


def share_time(charts: list[Axes], trace: Trace) -> None:
    """Give some charts one time axis, written under the last."""
    for ax in charts[:-1]:
        ax.sharex(charts[-1])
        ax.tick_params(labelbottom=False)
    charts[-1].set_xlabel(f"time ({trace.network.tables.schedule.unit})", color=INK)
    charts[-1].set_xlim(trace.start, _end(trace))


def _end(trace: Trace) -> float:
    """The end of the run, or a little after, so that the last change can be seen."""
    last = float(trace.times[-1])
    return max(trace.end, last + 0.03 * (last - trace.start)) + (trace.end == trace.start)


def _everyone(trace: Trace) -> Array:
    """The ids of the neurons that were there at the start, or that changed later."""
    return np.union1d(trace.first_present.nonzero()[0], trace.changes["neuron"])


def _timing_diagram(ax: Axes, trace: Trace, ids: Array) -> None:
    """A lane for each neuron, in which its line runs between its lowest and highest levels."""
    tables = trace.network.tables
    for lane, id in enumerate(ids.tolist()):
        times, states = held(trace, *trace.history(Neuron(trace.network, id)))
        is_sign = isinstance(model_of(tables, id), Sign)
        scale, floor = Scale() if is_sign else Scale.of(states), -lane - 0.3
        heights = floor + 0.6 * (states - scale.low) / (scale.high - scale.low)
        colour = GREY if tables.neurons["is_input"][id] else INK
        ax.axhline(floor, color=FAINT, linewidth=0.6, zorder=0)
        ax.fill_between(times, floor, heights, step="post", color=colour, alpha=0.15, linewidth=0)
        ax.step(times, heights, where="post", color=colour, gid=tables.names[id])
        for level, height in (scale.low, floor), (scale.high, floor + 0.6):
            style = {"color": GREY, "fontsize": "x-small", "va": "center"}
            ax.text(1.005, height, number(level), style, transform=ax.get_yaxis_transform())
    chart(ax, "")
    ax.set_yticks(-np.arange(len(ids)), [legible(tables.names[id]) for id in ids], **LITERAL)
    ax.tick_params(axis="y", length=0, labelsize="medium")
    ax.set_ylim(0.5 - max(len(ids), 1), 0.5)


def _raster(ax: Axes, trace: Trace, ids: Array) -> None:
    """A row of colour for each neuron, or for an even sample of very many."""
    span = trace.start, _end(trace)
    states = states_at(trace, np.linspace(*span, 400), ids[:: 1 + len(ids) // MAX_ROWS])
    picture, extent = scale_of(trace)(states.T), (*span, len(ids) - 0.5, -0.5)
    ax.imshow(picture, extent=extent, origin="upper", aspect="auto", interpolation="nearest")
    chart(ax, "neuron (dark is active)")


def _mark_edits(ax: Axes, trace: Trace) -> list[tuple[Artist, str]]:
    """A dashed line at each edit, in a colour for each kind. Returns them for the legend."""
    times: dict[str, set[float]] = defaultdict(set)
    for edit in trace.edits:
        kind = f"{edit.action} {edit.attribute or edit.change.part + 's'}"
        if edit.attribute == "clamped" and not edit.is_forgotten:
            kind = "clamp" if edit.new.any() else "release"
        times[kind].add(edit.time)
    times["set state"] -= times["remove neurons"]  # which silences them first
    marks: list[tuple[Artist, str]] = []
    for kind, colour in zip(filter(times.get, times), cycle(LINES)):
        when = times[kind]
        lines = ax.vlines(sorted(when), 0, 1, colour, "dashed", transform=ax.get_xaxis_transform())
        lines.set(linewidth=1, alpha=0.9 if len(when) < 12 else 0.35, gid=kind, zorder=1)
        marks.append((lines, kind))
    return marks
