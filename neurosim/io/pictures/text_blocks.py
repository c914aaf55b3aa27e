"""What text art and number tables share: runs of rows, parted by empty lines and labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from neurosim.checks import Array

Row = TypeVar("Row")


@dataclass
class Run(Generic[Row]):
    """Rows with nothing between them, and the label above."""

    line: int
    label: str
    rows: list[Row] = field(default_factory=list)


@dataclass(frozen=True)
class Block:
    """A run as a matrix of numbers, with NaN where one is unknown."""

    line: int
    label: str
    values: Array
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()


def split_runs(lines: Sequence[str], rows: Sequence[Row | None]) -> list[Run[Row]]:
    """Group the rows. `rows[i]` is what `lines[i]` holds, or None if that is not a row."""
    runs: list[Run[Row]] = []
    label = ""
    for i, row in enumerate(rows):
        if row is None:
            label = _label(lines[i]) or label
            continue
        if i == 0 or rows[i - 1] is None:
            runs.append(Run(i + 1, label))
            label = ""
        runs[-1].rows.append(row)
    return runs


def stated_size(line: str) -> tuple[int, ...]:
    """The numbers of a line such as "7 5 3" (rows, columns, count), or nothing."""
    found = re.fullmatch(r"\s*([1-9]\d*)[\s,;x×]+([1-9]\d*)(?:[\s,;x×]+([1-9]\d*))?[\s,;]*", line)
    return tuple(int(number) for number in found.groups() if number) if found else ()


def _label(line: str) -> str:
    """A line without its decoration, so that "# F", "F:" and "[F]" all give "F"."""
    return "" if stated_size(line) else line.strip(" \t#%/;,:|=-_~*[]\"'")
