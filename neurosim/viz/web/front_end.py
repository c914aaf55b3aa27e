"""The files in `front` as text, since a page or a widget must carry its code with it."""

import posixpath
import re
from importlib.resources import files

IMPORT = re.compile(r'^import \{[^}]*\} from "([\w./]+\.js)";\n', re.MULTILINE)


def source(name: str) -> str:
    return (files("neurosim.viz.web") / "front" / name).read_text(encoding="utf-8")


def style() -> str:
    return source("player.css") + source("controls.css")


def script(entry: str) -> str:
    """A module after all those that it imports. They then share one scope, so names must differ."""
    modules: dict[str, str] = {}

    def include(name: str) -> None:
        if name not in modules:
            for needed in IMPORT.findall(text := source(name)):
                include(posixpath.normpath(posixpath.join(name, "..", needed)))
            modules[name] = IMPORT.sub("", text)

    include(entry)
    return "\n".join(modules.values())
