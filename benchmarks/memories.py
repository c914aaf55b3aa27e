"""The associative-memory experiments beside the theory, and their speed.

    python benchmarks/memories.py [capacity] [one_step] [melting] [dense] [speed | speed_short]

With no names it runs the first four, which measure accuracy. `speed` needs two quiet cores.
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
from timing import heading, race, report

import neurosim as ns


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def head(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def verdict(is_met):
    return "met" if is_met else "missed"


def resampled(curves, rng):
    """The same experiment with each point's trials drawn again from its own: a bootstrap."""
    points = {}
    for trial in curves.rows:
        points.setdefault((trial[curves.by], trial[curves.x]), []).append(trial)
    rows = [trial for trials in points.values() for trial in rng.choice(trials, len(trials))]
    return replace(curves, rows=rows)


def crossings(curves, measure, label, level):
    """Where a curve falls through a level, and then where 1,000 resampled ones do."""
    rng = np.random.default_rng(0)
    versions = [curves, *(resampled(curves, rng) for _ in range(1000))]
    return np.array([version.of(measure)[label].crossing(level) for version in versions])


def estimate(values, digits=4):
    return f"{values[0]:.{digits}f} ± {values[1:].std():.{digits}f}"


def capacity():
    """The load at which half the patterns are recalled, on a straight line against 1/√N."""
    memories, loads, halves = {500: 40, 1000: 20, 2000: 8, 4000: 4}, np.arange(14, 21) / 100, []
    head("N", "Memories at each load", "Load at which half are recalled")
    for size, repeats in memories.items():
        curves = ns.capacity(size, loads, "hebb", repeats, cues=40, seed=size)
        halves.append(crossings(curves, "recalled", "hebb", 0.5))
        row(f"{size:,}", repeats, estimate(halves[-1]))
    _, limits = np.polyfit(np.array([*memories]) ** -0.5, halves, 1)
    row("∞", "", f"{estimate(limits)}; 0.138 ± 0.01 is {verdict(abs(limits[0] - 0.138) <= 0.01)}")


def one_step():
    """The share of a stored pattern's pixels that would flip, at N = 1,000."""
    table = {0.105: 0.001, 0.138: 0.0036, 0.185: 0.01, 0.37: 0.05, 0.61: 0.1}
    curve = ns.capacity(1000, [*table], "hebb", 30, cues=20).of("one_step_error")["hebb"]
    head("Load", "Theory", "Measured", "Standard errors apart", "Within 3")
    for load, mean, error in zip(*curve, strict=True):
        apart = (mean - table[load]) / error
        row(
            load, table[load], f"{mean:.5f} ± {error:.5f}", f"{apart:+.1f}", verdict(abs(apart) < 3)
        )


def melting():
    """Where a mixture's overlap has fallen from 0.5 to 0.25.

    Random patterns overlap by about N^(−1/2), which moves that kind of instability by its square
    root. So their melting points are put on a straight line against N^(−1/4).
    """
    sizes, points = {1000: 60, 4000: 40, 16_000: 30, 64_000: 20, 256_000: 12}, []
    temperatures = np.arange(18, 52, 3) / 100
    head("N", "Orthogonal patterns", "Random patterns")
    for size, repeats in sizes.items():
        run = partial(ns.melting, size, temperatures, starts="mixture", seed=size, n_jobs=2)
        exact, random = run(repeats=4, orthogonal=True), run(repeats=repeats, orthogonal=False)
        points.append(crossings(random, "overlap", "mixture", 0.25))
        row(
            f"{size:,}",
            estimate(crossings(exact, "overlap", "mixture", 0.25), 3),
            estimate(points[-1], 3),
        )
    _, limits = np.polyfit(np.array([*sizes]) ** -0.25, points, 1)
    row("∞", "", f"{estimate(limits, 3)}; 0.46 ± 0.05 is {verdict(abs(limits[0] - 0.46) <= 0.05)}")


def dense():
    """Every pattern of five memories, each with 1,000 patterns on 100 pixels."""
    rng, right = np.random.default_rng(0), []
    for _ in range(5):
        patterns, memory = ns.random_patterns(1000, 100, rng), ns.DenseMemory(100)
        memory.store(patterns)
        results = memory.recall_many(ns.add_noise(patterns, 0.1, rng))
        right += [r.verdict == "exact" and r.nearest == k for k, r in enumerate(results)]
    head("Dense memory", "Recalled exactly", "At least 99%")
    row("10% flipped", f"{sum(right):,} of {len(right):,}", verdict(np.mean(right) >= 0.99))


def speed(trials=30, seconds=20, rounds=3):
    """Each trial stores new patterns in 500 neurons, and recalls one with 15% flipped.

    The long sweep is the same curve, with enough trials to keep one core busy for `seconds`.
    """
    from hopfieldkit import empirical_capacity_scan

    counts = np.arange(10, 101, 10)
    ours = partial(ns.capacity, 500, counts / 500, noise=0.15, cues=1, progress=False)
    theirs = partial(empirical_capacity_scan, 500, counts.tolist(), trials, 0.15, seed=0)
    head("Patterns", *counts)
    row("neurosim, exact", *ours(repeats=trials).of("exact")["hebb"].mean.round(2))
    row("hopfieldkit, exact", *np.round(theirs()["success_rates"], 2))
    heading("hopfieldkit")
    times = race(partial(ours, repeats=trials), theirs, rounds=rounds)
    report(f"A capacity curve, N = 500, {trials * len(counts):,} trials", *times, 30)
    long_trials = round(trials * seconds / times[0])
    heading("one core")
    times = race(*(partial(ours, repeats=long_trials, n_jobs=n) for n in (2, 1)), rounds=rounds)
    report(f"A sweep of {long_trials * len(counts):,} trials on two warm workers", *times, 1.7)


ACCURACY = {job.__name__: job for job in (capacity, one_step, melting, dense)}
JOBS = ACCURACY | {"speed": speed, "speed_short": partial(speed, 2, 0.3, 1)}

if __name__ == "__main__":
    if not JOBS.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    for name in sys.argv[1:] or ACCURACY:
        JOBS[name]()
