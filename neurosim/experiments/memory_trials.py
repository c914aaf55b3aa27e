"""Single trials on a Hopfield memory, for `sweep` to repeat. Each gives some measures."""

import threading
from typing import Any, Literal

import numpy as np

from neurosim.engine.settling.circuit import summed_inputs
from neurosim.engine.thermal.chains import Chains
from neurosim.engine.ties import ties
from neurosim.graph import Group, Synapses
from neurosim.learning.storage import StorageRule
from neurosim.models import Hopfield
from neurosim.neurons.threshold import reaches
from neurosim.patterns import Patterns, add_noise, random_patterns
from neurosim.patterns.collection import check_room

RECALLED = 0.9  # the overlap from which a pattern counts as recalled
_spare = threading.local()


def random_memory(
    size: int, load: float, rule: StorageRule, rng: np.random.Generator, orthogonal: bool = False
) -> Hopfield:
    """A memory of random patterns. Do not keep it: the next call on this thread may refill it."""
    memory = getattr(_spare, "memory", None)
    if memory is None or memory.shape != (size,):
        memory = Hopfield(size)
        _spare.memory = memory if size <= 2000 else None
    count = max(1, round(load * size))
    if orthogonal:  # each way in which the patterns can agree on a pixel comes as often
        patterns = Patterns(rng.permutation(size) >> np.arange(count)[:, None] & 1)
    else:
        check_room(count, (size,))
        patterns = Patterns(rng.integers(2, size=(count, size), dtype=bool))
    memory.store(patterns, rule, warn=False, replace=True)
    return memory


def recall_trial(
    seed: int, noise: float, cues: int, memory: Hopfield | None = None, **random: Any
) -> dict[str, float]:
    """Recall some of the patterns from noisy cues, in the memory given or in a random one."""
    rng = np.random.default_rng(seed)
    memory = memory or random_memory(rng=rng, **random)
    stored = memory._stored()
    chosen = rng.permutation(len(stored.names))[:cues]
    wanted = stored.patterns[chosen]
    results = memory.recall_many(add_noise(Patterns(wanted > 0), noise, rng), rng)
    overlaps = np.array(
        [
            stored.overlaps(r.state.ravel(), p[None]).item()
            for r, p in zip(results, wanted, strict=True)
        ]
    )
    if stored.pixels < wanted.shape[1]:  # what can no longer be told from another is lost
        whole = memory._known()
        copies = (whole[chosen] @ whole.T == wanted.shape[1]).sum(axis=1)
        overlaps[(wanted @ stored.patterns.T == stored.pixels).sum(axis=1) > copies] = 0
    states = np.zeros((len(wanted), memory.tables.neurons.count))
    states[:, : wanted.shape[1]] = wanted
    inputs = summed_inputs(memory.tables, states)
    turns_on = reaches(inputs, memory.tables.from_values(ties))
    return {
        "overlap": float(overlaps.mean()),
        "recalled": float(np.mean(overlaps >= RECALLED)),
        "exact": float(np.mean(overlaps == 1)),
        "one_step_error": float(
            np.sum(np.where(turns_on, 1, -1) * states < 0) / (max(stored.pixels, 1) * len(wanted))
        ),
    }


def damage_trial(
    seed: int,
    removed: float,
    first: Literal["random", "weakest", "strongest"],
    parts: str,
    noise: float,
    cues: int,
    memory: Hopfield | None = None,
    **random: Any,
) -> dict[str, float]:
    rng = np.random.default_rng(seed)
    damaged = (memory or random_memory(rng=rng, **random)).copy()
    listing, strengths = damaged.tables.listing(), np.abs(damaged.synapses.weight)
    if parts == "neurons":
        ids = damaged.neurons.ids
        strengths = np.bincount(listing.sources, strengths, damaged.tables.neurons.count)[ids]
    else:  # a symmetric pair goes together, so it is drawn once
        once = (listing.sources <= listing.targets) | ~damaged.tables.get_synapses(
            listing.ids, "symmetric"
        )
        listing, strengths = listing.take(once), strengths[once]
    order = rng.permutation(len(strengths))
    if first != "random":
        order = order[
            np.argsort(strengths[order] * (1 if first == "weakest" else -1), kind="stable")
        ]
    going = order[: round(removed * len(order))]
    damaged.remove(
        Group(damaged, ids[going])
        if parts == "neurons"
        else Synapses(damaged, lambda: listing.take(going))
    )
    return recall_trial(int(rng.integers(2**63)), noise, cues, damaged)


def warm_trial(
    seed: int, temperature: float, start: str, sweeps: int, **random: Any
) -> dict[str, float]:
    """Leave a pattern, or a mixture of three, at a temperature, and take its overlap near the end.

    For a mixture that is the least of the three, so it falls to 0 when one pattern takes over.
    """
    rng = np.random.default_rng(seed)
    memory = random_memory(rng=rng, **random)
    patterns = memory._stored().patterns[: 3 if start == "mixture" else 1]
    chain = Chains.start(memory.tables, np.sign(patterns.sum(axis=0))[None], rng)
    states, _ = chain.follow(memory.tables, np.full(sweeps, temperature), max(1, sweeps // 3))
    return {"overlap": float((states[:, 0] @ patterns.T).mean(axis=0).min() / patterns.shape[1])}


def census_trial(
    seed: int, starts: int, memory: Hopfield | None = None, **random: Any
) -> dict[str, float]:
    """The share of random states that end in each kind of valley."""
    rng = np.random.default_rng(seed)
    memory = memory or random_memory(rng=rng, **random)
    verdicts = [
        result.verdict
        for result in memory.recall_many(random_patterns(starts, memory.shape, rng), rng)
    ]
    return {
        verdict: verdicts.count(verdict) / starts
        for verdict in ("exact", "inverted", "mixture", "spurious")
    }
