"""The ready-made labs: marimo notebooks, to serve as they are or to copy and edit.

They hold only text and `ns.show`, so the same cells also work in Jupyter.
"""

import importlib.util
import shutil
import socket
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory

from neurosim.errors import FileError, NeurosimError

FOLDER = Path(__file__).parent / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.py"))


def serve(port: int | None = None, browser: bool = True) -> None:
    """Run the labs until interrupted.

    marimo serves them as apps, which take no code from the browser. It listens on loopback only,
    and answers only to the random token in the address that it prints.
    """
    _require("marimo", "anywidget")
    try:
        socket.create_server(("127.0.0.1", port or 0)).close()
    except OSError:
        raise NeurosimError(f"Port {port} is taken or not allowed. Try another, or none.") from None
    arguments = ["run", str(FOLDER), "--host=127.0.0.1", "--token", "--no-sandbox"]
    arguments += ["--config=display.theme=system"]
    arguments += [f"--port={port}"] * (port is not None) + ["--headless"] * (not browser)
    [marimo] = entry_points(group="console_scripts", name="marimo")
    marimo.load()(arguments, prog_name="marimo", standalone_mode=False)


def copy(folder: Path) -> list[Path]:
    """Write each lab into a folder twice: for marimo, and for Jupyter. Nothing is overwritten."""
    _require("marimo", "nbformat")
    pairs = [(folder / lab.name, folder / f"{lab.stem}.ipynb") for lab in NOTEBOOKS]
    files = [file for pair in pairs for file in pair]
    if taken := [file for file in files if file.exists()]:
        raise FileError(f"{taken[0]} is already there, and may hold edits. Give another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=folder) as drafts:  # so that none is left half written
        for lab, (script, notebook) in zip(NOTEBOOKS, pairs, strict=True):
            shutil.copyfile(lab, Path(drafts, script.name))
            output = Path(drafts, notebook.name).resolve()
            export = map(str, ["export", "ipynb", "--sort=top-down", lab, "--output", output])
            subprocess.run([sys.executable, "-m", "marimo", "--quiet", *export], check=True)
        for file in files:
            Path(drafts, file.name).replace(file)
    return files


def _require(*packages: str) -> None:
    if missing := [name for name in packages if importlib.util.find_spec(name) is None]:
        raise NeurosimError(
            f"The labs need {' and '.join(missing)}: pip install {' '.join(missing)}"
        )
