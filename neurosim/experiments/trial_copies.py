"""Each trial of a sweep gets its own copy of its function and of all that the function reads.

So no trial sees what another has changed, on one worker or on many. cloudpickle makes the copies.
The user's own code goes by value, and installed libraries by name.
"""

import dis
import functools
import hashlib
import importlib.util
import io
import os
import sys
import sysconfig
import uuid
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, Self

import cloudpickle

from neurosim.errors import NeurosimError
from neurosim.graph.storage.past import Past

INSTALLED = (sysconfig.get_path("stdlib"), f"{Path(__file__).parents[1]}{os.sep}")
_uncopied: dict[str, Any] = {}  # what cannot be pickled, such as a lock: the trials here share it


def is_installed(path: str) -> bool:
    return path.startswith(INSTALLED) or "site-packages" in path or "dist-packages" in path


def _is_own(module: Any) -> bool:
    file = vars(module).get("__file__") or "" if isinstance(module, ModuleType) else ""
    return file.endswith(".py") and not is_installed(file)


class Copier:
    """Packs things for trials. Use it in a `with` block, which puts back all that it touches."""

    def __init__(self) -> None:
        self.classes: dict[type, dict[str, Any]] = {}  # the user's, with their attributes
        self.modules: list[ModuleType] = []  # that go by value
        self.tokens: list[str] = []

    def pack(self, thing: Any) -> bytes:
        self._restore_classes()
        _Pickler(file := io.BytesIO(), self).dump(thing)
        return file.getvalue()

    def fingerprint(self, thing: Any) -> str:
        """A hash that changes with any code or value. What cannot be read counts as changed."""
        self._restore_classes()
        _Fingerprinter(file := io.BytesIO(), self).dump(thing)
        return hashlib.sha256(file.getbuffer()).hexdigest()

    def send_by_value(self, module: Any) -> None:
        """Have a module of the user's pickled by value. An installed one still goes by name."""
        name = module.__name__ if _is_own(module) else ""
        if sys.modules.get(name) and name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self.modules.append(module)

    def _restore_classes(self) -> None:
        """Put back the attributes of the user's classes, which a trial may have changed.

        In this process, cloudpickle unpacks a class into the original and not into a copy.
        """
        for kind, attributes in self.classes.items():
            for name in vars(kind).keys() - attributes.keys():
                delattr(kind, name)
            for name, value in attributes.items():
                if vars(kind).get(name) is not value:
                    setattr(kind, name, value)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._restore_classes()
        for module in self.modules:
            cloudpickle.unregister_pickle_by_value(module)
        for token in self.tokens:
            del _uncopied[token]


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, copier: Copier) -> None:
        super().__init__(file)
        self.copier = copier

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, ModuleType | FunctionType | type):
            module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
            self.copier.send_by_value(module)
            recipe = super().reducer_override(thing)
            if isinstance(thing, type) and recipe is not NotImplemented and len(recipe) > 2:
                self.copier.classes.setdefault(thing, dict(vars(thing)))
            sent: Any = isinstance(thing, FunctionType) and recipe is not NotImplemented and thing
            if sent and {"globals", "eval", "exec"} & _names(sent.__code__):  # it may read any
                recipe[2][1]["__globals__"] |= {
                    n: v for n, v in sent.__globals__.items() if n[0] != "_"
                }
            return recipe
        if type(thing) in self.dispatch_table:
            return NotImplemented
        if isinstance(thing, functools._lru_cache_wrapper):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        try:
            recipe = thing.__reduce_ex__(self.proto)
        except (TypeError, NeurosimError):
            _uncopied[token := uuid.uuid4().hex] = thing
            self.copier.tokens.append(token)
            return _shared, (token, type(thing).__name__)
        if isinstance(thing, Past):  # the trial's network stands for the original, not for a copy
            recipe[2]["resumes"] = thing.resumes
        return recipe


class _Fingerprinter(_Pickler):
    """For hashing only: its output is never unpacked, and leaves out where code was written."""

    def reducer_override(self, thing: Any) -> Any:
        recipe = super().reducer_override(thing)
        if isinstance(thing, CodeType):
            what = [getattr(thing, f"co_{part}") for part in _CODE]
            outside = [
                read() for words, read in _OUTSIDE.items() if {*words.split()} & {*thing.co_names}
            ]
            return str, (), (what, _imports(thing), outside)
        if isinstance(thing, type) and thing in self.copier.classes:  # it would get a random name
            kept = {name: value for name, value in recipe[2][0].items() if name not in _PASSING}
            members = {name: m.value for name, m in getattr(thing, "__members__", {}).items()}
            return str, (thing.__qualname__,), (thing.__bases__, kept, members)
        if isinstance(thing, ModuleType) and not _is_own(thing):
            return str, (thing.__name__,), str(vars(thing).get("__version__"))
        return recipe


_CODE = ("code", "consts", "names", "varnames", "argcount", "kwonlyargcount", "flags")
_PASSING = ("__slotnames__", "__firstlineno__")
# Code that uses one of these names may depend on the outside state that the function returns.
# What it learns of a file without opening it cannot be tracked, so that always counts as a change.
_OUTSIDE: dict[str, Any] = {
    "environ getenv": lambda: dict(os.environ),
    "argv parse_args parse_known_args": lambda: sys.argv,
    "exists isfile isdir is_file is_dir stat getsize getmtime subprocess system": uuid.uuid4,
}


def _names(code: CodeType) -> set[str]:
    return {*code.co_names}.union(*(_names(c) for c in code.co_consts if isinstance(c, CodeType)))


def _imports(code: CodeType) -> list[ModuleType]:
    """The user's modules that some code imports as it runs."""
    found = []
    for step in dis.get_instructions(code):
        if step.opname == "IMPORT_NAME":
            with suppress(ImportError, ValueError):
                spec = importlib.util.find_spec(step.argval.partition(".")[0])
                if spec and spec.has_location and not is_installed(str(spec.origin)):
                    found.append(importlib.import_module(step.argval))
    return found


def _cached(function: Any, settings: dict[str, Any]) -> Any:
    return functools.lru_cache(**settings)(function)


def _shared(token: str, kind: str) -> Any:
    if token not in _uncopied:
        raise NeurosimError(f"it reads a {kind}, which cannot be sent to a worker")
    return _uncopied[token]
