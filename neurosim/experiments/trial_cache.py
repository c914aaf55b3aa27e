"""The finished trials of a sweep, on disk. Each holds until its code, data or files change."""

import functools
import hashlib
import os
import pickle
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

from neurosim.experiments.trial_copies import is_installed
from neurosim.files import digest, replacing

Reads: TypeAlias = dict[str, str | None]  # the digest of each file or folder, or None if missing
_trial = threading.local()


class TrialCache:
    """A folder with a file for each trial, named by a hash of all that went into it."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder, self._digest = Path(folder), functools.cache(digest)
        self.folder.mkdir(parents=True, exist_ok=True)

    def _file(self, key: object) -> Path:
        return self.folder / hashlib.sha256(repr((key, _neurosim())).encode()).hexdigest()

    def get(self, key: object) -> dict[str, Any] | None:
        with suppress(Exception):  # whatever is wrong with the file, the trial is run again
            content = self._file(key).read_bytes()
            if hashlib.sha256(content[32:]).digest() == content[:32]:
                answer, reads = pickle.loads(content[32:])
                if all(self._digest(path) == then for path, then in reads.items()):
                    return answer
        return None

    def put(self, key: object, answer: dict[str, Any], reads: Reads) -> None:
        with suppress(pickle.PicklingError, TypeError, AttributeError):
            content = pickle.dumps((answer, reads))
            with replacing(self._file(key), sync=False) as file:
                file.write(hashlib.sha256(content).digest() + content)


@functools.cache
def _neurosim() -> list[str | None]:
    return [digest(file) for file in sorted(Path(__file__).parents[1].rglob("*.py"))]


@contextmanager
def noting_reads(reads: Reads | None) -> Iterator[None]:
    """Add to `reads` each file of the user's that this thread opens, and each folder it lists."""
    if reads is not None:
        _listen()
    outer = getattr(_trial, "reads", None)
    _trial.reads = outer if reads is None else reads
    try:
        yield
    finally:
        _trial.reads = outer


@functools.cache
def _listen() -> None:
    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir") or isinstance(details[0], int):
            return
        reads, path = getattr(_trial, "reads", None), os.fsdecode(details[0] or ".")
        is_written = event == "open" and details[2] & os.O_WRONLY
        is_import = "importlib" in sys._getframe(1).f_code.co_filename
        if not (reads is None or path in reads or is_written or is_import or is_installed(path)):
            reads[path] = None  # first, since taking the digest opens the file too
            reads[path] = digest(path)

    sys.addaudithook(hear)
