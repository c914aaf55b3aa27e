"""Text files as patterns: is it art or numbers, and where does one pattern end?"""

import csv
import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from neurosim.checks import Array
from neurosim.errors import FileError, TooLargeError
from neurosim.io.pictures.ink import resize
from neurosim.io.pictures.text_art import art_evidence, read_art
from neurosim.io.pictures.text_blocks import Block, stated_size
from neurosim.io.tables.number_tables import count_numbers, read_table, split_cells
from neurosim.patterns import as_partial, binarize
from neurosim.patterns.collection import check_room

MAX_TEXT_BYTES = 10_000_000

Named = tuple[str, Array]  # the name is empty if the file gives none


def read_text(path: Path, shape: tuple[int, int] | None, partial: bool) -> list[Named]:
    """The file's patterns in ±1. With `partial`, pixels may also be unknown (NaN)."""
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise TooLargeError(f"it is past the limit of {MAX_TEXT_BYTES:,} bytes for text.")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        table = split_cells(lines)
    except UnicodeDecodeError:
        raise FileError("it is neither a known kind of picture nor text in UTF-8.") from None
    except csv.Error as error:
        raise FileError(f"it cannot be read as a table ({error}).") from None
    is_art = count_numbers(table) <= max(art_evidence(lines), 3)
    blocks = read_art(lines, shape) if is_art else read_table(lines, table, shape, partial)
    if not blocks:
        raise FileError("it holds no pattern. Draw with # and ., or give rows of 0 and 1.")
    blocks = _two_levels(blocks, partial)
    size = stated_size(next(line for line in lines if line.strip()))
    if len(blocks) == 1 and size and blocks[0].values.size == math.prod(size):
        is_drawn_out = set(blocks[0].values.shape) <= set(size) - {1}
        shape = shape or (blocks[0].values.shape if is_drawn_out else (size[0], size[1]))
    found = [pattern for block in blocks for pattern in _cut(block, shape, is_art, len(blocks))]
    _check_sizes(found, shape)
    if len(size) == 3 and blocks[0].line > 1 and len(found) not in size:
        raise FileError(f"its first line promises {size[2]} patterns, but it holds {len(found)}.")
    check_room(len(found), shape or found[0].values.shape)
    return [(one.label, resize(one.values, shape) if shape else one.values) for one in found]


def _two_levels(blocks: list[Block], partial: bool) -> list[Block]:
    """The blocks in ±1 and NaN. Which number means ink is decided once for the whole file."""
    numbers = np.concatenate([block.values.ravel() for block in blocks])
    levels = np.unique(numbers[~np.isnan(numbers)]).tolist()
    mostly_bits = np.isin(numbers, (-1, 0, 1)).mean() > 0.75 and np.mean(numbers == 1) > 0.05
    # Mostly 0 and 1 with a few larger values is not grey: those are typing slips or totals.
    is_grey = len(levels) > 4 and not (mostly_bits and levels[-1] > 1)
    if len(levels) > 2 and levels != [-1, 0, 1] and not is_grey:
        listed = ", ".join(f"{level:g}" for level in levels[:6]) + " ..." * (len(levels) > 6)
        raise FileError(
            f"it holds the values {listed}. Use two, for paper and ink; if a column holds "
            "labels, give the shape of one pattern."
        )
    pixels = as_partial(numbers) if levels == [-1, 0, 1] else binarize(numbers)
    parts = np.split(pixels, np.cumsum([block.values.size for block in blocks])[:-1])
    blocks = [
        replace(block, values=part.reshape(block.values.shape))
        for block, part in zip(blocks, parts, strict=True)
    ]
    for block in blocks:
        if not partial and (unknown := np.isnan(block.values).any(axis=1)).any():
            raise FileError(
                f"line {block.line + unknown.argmax()} has an unknown pixel (?, an empty cell, "
                "NaN, or 0 beside −1). Only a cue may have those."
            )
    return blocks


def _cut(block: Block, shape: tuple[int, int] | None, is_art: bool, count: int) -> list[Block]:
    """The patterns in one block, of which the file has `count`."""
    values = block.values
    height, width = values.shape
    if shape:
        size = math.prod(shape)
        stacked = width == shape[1] and height % shape[0] == 0
        in_rows = width % size == 0 if height == 1 else width == size and not is_art
        in_columns = height % size == 0 if width == 1 else height == size and not is_art
        names = block.row_names
        if in_columns and not in_rows and (block.column_names or not stacked):
            values, names = values.T, block.column_names
        if stacked or in_rows or in_columns:
            patterns = values.reshape(-1, *shape)
            if len(names) != len(patterns):
                names = [block.label if len(patterns) == 1 else ""] * len(patterns)
            return [Block(block.line, *named) for named in zip(names, patterns, strict=True)]
    if is_art and (height > 1 or (count == 1 and not shape)):
        return [block]
    # One wide table may as well be a pattern to a row, and a tall one several grids.
    is_grid = max(height, width) < 3 * min(height, width)
    if is_grid and (count > 1 or height == width or width < 15):
        return [block]
    table = f"the {height}×{width} values from line {block.line}"
    if shape:
        raise FileError(f"{table} do not divide into patterns of shape {shape[0]}×{shape[1]}.")
    raise FileError(f"{table} can be read in several ways. Give the shape of one pattern.")


def _check_sizes(found: list[Block], shape: tuple[int, int] | None) -> None:
    """Refuse unequal patterns where a stray or a missing empty line is the likely cause."""
    first = found[0]
    can_resize = shape is not None
    all_labelled = all(block.label for block in found)
    for other in found:
        (rows, columns), (other_rows, other_columns) = first.values.shape, other.values.shape
        if (rows, columns) == (other_rows, other_columns):
            continue
        if not (can_resize and (all_labelled or columns != other_columns)):
            raise FileError(
                f"the pattern at line {first.line} is {rows}×{columns}, but the one at line "
                f"{other.line} is {other_rows}×{other_columns}. Leave empty lines only between "
                "patterns; if sizes are meant to differ, label each pattern and give a shape."
            )
