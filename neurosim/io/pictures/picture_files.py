"""Picture files as patterns or as grey levels. Pillow decodes them; `ink` says what is on."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageChops, ImageOps, ImageSequence

from neurosim.checks import Array
from neurosim.errors import FileError, NeurosimError, TooLargeError
from neurosim.io.pictures.ink import Ink, find_ink, resize
from neurosim.patterns.collection import check_room

Conversion: TypeAlias = Callable[[Image.Image, tuple[int, int]], Array]  # a frame, to a shape

MAX_PICTURE_PIXELS = 80_000_000
DETAIL = 1000  # a picture that is to be shrunk anyway is first reduced to about this many a side


def is_picture(path: Path) -> bool:
    return Image.registered_extensions().get(path.suffix.lower()) in Image.OPEN


def read_picture(
    path: Path, shape: tuple[int, int] | None, max_pixels: int | None, convert: Conversion
) -> list[Array]:
    """One array, or one for each frame of an animation or page of a TIFF."""
    try:
        with Image.open(path) as picture:
            # A camera's MPO is one photograph, followed by previews of it.
            count = 1 if picture.format == "MPO" else getattr(picture, "n_frames", 1)
            if count * picture.width * picture.height > MAX_PICTURE_PIXELS:
                raise Image.DecompressionBombError
            frames = ImageSequence.Iterator(picture)
            return [_converted(frames[i], shape, max_pixels, convert) for i in range(count)]
    except Image.DecompressionBombError:
        raise TooLargeError(f"it is past the limit of {MAX_PICTURE_PIXELS:,} pixels.") from None
    except NeurosimError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError) as error:  # all are Pillow's "damaged"
        raise FileError(f"it cannot be read as a picture ({error}).") from None


def as_pattern(frame: Image.Image, shape: tuple[int, int], ink: Ink) -> Array:
    """+1 where there is ink, and −1 elsewhere."""
    spare = min(max(frame.size) // DETAIL, frame.height // shape[0], frame.width // shape[1])
    grey = np.asarray(_brightness(_without_colour(frame)).reduce(max(spare, 1)))
    return resize(np.where(find_ink(grey / (grey.max() or 1), ink), 1.0, -1.0), shape)


def as_grey(frame: Image.Image, shape: tuple[int, int], ink: Ink) -> Array:
    """How much ink each pixel has, from 0 to 1."""
    grey = _brightness(frame)
    white = 65535 if frame.mode.startswith("I;16") else 255
    if frame.mode in ("I", "F"):  # which have no agreed white
        white = np.asarray(grey).max(initial=1)
    light = np.asarray(grey.resize(shape[::-1], Image.Resampling.BOX), float) / white
    return np.clip(light if ink == "light" else 1 - light, 0, 1)


def as_colour(frame: Image.Image, shape: tuple[int, int]) -> Array:
    """Each pixel's red, green and blue, from 0 to 1, over white paper."""
    if Image.getmodebase(frame.mode) == "L" and frame.mode != "P":
        return as_grey(frame, shape, "light")[..., None].repeat(3, axis=2)
    whole = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    return np.asarray(whole.convert("RGB").resize(shape[::-1], Image.Resampling.BOX)) / 255


def _converted(
    frame: Image.Image, shape: tuple[int, int] | None, max_pixels: int | None, convert: Conversion
) -> Array:
    upright = ImageOps.exif_transpose(frame)
    shape = shape or _fit(upright.height, upright.width, max_pixels)
    check_room(1, shape)
    return convert(upright, shape)


def _fit(rows: int, columns: int, max_pixels: int | None) -> tuple[int, int]:
    """The largest shape of these proportions that has no more than `max_pixels`."""
    if max_pixels is None or rows * columns <= max_pixels:
        return rows, columns
    new_rows = min(max(math.isqrt(max_pixels * rows // columns), 1), max_pixels)
    new_columns = max(math.isqrt(max_pixels * columns // rows), 1)
    return new_rows, min(new_columns, max_pixels)


def _without_colour(picture: Image.Image) -> Image.Image:
    """Grey in which a colour stands out from the paper by its hue too, as yellow does on white."""
    if Image.getmodebase(picture.mode) == "L":
        return picture
    colours = picture.convert("RGBA")
    small = np.asarray(colours.resize((64, 64), Image.Resampling.NEAREST), float).reshape(-1, 4)
    paper = np.median(np.where(small[:, 3:] > 0, small[:, :3], 255), axis=0).astype(np.uint8)
    ground, grey = Image.new("RGB", picture.size, tuple(paper.tolist())), colours.convert("L")
    apart = functools.reduce(
        ImageChops.lighter, ImageChops.difference(colours.convert("RGB"), ground).split()
    )
    level = ground.convert("L")
    is_lighter = ImageChops.subtract(grey, level).point(lambda gap: 255 * (gap > 0))
    grey = Image.composite(
        ImageChops.add(level, apart), ImageChops.subtract(level, apart), is_lighter
    )
    return (
        Image.merge("LA", [grey, colours.getchannel("A")])
        if picture.has_transparency_data
        else grey
    )


def _brightness(picture: Image.Image) -> Image.Image:
    """The picture in floating-point grey, with paper behind whatever is transparent."""
    if picture.mode.startswith(("I", "F")):  # converting these to 8 bits would clip them
        return Image.fromarray(np.nan_to_num(np.asarray(picture, np.float32)))
    if not picture.has_transparency_data:
        return picture.convert("L").convert("F")
    grey, alpha = np.moveaxis(np.asarray(picture.convert("RGBA").convert("LA")), -1, 0)
    if not alpha.all() and grey[alpha > alpha.max() / 2].min(initial=255) > 200:
        grey = np.zeros_like(grey)  # white ink would not show on white paper
    return Image.fromarray(255 - (255 - grey) * (alpha / np.float32(255)))
