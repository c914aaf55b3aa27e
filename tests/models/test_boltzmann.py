import _thread
import itertools
import threading
import time

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from oracle import Oracle

import neurosim as ns

CODINGS = [(-1, 1), (0, 1)]


def random_machine(seed, size=8, levels=(-1, 1), spread=1.0, density=1.0):
    rng, graph = np.random.default_rng(seed), nx.gnp_random_graph(size, density, seed)
    nx.set_edge_attributes(graph, {edge: rng.normal(0, spread) for edge in graph.edges}, "weight")
    nx.set_node_attributes(graph, {node: rng.normal(0, spread / 2) for node in graph}, "bias")
    return ns.Boltzmann.from_graph(graph, levels)


def plain_energies(machine, states):
    oracle = Oracle.of(machine)
    for state in states:
        for neuron, value in zip(oracle.neurons.values(), state, strict=True):
            neuron["state"] = value
        yield oracle.energy()


@pytest.mark.parametrize("levels", CODINGS)
def test_the_exact_distribution_is_the_definition(levels):
    machine = random_machine(0, 6, levels, density=0.6)
    machine.remove(machine[2])
    machine[4].clamp(1)
    states = [s for s in itertools.product(levels, repeat=5) if s[3] == 1]
    energies, exact = np.array(list(plain_energies(machine, states))), machine.exact(1.7)
    assert exact.states.tolist() == [list(state) for state in states]
    assert exact.energies == pytest.approx(energies) and machine.energy(states) == pytest.approx(
        energies
    )
    assert exact.partition == pytest.approx(np.exp(-energies / 1.7).sum())
    assert exact.probabilities == pytest.approx(np.exp(-energies / 1.7) / exact.partition)
    assert machine.exact(0).probabilities[energies.argmin()] == 1


@pytest.mark.parametrize("clamped", [False, True])
@pytest.mark.parametrize("levels", CODINGS)
@pytest.mark.parametrize(("spread", "tempering"), [(0.3, False), (1.5, None)])
def test_samples_follow_the_exact_distribution(levels, clamped, spread, tempering):
    machine = random_machine(1, 8, levels, spread)
    if clamped:
        machine.neurons[[1, 5]].clamp(levels)
    before, samples = machine.state, machine.sample(200_000, seed=0, tempering=tempering)
    assert machine.exact().compare(samples).distance < 0.03
    assert np.array_equal(machine.state, before)


