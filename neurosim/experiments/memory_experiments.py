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
from neurosim.learning.storage import StorageRule
from neurosim.models import Hopfield
from neurosim.models.storing import name_of_rule


@dataclass(frozen=True, repr=False, eq=False)
class PhaseDiagram(Curves):
    """The `Curves` that `phase_diagram` gives: overlap against load, for each temperature.

    Index it with a temperature as a string, such as `diagram["0.3"]`. `plot` draws it as a map.

    Attributes
    ----------
    rows : list of dict
        Every trial's "load", "temperature", "seed" and "overlap".
    theory : dict
        From the name of each phase boundary to its arrays (load, temperature).
    title, x, y, by, marks
        As in `Curves`.
    """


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
    """Measure how well a Hopfield memory recalls as more patterns are stored.

    Each trial stores random patterns in a new memory, recalls some, and takes the overlap of each
    result with its pattern. For Hebb's rule, theory has recall fail at a load of 0.138.

    Parameters
    ----------
    size : int or iterable of int, default 500
        The number of neurons. Several sizes give a curve each.
    loads : array_like, optional
        The loads to try, in patterns per neuron. By default, 0.02 to 0.3 for Hebb's rule alone, and
        otherwise 0.05 to 0.95.
    rules : str, callable or an iterable of those, default "hebb"
        Of "hebb", "projection", "storkey", "perceptron" and "covariance". Several rules give a
        curve each, and need a single size.
    repeats : int, default 20
        The trials at each point.
    noise : float, default 0
        The share of each cue's pixels that are flipped.
    cues : int, default 1
        How many of the patterns each trial recalls.
    **options
        For `sweep`: `seed` (0 by default), `n_jobs`, `cache` and `progress`.

    Returns
    -------
    Curves
        "overlap" against "load", with a curve for each rule or size. The rows also have the shares
        of the cues that are "recalled" (to an overlap of at least 0.9) and "exact", and
        "one_step_error": the share of a stored pattern's pixels that would flip.

    Examples
    --------
    >>> import neurosim as ns
    >>> curves = ns.capacity(100, loads=[0.03, 0.5], repeats=5, seed=0)
    >>> (curves["hebb"].mean > 0.9).tolist()
    [True, False]
    """
    sizes = [check_count("size", n) for n in (size if isinstance(size, Iterable) else [size])]
    names = [rules] if isinstance(rules, str) or callable(rules) else list(rules)
    labels = dict(zip(names, map(name_of_rule, names), strict=True))
    if len(set(labels.values())) < len(labels):
        raise NeurosimError(
            "Two of the rules have one name, so their curves would be mixed up. Write each with "
            "def, under a name of its own."
        )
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
    rows = [row | {"rule": labels[row["rule"]]} for row in rows]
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
    """Measure the share of cues that a Hopfield memory recalls as more pixels are flipped.

    A cue counts as recalled if it ends at an overlap of at least 0.9 with its pattern.

    Parameters
    ----------
    memory : Hopfield or int, default 500
        A memory of yours, which is not harmed, or a number of neurons. Given a number, each
        trial has a new memory of random patterns.
    noises : array_like, optional
        The shares of the pixels to flip. By default, 21 from 0 to 0.5.
    loads : array_like, default (0.02, 0.06, 0.1)
        The loads of the new memories, in patterns per neuron.
    rule : str or callable, default "hebb"
        How a new memory stores its patterns.
    repeats : int, default 10
        The trials at each point.
    cues : int, default 5
        How many of the patterns each trial recalls.
    **options
        For `sweep`: `seed` (0 by default), `n_jobs`, `cache` and `progress`.

    Returns
    -------
    Curves
        "recalled" against "noise", with a curve for each load. The rows also have "overlap",
        "exact" and "one_step_error", as for `capacity`.

    Examples
    --------
    >>> import neurosim as ns
    >>> curves = ns.basins(200, noises=[0.1, 0.9], loads=[0.02], repeats=2, seed=0)
    >>> curves["0.02"].mean.tolist()
    [1.0, 0.0]
    """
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
    """Measure how well a Hopfield memory recalls as its synapses or neurons are removed.

    The overlap after recall is taken over the neurons that are left. It is 0 for a pattern that
    those no longer tell from another.

    Parameters
    ----------
    memory : Hopfield or int, default 300
        A memory of yours, which is not harmed, or a number of neurons. Given a number, each
        trial has a new memory of random patterns.
    parts : {"synapses", "neurons"}, default "synapses"
        What to remove. A symmetric pair of synapses goes together.
    shares : array_like, optional
        The shares of them to remove. By default, 12 from 0 to 0.98.
    first : str or iterable of str, default ("random", "weakest", "strongest")
        Which go first, with a curve for each choice. A synapse's strength is |w|, and a neuron's
        is the sum of that over its outgoing synapses.
    repeats : int, default 5
        The trials at each point.
    load : float, default 0.05
        The load of a new memory, in patterns per neuron.
    rule : str or callable, default "hebb"
        How a new memory stores its patterns.
    noise : float, default 0.1
        The share of each cue's pixels that are flipped.
    cues : int, default 10
        How many of the patterns each trial recalls.
    **options
        For `sweep`: `seed` (0 by default), `n_jobs`, `cache` and `progress`.

    Returns
    -------
    Curves
        "overlap" against the share "removed". The rows also have "recalled", "exact" and
        "one_step_error", as for `capacity`.

    Examples
    --------
    >>> import neurosim as ns
    >>> curves = ns.damage(100, shares=[0.2, 0.99], first="random", repeats=2, load=0.03, seed=0)
    >>> (curves["random"].mean > 0.9).tolist()
    [True, False]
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
    """Measure where a pattern stored by Hebb's rule survives, by load and temperature.

    Each trial stores random patterns in a new memory, starts in one, and runs at a temperature.
    The theory is that of Amit, Gutfreund and Sompolinsky (1985).

    Parameters
    ----------
    size : int, default 400
        The number of neurons.
    loads : array_like, optional
        In patterns per neuron. By default, 11 from 0.01 to 0.2.
    temperatures : array_like, optional
        By default, 11 from 0 to 1.5.
    repeats : int, default 3
        The trials at each point.
    sweeps : int, default 60
        The length of each run. The overlap is the mean over its last third.
    **options
        For `sweep`: `seed` (0 by default), `n_jobs`, `cache` and `progress`.

    Returns
    -------
    PhaseDiagram
        "overlap" against "load" for each temperature, with the theory's phase boundaries.

    Examples
    --------
    >>> import neurosim as ns
    >>> diagram = ns.phase_diagram(200, loads=[0.02], temperatures=[0.2, 2], seed=0)
    >>> print(diagram["0.2"].mean > 0.9, diagram["2.0"].mean > 0.9)
    [ True] [False]
    """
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
    """Measure at what temperatures a memory and a mixture of three memories melt.

    Each trial stores three patterns by Hebb's rule, starts in one or in their mixture, and runs at
    a temperature. In theory the mixture melts at 0.46, and the memory at 1.

    Parameters
    ----------
    size : int, default 1500
        The number of neurons.
    temperatures : array_like, optional
        By default, 23 from 0.1 to 1.2.
    repeats : int, default 5
        The trials at each point.
    starts : str or iterable of str, default ("memory", "mixture")
        Where the runs start, with a curve for each.
    orthogonal : bool, default True
        Whether the patterns are made not to overlap, as the theory assumes. Random ones do by
        chance, which tips their mixture over far sooner.
    sweeps : int, default 60
        The length of each run. The overlap is the mean over its last third.
    **options
        For `sweep`: `seed` (0 by default), `n_jobs`, `cache` and `progress`.

    Returns
    -------
    Curves
        "overlap" against "temperature". A mixture's overlap is the least of its three, so it falls
        to 0 when one pattern takes over.

    Examples
    --------
    >>> import neurosim as ns
    >>> curves = ns.melting(400, temperatures=[0.1], repeats=2, seed=0)
    >>> print(curves["memory"].mean.round(1), curves["mixture"].mean.round(1))
    [1.] [0.5]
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
    """Count the kinds of valley in which random states of a Hopfield memory end.

    Parameters
    ----------
    memory : Hopfield or int, default 300
        A memory of yours, which is not harmed, or a number of neurons. Given a number, each
        trial has a new memory of random patterns.
    loads : array_like, default (0.01, 0.02, 0.04, 0.06, 0.09, 0.12)
        The loads of the new memories, in patterns per neuron.
    rule : str or callable, default "hebb"
        How a new memory stores its patterns.
    repeats : int, default 5
        The trials at each load.
    starts : int, default 100
        The random states in each trial.
    **options
        For `sweep`: `seed` (0 by default), `n_jobs`, `cache` and `progress`.

    Returns
    -------
    Curves
        "share" against "load", with a curve for each verdict: "exact" (a stored pattern),
        "inverted" (its inverse), "mixture" and "spurious".

    Examples
    --------
    >>> import neurosim as ns
    >>> curves = ns.census(100, loads=[0.01], repeats=2, starts=20, seed=0)  # a single pattern
    >>> print((curves["exact"].mean + curves["inverted"].mean).round(2))
    [1.]
    """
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
    """The trial's fixed arguments and the sweep's grid, for a given memory or for random ones."""
    if not isinstance(memory, Hopfield):
        name_of_rule(rule)
        return {"size": check_count("memory, if it is not a Hopfield,", memory), "rule": rule}, {
            "load": _values("loads", loads)
        }
    if not memory._stored().names:
        raise NeurosimError("The memory has no patterns to recall. Store some first.")
    return {"memory": memory}, {}


def _with_load(rows: list[dict[str, Any]], memory: Hopfield | int) -> list[dict[str, Any]]:
    if not isinstance(memory, Hopfield):
        return rows
    return [
        {"load": round(len(memory._stored().names) / len(memory.groups["pixels"]), 4)} | row
        for row in rows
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
