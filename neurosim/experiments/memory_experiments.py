"""The classic experiments on associative memory, in one call each.

Each is a `sweep`, and passes on `seed`, `n_jobs`, `cache` and `progress`. Where `memory` is a
number, every trial has a new memory of that many neurons, with random patterns.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import as_finite, check_count, check_number, check_option
from neurosim.errors import NeurosimError
from neurosim.experiments import theory
from neurosim.experiments.curves import Curves
from neurosim.experiments.memory_trials import census_trial, damage_trial, recall_trial, warm_trial
from neurosim.experiments.sweeps import sweep
from neurosim.learning.storage import RULES, StorageRule
from neurosim.models import Hopfield


@dataclass(frozen=True, repr=False, eq=False)
class PhaseDiagram(Curves):
    """Overlap against load for each temperature. The theory is lines of (load, temperature)."""


def capacity(
    size: int | Iterable[int] = 500,
    loads: ArrayLike | None = None,
    rules: StorageRule | Iterable[StorageRule] = "hebb",
    repeats: int = 20,
    *,
    noise: float = 0.0,
    cues: int = 1,
    **options: Any,
) -> Curves:
    """How well patterns are recalled as more are stored: a curve for each rule or size."""
    sizes = [check_count("size", n) for n in (size if isinstance(size, Iterable) else [size])]
    names = _options("rule", rules, RULES)
    if len(sizes) > 1 and len(names) > 1:
        raise NeurosimError(
            "capacity compares several sizes or several rules, but not both at once."
        )
    usual = np.linspace(0.02, 0.3, 15) if names == ["hebb"] else np.linspace(0.05, 0.95, 19)
    loads = _values("loads", usual if loads is None else loads)
    trial = partial(
        recall_trial, noise=check_number("noise", noise, 0, 1), cues=check_count("cues", cues)
    )
    rows = sweep(trial, {"size": sizes, "rule": names, "load": loads}, repeats, **options)
    curves = Curves("Capacity", rows, "load", "overlap", "size" if len(sizes) > 1 else "rule")
    if "hebb" in names:
        x = np.linspace(0, max(loads), 600)
        curves.theory["Hebb's rule, N → ∞"] = x, theory.retrieval_overlap(x)
        curves.marks["0.138"] = theory.CRITICAL_LOAD
    return curves


def basins(
    memory: Hopfield | int = 500,
    noises: ArrayLike | None = None,
    loads: ArrayLike = (0.02, 0.06, 0.1),
    rule: StorageRule = "hebb",
    repeats: int = 10,
    *,
    cues: int = 5,
    **options: Any,
) -> Curves:
    """The share of cues that are recalled, as more pixels are flipped: a curve for each load."""
    noises = _values("noises", np.linspace(0, 0.5, 21) if noises is None else noises, most=1)
    fixed, grid = _subject(memory, loads, rule)
    trial = partial(recall_trial, cues=check_count("cues", cues), **fixed)
    rows = sweep(trial, grid | {"noise": noises}, repeats, **options)
    return Curves(
        "Basins of attraction",
        _with_load(rows, memory),
        "noise",
        "recalled",
        "load",
        marks={"no information left": 0.5},
    )


def damage(
    memory: Hopfield | int = 300,
    parts: Literal["synapses", "neurons"] = "synapses",
    shares: ArrayLike | None = None,
    first: str | Iterable[str] = ("random", "weakest", "strongest"),
    repeats: int = 5,
    *,
    load: float = 0.05,
    rule: StorageRule = "hebb",
    noise: float = 0.1,
    cues: int = 10,
    **options: Any,
) -> Curves:
    """The overlap after recall as parts are removed: a curve for each choice of which go first.

    It is taken over the neurons that are left, and is 0 for a pattern that those no longer tell
    from another. The memory given is not harmed.
    """
    check_option("parts", parts, ["synapses", "neurons"])
    shares = _values(
        "shares", [*np.linspace(0, 0.9, 10), 0.95, 0.98] if shares is None else shares, most=1
    )
    fixed, grid = _subject(memory, load, rule)
    trial = partial(
        damage_trial,
        parts=parts,
        noise=check_number("noise", noise, 0, 1),
        cues=check_count("cues", cues),
        **fixed,
    )
    grid |= {
        "first": _options("first", first, ["random", "weakest", "strongest"]),
        "removed": shares,
    }
    curves = Curves(
        f"Removing {parts}", sweep(trial, grid, repeats, **options), "removed", "overlap", "first"
    )
    if rule == "hebb" and not isinstance(memory, Hopfield):
        x = np.linspace(0, max(shares), 200)
        curves.theory["random, after one step from the pattern"] = (
            x,
            theory.one_step_overlap(load, kept=1 - x),
        )
    return curves


def phase_diagram(
    size: int = 400,
    loads: ArrayLike | None = None,
    temperatures: ArrayLike | None = None,
    repeats: int = 3,
    *,
    sweeps: int = 60,
    **options: Any,
) -> PhaseDiagram:
    """Where a pattern stored by Hebb's rule survives, by load and temperature."""
    grid = {
        "load": _values("loads", np.linspace(0.01, 0.2, 11) if loads is None else loads),
        "temperature": _values(
            "temperatures", np.linspace(0, 1.5, 11) if temperatures is None else temperatures
        ),
    }
    trial = partial(
        warm_trial, start="memory", sweeps=check_count("sweeps", sweeps), size=size, rule="hebb"
    )
    x, warmth = np.linspace(0, max(grid["load"]), 50), np.linspace(0, 1, 21)
    lines = {
        "memories melt": (np.array([*map(theory.retrieval_load, warmth)]), warmth),
        "the spin glass melts": (x, theory.glass_temperature(x)),
    }
    return PhaseDiagram(
        "Phase diagram",
        sweep(trial, grid, repeats, **options),
        "load",
        "overlap",
        "temperature",
        lines,
    )


