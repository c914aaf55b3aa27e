"""Completion, and memories of many pixels: `large_memories.py [--faces ZIP] [JOB...]`."""

import argparse
import subprocess
import sys
import tempfile
import time
import zipfile

import numpy as np
from timing import duration, race

import neurosim as ns

SIDES = ["top", "bottom", "left", "right"]


def halves(patterns):
    """Those that only one pattern fits."""
    every = np.array(patterns)
    for pattern in patterns:
        for cue in (ns.occlude(pattern, side) for side in SIDES):
            if (np.isnan(cue) | (every == cue)).all(axis=(1, 2)).sum() == 1:
                yield cue, pattern


def read_faces(archive):
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(archive) as pictures:
        files = [pictures.extract(name, folder) for name in pictures.namelist() if ".png" in name]
        return ns.read_pictures(files)


def completion(archive):
    sets = {
        f"26 letters, {r}×{c}": ns.alphabet((r, c))
        for r, c in [(16, 16), (32, 32), (40, 56), (64, 64), (128, 128)]
    }
    sets["100 random, 16×16"] = ns.random_patterns(100, (16, 16), seed=0)
    if archive:
        sets["100 faces, 64×64"] = ns.Patterns(ns.binarize(read_faces(archive)[::4]))
    print("\n| Patterns | Halves with one answer | `recall` | A plain run |\n|---|---|---|---|")
    for name, patterns in sets.items():
        (memory := ns.Hopfield(patterns.shape)).store(patterns, warn=False)
        right = np.zeros(3, int)
        for cue, pattern in halves(patterns):
            memory.state = cue
            ns.Simulation(memory, seed=0).run()
            plain = np.array_equal(memory.state, pattern.ravel())
            right += 1, np.array_equal(memory.recall(cue, 0).state, pattern), plain
        print(f"| {name} | {' | '.join(map(str, right))} |", flush=True)


def faces(archive):
    pictures = read_faces(archive)
    (memory := ns.DenseMemory(pictures.shape)).store(pictures)
    for side in SIDES:
        started, results = time.perf_counter(), memory.recall_many(ns.occlude(pictures, side))
        right = sum(map(np.allclose, [result.state for result in results], pictures))
        each = duration((time.perf_counter() - started) / len(pictures))
        print(f"Without the {side}: {right} of {len(pictures)} faces, in {each} each")


def storing(_):
    patterns = ns.random_patterns(204, 4096, seed=0)
    for rule in ("projection", "hebb"):
        [seconds] = race(lambda rule=rule: ns.Hopfield(4096).store(patterns, rule, warn=False))
        print(f"204 patterns on 4,096 new neurons, {rule}: {duration(seconds)}")


SIZE = """
import resource, sys, time, neurosim as ns
from threadpoolctl import threadpool_limits
small = ns.Hopfield(200); small.store([1, 0] * 100); small.recall(ns.occlude([1, 0] * 100))
threadpool_limits(1)
letters, times = ns.alphabet(int(sys.argv[1])), [time.perf_counter()]
memory = ns.Hopfield(letters.shape); memory.store(letters); times.append(time.perf_counter())
for cue in (ns.add_noise(letters["K"], 0.3, 0), ns.occlude(letters["K"], "right")):
    assert memory.recall(cue, 0).finding == "exact recall of 'K'"
    times.append(time.perf_counter())
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
cells = [f"{after - before:.3g} s" for before, after in zip(times, times[1:])]
print(f"| {sys.argv[1]}² | {' | '.join(cells)} | {peak:.2f} GB | {sys.argv[2]} |")
"""


def size(_):
    print("\n| 26 letters | Build and store | 30% flipped | A half | Peak | Target |", flush=True)
    print("|---" * 6 + "|", flush=True)
    for side, target in [("256", "0.5 GB"), ("512", ""), ("1024", "1.5 GB")]:
        subprocess.run([sys.executable, "-c", SIZE, side, target], check=True)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (size, storing, completion, faces)}
    parser = argparse.ArgumentParser()
    parser.add_argument("--faces", help="a zip archive of the 400 AT&T faces, as PNG files")
    parser.add_argument("jobs", nargs="*", help=", ".join(jobs))
    arguments = parser.parse_args()
    for name in arguments.jobs or list(jobs)[: None if arguments.faces else -1]:
        jobs[name](arguments.faces)
