"""Patterns kept as numbers: finding the cells, and setting headers and labels aside."""

import csv
import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from neurosim.errors import FileError
from neurosim.io.pictures.text_blocks import Block, Run, split_runs, stated_size

SEPARATORS = ";\t,| "
WORDS = {"true": 1.0, "false": 0.0} | dict.fromkeys(["", "?", "na", "n/a", "#n/a"], math.nan)
LABEL_HEADINGS = {"", "name", "label", "letter", "class", "digit", "target", "id", "index"}
COMMENT = re.compile(r"(^|\s)(#(?!N/A|[A-Z/0]+[!?])|//|%).*")  # but #DIV/0! is a cell
CODE = re.compile(r"^\w+ *=|[][{}]|\((?!\d\))|(?<!\(\d)\)")  # as in x = [(1, 0)]

Cells = list[str]


def split_cells(lines: list[str]) -> list[Cells]:
    """Each line's cells, without comments, under the separator that finds the most numbers."""
    bare = [CODE.sub("", COMMENT.sub("", line)) for line in lines]
    sample = [line[:1000] for line in bare if line.strip()][:50]
    separator = max(SEPARATORS, key=lambda s: count_numbers([_split(line, s) for line in sample]))
    return [_split(line, separator) for line in bare]


def count_numbers(table: Sequence[Sequence[str]]) -> int:
    return sum(
        cell not in ("", "?") and cell_value(cell) is not None for row in table for cell in row
    )


def read_table(
    lines: list[str], table: list[Cells], shape: tuple[int, int] | None, partial: bool
) -> list[Block]:
    """The runs of numbers as matrices. `partial` allows a grid to have wholly empty rows."""
    rows = [cells if _is_data(cells, i + 1) else None for i, cells in enumerate(table)]
    widths = Counter(len(cells) for cells in rows if cells)
    width = max(widths, key=lambda length: length * widths[length], default=0)
    for i, cells in enumerate(table):
        is_on_top = i == 0 or rows[i - 1] is None
        is_size = stated_size(lines[i]) and (len(cells) != width or not all(cells))
        is_label = len(cells) == 1 and width > 2 and any(rows[i + 1 : i + 2])  # though a number
        if (is_on_top and is_size) or is_label:
            rows[i] = None
    others = [cells for cells, row in zip(table, rows, strict=True) if row is None]
    header = next((cells for cells in others if len(cells) == width > cells.count("") * 2), [])
    gaps = [i for i, cells in enumerate(table) if len(cells) == width and not any(cells)]
    if partial and (widths[width] + len(gaps), width) == shape:
        for i in gaps:
            rows[i] = table[i]
    runs = split_runs([line if table[i] != header else "" for i, line in enumerate(lines)], rows)
    return _as_blocks(runs, header, shape) if runs else []


def _split(line: str, separator: str) -> Cells:
    is_bits = re.fullmatch(r"[01?]{3,}", line.strip())
    return list(line.strip()) if is_bits else split_line(line, separator)


def split_line(line: str, separator: str) -> Cells:
    if separator == " ":
        line = " ".join(line.strip(" ,;").split())
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip().strip("'") for cell in cells]


@lru_cache(maxsize=4096)
def cell_value(cell: str) -> float | None:
    """The cell's value; NaN if it is marked as missing, and None if it is text."""
    text = re.sub("[−–(]", "-", cell.lower()).rstrip(")").replace(",", ".")  # (1) is −1
    try:
        number = WORDS[text] if text in WORDS else float(text)
    except ValueError:
        return None
    return None if math.isinf(number) else number


def _is_data(cells: Cells, line: int) -> bool:
    """Whether these are pixels, and not a title or a header such as "a,b,c" or "0,1,2"."""
    filled = [cell for cell in cells if cell]
    numbers = [number for number in map(cell_value, filled) if number is not None]
    if len(numbers) > min(len(filled) / 2, 4):
        return not _counts_up(numbers)
    if re.fullmatch(r"[-+01.,;| ]*[01][-+01.,;| ]*", text := " ".join(filled)) and len(text) > 3:
        raise FileError(f"line {line} is not laid out like the other rows: {text[:40]!r}.")
    return False


def _counts_up(numbers: Sequence[float | None]) -> bool:
    starts = (0, 1) if len(numbers) > 2 else ()
    return any(all(n == i for i, n in enumerate(numbers, start)) for start in starts)


def _as_blocks(runs: list[Run[Cells]], header: Cells, shape: tuple[int, int] | None) -> list[Block]:
    rows = {run.line + i: cells for run in runs for i, cells in enumerate(run.rows)}
    columns = _columns(rows)
    headings = (header + [""] * len(columns))[: len(columns)] if header else []
    names: Sequence[str] = ()
    for end in (0, -1):
        while len(columns) > 1 and not (shape and len(columns) in (shape[1], math.prod(shape))):
            heading = headings[end].lower() if headings else None
            if any(columns[end]) and not _is_labels(columns, end, heading, shape):
                break
            column = columns.pop(end)
            names = column if any(column) and count_numbers([names]) == len(names) else names
            headings = headings[1:] if end == 0 else headings[:-1]
    if order := _numbered_order(headings):
        columns, headings = [columns[i] for i in order], [headings[i] for i in order]
    for column in columns:
        for line, cell in zip(rows, column, strict=True):
            if cell_value(cell) is None:
                raise FileError(f"line {line} has {cell[:40]!r} where a number should be.")
    values = np.array([list(map(cell_value, column)) for column in columns]).T
    stops = np.cumsum([len(run.rows) for run in runs])
    parts = [slice(stop - len(run.rows), stop) for run, stop in zip(runs, stops, strict=True)]
    return [
        Block(run.line, run.label, values[part], names[part], headings)
        for run, part in zip(runs, parts, strict=True)
    ]


def _numbered_order(headings: Cells) -> list[int]:
    """The order that sorts headings such as p0, p1, p10, p2 by number; empty for other kinds."""
    stems = {heading.rstrip("0123456789") for heading in headings}
    if len(stems) != 1 or stems & set(headings):
        return []
    stem = stems.pop()
    return sorted(range(len(headings)), key=lambda i: int(headings[i].removeprefix(stem)))


def _columns(rows: dict[int, Cells]) -> list[tuple[str, ...]]:
    """The table by columns. Rows may differ in length only by a separator at the end."""
    first, shortest = min(rows.items(), key=lambda item: len(item[1]))
    for line, cells in rows.items():
        if any(cells[len(shortest) :]):
            raise FileError(
                f"line {first} has {len(shortest)} values, but line {line} has {len(cells)}. "
                "Make the rows equally long."
            )
    return list(zip(*rows.values(), strict=False))


def _is_labels(
    columns: list[tuple[str, ...]], end: int, heading: str | None, shape: tuple[int, int] | None
) -> bool:
    """Whether the column at this end says which pattern or row it is, and holds no pixels."""
    numbers = list(map(cell_value, columns[end]))
    if heading in LABEL_HEADINGS or 2 * numbers.count(None) > len(numbers) or _counts_up(numbers):
        return True
    if shape is None or len(columns) != math.prod(shape) + 1:
        return False
    return not set(columns[end]) <= {cell for column in columns[1:-1] for cell in column}
