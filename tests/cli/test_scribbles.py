import json

from click.testing import CliRunner
from matplotlib.cbook import get_sample_data
from PIL import Image, ImageDraw

from neurosim.cli import main

STROKES = {
    "cross": [[(60, 60), (420, 420)], [(60, 420), (420, 60)]],
    "plus": [[(240, 40), (240, 440)], [(40, 240), (440, 240)]],
    "square": [[(80, 80), (400, 80), (400, 400), (80, 400), (80, 80)]],
    "triangle": [[(240, 50), (430, 430), (50, 430), (240, 50)]],
    "zigzag": [[(30, 330), (130, 150), (240, 330), (350, 150), (450, 330)]],
}


def drawn(path, name, shift=0):
    picture = Image.new("L", (480, 480), "white")
    for stroke in STROKES[name]:
        ImageDraw.Draw(picture).line([(x + shift, y + shift) for x, y in stroke], "black", 3)
    picture.save(path)


def test_a_thin_scribble_that_just_misses_its_drawing_still_recalls_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "drawings").mkdir()
    for name in STROKES:
        drawn(f"drawings/{name}.png", name)
    drawn("scribble.png", "square", shift=15)

    def recalled(*options):
        result = CliRunner().invoke(
            main, ["recall", "drawings", "--cue", "scribble.png", "--json", *options]
        )
        return [json.loads(result.stdout)[key] for key in ("verdict", "name")]

    assert recalled() == ["exact", "square"] != recalled("--no-thicken")


def test_photographs_stay_large_and_may_keep_their_greys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "photos").mkdir()
    with Image.open(get_sample_data("grace_hopper.jpg", asfileobj=False)) as portrait:
        for k in range(3):
            portrait.crop((90 * k, 100 * k, 90 * k + 300, 100 * k + 300)).save(f"photos/{k}.png")
    for options, shape in [([], [128, 128]), (["--grey", "--shape", "24"], [24, 24])]:
        result = CliRunner().invoke(
            main, ["recall", "photos", "--hide", "left", "--pattern", "1", "--json", *options]
        )
        facts = json.loads(result.stdout)
        assert [facts[key] for key in ("verdict", "name", "shape")] == ["exact", "1", shape]
