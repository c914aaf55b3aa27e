"""Reading a user's own patterns, cues and grey levels from pictures, text art and number tables."""

from __future__ import annotations

import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from neurosim.checks import Array, check_count, check_option
from neurosim.errors import FileError, NeurosimWarning, TooLargeError
from neurosim.io.pictures.ink import Ink
from neurosim.io.pictures.picture_files import (
    Conversion,
    as_colour,
    as_grey,
    as_pattern,
    is_picture,
    read_picture,
)
from neurosim.io.pictures.text_patterns import Named, read_text
from neurosim.patterns.collection import Patterns, Shape, as_shape, check_room
from neurosim.patterns.grey import Pictures

PathLike: TypeAlias = str | os.PathLike[str]

TEXT_SUFFIXES = {".txt", ".csv", ".tsv", ".dat", ".pat"}
CLUTTER = re.compile(
    r"(\.|~\$).*|(readme|licen[cs]e|notes)(\.(txt|rst))?|.*\.(md|ini|db|json)|__\w+", re.IGNORECASE
)


class Readers(NamedTuple):
    """What to make of each kind of file."""

    picture: Conversion
    text: Callable[[Path, tuple[int, int] | None], list[Named]] | None = None


def read_patterns(
    path: PathLike | Iterable[PathLike],
    shape: Shape | None = None,
    *,
    max_pixels: int | None = None,
    ink: Ink = "auto",
    skip: PathLike | None = None,
) -> Patterns:
    r"""Read ±1 patterns from pictures, text art or tables of numbers, with ink as +1.

    Parameters
    ----------
    path : str, path-like or an iterable of those
        A file, a folder or several of either. A folder is read in natural order (2.png before
        10.png), without its subfolders, hidden files, READMEs and the like.
    shape : int or tuple of int, optional
        The (rows, columns) that all are stretched to. One number means a square. Without it,
        pictures take the size of the text patterns, or else their own most common size.
    max_pixels : int, optional
        With no `shape`, pictures are shrunk in proportion to at most this many pixels.
    ink : {"auto", "dark", "light"}, default "auto"
        Which part of a picture is the drawing. "auto" takes the dark part, unless that fills most
        of the picture and of its rim.
    skip : str or path-like, optional
        A file to leave out of a folder, such as a cue that lies in it.

    Returns
    -------
    Patterns
        Named by their labels, or else after their files.

    Raises
    ------
    neurosim.errors.FileError
        If there is no pattern, or a picture or a pattern's text is damaged. Other files in a
        folder that cannot be read are skipped with a warning.
    neurosim.errors.TooLargeError
        Past 10 MB for a text file, 80 million pixels for a picture, or 50 million for the result.

    Notes
    -----
    Pictures may be in any format that Pillow opens. Each frame of an animation is a pattern, and
    transparency is paper. Uneven light is divided out of photographs. Text must be UTF-8.

    Text art has `#`, `*`, `@`, `+` or `X` for ink, and `.`, `-`, `_` or a space for paper. An
    empty line, a label or a rule comes between patterns.

    A table's cells are parted by commas, semicolons, tabs, bars or spaces, or not at all (10001).
    Titles, headings, comments and a column of labels are set aside. The higher value is ink, and
    grey levels are cut at Otsu's threshold. `shape` is needed if each row or column is a pattern,
    or if nothing comes between the grids.

    Examples
    --------
    >>> import neurosim as ns
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "bars.txt")
    ...     _ = path.write_text("top\n###\n...\n\nleft\n#..\n#..\n")
    ...     ns.read_patterns(path)
    <2 patterns of 2×3 pixels, ink +1 and paper −1: 'top', 'left'>
    """
    check_option("ink", ink, get_args(Ink))
    readers = Readers(partial(as_pattern, ink=ink), partial(read_text, partial=False))
    return Patterns(*_read_set(path, shape, max_pixels, readers, skip))


def read_pictures(
    path: PathLike | Iterable[PathLike],
    shape: Shape | None = None,
    *,
    max_pixels: int | None = None,
    ink: Literal["dark", "light"] = "dark",
    colour: bool = False,
    skip: PathLike | None = None,
) -> Pictures:
    """Read picture files in grey levels from 0 to 1, for a `DenseMemory`.

    Each pixel is the mean of the area that it covers. Lighting and contrast are left alone.

    Parameters
    ----------
    path : str, path-like or an iterable of those
        A file, a folder or several of either, as for `read_patterns`. Text files are not read.
    shape : int or tuple of int, optional
        The (rows, columns) that all are stretched to. One number means a square. By default, the
        pictures' most common size.
    max_pixels : int, optional
        With no `shape`, pictures are shrunk in proportion to at most this many pixels.
    ink : {"dark", "light"}, default "dark"
        With "dark", black is 1, as `plot` and `draw` show it. With "light", white is.
    colour : bool, default False
        Keep red, green and blue as a last axis, each from 0 (dark) to 1, whatever `ink` says.
    skip : path, optional
        A file to leave out of a folder, such as a cue that lies in it.

    Returns
    -------
    Pictures
        Named after their files.

    Examples
    --------
    >>> import neurosim as ns
    >>> import pathlib, tempfile
    >>> from PIL import Image
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     Image.new("L", (8, 8), 51).save(pathlib.Path(folder, "dusk.png"))
    ...     ns.read_pictures(folder, shape=(1, 2))["dusk"].round(2)
    array([[0.8, 0.8]])
    """
    check_option("ink", ink, ["dark", "light"])
    if colour and np.iterable(shape) and np.shape(shape) == (3,):  # a colour memory's own shape
        shape = tuple(shape)[:2]
    readers = Readers(as_colour if colour else partial(as_grey, ink=ink))
    return Pictures(*_read_set(path, shape, max_pixels, readers, skip))


