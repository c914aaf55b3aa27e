"""IDX files, and the MNIST handwritten digits (LeCun, Cortes and Burges) that come in them."""

from __future__ import annotations

import gzip
import math
import os
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.errors import FileError

TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
MAX_BYTES = 4_000_000_000
MIRROR = "https://ossci-datasets.s3.amazonaws.com/mnist/"
FILES = {
    "train-images-idx3-ubyte.gz": "md5:f68b3c2dcbeaaa9fbdd348bbdeb94873",
    "train-labels-idx1-ubyte.gz": "md5:d53e105ee54ea40749a09fcbcd1e9432",
    "t10k-images-idx3-ubyte.gz": "md5:9fb629c4189551a2d022fa330f9573f3",
    "t10k-labels-idx1-ubyte.gz": "md5:ec29112dd5afa0611ce80d1b7f02629c",
}


class Digits(NamedTuple):
    """The MNIST digits, as the named tuple that `mnist` returns.

    Attributes
    ----------
    train_images, test_images : ndarray of shape (count, 28, 28)
        Pictures in float32, from 0 (paper) to 1 (ink).
    train_labels, test_labels : ndarray of shape (count,)
        The digit that each shows, from 0 to 9.
    """

    train_images: Array
    train_labels: Array
    test_images: Array
    test_labels: Array

    def __repr__(self) -> str:
        training, testing = len(self.train_labels), len(self.test_labels)
        return f"<Digits: {training:,} for training and {testing:,} for testing>"


def read_idx(path: str | os.PathLike[str]) -> Array:
    """Read the array in an IDX file, the format of MNIST.

    Parameters
    ----------
    path : str or path-like
        A file with up to 4 GB of data. It is unzipped if its name ends in .gz.

    Returns
    -------
    ndarray
        With the shape and type that the file states.

    Raises
    ------
    neurosim.errors.FileError
        If the file is not IDX, or is damaged or too large.
    """
    path = Path(path)
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        try:
            magic = file.read(4)
            if len(magic) < 4 or magic[:2] != b"\0\0" or magic[2] not in TYPES:
                raise FileError(
                    f"{path} is not an IDX file. If it is gzipped, end its name in .gz."
                )
            shape = [int.from_bytes(file.read(4)) for _ in range(magic[3])]
            dtype = np.dtype(TYPES[magic[2]])
            if (size := math.prod(shape) * dtype.itemsize) > MAX_BYTES or len(shape) > 32:
                raise FileError(
                    f"{path} claims the shape {shape}; the limit is {MAX_BYTES / 1e9:g} GB."
                )
            body = file.read(size + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise FileError(f"{path} cannot be unzipped: {error}") from None
    if len(body) != size:
        raise FileError(
            f"{path} is {'cut short' if len(body) < size else 'too long'} for its shape {shape}."
        )
    return np.frombuffer(body, dtype).astype(dtype.newbyteorder("=")).reshape(shape)


def mnist(folder: str | os.PathLike[str] | None = None) -> Digits:
    """Read the MNIST handwritten digits (LeCun, Cortes and Burges).

    Parameters
    ----------
    folder : str or path-like, optional
        A folder with the four IDX files, gzipped or not, in it or in its subfolders. With no
        folder, they are downloaded once, checked against their hashes, and kept in your cache
        folder, or in $NEUROSIM_DATA if that is set.

    Returns
    -------
    Digits
        `train_images`, `train_labels`, `test_images` and `test_labels`, with pixels from 0 to 1.

    Raises
    ------
    neurosim.errors.FileError
        If a file is missing or damaged, or the download fails.
    """
    paths = _download() if folder is None else [_find(Path(folder), name) for name in FILES]
    arrays = [read_idx(path) for path in paths]
    for images, labels, path in zip(arrays[::2], arrays[1::2], paths[::2], strict=True):
        if images.ndim != 3 or labels.shape != images.shape[:1]:
            raise FileError(f"{path} has the shape {images.shape}, but its labels {labels.shape}.")
    return Digits(*(a.astype(np.float32) / 255 if a.ndim == 3 else a.astype(int) for a in arrays))


def _find(folder: Path, name: str) -> Path:
    """Copies in the wild are often unzipped, and spelt "train-images.idx3-ubyte"."""
    wanted = name.removesuffix(".gz")
    for path in sorted(folder.rglob("*")):
        if path.name.lower().removesuffix(".gz").replace(".", "-") == wanted and path.is_file():
            return path
    raise FileError(f"There is no {name} in {folder}.")


def _download() -> list[Path]:
    import pooch

    cache = pooch.create(pooch.os_cache("neurosim"), MIRROR, registry=FILES, env="NEUROSIM_DATA")
    try:
        return [Path(cache.fetch(name)) for name in FILES]
    except (OSError, ValueError) as error:
        raise FileError(
            f"MNIST could not be downloaded; pass a folder that has it. {error}"
        ) from None
