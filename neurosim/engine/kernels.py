"""The compiled loops, by name. Each is imported on first use, since loading numba takes a while."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    pass

_MODULES = {
    "activations": "flowing.dispatch",
    "annealing": "thermal.annealing_kernel",
    "callbacks": "native.callbacks",
    "chains": "thermal.chain_kernel",
    "compiling": "native.compiling",
    "flowing": "flowing.kernel",
    "randomness": "randomness",
    "settling": "settling.kernel",
    "spike_rules": "native.spike_rules",
    "spiking": "spiking.kernel",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return globals().setdefault(name, importlib.import_module(f".{_MODULES[name]}", __package__))
