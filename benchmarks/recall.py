"""Recall beside hopfieldkit with the same weights, and a watched run beside bare SimPy."""

import hopfieldkit
import numpy as np
import simpy
from timing import heading, race, report

import neurosim as ns


def memory_and_cues(size, count):
    rng = np.random.default_rng(size)
    patterns, memory = ns.random_patterns(size // 20, size, rng), ns.Hopfield(size)
    memory.store(patterns, "hebb", warn=False)
    cues = [ns.add_noise(patterns[i % len(patterns)], 0.15, rng) for i in range(count)]
    return memory, np.array(cues)


def recall(size, count, target):
    memory, cues = memory_and_cues(size, count)
    peer = hopfieldkit.HopfieldNetwork(size)
    peer.weights = memory.weights
    many, single, theirs = race(
        lambda: [result.state for result in memory.recall_many(cues, seed=0)],
        lambda: [memory.recall(cue, seed=0).state for cue in cues],
        lambda: [peer.recall(cue, seed=0) for cue in cues],
    )
    report(f"`recall_many`, N = {size:,}, a cue", many / count, theirs / count, target)
    report(f"`recall`, N = {size:,}", single / count, theirs / count, 5)


def watched(size, temperature, events=100_000):
    memory, cues = memory_and_cues(size, 1)

    def ours():
        memory.state = cues[0]
        sim = ns.Simulation(memory, seed=0, temperature=temperature)
        sim.watch(lambda event: None)
        sim.run(until=events / size)

    def bare():
        def tick():
            for _ in range(events):
                yield env.timeout(1)

        env = simpy.Environment()
        env.run(env.process(tick()))

    job = f"A watched update, N = {size:,}, T = {temperature}"
    report(job, *(seconds / events for seconds in race(ours, bare)), 0.25)


def accuracy():
    """The share of 1,040 cues that are recalled exactly, for each rule."""
    rng = np.random.default_rng(0)
    letters, random = ns.alphabet(), ns.random_patterns(80, 200, rng)
    sides = ["top", "bottom", "left", "right"]
    cases = {
        "26 letters, 32×32, 20% flipped": (letters, lambda p: ns.add_noise(p, 0.2, rng)),
        "80 random patterns, N = 200, 10% flipped": (random, lambda p: ns.add_noise(p, 0.1, rng)),
        "26 letters, one half unknown": (letters, lambda p: ns.occlude(p, rng.choice(sides))),
    }
    rules = ["projection", "perceptron", "storkey", "hebb"]
    print(f"\n| Cues | {' | '.join(rules)} |\n|---|---|---|---|---|")
    for case, (patterns, damage) in cases.items():
        wanted, shares = [patterns[i % len(patterns)] for i in range(1040)], []
        for rule in rules:
            memory = ns.Hopfield(patterns.shape)
            memory.store(patterns, rule, warn=False)
            states = [r.state for r in memory.recall_many([*map(damage, wanted)], rng)]
            shares.append(f"{np.mean([*map(np.array_equal, states, wanted)]):.1%}")
        print(f"| {case} | {' | '.join(shares)} |")


if __name__ == "__main__":
    accuracy()
    heading("hopfieldkit")
    for case in [(100, 500, 30), (1024, 100, 40), (4096, 40, 30)]:
        recall(*case)
    heading("bare SimPy")
    for case in [(100, 0), (1024, 0), (1024, 0.6)]:
        watched(*case)
