"""`read_series`: measurements over time, from a table as a spreadsheet or a logger saves it."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from neurosim.checks import Array, check_option, suggestion
from neurosim.errors import FileError
from neurosim.io.pictures.pattern_files import PathLike
from neurosim.io.tables.number_tables import SEPARATORS, Cells, cell_value, split_line

Column: TypeAlias = str | int
Rows: TypeAlias = dict[int, Cells]  # by line number

THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}\b)")
GROUPED = {mark: re.compile(rf"\D?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([.,]\d*)?\)?") for mark in ".,"}
DATE = re.compile(r"\d+[-/.:]\d[\d\WTZ]*")
SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average)\b.*", re.IGNORECASE)


def read_series(
    path: PathLike,
    column: Column | Sequence[Column] | None = None,
    *,
    missing: float | str | None = None,
    decimal: Literal[".", ","] | None = None,
) -> Array:
    r"""Read measurements over time from a table, as a spreadsheet or a logger saves it.

    Titles, `#` comments, repeated headings, notes and a total at the end are set aside. So are
    empty lines, except in a file of one column, where they are gaps. Dates are not read.

    Parameters
    ----------
    path : str or path-like
        A UTF-8 text file, with semicolons, tabs, bars, commas or spaces between cells.
    column : str, int or a sequence of those, optional
        A heading, or a position counted from 0. It may be left out if only one holds numbers.
    missing : float or str, optional
        A marker of gaps, such as −200. It becomes NaN, as do "?", "NA", "n/a" and empty cells.
    decimal : {".", ","}, optional
        The decimal mark, for a file that does not show which it is.

    Returns
    -------
    ndarray
        In the order of the rows: (time,) for one column, or (time, columns) for a sequence.

    Raises
    ------
    neurosim.errors.FileError
        If the file cannot be read, or the column or the decimal mark is unclear.

    Examples
    --------
    >>> import neurosim as ns
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "river.csv")
    ...     _ = path.write_text("day;level\n1;2,5\n2;-200\n3;3\n")
    ...     ns.read_series(path, "level", missing=-200)
    array([2.5, nan, 3. ])
    """
    if decimal is not None:
        check_option("decimal", decimal, (".", ","))
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
        separator = _separator(lines)
        rows = {
            n: split_line(line, separator) for n, line in enumerate(lines, 1) if line[:1] != "#"
        }
        rows = {n: ["?" if cell == missing else cell for cell in row] for n, row in rows.items()}
        headings, rows, numeric = _body(rows)
        if separator == "," and decimal != "." and _may_be_one_column(headings, rows):
            if decimal is None:
                raise _ambiguous(*next((n, ",".join(row)) for n, row in rows.items() if row[1]))
            headings, rows, numeric = _body({n: [s.strip()] for n, s in enumerate(lines, 1)})
        is_one = column is None or isinstance(column, str | Integral)
        wanted = [column] if is_one else list(column)  # type: ignore[arg-type]
        places = [_place(one, headings, numeric) for one in wanted]
        mark = decimal or _decimal_mark(rows, numeric, places, separator)
        values = np.array([[_value(n, row[k], mark) for k in places] for n, row in rows.items()])
    except UnicodeDecodeError:
        raise FileError(f"{path}: it is not text in UTF-8. Save it as CSV UTF-8.") from None
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}.") from None
    except (FileError, csv.Error) as error:
        raise FileError(f"{path}: {error}") from None
    if missing is not None:
        values[values == cell_value(str(missing))] = np.nan
    return values[:, 0] if is_one else values


def _separator(lines: list[str]) -> str:
    """The first that splits most lines. Commas and spaces come last, since cells hold them too."""
    filled = [line for line in lines if line.strip() and line[0] != "#"]
    sample = filled[:: 1 + len(filled) // 100]
    for separator in sorted(SEPARATORS, key=", ".find):
        if 2 * sum(len(split_line(line, separator)) > 1 for line in sample) > len(sample):
            return separator
    return SEPARATORS[0]


def _is_number(cell: str) -> bool:
    """Whether it is one, whatever its marks may mean."""
    is_date = re.fullmatch(r"\d+\.\d\d?\.\d+", cell)
    digits = re.sub("[.,]", "", THOUSANDS.sub("", cell))
    return not is_date and re.search(r"\d", cell) is not None and cell_value(digits) is not None


def _body(rows: Rows) -> tuple[Cells, Rows, list[int]]:
    """The headings, the rows of data without titles and notes, and which columns hold numbers."""
    measured = [row for row in rows.values() if any(map(_is_number, row))]
    if not measured:
        raise FileError("it holds no numbers.")
    width = Counter(map(len, measured)).most_common(1)[0][0]
    padded = {n: row + [""] * (width - len(row)) for n, row in rows.items()}
    columns = zip(*(row for row in measured if len(row) == width), strict=True)
    numeric = [k for k, cells in enumerate(columns) if _holds_numbers(cells)]

    data = [n for n, row in padded.items() if _is_data(row, numeric)]
    if not data:
        raise FileError("it has no column of numbers.")
    above = [row for n, row in padded.items() if n < data[0] and any(row[k] for k in numeric)]
    headings = max(above[::-1], key=lambda row: sum(map(bool, row)), default=[""] * width)
    body = {
        n: row
        for n, row in padded.items()
        if data[0] <= n <= data[-1] and (row != headings if any(row) else width == 1)
    }
    for line, row in body.items():
        if any(row[width:]) or 1 < len(rows[line]) <= numeric[-1]:
            raise FileError(f"line {line} has {len(rows[line])} cells, but most have {width}.")
        if any(map(SUMMARY.fullmatch, row[:2])):
            raise FileError(f"line {line} sums up other rows. Remove it.")
    return headings[:width], body, numeric


def _is_data(row: Cells, numeric: list[int]) -> bool:
    """Whether this is a measurement, if only a missing or a mistyped one, and not a heading."""
    cells = [row[k] for k in numeric]
    is_numbering = row == ["", *map(str, range(len(row) - 1))]  # as pandas heads nameless columns
    if is_numbering or any(map(SUMMARY.fullmatch, row[:2])):
        return False
    is_dated = 0 not in numeric and DATE.fullmatch(row[0]) is not None
    is_gap = any(cells) and all(cell_value(cell) is not None for cell in cells)
    return is_dated or is_gap or _holds_numbers(cells)


def _holds_numbers(cells: Sequence[str]) -> bool:
    numbers = sum(map(_is_number, cells))
    words = sum(cell_value(cell) is None and not _is_number(cell) for cell in cells)
    return numbers >= max(words, 1)


def _may_be_one_column(headings: Cells, rows: Rows) -> bool:
    """Whether lines such as 12,5 could be single numbers."""
    pairs = (re.fullmatch(r"\D?[\d.]*,\d*", ",".join(row)) for row in rows.values())
    return len(headings) == 2 and not headings[1] and all(pairs)


def _place(column: object, headings: Cells, numeric: list[int]) -> int:
    folded = [heading.casefold() for heading in headings]
    if column is None and len(numeric) == 1:
        return numeric[0]
    if isinstance(column, str) and folded.count(name := column.strip().casefold()) == 1:
        return folded.index(name)
    if isinstance(column, Integral) and -len(headings) <= int(column) < len(headings):
        return int(column) % len(headings)
    listed = ", ".join(f"{k} {headings[k]!r}" if headings[k] else str(k) for k in numeric[:20])
    problem = "give a column" if column is None else f"there is no single column {column!r}"
    hint = suggestion(column, headings) if isinstance(column, str) else ""
    raise FileError(
        f"{problem}. Those with numbers are {listed}{' ...' * (len(numeric) > 20)}.{hint}"
    )


def _decimal_mark(rows: Rows, numeric: list[int], places: list[int], separator: str) -> str:
    """The mark of the first number that shows it: 1,5 does, but 1,500 does not."""
    doubtful = None
    for k in [*places, *numeric]:
        for line, row in rows.items():
            if _is_number(row[k]) and (marks := re.findall("[.,]", row[k])):
                if len(set(marks)) > 1 or not GROUPED[marks[0]].fullmatch(row[k]):
                    return marks[-1]
                if k in places and (marks[0] == "," or separator == ";"):
                    doubtful = doubtful or _ambiguous(line, row[k])
    if doubtful:
        raise doubtful
    return "."


def _ambiguous(line: int, text: str) -> FileError:
    return FileError(f'line {line} has {text!r}, which reads two ways. Give decimal="." or ",".')


def _value(line: int, cell: str, decimal: str) -> float:
    text, other = THOUSANDS.sub("", cell), "." if decimal == "," else ","
    if other in text and _is_number(text) and not GROUPED[other].fullmatch(text):
        raise FileError(f"line {line} has {cell[:40]!r}, but the decimal mark is {decimal!r}.")
    if (value := cell_value(text.replace(other, "") if _is_number(text) else text)) is None:
        raise FileError(
            f"line {line} has {cell[:40]!r} where a number should be. "
            "If it marks a gap, give it as missing."
        )
    return value
