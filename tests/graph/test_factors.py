"""A memory that is kept as factors is the same network as its dense copy."""

import tracemalloc

import numpy as np
import pytest

import neurosim as ns
from neurosim.errors import TooLargeError
from neurosim.viz.scene import Scene

RULES = ["projection", "hebb", "covariance", "palimpsest"]


def twins(rule, seed, monkeypatch):
    patterns = ns.random_patterns(7, 210, seed, activity=0.2 if rule == "covariance" else 0.5)
    factored = ns.Hopfield(210)
    factored.store(patterns, rule, warn=False)
    with monkeypatch.context() as patch:
        patch.setattr("neurosim.models.storing.FACTORED_FROM", 10**9)
        dense = ns.Hopfield(210)
        dense.store(patterns, rule, warn=False)
    assert factored.tables.synapses.factors and not dense.tables.synapses.factors
    return factored, dense, patterns


def edit(net, rng):
    a, b = (net.neurons[int(k)] for k in rng.choice(len(net.neurons), 2, replace=False))
    some = net.between([a], net.neurons[rng.random(len(net.neurons)) < 0.1])
    deeds = [
        lambda: [setattr(s, "weight", 0.3) for s in net.between([a], [b])],
        lambda: setattr(some, "weight", rng.normal(0, 0.1, len(some))),
        lambda: net.remove(some),
        lambda: net.remove(a),
        lambda: some.freeze(),
        lambda: a.clamp(1),
        lambda: setattr(a, "bias", 0.7),
        lambda: setattr(net.neurons[:60], "state", rng.choice([-1, 1], 60)),
    ]
    deeds[rng.integers(len(deeds))]()


def flips(net, seed, cue, watched=False):
    net.state, rng = cue, np.random.default_rng(seed)
    order = ["shuffled", "sequential", "poisson", "synchronous"][seed % 4]
    sim = ns.Simulation(net, seed, order=order, temperature=0.3 * (seed % 3 == 0))
    if watched:
        sim.watch(lambda event: None)
    for time in np.arange(1, 16) * 0.37:
        sim.run(until=time)
        edit(net, rng)
    return sim.trace.changes


