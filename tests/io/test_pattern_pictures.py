"""Pictures and folders give the shape that a person sees."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from neurosim.errors import FileError, NeurosimWarning, TooLargeError
from neurosim.io.pictures.pattern_files import read_cue, read_patterns
from neurosim.patterns import add_noise, alphabet, as_text

TIGHT = alphabet((7, 5))
F = TIGHT["F"]


def paint(pattern, ink=0, paper=255, zoom=16, dtype=np.uint8):
    pixels = pattern.repeat(zoom, axis=0).repeat(zoom, axis=1)
    return Image.fromarray(np.array([paper, ink], dtype)[(pixels > 0).astype(int)])


def photograph(picture, light):
    grey = np.asarray(picture, float)
    y, x = np.indices(grey.shape) / np.reshape(grey.shape, (2, 1, 1))
    grain = np.random.default_rng(0).normal(0, 4, grey.shape)
    return Image.fromarray((grey * light(x, y) + grain).clip(0, 255).astype(np.uint8))


@pytest.fixture
def read(tmp_path):
    def read(picture, shape, name="picture.png", **options):
        picture.save(tmp_path / name, **options)
        return read_cue(tmp_path / name, shape)

    return read


FORMS = {
    "pencil on grey": paint(F, 150, 215),
    "sixteen bits": paint(F, 3000, 60000, dtype=np.uint16),
    "palette": paint(F, (0, 0, 200), (255, 255, 200)).quantize(2),
    "one bit": paint(F, zoom=1).convert("1"),
    "yellow": paint(F, (255, 255, 0), (255, 255, 255)),
    "black on clear": paint(F, (0, 0, 0, 255), (0, 0, 0, 0)),
    "white on clear": paint(F, (255, 255, 255, 255), (0, 0, 0, 0)),
}
LIGHTS = {
    "even": lambda x, y: 1,
    "slope": lambda x, y: 1 - 0.5 * x - 0.15 * y,
    "vignette": lambda x, y: 1 - 1.2 * ((x - 0.5) ** 2 + (y - 0.5) ** 2),
    "shadow": lambda x, y: 1 - 0.2 * (1 + np.tanh(40 * (x - 0.6))),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(read, form):
    assert np.array_equal(read(FORMS[form], (7, 5)), F)


def test_a_phone_held_sideways(read):
    exif = Image.Exif()
    exif[274] = 6
    assert np.array_equal(read(paint(F).rotate(90, expand=True), (7, 5), "f.jpg", exif=exif), F)


def test_tightly_cropped_letters_are_not_taken_for_a_dark_ground(read):
    for letter in TIGHT:
        assert np.array_equal(read(paint(letter), (7, 5)), letter)
        photo = photograph(paint(letter, 40, 220), LIGHTS["slope"])
        assert np.array_equal(read(photo, (7, 5)), letter)


def test_light_ink_on_a_dark_ground(read, tmp_path):
    for letter in alphabet():
        assert np.array_equal(read(paint(letter, 255, 0, zoom=2), 32), letter)
    assert np.array_equal(read_cue(tmp_path / "picture.png", 32, ink="dark"), -letter)


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize(("ink", "paper"), [(40, 230), (130, 220), (230, 50)])
def test_uneven_light(read, light, ink, paper):
    letter = np.pad(alphabet(24)["R"], 4, constant_values=-1)
    picture = photograph(paint(letter, ink, paper, zoom=10), LIGHTS[light])
    assert np.array_equal(read(picture, 32, "photo.jpg"), letter)


@pytest.mark.parametrize("light", LIGHTS)
def test_a_blank_page_has_no_ink(read, light):
    assert (read(photograph(Image.new("L", (300, 400), 220), LIGHTS[light]), 32) == -1).all()
    assert (read(Image.new("RGBA", (50, 50)), 32) == -1).all()


@pytest.mark.parametrize("light", [None, "slope"])
def test_thin_strokes_survive_and_dust_does_not(read, light):
    picture = Image.new("L", (2048, 2048), 240)
    pen = ImageDraw.Draw(picture)
    pen.line([(544, 256), (544, 1824), (1535, 1824)], fill=20, width=3)
    pen.rectangle([1500, 300, 1502, 302], fill=20)
    expected = -np.ones((32, 32))
    expected[4:29, 8] = expected[28, 8:24] = 1
    picture = photograph(picture, LIGHTS[light]) if light else picture
    assert np.array_equal(read(picture, 32, "pen.bmp"), expected)


def test_noise_is_kept_at_the_pattern_s_scale_and_averaged_below_it(read):
    letter = alphabet()["K"]
    noisy = add_noise(letter, 0.3, seed=0)
    assert np.array_equal(read(paint(noisy, zoom=1), 32), noisy)
    assert np.array_equal(read(paint(noisy, zoom=7), 32, "noisy.jpg"), noisy)
    speckled = add_noise(letter.repeat(8, axis=0).repeat(8, axis=1), 0.2, seed=0)
    assert np.array_equal(read(paint(speckled, zoom=1), 32), letter)


def test_a_folder_in_natural_order_at_one_size(tmp_path):
    for name, letter, zoom in [("p10.png", "C", 9), ("P2.PNG", "B", 2), ("p1.bmp", "A", 4)]:
        paint(TIGHT[letter], zoom=zoom).save(tmp_path / name)
    for clutter in [".DS_Store", "._p1.png", "Thumbs.db", "README.txt"]:
        (tmp_path / clutter).write_bytes(b"\xff\x00")
    patterns = read_patterns(tmp_path)
    assert (patterns.names, patterns.shape) == (("p1", "P2", "p10"), (14, 10))
    assert np.array_equal(read_patterns(tmp_path, max_pixels=40), TIGHT[:3])
    (tmp_path / "z.txt").write_text(as_text(TIGHT["D"]))
    assert np.array_equal(read_patterns(tmp_path), TIGHT[:4])
    assert read_patterns([tmp_path / "z.txt", str(tmp_path / "p1.bmp")]).names == ("z", "p1")


def test_nothing_is_dropped_silently(tmp_path):
    with pytest.raises(FileError, match="no patterns"):
        read_patterns(tmp_path)
    paint(F).save(tmp_path / "a.gif", append_images=[paint(TIGHT["L"])], save_all=True)
    (tmp_path / "b.xyz").write_bytes(b"\xff\x00")
    with pytest.warns(NeurosimWarning, match=r"b\.xyz"):
        assert np.array_equal(read_patterns(tmp_path, (7, 5)), [F, TIGHT["L"]])
    (tmp_path / "c.png").write_bytes(b"\x89PNG")
    with pytest.raises(FileError, match=r"c\.png"):
        read_patterns(tmp_path)
    with pytest.raises(FileError, match=r"d\.png: no such file"):
        read_patterns(tmp_path / "d.png")


def test_a_huge_picture_is_refused_before_it_is_decoded(tmp_path):
    (tmp_path / "huge.pbm").write_bytes(b"P4\n9000 9000\n")
    with pytest.raises(TooLargeError, match=r"huge\.pbm.*limit"):
        read_patterns(tmp_path)


@pytest.mark.parametrize("colour", ["yellow", "orange", "cyan"])
def test_a_light_colour_beside_black_is_ink_too(tmp_path, colour):
    picture = Image.new("RGB", (60, 20), "white")
    picture.paste("black", (0, 0, 10, 20))
    picture.paste(colour, (30, 0, 40, 20))
    picture.save(tmp_path / "bars.png")
    assert read_patterns(tmp_path / "bars.png", (1, 6))[0].tolist() == [[1, -1, -1, 1, -1, -1]]
