"""`animate`: a run, or a network's edits, as a GIF."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from neurosim.checks import Array, check_count
from neurosim.engine import Trace
from neurosim.engine.spiking.spike_trace import SpikeTrace
from neurosim.errors import NeurosimError
from neurosim.files import replacing
from neurosim.graph import Network
from neurosim.learning.structure.edit_history import EditHistory
from neurosim.viz.canvas import figure_of, offscreen
from neurosim.viz.colours import INK, Scale
from neurosim.viz.drawing import Drawing, paper_size
from neurosim.viz.frames import as_picture, clock, moments, pixels_of, states_at
from neurosim.viz.plots.dynamics.spikes import FLASH, flashes
from neurosim.viz.plots.dynamics.traces import scale_of
from neurosim.viz.plots.learning.edits import draw_stage, standing
from neurosim.viz.replay import replay
from neurosim.viz.scene.layouts import Layout
from neurosim.viz.scene.scene import Scene, legible
from neurosim.viz.stages import common_scene, stages

Painter: TypeAlias = Callable[[int], list[Artist]]  # sets up one frame, and says what changed


def animate(
    run: object,
    path: str | os.PathLike[str],
    *,
    frames: int = 30,
    layout: Layout | None = None,
) -> Path:
    """Write a run or an edit history as an animated GIF.

    A run on a grid shows as pixels. Anything else shows as its graph, which for a run has its 200
    strongest lines and lacks any parts that were removed.

    Parameters
    ----------
    run : Trace, Recall, Playback, Annealing, EditHistory or Replay
        What to show. A `SpikeTrace`, a `DenseRecall` and a `PairRecall` count too. For a
        simulation, give `sim.trace`.
    path : str or path
        The file to write. It must end in .gif.
    frames : int, default 30
        The most frames, at least 2. They are spread evenly over the changes or the edits, and in a
        spiking run over time.
    layout : {"grid", "ring", "layers", "force", "pos"} or dict, optional
        Where the neurons go, as for `draw`. Given one, a run on a grid shows as its graph too.

    Returns
    -------
    pathlib.Path
        The path of the file.

    Examples
    --------
    >>> import neurosim as ns
    >>> import tempfile
    >>> letters, memory = ns.alphabet(8), ns.Hopfield((8, 8))
    >>> memory.store(letters[:3])
    >>> result = memory.recall(ns.add_noise(letters["A"], 0.1, seed=0), seed=0)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     ns.animate(result, f"{folder}/recall.gif", frames=3).name
    'recall.gif'
    """
    shown, path = replay(run), Path(path)
    if isinstance(run, Network):
        raise NeurosimError(f"animate takes a run, not {type(run).__name__}. Give it `sim.trace`.")
    if path.suffix.lower() != ".gif":
        raise NeurosimError(f"animate writes a GIF, so {path.name!r} must end in .gif.")
    frames = check_count("frames", frames, least=2)
    if shown.history is None:
        scale = (
            FLASH if isinstance(shown.trace, SpikeTrace) else shown.scale or scale_of(shown.trace)
        )
        film, duration = _film_run(shown.trace, frames, layout, scale), 3000
    else:
        film, duration = _film_edits(shown.history, frames, layout), 9000  # with captions to read
    first, *rest = pictures = _one_palette(list(film))
    milliseconds = np.full(len(pictures), np.clip(duration // len(pictures), 60, 700))
    milliseconds[[0, -1]] = 900, 1800
    with replacing(path) as file:
        first.save(
            file, "GIF", save_all=True, append_images=rest, duration=milliseconds.tolist(), loop=0
        )
    return path


def _shown(trace: Trace, times: Array, ids: Array) -> Array:
    if isinstance(trace, SpikeTrace):
        return flashes(trace, times, ids)
    return states_at(trace, times, ids)


def _pixels(trace: Trace, times: Array, ids: Array, scale: Scale) -> tuple[Axes, Painter]:
    states = _shown(trace, times, ids)
    ax = offscreen(3.6, 3.4 * np.clip(len(ids) / ids.shape[1], 0.3, 1.4) + 0.4)
    ax.set_axis_off()
    image = ax.imshow(as_picture(states[0], scale), origin="upper", interpolation="nearest")

    def paint(frame: int) -> list[Artist]:
        image.set_data(as_picture(states[frame], scale))
        return [image]

    return ax, paint


def _graph(trace: Trace, times: Array, layout: Layout | None, scale: Scale) -> tuple[Axes, Painter]:
    scene = Scene(trace.network, layout, limit=200)
    drawing = Drawing(scene, offscreen(*paper_size(scene)), scale)
    drawing.explain("firing" if isinstance(trace, SpikeTrace) else "state", "weight")
    figure_of(drawing.ax).set_dpi(80)
    states = _shown(trace, times, scene.ids)
    return drawing.ax, lambda frame: drawing.show(states[frame])


def _film_run(
    trace: Trace, frames: int, layout: Layout | None, scale: Scale
) -> Iterator[Image.Image]:
    """What stands still is painted once, and each frame on top of that."""
    times = moments(trace, frames)
    if spiking := isinstance(trace, SpikeTrace):  # its silences matter too
        times = np.linspace(trace.start, trace.end, frames)
    if layout is None and (ids := pixels_of(trace.network)) is not None:
        ax, paint = _pixels(trace, times, ids, scale)
    else:
        ax, paint = _graph(trace, times, layout, scale)
    figure = figure_of(ax)
    canvas, title = FigureCanvasAgg(figure), figure.suptitle("t = 0", color=INK)
    for artist in [*paint(0), title]:
        artist.set_animated(True)  # which leaves it out of the background
    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)
    for frame, time in enumerate(times):
        canvas.restore_region(background)
        title.set_text(clock(time) + " ms" * spiking)
        for artist in [*paint(frame), title]:
            figure.draw_artist(artist)
        yield _photograph(canvas)


def _film_edits(history: EditHistory, frames: int, layout: Layout | None) -> Iterator[Image.Image]:
    ax = offscreen(*paper_size(common_scene(history, layout)))
    canvas = FigureCanvasAgg(figure_of(ax))
    canvas.figure.set(dpi=80, layout_engine="none")  # or each caption would shift the picture
    ax.set_position((0.02, 0.02, 0.96, 0.96 - 0.8 / canvas.figure.get_figheight()))
    for stage in stages(history, frames, layout):
        ax.clear()
        deed = legible(stage.step.deed, longest=60)
        draw_stage(stage, ax, f"{deed}\n{standing(stage, history)}")
        canvas.draw()
        yield _photograph(canvas)


def _photograph(canvas: FigureCanvasAgg) -> Image.Image:
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """With the same colours in every frame, the file need hold only the pixels that change."""
    sample = np.concatenate([np.asarray(frame)[::3, ::3] for frame in frames])
    palette = Image.fromarray(sample).quantize(128, Image.Quantize.FASTOCTREE)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
