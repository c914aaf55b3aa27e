"""What docs/architecture.md says of the code stays true."""

import re
from collections import Counter
from pathlib import Path

import neurosim as ns

PACKAGE = Path(ns.__file__).parent
SOURCES = [path for path in PACKAGE.rglob("*") if path.is_file() and "__" not in path.parent.name]


def using(pattern):
    found = (path for path in SOURCES if re.search(pattern, path.read_text("utf-8")))
    return {path.relative_to(PACKAGE).as_posix() for path in found}


def test_no_folder_has_more_than_fourteen_files():
    assert max(Counter(path.parent for path in SOURCES).values()) <= 14


def test_the_reading_path_is_short():
    page = (PACKAGE.parent / "docs" / "architecture.md").read_text("utf-8")
    files = re.findall(r"^\| \[(\S+\.py)\]", page, re.M)
    assert len(files) == 5
    assert sum((PACKAGE / file).read_text("utf-8").count("\n") for file in files) < 600


def test_nothing_compares_a_schedules_name():
    comparing = using(r"""(==|!=|\bin) [\[(]?["'](flowing|settling|spiking)["']""")
    assert comparing == {
        "io/network/format_1.py"
    }  # which reads a header, before there is a network


def test_internals_are_touched_in_one_place():
    assert {Path(path).parent.name for path in using(r"(from|import) (numba|llvmlite)")} == {
        "native"
    }
    assert using(r"env\._|simpy\.(core|events)") == {"engine/environment.py"}