@pytest.mark.parametrize("clamped", [False, True])
@pytest.mark.parametrize("levels", CODINGS)
def test_the_annealers_tabled_noise_gives_the_exact_distribution_too(levels, clamped):
    from neurosim.engine.thermal.annealing import _Replicas
    from neurosim.engine.thermal.couplings import couplings, random_states

    machine = random_machine(1, 8, levels, 0.4)
    if clamped:
        machine.neurons[[1, 5]].clamp(levels)
    starts = random_states(machine.tables, 32, np.random.default_rng(0), np.int8)
    team, samples = _Replicas(couplings(machine.tables), 0, starts), []
    for turn in range(200_000 // 32):
        team.sweep(5 * turn, np.ones(5))
        samples.append(team.states.T.copy())
    assert machine.exact().compare(np.vstack(samples)).distance < 0.03


def test_thinning_keeps_every_nth_state_of_the_same_chain():
    machine = random_machine(0)
    every = machine.sample(60, 2, seed=3, burn_in=4, thin=1)
    assert np.array_equal(machine.sample(10, 2, seed=3, burn_in=34, thin=3), every[32::3])


def test_at_temperature_zero_it_is_a_hopfield_network():
    memory, cue = ns.Hopfield(40), ns.random_patterns(1, 40, seed=1)[0]
    memory.store(ns.random_patterns(6, 40, seed=0))
    machine = ns.Boltzmann.from_ising(memory.weights)
    machine.state = cue
    ns.Simulation(machine, 5).run()
    assert np.array_equal(machine.state, memory.recall(cue, 5).state)


def test_ising_and_qubo_matrices():
    rng = np.random.default_rng(0)
    Q, h = rng.normal(size=(6, 6)), rng.normal(size=6)
    x, above = rng.integers(2, size=(20, 6)), np.triu(Q, 1)
    assert ns.Boltzmann.from_qubo(Q).energy(x) == pytest.approx(np.einsum("ni,ij,nj->n", x, Q, x))
    s = 2 * x - 1
    for J in (above, above.T, above + above.T + np.eye(6), scipy.sparse.coo_array(above)):
        expected = -np.einsum("ni,ij,nj->n", s, above, s) - s @ h
        assert ns.Boltzmann.from_ising(J, h).energy(s) == pytest.approx(expected)


@pytest.mark.parametrize("schedule", ["fitted", "linear", "geometric", [3, 1, 0.3]])
@pytest.mark.parametrize("levels", CODINGS)
def test_annealing_finds_the_ground_state(levels, schedule):
    machine = random_machine(2, 16, levels)
    machine[3].clamp(1)
    result = machine.anneal(300, runs=40, seed=0, schedule=schedule)
    assert result.energy == pytest.approx(machine.exact().energies.min())
    assert result.energies == pytest.approx(machine.energy(result.states))
    assert result.states.shape == (40, 16) and (result.states[:, 3] == 1).all()
    assert np.array_equal(machine.state, result.state) and (np.diff(result.temperatures) <= 0).all()


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("levels", CODINGS)
def test_any_run_can_be_watched_and_traced(levels, whole):
    machine = random_machine(3, 60, levels, spread=2, density=0.15)
    if whole:
        machine.synapses.weight = machine.synapses.weight.round()
    machine.remove(machine[7])
    result = machine.anneal(40, runs=70, seed=0)
    assert len(set(result.energies.round(6))) > 1
    for run in (0, 31, 69):
        trace = result.trace_of(run)
        assert np.array_equal(trace.state_at(trace.end), result.states[run])
        energies = trace.energies[trace.times.searchsorted(result.times, "right") - 1]
        assert energies == pytest.approx(result.history[:, run])
    sim, seen = result.simulation(33), []
    sim.watch(lambda event: seen.append(sim.temperature))
    sim.run()
    assert np.array_equal(sim.network.state, result.states[33])
    assert seen[: 59 * 40 : 59] == result.temperatures.tolist()
    machine[0].bias = 9
    with pytest.raises(ns.NeurosimError, match="edited since"):
        result.simulation()


def test_annealing_does_not_depend_on_threads_or_on_the_weights_unit():
    machine = random_machine(0, 80, density=0.2)
    first = machine.anneal(50, 100, seed=1, threads=1)
    machine.synapses.weight, machine.neurons.bias = (
        machine.synapses.weight / 2**40,
        machine.neurons.bias / 2**40,
    )
    assert np.array_equal(machine.anneal(50, 100, seed=1, threads=2).states, first.states)


@pytest.mark.parametrize(
    "work",
    [
        lambda m: m.anneal(10**7, runs=64),
        lambda m: m.sample(10, thin=10**8),
        lambda m: m.fit(np.ones((1, 200)), epochs=10**9),
    ],
)
def test_ctrl_c_is_prompt(work):
    machine = ns.Boltzmann(200, 100, restricted=True, seed=0)
    machine.fit(np.ones((1, 200)), 1).anneal(1)
    machine.sample(1)
    threading.Timer(0.5, _thread.interrupt_main).start()
    started = time.perf_counter()
    with pytest.raises(KeyboardInterrupt):
        work(machine)
    assert time.perf_counter() - started < 5 and np.isfinite(machine.energy())


def spoilt(edit):
    machine = random_machine(0, 4)
    edit(machine)
    return machine


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda: spoilt(lambda m: m.connect(m[0], m[0])).sample(1),
            "'0' has a synapse onto itself",
        ),
        (
            lambda: spoilt(lambda m: setattr(m, "weights", np.triu(m.weights))).anneal(),
            "differs from its reverse",
        ),
        (lambda: spoilt(lambda m: m.synapse(0, 1).update(delay=1)).exact(), "delayed"),
        (
            lambda: spoilt(lambda m: m[1].clamp(0)).anneal(),
            "clamped at 0, but its levels are -1 and 1",
        ),
        (lambda: spoilt(lambda m: m[1].clamp(1)).fit([[1, 1, 1, 1]]), "Release it"),
        (lambda: random_machine(0).sample(1, temperature=-1), "temperature must be"),
        (lambda: random_machine(0).anneal(schedule=[1, -1]), "temperature must be"),
        (lambda: random_machine(0).anneal(schedule="geometric", cold=0), "cannot reach 0"),
        (lambda: random_machine(0, 21).exact(), "limit is 20"),
        (lambda: ns.Boltzmann(3, levels=(0, 2)), "levels must be"),
        (lambda: ns.Boltzmann(3).fit([[0, 128, 255]]), "0 to 255.*binarize"),
        (lambda: ns.Boltzmann(3).fit([[0, 1, 1], [0, np.nan, 1]]), "row 1"),
        (lambda: ns.Boltzmann(3).fit([[0, 1]]), "3 visible neurons"),
        (lambda: ns.Boltzmann(3).log_likelihood([[0, 0.5, 1]]), "binarize"),
        (lambda: ns.Boltzmann(3, 2).fit([[0, 1, 1]], method="cd"), "needs a restricted"),
        (lambda: ns.Boltzmann.from_ising([[0, 1], [2, 0]]), "symmetric"),
        (lambda: ns.Boltzmann(200_000), "GB of memory"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ns.NeurosimError, match=message):
        mistake()


