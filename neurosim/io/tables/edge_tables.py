"""Finding the edges in a table: its cells, without comments, titles and headings."""

import re
import unicodedata
from collections import Counter

from neurosim.errors import FileError
from neurosim.io.tables.number_tables import SEPARATORS, Cells, split_line
from neurosim.io.tables.series import Rows

COMMENT = re.compile(r'^[\s"]*(#|%|//).*|\s(#|%|//)(\s.*|[^\W\d][^,;|\t]*)?$')
ATTRIBUTES = re.compile(r"\{(?:'weight': ([^,}]+))?\}\s*$")  # as networkx writes them
HEADINGS = [
    re.compile(rf"((node|vertex)\W?_?)?({words})(\W?_?(node|vertex|id))?", re.IGNORECASE)
    for words in (
        r"source|src|from|start|origin|(node|vertex)\W?_?[1a]",
        r"target|dst|to|end|dest(ination)?|(node|vertex)\W?_?[2b]",
        r"weights?|w|coupling|cost|value",
    )
]


def split_rows(text: str) -> Rows:
    """The cells of each line that has any, under the separator that finds the most edges."""
    lines = [
        ATTRIBUTES.sub(lambda found: found[1] or "1", COMMENT.sub("", line))
        for line in unicodedata.normalize("NFC", text).split("\n")
    ]
    sample = [line[:1000] for line in lines if line.strip()][:100]

    def fit(separator: str) -> tuple[int, int]:
        rows = [_trimmed(split_line(line, separator)) for line in sample]
        rows = [r for r in rows if separator != " " or not re.search("[,;|]", "".join(r[:2]))]
        sizes = [len(row) if _is_edge(row) else 2 for row in rows if len(row) > 1]
        return sum(sizes), separator != ","  # a comma may also be a decimal mark

    separator = max(SEPARATORS.strip(), key=fit)
    separator = " " if fit(" ")[0] > fit(separator)[0] else separator
    rows = {n: _trimmed(split_line(line, separator)) for n, line in enumerate(lines, 1)}
    return {n: row for n, row in rows.items() if row}


def _trimmed(cells: Cells) -> Cells:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_edge(row: Cells) -> bool:
    return len(row) == 2 or (len(row) == 3 and is_number(row[2]))


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+−–(]?[.,]?\d[-+\d.,eE\s'’)]*", cell) is not None


def under_headings(rows: Rows) -> Rows | None:
    """The edges below a row such as "source,target,weight", whatever other columns there are."""
    for line, headings in list(rows.items())[:20]:
        found = [[k for k, cell in enumerate(headings) if h.fullmatch(cell)] for h in HEADINGS]
        if not (found[0] and found[1]):
            continue
        places = [columns[0] for columns in found if columns]
        below = {n: row for n, row in rows.items() if n > line and row != headings}
        ends = {headings[k] for k in places[:2]}
        others = (row for row in rows.values() if row != headings)
        if any(map(is_number, headings)) or any(ends.intersection(row) for row in others):
            return None  # an edge between nodes called "start" and "end", say
        first = next(iter(below.values()), [])[: len(headings)]
        spare = [k for k, cell in enumerate(first) if k > max(places) and is_number(cell)]
        if len(places) == 2 and spare:
            if max(places) + 2 < len(headings):
                raise FileError(f"line {line} does not say which column is the weight. Head it so.")
            places += spare  # a weight by another name
        for n, row in below.items():
            if len(row) > len(headings):
                raise FileError(f"line {n} has more cells than the headings on line {line}.")
        return {n: [row[k] for k in places if k < len(row)] for n, row in below.items()}
    return None


def without_titles(rows: Rows) -> Rows:
    """The rows from the first that could be an edge, or the counts of a G-set file."""
    width = usual_width(rows)
    uses = Counter(cell for row in rows.values() for cell in row[:2])
    loose = [n for n, row in rows.items() if all(uses[cell] == 1 for cell in row[:2])]
    is_numbered = 2 * sum(is_number(row[0]) for row in rows.values()) >= len(rows)
    for line, row in rows.items():
        is_numbers = len(row) > 1 and all(map(is_number, row[:2]))
        is_linked = len(row) > 1 and all(uses[cell] > 1 for cell in row[:2])
        is_half_linked = any(uses[cell] > 1 for cell in row[:2])
        fits = len(row) == width and (_is_edge(row) or width > 3)
        if fits and width == 2 and not is_numbered and loose[-1:] == [line] and len(rows) > 2:
            raise FileError(
                f"line {line} could be an edge or a heading. If it is a heading, put # before it; "
                "if not, put the headings source and target above it."
            )
        if is_numbers or is_linked or (fits and (is_half_linked or width > 2 or not is_numbered)):
            return {n: row for n, row in rows.items() if n >= line}
        if is_half_linked and 1 < len(row) <= 3:
            raise FileError(
                f"line {line} is not like the other edges. If a title, put # before it."
            )
    return {}


def usual_width(rows: Rows) -> int:
    widths = Counter(len(row) for row in rows.values() if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width == 3), default=2)
