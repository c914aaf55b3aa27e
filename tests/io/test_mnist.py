import functools
import gzip
import hashlib
import http.server
import sys
import threading

import numpy as np
import pytest

import neurosim as ns
from neurosim.errors import FileError

module = sys.modules["neurosim.io.pictures.mnist"]
IMAGES = bytes([0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 2, 0, 255, 51, 0])
LABELS = bytes([0, 0, 8, 1, 0, 0, 0, 2, 7, 3])


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "digits").mkdir()
    for name in module.FILES:
        (folder / name).write_bytes(gzip.compress(IMAGES if "images" in name else LABELS))
    return folder


def test_idx_numbers_are_big_endian(tmp_path):
    (tmp_path / "x").write_bytes(bytes([0, 0, 0x0B, 1, 0, 0, 0, 2, 1, 0, 255, 254]))
    assert ns.read_idx(tmp_path / "x").tolist() == [256, -2]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x", IMAGES[:-1], "cut short"),
        ("x", IMAGES + b"1", "too long"),
        ("x", b"1,2,3", "not an IDX file"),
        ("x", bytes([0, 0, 8, 2]) + b"\xff" * 8, "the limit is 4 GB"),
        ("x.gz", gzip.compress(IMAGES)[:-12], "cannot be unzipped"),
    ],
    ids=range(5),
)
def test_bad_idx_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FileError, match=message):
        ns.read_idx(tmp_path / name)


def test_a_folder_with_either_spelling(folder):
    (folder / "t10k-labels-idx1-ubyte.gz").unlink()
    with pytest.raises(FileError, match="no t10k-labels"):
        ns.mnist(folder)
    (folder / "t10k-labels.idx1-ubyte").write_bytes(LABELS)
    digits = ns.mnist(folder)
    assert digits.train_images == pytest.approx(np.array([[[0, 1]], [[0.2, 0]]]))
    assert digits.test_labels.tolist() == [7, 3]


def test_a_download_is_checked_and_cached(folder, tmp_path, monkeypatch):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(module, "MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("NEUROSIM_DATA", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with pytest.raises(FileError, match="does not match the known hash"):
            ns.mnist()
        hashes = {
            path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()
        }
        monkeypatch.setattr(module, "FILES", {name: hashes[name] for name in module.FILES})
        ns.mnist()
        server.shutdown()
    assert ns.mnist().train_labels.tolist() == [7, 3]