@pytest.mark.parametrize("seed", range(24))
def test_both_give_the_same_flips_under_random_edits(seed, monkeypatch, tmp_path):
    rule = RULES[seed // 6]
    factored, dense, patterns = twins(rule, seed, monkeypatch)
    cue, watched = ns.add_noise(patterns[-1], 0.3, seed), factored.copy()
    ours, theirs = flips(factored, seed, cue), flips(dense, seed, cue)
    assert ours[["time", "neuron", "new"]].tolist() == theirs[["time", "neuron", "new"]].tolist()
    for column in ("input", "energy"):
        np.testing.assert_allclose(ours[column], theirs[column], atol=1e-9)
    assert flips(watched, seed, cue, watched=True).tobytes() == ours.tobytes()

    ns.save(factored, tmp_path / "net")
    loaded = ns.load(tmp_path / "net")
    monkeypatch.setattr("neurosim.models.storing.FACTORED_FROM", 200)
    for net in (loaded, dense):
        net.store(ns.random_patterns(1, 210, 99), warn=False)
        monkeypatch.setattr("neurosim.models.storing.FACTORED_FROM", 10**9)
    assert factored.tables.synapses.factors and loaded.tables.synapses.factors
    assert len(loaded.synapses) == len(dense.synapses) and loaded.unstable() == dense.unstable()
    np.testing.assert_allclose(loaded.weights, dense.weights, atol=1e-12)
    half = ns.occlude(patterns[0])
    assert np.array_equal(loaded.recall(half, 0).state, dense.recall(half, 0).state)
    assert np.array_equal(loaded.synapses.frozen, dense.synapses.frozen)


@pytest.mark.parametrize("made_whole", [False, True])
def test_a_lesion_heals_even_if_the_weights_are_made_meanwhile(made_whole, monkeypatch):
    memory, _, _ = twins("hebb", 0, monkeypatch)
    memory.remove(memory.synapse(3, 9))
    kept, before = memory.synapse(3, 4), memory.weights
    with (
        ns.lesion(memory, [memory.synapse(3, 5), memory.synapse(6, 7)]),
        ns.lesion(memory, memory[3]),
    ):
        assert not kept.exists and len(memory.synapses) == 209 * 208 - 2
        if made_whole:
            assert len(memory.synapses.weight) == 209 * 208 - 2
    assert bool(memory.tables.synapses.factors) != made_whole
    assert np.array_equal(memory.weights, before) and kept.weight == before[3, 4]
    assert len(memory.synapses) == 210 * 209 - 2


def test_storing_during_a_lesion_keeps_the_weights_of_the_absent_neurons(monkeypatch):
    factored, dense, _ = twins("hebb", 0, monkeypatch)
    before = dense.weights[3]
    for memory in (factored, dense):
        with ns.lesion(memory, memory[3]):
            memory.store(ns.random_patterns(1, 210, seed=9), warn=False)
    assert np.allclose(factored.weights, dense.weights) and np.allclose(factored.weights[3], before)


def test_what_needs_every_weight_makes_them_and_handles_stay_good(monkeypatch):
    memory, dense, patterns = twins("projection", 0, monkeypatch)
    synapse = memory.synapses[500]
    assert synapse.row() == dense.synapses[500].row()
    for net in (memory, dense):
        net.state = ns.add_noise(patterns[0], 0.3, 0)
        sim = ns.Simulation(net, seed=0)
        sim.run(until=0.4)
        net.connect(net[0], net.add_neuron("reader", "sign"), 2, delay=0.5)
        sim.run()
    assert np.array_equal(memory.state, dense.state) and not memory.tables.synapses.factors
    assert synapse.weight == pytest.approx(dense.synapses[500].weight)


def test_storing_goes_back_to_factors(monkeypatch):
    memory, _, patterns = twins("hebb", 0, monkeypatch)
    memory.store([], "storkey")
    memory.synapse(1, 2).weight, memory.synapse(1, 2).frozen = 5, True
    memory.store([], "hebb", warn=False)
    assert memory.tables.synapses.factors and memory.synapse(2, 1).weight == 5
    assert memory.synapse(1, 3).weight == pytest.approx(
        np.prod(np.array(patterns)[:, [1, 3]], 1).sum() / 210
    )


def test_a_billion_synapses_are_edited_recalled_drawn_and_saved_in_little_room(tmp_path):
    letters = ns.alphabet(180, "AKO")
    ns.Hopfield(200).recall(np.ones(200))
    tracemalloc.start()
    memory = ns.Hopfield(letters.shape)
    memory.store(letters)
    memory.remove([memory[3, 3], memory.synapse((0, 0), (9, 9))])
    memory.graph[memory[1, 1]][memory[2, 2]].update(weight=0.5, colour="red")
    result = memory.recall(ns.occlude(letters["K"]), 0)
    ns.save(memory, tmp_path / "net")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    loaded = ns.load(tmp_path / "net")
    assert (result.verdict, result.name) == ("exact", "K") and peak < 60e6
    assert dict(loaded.synapse((1, 1), (2, 2)))["colour"] == "red" and "factors" in repr(
        loaded.synapses
    )
    assert Scene(loaded).values[-1] == 0.5
    for job in (
        lambda: loaded.weights,
        lambda: loaded.synapses.weight,
        lambda: ns.anneal(loaded),
        lambda: loaded.store([], "storkey"),
        lambda: loaded.connect(loaded[0, 0], loaded[9, 9]),
        lambda: setattr(loaded.synapse((7, 7), (2, 2)), "delay", 1),
        lambda: loaded.groups["pixels"].freeze(),
    ):
        with pytest.raises(TooLargeError, match=r"1,049,\d+,\d+ synapses.* GB"):
            job()
    with ns.lesion(loaded, loaded[4, 4]), pytest.raises(TooLargeError):
        loaded.store(letters["A"])
    assert len(loaded.patterns) == 3 and loaded.synapse((4, 4), (5, 5)).weight
    assert not loaded.tables.longest_delay and not loaded[5, 5].frozen
    assert loaded.graph.number_of_edges() == len(loaded.synapses) and loaded.synapses[5].exists
    assert loaded.recall(letters["O"]).verdict == "exact"


def test_indexing_skips_what_was_removed():
    memory = ns.Hopfield(200)
    memory.store(ns.random_patterns(3, 200, seed=0))
    memory.remove([memory.neurons[1], *(memory.synapses[k] for k in (3, 4, 900))])
    places = [*range(1200), -1]
    found = [memory.synapses[k].id for k in places]
    assert memory.tables.synapses.factors and found == list(memory.synapses.listing().ids[places])
