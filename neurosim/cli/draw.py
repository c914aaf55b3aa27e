"""`neurosim draw`: a picture of a saved network."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import neurosim as ns
from neurosim.checks import check_option
from neurosim.cli.output import DEFAULT_FOLDER, drafts, make_room
from neurosim.cli.terminal import say

FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp", ".html")


@click.command()
@click.argument("network", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .png, .svg, .pdf, .jpg or .webp, or an .html page.  [default: out/NETWORK.png]",
)
@click.option(
    "--layout",
    type=click.Choice(["grid", "ring", "layers", "force"]),
    help="How to place the neurons.  [default: whichever suits]",
)
def draw(network: Path, out: Path | None, layout: Any) -> None:
    """Draw a saved network.

    NETWORK is a file written by `neurosim recall` or `anneal`, or by `ns.save` in Python.

    \b
    Examples:
      neurosim draw out/network.npz
      neurosim draw xor.npz --layout ring --out slides/xor.svg
    """
    out = out or DEFAULT_FOLDER / f"{network.stem}.png"
    check_option("The ending of --out", out.suffix.lower(), FORMATS)
    net = ns.load(network)
    make_room([out], inputs=[network])
    write = ns.to_html if out.suffix.lower() == ".html" else write_drawing
    with drafts({"picture": out}) as draft:
        write(net, draft["picture"], layout=layout)
    say(f"Wrote {out}")


def write_drawing(
    net: ns.Network, path: Path, painter: Callable[..., Any] | None = None, **options: Any
) -> None:
    from neurosim.viz.canvas import figure_of, offscreen

    ax = offscreen(9, 7.5)
    figure_of(ax).set_layout_engine("none")  # the picture is cropped instead
    figure_of((painter or ns.draw)(net, ax, **options)).savefig(path, dpi=150, bbox_inches="tight")
