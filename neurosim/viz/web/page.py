"""`to_html`: a replay as one file that needs no server and no network."""

from __future__ import annotations

import base64
import gzip
import html
import json
import os
from pathlib import Path
from string import Template

from neurosim.errors import NeurosimError
from neurosim.files import replacing
from neurosim.viz.scene.layouts import Layout
from neurosim.viz.web.front_end import script, source, style
from neurosim.viz.web.player_data import player_data


def to_html(
    result: object,
    path: str | os.PathLike[str],
    *,
    layout: Layout | None = None,
    title: str | None = None,
) -> Path:
    """Write a web page that replays a run or an edit history, or shows a network.

    The reader can play, step, scrub and zoom, and click a neuron or a synapse for its numbers. The
    file holds its code and its data, so it needs no server. It draws the strongest 600 synapses.

    Parameters
    ----------
    result : Network, Trace, Recall, Playback, Annealing, EditHistory or Replay
        What to show. A `SpikeTrace`, a `DenseRecall` and a `PairRecall` count too. For a
        simulation, give `sim.trace`. A network shows in its present state.
    path : str or path
        The file to write. It must end in .html or .htm.
    layout : {"grid", "ring", "layers", "force", "pos"} or dict, optional
        Where the neurons go, as for `draw`. By default, whichever suits the network.
    title : str, optional
        The page's heading. By default it describes the result or the network.

    Returns
    -------
    pathlib.Path
        The path of the file.

    Examples
    --------
    >>> import neurosim as ns
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     ns.to_html(ns.mlp([2, 3, 1], seed=0), f"{folder}/net.html", title="Layers").name
    'net.html'
    """
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise NeurosimError(f"to_html writes a web page, so {path.name!r} must end in .html.")
    data = player_data(result, layout) | ({} if title is None else {"title": str(title)})
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    page = Template(source("page.html")).substitute(
        title=html.escape(data["title"]),
        style=f"<style>\n{style()}</style>",
        replay=base64.b64encode(packed).decode(),  # in which no name can pass for markup
        script=f'<script type="module">\n{script("page.js")}</script>',
    )
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))
    return path
