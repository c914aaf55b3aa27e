"""Text art and number tables, in the forms in which people keep them."""

import numpy as np
import pandas as pd
import pytest

from neurosim.errors import FileError, TooLargeError
from neurosim.io.pictures.pattern_files import read_cue, read_patterns
from neurosim.patterns import alphabet, as_text, occlude

LETTERS = alphabet((7, 5), "FLXO")
GRIDS = np.asarray(LETTERS).astype(int)
ROWS = GRIDS.reshape(4, 35)
BITS = (ROWS + 1) // 2


def art(ink="#", paper=".", label="", between="\n\n"):
    drawings = [as_text(letter, ink, paper) for letter in LETTERS]
    text = between.join(label.format(n) + d for n, d in zip(LETTERS.names, drawings, strict=True))
    return "\n".join(line.rstrip() for line in text.split("\n")) + "\n"


def table(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "letters.txt").write_bytes(text.encode())
        return tmp_path / "letters.txt"

    return write


SELF_EVIDENT = {
    "art": art(),
    "windows": "\ufeff" + art().replace("\n", "\r\n"),
    "size on top": "7 5 4\n\n" + art("*"),
    "size and no gaps": "7 5 4\n" + art(between="\n"),
    "ragged": art(paper=" "),
    "crosses": art("x", "o"),
    "rings": art("O", "-"),
    "spaced": art("# ", ". "),
    "in cells": art("X,", ","),
    "ruled": art(between="\n-----\n"),
    "indented": art().replace("\n", "\n  "),
    "commented": "# Four letters, 7 by 5\n\n" + art() + "// the end\n",
    "digits": art("1", "0"),
    "grids": art("1 ", "0 "),
    "grids with numbers as labels": "".join(f"{i}\n{table(g)}" for i, g in enumerate(GRIDS)),
    "grids parted by empty cells": ";;;;\n".join(table(grid, ";") for grid in GRIDS),
    "tuples": "\n\n".join("\n".join(f"{tuple(row)}," for row in g) for g in GRIDS.tolist()),
    "printed by numpy": str(GRIDS),
    "size above rows": "7 5 4\n" + table(ROWS, " "),
}
NEED_A_SHAPE = {
    "rows": table(ROWS),
    "tabs": table(BITS * 255, "\t"),
    "booleans": table(BITS > 0).upper(),
    "decimal commas": table(ROWS * 1.0, ";").replace(".", ",").replace("-", "−"),
    "one line": table([ROWS.ravel()]),
    "one column": table(ROWS.reshape(-1, 1)),
    "columns": table(ROWS.T),
    "stacked": table(GRIDS.reshape(-1, 5)),
    "pandas": pd.DataFrame(BITS).to_csv(),
    "titled, with gaps": "Letters, 2nd try\n\n" + table(ROWS).replace("\n", ",\n\n"),
    "sorted as text": pd.DataFrame(BITS).add_prefix("p").sort_index(axis=1).to_csv(),
    "accounting": table(ROWS).replace("-1", "(1)"),
    "class last": table(np.c_[BITS, [7, 3, 0, 1]]),
    "grey": table(BITS * 200 + np.arange(35)),
}
LABELLED = {
    "ragged": art(paper=" ", label="{}\n"),
    "drawn with X": art("X", " ", label="{}\n"),
    "comments": art(label="# {}\n", between="\n"),
    "grids": art("1 ", "0 ", label="{}:\n"),
    "rows": "Title\n" + pd.DataFrame(BITS, LETTERS.names).add_prefix("p").to_csv(sep=";"),
    "columns": pd.DataFrame(BITS.T, columns=LETTERS.names).to_csv(index=False),
}


@pytest.mark.parametrize("shape", [None, (7, 5)])
@pytest.mark.parametrize("form", SELF_EVIDENT)
def test_forms_that_show_their_shape(write, form, shape):
    assert np.array_equal(read_patterns(write(SELF_EVIDENT[form]), shape), GRIDS)


@pytest.mark.parametrize("form", NEED_A_SHAPE)
def test_forms_that_need_a_shape(write, form):
    path = write(NEED_A_SHAPE[form])
    assert np.array_equal(read_patterns(path, (7, 5)), GRIDS)
    with pytest.raises(FileError, match=r"letters\.txt.*shape"):
        read_patterns(path)


@pytest.mark.parametrize("form", LABELLED)
def test_labels_become_names(write, form):
    patterns = read_patterns(write(LABELLED[form]), (7, 5))
    assert patterns.names == LETTERS.names
    assert np.array_equal(patterns, GRIDS)


def test_art_is_resized(write):
    patterns = read_patterns(write(art()), (14, 15))
    assert np.array_equal(patterns, GRIDS.repeat(2, axis=1).repeat(3, axis=2))
    assert patterns.names[0] == "letters-1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pattern"),
        ("Dear diary,\nnothing today.", "no pattern"),
        (art().replace("#....", "#.k..", 1), "line 2 has 'k'"),
        (art().replace("#....", "#...", 1), "line 2 has 4 pixels"),
        (art().replace("#....", "#.?..", 1), "line 2 has an unknown pixel"),
        (art().replace("\n", "\n\n", 2).replace("\n\n", "\n", 1), "empty lines"),
        ("7 5 9\n" + art(), "promises 9"),
        (table(BITS).replace("0", "11", 1), "values 0, 1, 11"),
        (table(BITS).replace("0", "o", 1), "line 1 has 'o'"),
        (table(BITS).replace("1", "#DIV/0!", 1), "line 1 has '#DIV/0!'"),
        (table([*BITS, *BITS, 2 * BITS.sum(axis=0)]), "values 0, 1, 2"),
        (table(BITS)[:-9], "line 4 has 31 values"),
        (table(BITS[:, :33]), "do not divide"),
        (table(BITS[:3]) + table(BITS[3:], ";"), "line 4"),
    ],
)
def test_a_slip_is_named(write, text, message):
    with pytest.raises(FileError, match=rf"letters\.txt: .*{message}"):
        read_patterns(write(text), (7, 5))


def test_other_encodings_and_huge_files_are_refused(write):
    path = write("#" * 10_000_001)
    with pytest.raises(TooLargeError, match="limit"):
        read_patterns(path)
    path.write_text(art(), encoding="utf-16")
    with pytest.raises(FileError, match="UTF-8"):
        read_patterns(path)


@pytest.mark.parametrize("side", ["top", "bottom", "left", "right"])
@pytest.mark.parametrize(
    "as_file",
    [
        as_text,
        table,
        lambda cue: table(np.nan_to_num(cue)),
        lambda cue: table((cue + 1) / 2).replace("nan", ""),
        lambda cue: table([cue.ravel()]).replace("nan", ""),
    ],
)
def test_a_cue_has_unknown_pixels(write, as_file, side):
    cue = occlude(LETTERS["X"], side)
    assert np.array_equal(read_cue(write(as_file(cue)), (7, 5)), cue, equal_nan=True)


def test_a_cue_is_one_pattern(write):
    with pytest.raises(FileError, match="holds 4"):
        read_cue(write(art()), (7, 5))
