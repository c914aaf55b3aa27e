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
    """Write a page that replays a run or an edit history, or shows a network. Returns its path."""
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