def test_a_machine_saves_and_loads(tmp_path):
    machine = ns.Boltzmann((2, 3), 4, restricted=True, seed=0)
    ns.save(machine, tmp_path / "machine")
    again = ns.load(tmp_path / "machine")
    assert repr(again) == "<Boltzmann: 10 neurons, 48 synapses, 6 visible, 4 hidden, levels 0/1>"
    assert np.array_equal(again.sample(20, seed=0), machine.sample(20, seed=0))


def deep_machines():
    everyone, memory = np.ones((16, 16)) - np.eye(16), ns.Hopfield(18)
    memory.store(ns.random_patterns(3, 18, seed=0))
    yield ns.Boltzmann.from_ising(everyone), 6
    yield ns.Boltzmann.from_ising(everyone, 0.02), 1
    yield ns.Boltzmann.from_qubo(30.05 * np.eye(16) - 2 * everyone), 1
    yield ns.Boltzmann.from_ising(5 * np.kron(np.eye(4), np.ones((4, 4))) + 0.01), 1
    yield memory, 0.1


@pytest.mark.parametrize(("machine", "temperature"), [*deep_machines()])
def test_samples_cross_deep_valleys(machine, temperature):
    samples = ns.sample(machine, 20_000, temperature, seed=0)
    assert ns.exact(machine, temperature).compare(samples).distance < 0.03


@pytest.mark.parametrize("size", [64, 400])
def test_samples_of_a_large_memory_share_out_its_valleys(size):
    memory = ns.Hopfield(size)
    memory.store(ns.random_patterns(2, size, seed=0))
    overlaps = ns.sample(memory, 4000, 0.3, seed=0) @ np.transpose(memory.patterns) / size
    assert np.mean([overlaps > 0.8, overlaps < -0.8], axis=1) == pytest.approx(0.25, abs=0.05)


def test_many_separate_magnets_are_each_sampled_rightly():
    couplings = np.kron(np.eye(20), np.ones((10, 10)))
    samples = ns.Boltzmann.from_ising(couplings, 0.04).sample(6000, seed=0)
    up = (samples.reshape(-1, 20, 10).sum(axis=2) > 0).mean(axis=0)
    assert abs(up - 1 / (1 + np.exp(-0.8))).max() < 0.12


def test_a_handful_of_patterns_get_codes_enough():
    """From small weights, these 16 hidden neurons make only two of the three distinctions."""
    patterns = 1 * (np.asarray(ns.random_patterns(4, 100, seed=1)) > 0)
    machine = ns.Boltzmann(100, 16, restricted=True, seed=0).fit(patterns, seed=0)
    assert machine.log_likelihood(patterns) > -np.log(4) - 0.5
