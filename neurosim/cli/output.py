"""The options that commands share, and where their files go: never over the user's own."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from neurosim.errors import FileError
from neurosim.files import digest, replacing
from neurosim.interrupts import uninterrupted

DEFAULT_FOLDER = Path("out")
LEDGER = ".neurosim.json"  # in each folder: the digests of the files that the command wrote there

seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    show_default=True,
    help="Fixes whatever is random.",
)
out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_FOLDER,
    show_default=True,
    help="The folder for the pictures and the network.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead.")


def make_room(files: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Make the folders for these files, unless writing them would spoil a file of the user's."""
    sources = list(inputs)
    for file in files:
        if any(same(file, source) for source in sources):
            raise FileError(f"{file} is an input, and would be overwritten. Give another --out.")
        if any(same(file.parent, source) for source in sources):
            raise FileError(
                f"{file.parent} holds the patterns, so pictures written there would be read as "
                "patterns next time. Give another --out."
            )
        if (file.exists() or file.is_symlink()) and digest(file) not in _ledger(file.parent).get(
            file.name, ()
        ):
            raise FileError(
                f"{file} is already there, and is not as this command left it. "
                "Move it away, or give another --out."
            )
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"Cannot make the folder {file.parent}: {error.strerror}.") from None


@contextmanager
def drafts(files: Mapping[str, Path]) -> Iterator[dict[str, Path]]:
    """Paths to write to, for files of one folder. All take their places at the end, or none."""
    folder = next(iter(files.values())).parent
    with TemporaryDirectory(prefix=".", dir=folder) as scratch:
        written = {kind: Path(scratch, file.name) for kind, file in files.items()}
        yield written
        make_room(files.values(), inputs=[])  # in case one has been changed meanwhile
        ledger = _ledger(folder) | {
            file.name: [digest(written[kind]), *filter(None, [digest(file)])]
            for kind, file in files.items()
        }
        with uninterrupted:
            with replacing(folder / LEDGER) as file:
                file.write(json.dumps(ledger, indent=1).encode())
            for kind, draft in written.items():
                draft.replace(files[kind])


def _ledger(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / LEDGER).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def same(one: Path, other: Path) -> bool:
    """Whether two paths lead to one file or folder, by any links."""
    return one.exists() and other.exists() and one.samefile(other)
