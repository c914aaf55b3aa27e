"""A file of format 1, as the header and arrays that it would have in the present format."""

from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.clock import on_tick


def migrate(header: dict[str, Any], arrays: dict[str, Array]) -> None:
    now, started, changes = header["past"]
    waiting, schedule = header.pop("waiting"), header["schedule"]
    rows = sorted((time, neuron, old) for neuron, own in changes for time, old in own)
    for name, column in zip(("time", "neuron", "old"), np.reshape(rows, (-1, 3)).T, strict=True):
        arrays[f"past.{name}"] = column.astype(int if name == "neuron" else float)
    # The clock stood one tick after a step or an instant that had begun.
    moment = float(on_tick(now - 1e-9)) if started and schedule != "settling" else None
    header["past"] = {
        "now": moment if waiting else now,
        "moment": moment,
        # A run's sources and random numbers started afresh with the next simulation.
        "started": bool(started) and schedule == "settling",
        "set_at": now,
        "waiting": waiting,
        "closing": bool(waiting),
    }
    header["keeps ties"] = "Boltzmann" in header["classes"]
    if schedule == "spiking":
        _parameters_to_columns(header, arrays)
        for index in range(len(header["blocks"])):
            if f"block.{index}.rule" in arrays:
                _join_memory(header["rules"], arrays, f"block.{index}.")


def _parameters_to_columns(header: dict[str, Any], arrays: dict[str, Array]) -> None:
    models, numbers = header["activations"], arrays["neuron.activation"]
    settings: list[Any] = [
        model.get("settings", {}) if isinstance(model, dict) else {} for model in models
    ]
    for name in ("tau", "threshold", "reset", "refractory", "rate"):
        arrays[f"neuron.{name}"] = np.take([float(own.get(name, 0)) for own in settings], numbers)
    arrays["neuron.origin"], arrays["neuron.begun"] = np.zeros(len(numbers)), np.ones(len(numbers))


def _join_memory(rules: list[Any], arrays: dict[str, Array], prefix: str) -> None:
    """Gather a block's `pre`, `post` and `touched` arrays into its `memory` array.

    In format 1, `pre` and `post` hold the traces of STDP. For a user's own rule they hold 1 + the
    time since each spike, or 0 for never.
    """
    pre, post, touched = (arrays.pop(prefix + name) for name in ("pre", "post", "touched"))
    is_own = np.take(
        [isinstance(rule, dict) and "own" in rule for rule in rules], arrays[prefix + "rule"]
    )
    times = [np.where(is_own & (age > 0), touched + 1 - age, -np.inf) for age in (pre, post)]
    arrays[prefix + "memory"] = np.column_stack([*times, touched, pre * ~is_own, post * ~is_own])