def read_cue(path: PathLike, shape: Shape, *, ink: Ink = "auto") -> Array:
    r"""Read the one pattern in a file, which may have unknown pixels.

    Parameters
    ----------
    path : str or path-like
        A picture, text art or a table, as for `read_patterns`. In text, `?`, an empty cell, NaN
        and 0 beside −1 are unknown.
    shape : int or tuple of int
        The (rows, columns) to stretch it to, usually `memory.shape`. One number means a square.
    ink : {"auto", "dark", "light"}, default "auto"
        Which part of a picture is the drawing. "auto" takes the dark part, unless that fills most
        of the picture and of its rim.

    Returns
    -------
    ndarray
        ±1, with NaN for unknown pixels.

    Raises
    ------
    neurosim.errors.FileError
        If the file cannot be read, or holds several patterns.

    Examples
    --------
    >>> import neurosim as ns
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "cue.txt")
    ...     _ = path.write_text("##.\n#??\n")
    ...     ns.read_cue(path, (2, 3))
    array([[ 1.,  1., -1.],
           [ 1., nan, nan]])
    """
    check_option("ink", ink, get_args(Ink))
    readers = Readers(partial(as_pattern, ink=ink), partial(read_text, partial=True))
    found = _read_file(Path(path), as_shape(shape), None, readers)
    if len(found) != 1:
        raise FileError(f"{path}: a cue is one pattern, but this file holds {len(found)}.")
    return found[0][1]


def _read_set(
    path: PathLike | Iterable[PathLike],
    shape: Shape | None,
    max_pixels: int | None,
    readers: Readers,
    skip: PathLike | None = None,
) -> tuple[list[Array], list[str]]:
    """Everything in some files and folders, brought to one shape, and its names."""
    size = None if shape is None else as_shape(shape)
    if max_pixels is not None:
        check_count("max_pixels", max_pixels)
    paths = [Path(one) for one in ([path] if isinstance(path, str | os.PathLike) else path)]
    contents = _read_all(paths, size, max_pixels, readers, skip and Path(skip).resolve())
    size = size or _common_shape({file: found[0][1].shape[:2] for file, found in contents})
    check_room(sum(len(found) for _, found in contents), size)
    found: list[Named] = []
    for file, patterns in contents:
        fits = all(pattern.shape[:2] == size for _, pattern in patterns)
        found += patterns if fits else _read_file(file, size, None, readers)
    return [pattern for _, pattern in found], [name for name, _ in found]


def _read_all(
    paths: list[Path],
    shape: tuple[int, int] | None,
    max_pixels: int | None,
    readers: Readers,
    skip: object,
) -> list[tuple[Path, list[Named]]]:
    """Each file with its patterns. Other files in a folder are skipped with a warning."""
    contents: list[tuple[Path, list[Named]]] = []
    skipped, pixels = [], 0
    for source in paths:
        entries = (
            [f for f in _list_folder(source) if f.resolve() != skip]
            if source.is_dir()
            else [source]
        )
        has_pictures = any(map(is_picture, entries))
        for file in entries:
            try:
                found = _read_file(file, shape, max_pixels, readers)
            except FileError as error:
                is_pattern_text = file.suffix.lower() in TEXT_SUFFIXES and not has_pictures
                if file == source or is_picture(file) or is_pattern_text:
                    raise
                skipped.append(f"Skipped {error}")
                continue
            contents.append((file, found))
            pixels += sum(pattern.size for _, pattern in found)
            check_room(1, (pixels,))
    if not contents:
        places = ", ".join(map(str, paths)) or "an empty list of files"
        raise FileError(" ".join([f"There are no patterns in {places}.", *skipped[:3]]))
    for message in skipped:
        warnings.warn(message, NeurosimWarning, stacklevel=4)
    return contents


def _read_file(
    path: Path, shape: tuple[int, int] | None, max_pixels: int | None, readers: Readers
) -> list[Named]:
    """One file's patterns, named after it unless they have labels. Errors name it too."""
    try:
        if not path.is_file():
            raise FileError("it is not a file." if path.exists() else "no such file or folder.")
        if is_picture(path):
            found = [("", one) for one in read_picture(path, shape, max_pixels, readers.picture)]
        elif readers.text:
            found = readers.text(path, shape)
        else:
            raise FileError("it is not a picture.")
    except (FileError, TooLargeError) as error:
        raise type(error)(f"{path}: {error}") from None
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}.") from None
    return [
        (name or (path.stem if len(found) == 1 else f"{path.stem}-{i}"), pattern)
        for i, (name, pattern) in enumerate(found, 1)
    ]


def _list_folder(folder: Path) -> list[Path]:
    """The folder's files without the usual clutter, with 2.png before 10.png."""
    try:
        entries = [entry for entry in folder.iterdir() if not CLUTTER.fullmatch(entry.name)]
    except OSError as error:
        raise FileError(f"{folder}: {error.strerror}.") from None
    return sorted(entries, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if part.isdecimal() else part for part in parts], path.name


def _common_shape(shapes: dict[Path, tuple[int, int]]) -> tuple[int, int]:
    """The shape of the text patterns, or else the most common one, the smallest in a tie."""
    typed = {shape: file for file, shape in shapes.items() if not is_picture(file)}
    if len(typed) > 1:
        sizes = " and ".join(f"{file} is {r}×{c}" for (r, c), file in list(typed.items())[:2])
        raise FileError(f"{sizes}. Give a shape to bring them to one size.")
    counts = Counter(list(typed or shapes.values()))
    return min(counts, key=lambda shape: (-counts[shape], shape[0] * shape[1]))
