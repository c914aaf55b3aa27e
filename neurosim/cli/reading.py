"""The patterns that a command line names, with a note of anything that was done to them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from PIL import Image

import neurosim as ns
from neurosim.checks import Array
from neurosim.cli.output import same
from neurosim.cli.terminal import note
from neurosim.io.pictures.ink import Ink
from neurosim.learning.storage import LOW_RANK


def most_pixels(rule: object, cue: Path | None, ink: Ink) -> int:
    """Unless a shape is given. A rule that has no factors needs the square of this in weights.

    A thin scribble would miss its drawing altogether at a finer grain.
    """
    is_picture = cue is not None and _largest_picture([cue]) >= 4 * 32 * 32
    if cue and is_picture and is_scribble(cue, ns.read_cue(cue, (32, 32), ink=ink)):
        return 32 * 32
    return 128 * 128 if rule is None or rule in LOW_RANK else 32 * 32


def parse_shape(text: str) -> tuple[int, int]:
    """(rows, columns) from "32x24", or from "32" for a square."""
    if not (match := re.fullmatch(r"([1-9]\d*)(?:[x×,]([1-9]\d*))?", text.strip().lower())):
        raise click.BadParameter(f"{text!r} is not ROWSxCOLUMNS, such as 32x32.")
    return int(match[1]), int(match[2] or match[1])


def read_stored(
    paths: Sequence[Path],
    shape: tuple[int, int] | None,
    cue: Path | None,
    ink: Ink,
    grey: bool,
    most: int,
) -> ns.Patterns:
    """The patterns to store: the user's own, or else the alphabet."""
    if not paths:
        return ns.alphabet(shape or (32, 32))
    read: Any = ns.read_pictures if grey else ns.read_patterns
    patterns = read(paths, shape, max_pixels=most, ink=_ink(ink, grey), skip=cue)
    if shape is None and _largest_picture(paths) > max(most, math.prod(patterns.shape)):
        size = "x".join(map(str, patterns.shape))
        note(f"Large pictures were shrunk to {size} pixels. Give --shape for another size.")
    if cue and any(same(cue, path) for path in paths):
        note(f"The cue {cue} is also one of the stored patterns.")
    elif cue and any(same(cue.parent, path) for path in paths):
        note(f"The cue {cue} lies among the patterns, and was not stored with them.")
    return patterns


def read_start(cue: Path, shape: tuple[int, ...], ink: Ink, grey: bool) -> Array:
    return (
        ns.read_pictures(cue, shape, ink=_ink(ink, grey))[0]
        if grey
        else ns.read_cue(cue, shape, ink=ink)
    )


def _ink(ink: Ink, grey: bool) -> Any:
    return "dark" if grey and ink == "auto" else ink


def is_scribble(file: Path, cue: Array) -> bool:
    """Whether a cue is a large picture whose ink has shrunk to sparse lines one pixel wide."""
    ink = cue > 0
    solid = ink[1:, 1:] & ink[1:, :-1] & ink[:-1, 1:] & ink[:-1, :-1]
    shrunk = min(cue.shape) >= 16 and _largest_picture([file]) >= 4 * cue.size
    return bool(shrunk and ink.mean() < 0.25 and solid.sum() < 0.35 * ink.sum())


def _largest_picture(paths: Sequence[Path]) -> int:
    """In pixels. Only the files' headers are read."""
    sizes = [0]
    for path in paths:
        for file in path.iterdir() if path.is_dir() else [path]:
            if file.is_file():
                with suppress(OSError, Image.DecompressionBombError), Image.open(file) as picture:
                    sizes.append(picture.width * picture.height)
    return max(sizes)
