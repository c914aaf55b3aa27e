"""The compiled loops. A file is imported on first use, so `import neurosim` need not load numba."""

import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neurosim.engine.kernels import (
        activations as activations,
        agenda as agenda,
        annealing as annealing,
        chains as chains,
        chance as chance,
        compiling as compiling,
        descent as descent,
        flowing as flowing,
        own as own,
        perceptron as perceptron,
        plasticity as plasticity,
        restricted as restricted,
        settling as settling,
        spiking as spiking,
    )
else:

    def __getattr__(name: str) -> Any:
        if not importlib.util.find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)
        return importlib.import_module(f"{__name__}.{name}")