def melting(
    size: int = 1500,
    temperatures: ArrayLike | None = None,
    repeats: int = 5,
    *,
    starts: str | Iterable[str] = ("memory", "mixture"),
    orthogonal: bool = True,
    sweeps: int = 60,
    **options: Any,
) -> Curves:
    """With three patterns stored by Hebb's rule: how a memory and their mixture bear the heat.

    The theory is for patterns that do not overlap. Random ones do by chance, which tips their
    mixture over far sooner, so by default the three are made `orthogonal`.
    """
    temperatures = _values(
        "temperatures", np.linspace(0.1, 1.2, 23) if temperatures is None else temperatures
    )
    trial = partial(
        warm_trial,
        sweeps=check_count("sweeps", sweeps),
        size=size,
        orthogonal=orthogonal,
        load=3 / check_count("size", size),
        rule="hebb",
    )
    grid = {"start": _options("start", starts, ["memory", "mixture"]), "temperature": temperatures}
    rows, x = sweep(trial, grid, repeats, **options), np.linspace(0, max(temperatures), 300)
    lines = {
        "memory, N → ∞": (x, theory.warm_overlap(x)),
        "mixture, N → ∞": (x, theory.warm_overlap(x, 3)),
    }
    return Curves(
        "Melting",
        rows,
        "temperature",
        "overlap",
        "start",
        lines,
        {"0.46": theory.MIXTURE_MELTS, "1": 1.0},
    )


def census(
    memory: Hopfield | int = 300,
    loads: ArrayLike = (0.01, 0.02, 0.04, 0.06, 0.09, 0.12),
    rule: StorageRule = "hebb",
    repeats: int = 5,
    *,
    starts: int = 100,
    **options: Any,
) -> Curves:
    """Where random states end up: a curve of the share for each verdict."""
    fixed, grid = _subject(memory, loads, rule)
    trials = _with_load(
        sweep(
            partial(census_trial, starts=check_count("starts", starts), **fixed),
            grid,
            repeats,
            **options,
        ),
        memory,
    )
    rows = [
        {"load": row["load"], "seed": row["seed"], "verdict": verdict, "share": row[verdict]}
        for row in trials
        for verdict in ("exact", "inverted", "mixture", "spurious")
    ]
    return Curves("Census of valleys", rows, "load", "share", "verdict")


def _subject(
    memory: Hopfield | int, loads: ArrayLike, rule: StorageRule
) -> tuple[dict[str, Any], dict[str, Any]]:
    """What a trial is given, and what is swept, to get its memory."""
    if not isinstance(memory, Hopfield):
        check_option("rule", rule, RULES)
        return {"size": check_count("memory, if it is not a Hopfield,", memory), "rule": rule}, {
            "load": _values("loads", loads)
        }
    if not len(memory.patterns):
        raise NeurosimError("The memory has no patterns to recall. Store some first.")
    return {"memory": memory}, {}


def _with_load(rows: list[dict[str, Any]], memory: Hopfield | int) -> list[dict[str, Any]]:
    if not isinstance(memory, Hopfield):
        return rows
    return [
        {"load": round(len(memory._names) / len(memory.groups["pixels"]), 4)} | row for row in rows
    ]


def _values(name: str, values: ArrayLike, most: float = 1000) -> list[float]:
    if not (array := as_finite(name, values).ravel()).size:
        raise NeurosimError(f"{name} needs at least one value.")
    return [round(check_number(f"Each of {name}", value, 0, most), 12) for value in array.tolist()]


def _options(name: str, chosen: str | Iterable[str], known: Any) -> list[str]:
    names = [chosen] if isinstance(chosen, str) else list(chosen)
    for each in names:
        check_option(name, each, known)
    return names
