"""The patterns that a command line names, with a note of anything that was done to them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click
from PIL import Image

import neurosim as ns
from neurosim.checks import Array
from neurosim.cli.output import same
from neurosim.cli.terminal import note
from neurosim.io.pictures.ink import Ink

MAX_PIXELS = 1024  # unless a shape is given


def parse_shape(text: str) -> tuple[int, int]:
    """(rows, columns) from "32x24", or from "32" for a square."""
    if not (match := re.fullmatch(r"([1-9]\d*)(?:[x×,]([1-9]\d*))?", text.strip().lower())):
        raise click.BadParameter(f"{text!r} is not ROWSxCOLUMNS, such as 32x32.")
    return int(match[1]), int(match[2] or match[1])


def read_stored(
    paths: Sequence[Path], shape: tuple[int, int] | None, cue: Path | None, ink: Ink
) -> ns.Patterns:
    """The patterns to store: the user's own, or else the alphabet."""
    if not paths:
        return ns.alphabet(shape or (32, 32))
    patterns = ns.read_patterns(paths, shape, max_pixels=MAX_PIXELS, ink=ink, skip=cue)
    if shape is None and _largest_picture(paths) > max(MAX_PIXELS, math.prod(patterns.shape)):
        size = "x".join(map(str, patterns.shape))
        note(f"Large pictures were shrunk to {size} pixels. Give --shape for another size.")
    if cue and any(same(cue, path) for path in paths):
        note(f"The cue {cue} is also one of the stored patterns.")
    elif cue and any(same(cue.parent, path) for path in paths):
        note(f"The cue {cue} lies among the patterns, and was not stored with them.")
    return patterns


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
