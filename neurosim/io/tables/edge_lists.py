"""`read_edges`: a weighted graph from a list of its edges, or from a G-set file."""

from __future__ import annotations

import csv
import math
import re
import unicodedata
import warnings
from pathlib import Path
from typing import TypeAlias

import networkx as nx

from neurosim.errors import FileError, NeurosimWarning, TooLargeError
from neurosim.graph.handle import counted
from neurosim.io.pictures.pattern_files import PathLike
from neurosim.io.tables.edge_tables import (
    is_number,
    split_rows,
    under_headings,
    usual_width,
    without_titles,
)
from neurosim.io.tables.number_tables import cell_value
from neurosim.io.tables.series import GROUPED, THOUSANDS, Rows

Node: TypeAlias = int | str

MAX_BYTES = 20_000_000
MAX_NODES = 1_000_000  # that a G-set file may announce


def read_edges(path: PathLike) -> nx.Graph:
    r"""Read an undirected graph from a list of its edges, or from a G-set file.

    Each line has two nodes and, on all lines or none, a weight. Cells are parted by commas,
    semicolons, tabs, bars or spaces. Titles and comments after `#`, `%` or `//` are skipped, and
    headings such as source, target and weight pick the columns. A G-set file opens with its counts
    of nodes and edges, and numbers the nodes from 1.

    Parameters
    ----------
    path : str or path-like
        A UTF-8 text file of up to 20 MB.

    Returns
    -------
    networkx.Graph
        As `Boltzmann.from_graph` takes it. Each edge has a "weight", which is 1 if the file gives
        none. Nodes are integers if all are whole numbers, and otherwise text.

    Raises
    ------
    neurosim.errors.FileError
        If a line is unclear, joins a node to itself or repeats an edge. A file may list every edge
        both ways, with equal weights.

    Examples
    --------
    >>> import neurosim as ns
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "edges.csv")
    ...     _ = path.write_text("source,target,weight\na,b,2\nb,c,-1\n")
    ...     list(ns.read_edges(path).edges(data="weight"))
    [('a', 'b', 2.0), ('b', 'c', -1.0)]
    """
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise TooLargeError(f"{path}: an edge list may have up to {MAX_BYTES // 10**6} MB.")
        graph = _graph(split_rows(Path(path).read_text(encoding="utf-8-sig")))
        _warn_of_lookalikes(graph)
        return graph
    except (FileError, csv.Error) as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.strerror}."
    except UnicodeDecodeError:
        cause = "it is not text in UTF-8. Save it as CSV UTF-8."
    raise FileError(f"{path}: {cause}")


def _graph(rows: Rows) -> nx.Graph:
    named = under_headings(rows)
    rows = without_titles(rows) if named is None else named
    if not rows:
        raise FileError("it holds no edges. Each needs a line of two nodes, and perhaps a weight.")
    graph = nx.Graph()
    if named is None and (count := _announced_nodes(rows)):
        graph.add_nodes_from(range(1, count + 1))
        del rows[min(rows)]
    _check_shapes(rows)
    nodes, weights = _nodes(rows), _weights(rows)
    lines: dict[tuple[Node, Node], int] = {}
    for line, row in rows.items():
        a, b = nodes[row[0]], nodes[row[1]]
        if a == b:
            raise FileError(f"line {line} joins {row[0][:40]!r} to itself. Remove it.")
        if (a, b) in lines:
            raise _twice(line, lines[a, b])
        lines[a, b] = line
        graph.add_edge(a, b, weight=weights[line])
    is_mirrored = len(lines) == 2 * graph.number_of_edges()  # every edge is listed both ways
    for (a, b), line in lines.items():
        twin = lines.get((b, a), line)
        if twin < line and not (is_mirrored and weights[twin] == weights[line]):
            raise _twice(line, twin)
    return graph


