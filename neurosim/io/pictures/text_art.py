"""Patterns typed as characters, with one mark for ink and another, or a space, for paper."""

import re

import numpy as np

from neurosim.errors import FileError
from neurosim.io.pictures.text_blocks import Block, Run, split_runs

INK = "#*@+xX█▓■●"
PAPER = ".-_·░□○"
RINGS = "oO"  # paper beside another ink, as in noughts and crosses; otherwise ink
MARKS = set(INK + PAPER + RINGS + "? ")


def art_evidence(lines: list[str]) -> int:
    """How many characters look like art. A line of one repeated mark may be just a rule."""
    rows = map(_as_row, lines)
    return sum(len(row) for row in rows if len(set(row)) > 1 and set(row) <= MARKS)


def read_art(lines: list[str], shape: tuple[int, int] | None) -> list[Block]:
    """The drawings as matrices of +1, −1 and NaN."""
    rows = [_as_row(line) for line in lines]
    drawn = {mark for row in rows if _is_drawn(row) for mark in row}
    marks = drawn | set(". ?")
    runs = split_runs(lines, [_checked(row, marks, i + 1) for i, row in enumerate(rows)])
    _find_hidden_labels(runs)
    ink = drawn & set(INK) or set(RINGS)
    levels = {mark: np.nan if mark == "?" else 1 if mark in ink else -1 for mark in marks}
    if drawn - ink - set(" ?"):
        for run in runs:
            run.rows = _without_spacing(run)
    else:  # paper is spaces, which editors trim from the ends of lines
        width = max((len(row) for run in runs for row in run.rows), default=0)
        if shape and all(len(run.rows) == shape[0] for run in runs):
            width = max(width, shape[1])
        for run in runs:
            run.rows = [row.ljust(width) for row in run.rows]
    return [
        Block(run.line, run.label, np.array([[levels[mark] for mark in row] for row in run.rows]))
        for run in runs
    ]


def _as_row(line: str) -> str:
    """The line's marks, also where a spreadsheet has put each in a cell of its own."""
    cells = [cell.strip(' "') for cell in re.split("[,;\t]", line)]
    if len(cells) > 1 and max(map(len, cells)) <= 1:
        line = "".join(cell or " " for cell in cells)
    return line.expandtabs().replace("\xa0", " ").replace("…", "...").rstrip()


def _is_drawn(row: str) -> bool:
    """Whether this is surely art: a lone X may be a label, and a row of dashes a rule."""
    may_be_label = re.fullmatch(r"(#+ )?[xXoO]", row)
    return set(row) <= MARKS and not set(row) <= set(PAPER + " ") and not may_be_label


def _checked(row: str, marks: set[str], line: int) -> str | None:
    """The row if it is art, or None if it is words. Art with a slip in it is refused."""
    strays = [character for character in row if character not in marks]
    if not strays:
        return row or None
    is_heading = re.fullmatch(r"\W+ \w.* \W+|#+ \w.*", row) and not row.startswith("####")
    if len(row.replace(" ", "")) - len(strays) > max(2, len(strays)) and not is_heading:
        raise FileError(
            f"line {line} has {strays[0]!r} among its pixels. Use # for ink and . for paper, and "
            "put labels on lines of their own."
        )
    return None


def _find_hidden_labels(runs: list[Run[str]]) -> None:
    """Take a first row that is a lone letter, such as X, as the label if the heights say so.

    In art drawn with X, that label looks like a row. It makes its drawing one row taller than the
    labelled ones.
    """
    heights = {len(run.rows) for run in runs if run.label}
    for run in runs:
        if run.rows[0].isalpha() and len(run.rows[0]) == 1 and heights == {len(run.rows) - 1}:
            run.label = run.rows.pop(0)


def _without_spacing(run: Run[str]) -> list[str]:
    """Where paper has its own mark, spaces are only layout, and rows must be equally long."""
    rows = [row.replace(" ", "") for row in run.rows]
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise FileError(
                f"line {run.line + i} has {len(row)} pixels, but line {run.line} has "
                f"{len(rows[0])}. Make the rows equally long."
            )
    return rows
