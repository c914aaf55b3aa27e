"""The figures for what a memory made of a cue: a filmstrip, over what explains it."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosim.checks import Array
from neurosim.models import Recall
from neurosim.models.dense_memory import DenseRecall
from neurosim.models.sequence_memory import Playback
from neurosim.viz.canvas import LITERAL, chart, figure_of, inches, legend, stack
from neurosim.viz.colours import FAINT, GREY, INK, LINES, Scale
from neurosim.viz.frames import (
    BIPOLAR,
    arranged,
    clock,
    explain_blanks,
    moments,
    pixels_of,
    show_frames,
    states_at,
    strip_height,
)
from neurosim.viz.plots.dynamics.traces import FRAMES, held, share_time, show_energy
from neurosim.viz.plotting import plot
from neurosim.viz.replay import replay
from neurosim.viz.scene.scene import legible

MAX_FAINT = 50  # overlaps that are drawn without a name
MAX_BEATS = 11  # in a filmstrip


@plot.register
def plot_recall(recall: Recall, ax: Axes | None = None) -> Figure:
    trace, pixels = recall.trace, np.arange(recall.cue.size).reshape(recall.cue.shape)
    ids = pixels if (picture := pixels_of(trace.network)) is None else picture
    strip, energy, overlaps = stack(ax, [strip_height(ids), 1.5, 1.9])
    times = _show_course(strip, recall, ids, arranged(recall.cue, ids), arranged(recall.state, ids))
    show_energy(energy, trace)
    energy.plot(times, trace.energies[trace.times.searchsorted(times, "right") - 1], ".", color=INK)
    _show_overlaps(overlaps, recall, pixels.ravel())
    share_time([energy, overlaps], trace)
    return figure_of(strip)


@plot.register
def plot_dense_recall(recall: DenseRecall, ax: Axes | None = None) -> Figure:
    """Under the filmstrip are the stored patterns whose hidden neurons are the most active."""
    shape, stored, scale = recall.cue.shape, recall.stored, replay(recall).scale
    strip, rivals = stack(ax, [1.3 * strip_height(recall.cue), strip_height(recall.cue)])
    ids = np.arange(recall.cue.size).reshape(shape)
    [result] = states_at(recall.trace, recall.trace.times[-1:], ids)
    _show_course(strip, recall, ids, recall.cue, result, scale)
    best = np.lexsort([-recall.overlaps, -recall.shares])[:FRAMES]
    pictures, names = stored.patterns[best].reshape(-1, *shape), [stored.names[k] for k in best]
    shares = [f"{share:.0%}" for share in recall.shares[best]]
    show_frames(rivals, list(pictures), names, len(best), scale, shares)
    rivals.set_title("The nearest stored patterns, and their shares of the result", color=GREY)
    return figure_of(strip)


@plot.register
def plot_playback(playback: Playback, ax: Axes | None = None) -> Figure:
    frames = [playback.cue, *playback.states[:MAX_BEATS]]
    strip, overlaps = stack(ax, [strip_height(playback.cue) * min(1, 8 / len(frames)), 2.2])
    states = [np.where(frame == 0, np.nan, frame) for frame in frames]
    captions = [f"{beat}: {name}" for beat, name in enumerate(playback.names[:MAX_BEATS], 1)]
    show_frames(strip, states, ["cue", *captions], len(states))
    explain_blanks(strip, playback.trace, states)
    strip.set_title("The cue, and what followed it beat by beat", color=INK)

    beats, entries = np.arange(1, len(playback.states) + 1), list[tuple[Artist, str]]()
    played = dict.fromkeys(playback.overlaps.argmax(axis=1).tolist())
    overlaps.plot(beats, playback.overlaps[:, :MAX_FAINT], color=FAINT, linewidth=0.8)
    for index, colour in zip(list(played)[: len(LINES)], LINES, strict=False):
        [line] = overlaps.plot(beats, playback.overlaps[:, index], "o-", color=colour)
        entries.append((line, legible(playback.stored_names[index], 20)))
    if len(playback.stored_names) > len(entries):
        entries.append((overlaps.lines[0], "others"))
    legend(overlaps, entries)
    chart(overlaps, "overlap")
    overlaps.set_xlabel("beat", color=INK)
    overlaps.locator_params("x", integer=True)
    return figure_of(strip)


def _show_course(
    ax: Axes, recall: Recall, ids: Array, cue: Array, result: Array, scale: Scale | None = BIPOLAR
) -> Array:
    """A filmstrip under the verdict. Returns the times of the frames between cue and result."""
    size = "large" if inches(ax)[0] > 5 else "small"
    times = moments(recall.trace, FRAMES)[1:-1]
    states = [cue, *states_at(recall.trace, times, ids), result]
    show_frames(ax, states, ["cue", *map(clock, times), "result"], len(states), scale)
    explain_blanks(ax, recall.trace, states)
    finding = legible(recall.finding, 80)
    title = f"{finding[0].upper()}{finding[1:]}\n{recall.course}"
    ax.set_title(title, color=INK, fontsize=size, **LITERAL)
    return times


def _show_overlaps(ax: Axes, recall: Recall, pixels: Array) -> None:
    """The patterns nearest to the result, and the one nearest to the cue, get names."""
    trace, stored = recall.trace, recall.stored
    times = moments(trace, int(np.clip(5_000_000 // len(pixels), 10, 300)))
    states = np.nan_to_num(states_at(trace, times, pixels))
    times, overlaps = held(trace, times, stored.overlaps(states))
    ranking = np.argsort(-np.abs(recall.overlaps), kind="stable").tolist()
    at_first = np.argsort(-np.abs(overlaps[0]), kind="stable").tolist()
    named = list(dict.fromkeys([*ranking[:3], *at_first[:1]]))
    others = [index for index in ranking if index not in named][:MAX_FAINT]

    entries: list[tuple[Artist, str]] = []
    faint = ax.step(times, overlaps[:, others], where="post", color=FAINT, linewidth=0.8)
    for rank, (index, colour) in enumerate(zip(named, LINES, strict=False)):
        [line] = ax.step(times, overlaps[:, index], where="post", color=colour, zorder=9 - rank)
        line.set_linewidth(1.5 if rank else 2.5)
        entries.append((line, legible(stored.names[index], 20)))
    legend(ax, entries + [(line, "others") for line in faint[:1]])
    ax.set_ylim(min(0, overlaps.min(initial=0)) - 0.05, 1.05)
    chart(ax, "overlap")