def _warn_of_lookalikes(graph: nx.Graph) -> None:
    """Names such as "Ann" and "ann." stay two nodes, but one is probably a slip."""
    seen: dict[str, str] = {}
    for name in (node for node in graph if isinstance(node, str) and len(node) > 1):
        twin = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if twin != name:
            message = f"{twin[:40]!r} and {name[:40]!r} were read as different nodes."
            return warnings.warn(message, NeurosimWarning, stacklevel=3)


def _twice(line: int, first: int) -> FileError:
    return FileError(f"line {line} repeats the edge of line {first}. Merge them, or remove one.")


def _announced_nodes(rows: Rows) -> int:
    """The count of nodes that a G-set file opens with, or 0 if the first row is an edge."""
    (line, first), *rest = rows.items()
    if len(first) != 2 or not all(re.fullmatch(r"\d{1,15}", cell) for cell in first):
        return 0
    count, edges = map(int, first)
    strays = [(n, cell) for n, row in rest for cell in row[:2] if not 0 < _whole(cell) <= count]
    if usual_width(rows) == 2:  # with no weights, the counts look like an edge
        is_large = edges > count + 1
        if strays or not (is_large or edges == len(rest)):
            return 0
        if not is_large or edges != len(rest):
            raise FileError(
                f"line {line} could be an edge, or the counts of nodes and edges. If it is the "
                "counts, put # before it; if not, put the headings source and target above it."
            )
    if edges != len(rest):
        raise FileError(
            f"line {line} announces {counted(edges, 'edge')}, but the file holds {len(rest):,}. "
            "Was it cut short? If that line is an edge, give it a weight."
        )
    if strays:
        n, cell = strays[0]
        raise FileError(
            f"line {n} has {cell[:40]!r}, but line {line} announces nodes 1 to {count}."
        )
    if count > MAX_NODES:
        raise FileError(f"line {line} announces {count:,} nodes; the limit is {MAX_NODES:,}.")
    return count


def _check_shapes(rows: Rows) -> None:
    width = usual_width(rows)
    for line, row in rows.items():
        if len(row) > 3:
            raise FileError(
                f"line {line} has {len(row)} cells, but an edge is two nodes and a weight. "
                "To choose columns, head them source, target and weight."
            )
        if len(row) < 2 or not all(row[:2]):
            raise FileError(f"line {line} does not name two nodes.")
        if len(row) != width:
            has = "a weight" if len(row) == 3 else "no weight"
            raise FileError(f"line {line} has {has}, unlike most of the others.")


def _whole(cell: str) -> float:
    """The whole number in a cell, or NaN. A code such as 007 is not one."""
    is_plain = re.fullmatch(r"-?(0|[1-9]\d{0,14})([.,]0|[.,]00|\.\d+e\+0\d)?", cell)
    value = cell_value(cell) if is_plain else None
    return value if value is not None and value.is_integer() else math.nan


def _nodes(rows: Rows) -> dict[str, Node]:
    numbers = {cell: _whole(cell) for cell in {cell for row in rows.values() for cell in row[:2]}}
    is_numbered = not any(map(math.isnan, numbers.values()))
    return {cell: int(number) if is_numbered else cell for cell, number in numbers.items()}


def _weights(rows: Rows) -> dict[int, float]:
    """Each line's weight. 1,500 is read only if another, such as 1,5, shows a decimal comma."""
    cells = {n: THOUSANDS.sub("", row[2]) if row[2:] else "1" for n, row in rows.items()}
    kinds = set(cells.values())
    has_commas = any("," in cell and not GROUPED[","].fullmatch(cell) for cell in kinds)
    doubtful, weights = GROUPED["." if has_commas else ","], {}
    for line, cell in cells.items():
        if doubtful.fullmatch(cell):
            raise FileError(
                f"line {line} has {cell[:40]!r}, whose marks are unclear. "
                "Write weights with a decimal point, and no mark between thousands."
            )
        if not is_number(cell) or (weight := cell_value(cell)) is None:
            raise FileError(f"line {line} has {cell[:40]!r} where a weight should be.")
        weights[line] = weight
    return weights
