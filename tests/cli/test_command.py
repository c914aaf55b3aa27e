import json
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import neurosim as ns
from neurosim.cli import main

LETTERS = ns.alphabet(12, "AKO")


@pytest.fixture(autouse=True)
def pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pictures").mkdir()
    for name in LETTERS.names:
        save_picture(LETTERS[name], f"pictures/{name}.png")


def save_picture(pattern, path):
    Image.fromarray(pattern < 0).save(path)


def run(line, charset="utf-8"):
    return CliRunner(charset).invoke(main, line.split(" "), catch_exceptions=False)


def test_with_no_arguments_it_mends_a_letter():
    result = run("recall")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "26 patterns, 1,024 neurons" in result.stdout
    assert "exact recall of 'A'" in result.stdout
    assert "█" in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 80
    for name in "recall.png", "recall.gif", "network.png":
        with Image.open(f"out/{name}") as picture:
            assert np.asarray(picture.convert("L")).std() > 20
    assert "<title>Exact recall of" in Path("out/recall.html").read_text(encoding="utf-8")
    assert (ns.load("out/network.npz").state == ns.alphabet()["A"].ravel()).all()
    assert not plt.get_fignums()


def test_a_cue_gets_no_noise_and_json_is_all_of_standard_output():
    cue = LETTERS["K"]
    cue[0, :3] *= -1
    save_picture(cue, "scribble.png")
    facts = json.loads(run("recall pictures --cue scribble.png --json").stdout)
    expected = {"verdict": "exact", "nearest": 1, "name": "K", "converged": True, "flips": 3}
    assert facts.items() >= expected.items()


def test_hiding_adds_no_noise():
    facts = json.loads(run("recall pictures --pattern O --hide left --json").stdout)
    assert (facts["name"], facts["flips"], facts["same_pattern"]) == ("O", 72, True)


def test_it_says_when_it_recalls_another_pattern():
    output = run("recall --shape 16 --pattern B --hide bottom --clamp").stdout
    assert "different pattern from the damaged one, 'B'" in output


def test_unstable_patterns_are_one_line_on_standard_error():
    result = run("recall --shape 12x10 --rule hebb --json")
    [line] = result.stderr.splitlines()
    assert "cannot be recalled exactly" in line
    assert json.loads(result.stdout)["unstable"]


def test_large_pictures_are_shrunk_and_it_says_so():
    save_picture(ns.alphabet((200, 100), "A")[0], "large.png")
    result = run("recall large.png --json")
    assert json.loads(result.stdout)["shape"] == [181, 90]
    assert "shrunk to 181x90" in result.stderr


def test_a_cue_among_the_patterns_is_not_stored():
    save_picture(ns.add_noise(LETTERS["O"], 0.1, seed=0), "pictures/B.png")
    result = run("recall pictures --cue pictures/B.png --json")
    facts = json.loads(result.stdout)
    assert (facts["names"], facts["nearest"]) == (["A", "K", "O"], 2)
    assert "was not stored" in result.stderr


def test_a_wide_memory_fits_a_terminal_that_knows_only_ascii():
    save_picture(LETTERS["A"], "Ä\x1b[2J.png")
    result = run("recall Ä\x1b[2J.png --shape 20x50 --hide top", charset="latin-1")
    assert result.exit_code == 0
    assert "#" in result.stdout and "?" in result.stdout and "\x1b" not in result.output
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_draw_writes_a_picture_of_a_saved_network():
    ns.save(ns.Hopfield(5), "net1")
    assert run("draw net1").exit_code == run("draw net1 --out a/b.svg").exit_code == 0
    assert Path("out/net1.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in Path("a/b.svg").read_text()
    assert run("draw net1 --layout ring --out x.html").exit_code == 0
    assert "<title>Hopfield: 5 neurons" in Path("x.html").read_text(encoding="utf-8")
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("recall missing", "missing: no such file"),
        ("recall a\x1b[2J\nb", r"a\x1b[2J\nb: no such file"),
        ("recall --cue missing.png", "missing.png"),
        ("recall --shape 3by3", "ROWSxCOLUMNS"),
        ("recall --shape 3x3", "at least"),
        ("recall pictures --shape 500x500 --rule storkey", "GB of memory"),
        ("recall --noise nan", "--noise must be"),
        ("recall --rule heb", "'hebb'"),
        ("recall --seed -1", "--seed"),
        ("recall --nosie 0.1", "--noise"),
        ("recall --pattern ?", "No pattern is named"),
        ("recall --pattern A --cue pictures/A.png", "not both"),
        ("recall pictures --out pictures/A.png/out", "Cannot make the folder"),
        ("recall pictures --out pictures/../pictures", "read as patterns next time"),
        ("recall pictures --cue recall.png --out .", "would be overwritten"),
        ("draw missing.npz", "missing.npz: No such file"),
        ("draw pictures/A.png", "not a neurosim network"),
        ("draw net.npz --out net.doc", "must be one of"),
        ("recal", "No such command"),
        ("--nonsense", "No such option"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(line, message):
    save_picture(LETTERS[0], "recall.png")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    result = run(line)
    [error] = result.stderr.splitlines()
    assert result.exit_code != 0 and result.stdout == ""
    assert message in error
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_help_loads_neither_numba_nor_matplotlib():
    command = [sys.executable, "-X", "importtime", "-m", "neurosim", "recall", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "Examples:" in done.stdout
    assert "click" in imported and not {"numba", "matplotlib"} & imported


def test_it_replaces_only_what_it_wrote():
    Path("out").mkdir()
    ns.save(ns.mlp([2, 1]), "out/network.npz")
    refusal = run("recall --shape 8")
    assert refusal.exit_code and "network.npz is already there" in refusal.stderr
    assert [path.name for path in Path("out").iterdir()] == ["network.npz"]
    assert run("draw out/network.npz --out out/mine.png").exit_code == 0
    Path("out/network.npz").rename("mine.npz")
    for line in ["recall --shape 8", "recall --shape 9", "draw mine.npz --out out/network.png"]:
        assert run(line).exit_code == 0
    Path("out/mine.png").write_bytes(b"retouched")
    assert run("draw mine.npz --out out/mine.png").exit_code
    assert Path("out/mine.png").read_bytes() == b"retouched"
    assert ns.load("out/network.npz").shape == (9, 9)
