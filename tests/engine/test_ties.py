"""One threshold for every schedule, one energy for graded neurons, and honest endings."""

import random

import networkx as nx
import numpy as np
import pytest
from scipy import integrate

import neurosim as ns


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("scale", [1e-20, 1e-7, 1, 1e6])
@pytest.mark.parametrize(
    ("weights", "on"),
    [
        ([0.3, -0.1, -0.2], True),
        ([0.01] * 100 + [-1], True),
        ([-5e-7], False),
        ([1, -1.00001], False),
    ],
)
def test_every_way_to_a_threshold_agrees(weights, on, scale, dtype):
    def gate(schedule):
        net = ns.Network(schedule, dtype)
        inputs = net.add_group("x", len(weights), input=True)
        net.connect(inputs, net.add_neuron("y", "sign", output=True), np.multiply(weights, scale))
        inputs.state = 1
        return net

    answers = [
        ns.predict(gate("flowing"), np.ones((count, len(weights))))[0, 0] for count in (1, 9)
    ]
    for net in (gate("flowing"), gate("settling"), by_events := gate("flowing")):
        if net is by_events:
            net.connect("x[0]", net.add_neuron(), delay=0.5)
        ns.Simulation(net).run()
        answers.append(net["y"].state)
    assert answers == [1 if on else -1] * 5


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize("flips", ["glauber", "metropolis"])
def test_a_cold_boltzmann_machine_treats_both_signs_alike(flips, watched):
    sheet = ns.Boltzmann.from_graph(nx.grid_2d_graph(8, 8))
    for seed in range(5):
        start, ends = np.random.default_rng(seed).choice([-1, 1], 64), []
        for sign in (1, -1):
            sheet.state = sign * start
            sim = ns.Simulation(sheet, seed, flips=flips)
            if watched:
                sim.watch(lambda event: None)
            assert sim.run() == "fixed point"
            ends.append(sheet.state)
        assert np.array_equal(ends[0], -ends[1])


def test_quenches_and_blank_starts_have_no_favourite_sign(tmp_path):
    ns.save(ns.Boltzmann.from_graph(nx.grid_2d_graph(16, 16)), tmp_path / "sheet")
    sheet = ns.load(tmp_path / "sheet")
    quenched, cooled = (sheet.anneal(300, 128, 0, schedule=s) for s in ([0], np.linspace(3, 0.5)))
    assert abs(quenched.states.mean()) < 0.1 and quenched.energies.mean() > cooled.energies.mean()
    assert abs(sheet.sample(1, 0, seed=0).mean()) < 0.9
    loners = ns.Boltzmann.from_graph(nx.empty_graph(2000))
    loners.reset()
    ns.Simulation(loners, 0).run()
    assert abs(loners.state.mean()) < 0.1 and set(loners.state) == {-1, 1}


def test_a_hopfield_tie_is_on():
    assert ns.Hopfield(4).recall([-1, -1, -1, -1], seed=0).state.tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize("seed", range(8))
def test_the_graded_energy_never_rises(seed):
    rng, net = np.random.default_rng(seed), ns.Network("settling")
    for kind in rng.choice(["tanh", "logistic", "linear", "relu", "sign"], 8).tolist():
        net.add_neuron(None, kind, rng.normal()).state = rng.random()
    net.connect(net.neurons, net.neurons, "random", symmetric=True, seed=rng)
    sim = ns.Simulation(net, seed)
    sim.run(until=20)
    assert np.diff(sim.trace.energies).max() < 1e-9
    assert sim.trace.energies[-1] == pytest.approx(ns.Simulation(net).energy)


def test_the_graded_energy_is_hopfields_integral():
    net = ns.Network("settling")
    pair = net.add_group("pair", 2, "tanh")
    net.connect(pair, pair, 1.5, symmetric=True)
    pair.state = 0.3, -0.8
    integrals = sum(integrate.quad(np.arctanh, 0, state)[0] for state in (0.3, -0.8))
    assert ns.Simulation(net).energy == pytest.approx(1.5 * 0.3 * 0.8 + integrals)
    pair.activation = ns.Activation("own", np.tanh)
    assert np.isnan(ns.Simulation(net).energy)


def test_a_graded_recall_is_judged_by_its_signs():
    letters, memory = ns.alphabet(12)[:3], ns.Hopfield((12, 12))
    memory.store(letters)
    memory.neurons.activation, memory.weights = "tanh", 2 * memory.weights
    result = memory.recall(ns.add_noise(letters["B"], 0.1, seed=0), seed=0)
    assert (result.verdict, result.name) == ("exact", "B") and abs(result.state).max() < 1


@pytest.mark.parametrize("schedule", ["settling", "flowing"])
@pytest.mark.parametrize("chance", [0.5, 0.01])
def test_chance_is_never_a_fixed_point(schedule, chance):
    def toss(*_):
        return 1 if rng.random() < chance else -1

    for seed in range(5):
        rng, net = random.Random(seed), ns.Network(schedule)
        coins = net.add_group("coins", 3, "sign")
        assert ns.Simulation(net, seed, rule=toss).run(limit=30) == "limit"
        coins.activation = ns.Activation("coin", toss)
        assert ns.Simulation(net, seed).run(limit=30) == "limit"
        coins.activation = ns.Activation("double", lambda x: 2 * x)
        assert ns.Simulation(net, seed).run(limit=30) == "fixed point"
        assert ns.Simulation(net, rule=lambda neuron, _: neuron.state + 1).run(limit=9) == "limit"


@pytest.mark.parametrize("schedule", ["settling", "flowing"])
@pytest.mark.parametrize("delay", [0, 1])
def test_a_lengthened_delay_delivers_the_state_of_that_long_ago(schedule, delay):
    net = ns.Network(schedule)
    x, y = net.add_input("x"), net.add_neuron("y")
    synapse, sim, heard = net.connect(x, y, delay=delay), ns.Simulation(net), []
    for step in range(30):
        x.state, synapse.delay = step, delay if step < 20 else 15
        sim.run(until=step + 1)
        heard.append(y.state)
    assert heard[19:] == [19 - delay, *range(5, 15)]
