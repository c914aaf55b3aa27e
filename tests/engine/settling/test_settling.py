import _thread
import itertools
import threading
import time
import tracemalloc

import numpy as np
import pytest
import simpy
from hypothesis import given, settings, strategies as st
from oracle import Oracle

import neurosim as ns

ORDERS = ["shuffled", "sequential", "poisson", "synchronous"]


def random_network(seed, size=12, symmetric=True, delayed=False):
    rng = np.random.default_rng(seed)
    net = ns.Network("settling")
    a = net.add_group("a", size, "sign", bias=rng.normal(0, 0.2, size))
    b = net.add_group("b", 4, "step")
    net.connect(a, a, "random", symmetric=symmetric, seed=rng)
    net.connect(b, a, "random", symmetric=symmetric, probability=0.15, seed=rng)
    net.connect(b[0], b[1], -1, symmetric=symmetric)
    if delayed:
        net.connect(a[0], a[0], -1, delay=0.7)
        net.between(a[1:4], a).delay = 1.5
    a.state = rng.choice([-1, 1], size)
    return net


def pair(weight=-1, back=None):
    net = ns.Network("settling")
    a, b = net.add_neuron("a", "sign"), net.add_neuron("b", "sign")
    net.connect(a, b, weight)
    net.connect(b, a, weight if back is None else back)
    net.state = [-1, -1]
    return net


def meddle(sim, seed):
    """A user's process that does one of everything, at awkward times."""
    rng, net = np.random.default_rng(seed), sim.network
    deeds = [
        lambda: setattr(net["a[5]"], "state", -net["a[5]"].state),
        lambda: net["a[6]"].clamp(1),
        lambda: setattr(net.synapse("a[7]", "a[8]"), "weight", 3),
        lambda: net.remove(net.synapse("a[1]", "a[2]")),
        lambda: net.remove("a[9]"),
        lambda: net.connect("a[0]", net.add_neuron("new", "sign"), -2),
        lambda: setattr(sim, "temperature", 0.4 - sim.temperature),
        lambda: setattr(net["a[4]"], "bias", -2),
    ]
    for index in rng.permutation(len(deeds)):
        yield sim.env.timeout(rng.choice([0, 1 / 32, 0.5, 1, 0.37, 6]))
        deeds[index]()


@settings(max_examples=150)
@given(st.integers(0, 999), st.sampled_from(ORDERS), st.booleans(), st.booleans(), st.booleans())
def test_unwatched_runs_flip_as_watched_ones_do(seed, order, symmetric, delayed, warm):
    def run(watched):
        net = random_network(seed, symmetric=symmetric, delayed=delayed)
        sim = ns.Simulation(net, seed, order=order, temperature=0.4 * warm)
        sim.env.process(meddle(sim, seed))
        if watched:
            sim.watch(lambda event: None)
        sim.run(until=3.3)
        sim.run(until=30)
        return sim.trace.changes, net.state

    (slow, slow_state), (fast, fast_state) = run(True), run(False)
    assert (
        slow[["time", "neuron", "old", "new"]].tolist()
        == fast[["time", "neuron", "old", "new"]].tolist()
    )
    np.testing.assert_allclose(slow["input"], fast["input"], atol=1e-9)
    np.testing.assert_allclose(slow["energy"], fast["energy"], atol=1e-9)
    assert np.array_equal(slow_state, fast_state)


def test_an_unwatched_run_takes_few_simpy_events():
    class Counting(simpy.Environment):
        steps = 0

        def step(self):
            self.steps += 1
            super().step()

    sim = ns.Simulation(random_network(0), 0, env=Counting(), temperature=1)
    sim.env.run(until=200)
    assert len(sim.trace) > 500 and sim.env.steps < 10


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("order", ORDERS[:3])
def test_each_update_is_the_oracles(order, symmetric):
    net = random_network(3, symmetric=symmetric)
    net.connect("a[2]", "a[2]", 0.3, symmetric=symmetric)
    oracle, sim = Oracle.of(net), ns.Simulation(net, 1, order=order)
    for _ in range(80):
        event = sim.step()
        assert event.input == pytest.approx(oracle.input(event.neuron.name))
        oracle.update(event.neuron.name)
        assert net.state.tolist() == oracle.state
        assert event.energy == pytest.approx(oracle.energy()) == sim.energy


def wake_ups(order, until, size=12):
    sim, events = ns.Simulation(random_network(0, size), 0, order=order), []
    sim.watch(events.append)
    sim.run(until=until)
    return np.array([e.time for e in events]), np.array([e.neuron.id for e in events])


def test_shuffled_wakes_each_neuron_once_per_unit_in_an_even_shuffle():
    times, neurons = wake_ups("shuffled", 1600)
    sweeps = neurons.reshape(1600, 16)
    assert (np.sort(sweeps) == np.arange(16)).all()
    assert (np.arange(1600) == times.astype(int).reshape(1600, 16).T).all()
    places = np.array([np.bincount(column) for column in sweeps.T])
    assert places.min() > 55 and places.max() < 145  # 100 ± 10 each


def test_poisson_clocks_have_exponential_gaps_of_mean_one():
    times, neurons = wake_ups("poisson", 2000)
    gaps = np.diff(times[neurons == 3])
    assert gaps.mean() == pytest.approx(1, abs=0.08)
    assert np.mean(gaps > 1) == pytest.approx(np.exp(-1), abs=0.04)


def test_how_a_run_ends():
    sim = ns.Simulation(pair(), order="synchronous")
    assert (sim.run(), sim.period) == ("cycle", 2)
    assert ns.Simulation(pair(), 0).run() == "fixed point"
    chase = ns.Simulation(pair(1, back=-1), 0)
    assert (chase.run(limit=50), chase.env.now) == ("limit", 50)
    assert ns.Simulation(pair(1, back=-1), order="sequential").run() == "cycle"
    assert ns.Simulation(ns.Network("settling")).run() == "fixed point"


def test_a_cycle_goes_on_to_the_time_asked_for():
    net = pair()
    sim = ns.Simulation(net, order="synchronous")
    sim.run()
    sim.run(until=101)
    assert net.state.tolist() == [1, 1] and len(sim.trace) == 202


def test_the_users_own_environment_runs_dry_once_the_network_rests():
    env, net = simpy.Environment(initial_time=7), pair()
    sim = ns.Simulation(net, order="sequential", env=env)
    sim.watch(lambda event: None)
    env.run()
    assert [(e.time, e.neuron.name, e.new) for e in sim.trace] == [(7.25, "a", 1)]


def test_run_until_a_simpy_event():
    sim = ns.Simulation(pair(1, back=-1), 0)
    sim.run(until=sim.env.timeout(4.5))
    assert sim.env.now == 4.5 and 3 < sim.trace[-1].time < 4.5


def test_a_watchers_write_shows_in_the_very_next_update():
    net = pair(weight=1)
    sim, inputs = ns.Simulation(net, order="sequential"), []

    @sim.watch
    def strengthen(event):
        inputs.append(event.input)
        net.graph[net["a"]][net["b"]]["weight"] = 5

    sim.run(until=1)
    assert inputs == [-1, -5]


def test_an_input_that_is_mathematically_zero_is_a_tie():
    for weights in itertools.permutations([0.3, -0.1, -0.2]):
        for schedule in ["settling", "flowing"]:
            net = ns.Network(schedule)
            inputs, y = net.add_group("x", 3, input=True), net.add_neuron("y", "sign")
            net.connect(inputs, y, weights)
            inputs.state = 1
            ns.Simulation(net).run()
            assert y.state == 1


@pytest.mark.parametrize(("activation", "gap"), [("sign", 2), ("step", 1)])
def test_a_warm_neuron_is_on_with_the_boltzmann_probability(activation, gap):
    net = ns.Network("settling")
    units = net.add_group("units", 20_000, activation, bias=0.6)
    ns.Simulation(net, 0, temperature=1.5).run(until=1)
    assert np.mean(units.state == 1) == pytest.approx(1 / (1 + np.exp(-gap * 0.6 / 1.5)), abs=0.012)
    units.bias = np.resize([1000, -1000], 20_000)
    ns.Simulation(net, 0, temperature=0.01).run(until=1)
    assert np.array_equal(units.state == 1, units.bias > 0)


def test_a_students_rule_replaces_the_built_in_one():
    def threshold(neuron, input):
        return 1 if input >= 0 else (-1 if neuron.activation == "sign" else 0)

    own, built_in = (
        ns.Simulation(random_network(5), 2, rule=threshold),
        ns.Simulation(random_network(5), 2),
    )
    assert own.run() == built_in.run() == "fixed point"
    assert [e[::3] for e in own.trace] == [e[::3] for e in built_in.trace] != []
    with pytest.raises(
        ns.NeurosimError, match=r"new state of '.*' must be a finite number, not None"
    ):
        ns.Simulation(pair(), rule=lambda neuron, input: None).run()


def test_graded_neurons_settle_on_the_solution_of_their_equation():
    net = pair(weight=1.5)
    net.neurons.activation = "tanh"
    assert ns.Simulation(net, 0).run() == "fixed point"
    assert net.state[0] == pytest.approx(np.tanh(1.5 * net.state[0])) and net.state[0] < -0.8


@pytest.mark.parametrize("cut", [False, True])
def test_a_delayed_signal_arrives_late_or_vanishes_with_its_synapse(cut):
    net = ns.Network("settling")
    a, b = net.add_input("a"), net.add_neuron("b", "step", bias=-0.5)
    synapse, sim = net.connect(a, b, delay=3), ns.Simulation(net, order="sequential")
    sim.run(until=1)
    a.state = 1
    sim.run(until=2)
    if cut:
        net.remove(synapse)
    assert sim.run() == "fixed point"
    assert [event.time for event in sim.trace if event.neuron == b] == ([] if cut else [4.75])


def test_the_trace_gives_the_state_at_any_moment_and_lists_the_edits():
    net = random_network(1)
    sim = ns.Simulation(net, 0, temperature=0.4)
    sim.env.process(meddle(sim, 1))
    seen = {}
    for moment in np.arange(0.013, 20, 0.77):
        sim.run(until=moment)
        seen[moment] = net.state
    for moment, state in seen.items():
        assert np.array_equal(sim.trace.state_at(moment), state)
    reweighted = next(edit for edit in sim.trace.edits if edit.attribute == "weight")
    assert net.synapse("a[7]", "a[8]") in reweighted.parts and reweighted.new.tolist() == [3, 3]
    assert {edit.action for edit in sim.trace.edits} == {"add", "remove", "set"}


def test_a_trace_grows_with_changes_and_not_with_time():
    sim = ns.Simulation(random_network(0, size=300), 0)
    sim.watch(lambda event: None)
    sim.run(until=40)
    tracemalloc.start()
    sim.run(until=100)
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert used < 100_000  # the states alone would be 146,000 bytes


def test_two_simulations_take_turns_on_one_network():
    net = random_network(0)
    start, first, second = net.state, ns.Simulation(net, 4), ns.Simulation(net, 4)
    first.run()
    end, net.state = net.state, start
    second.run()
    assert np.array_equal(net.state, end) and not np.array_equal(start, end)
    assert np.array_equal(second.trace.state_at(second.now), end)


def test_ctrl_c_is_prompt_and_leaves_everything_usable():
    net = random_network(0, size=500)
    sim = ns.Simulation(net, 0, temperature=2, record=False)
    sim.run(until=1)
    threading.Timer(0.1, _thread.interrupt_main).start()
    started = time.perf_counter()
    with pytest.raises(KeyboardInterrupt):
        sim.run(until=1e9)
    assert time.perf_counter() - started < 5
    sim.temperature = 0
    assert sim.run() == "fixed point"
    assert sim.energy == pytest.approx(
        -net.state @ net.weights @ net.state / 2 - net.neurons.bias @ net.state
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": "synch"}, "Did you mean 'synchronous'"),
        ({"temperature": -1}, "temperature must be .* at least 0"),
        ({"seed": -1}, "seed must be a whole number"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ns.NeurosimError, match=message):
        ns.Simulation(pair(), **options)


def test_simulations_that_share_an_environment_come_to_rest():
    env, net = simpy.Environment(), pair()
    simulations = [ns.Simulation(each, 0, env=env) for each in (net, net, pair())]
    for sim in simulations:
        sim.watch(lambda event: None)
    env.run()
    assert env.now < 3 and net.state.sum() == simulations[2].network.state.sum() == 0
    with pytest.raises(ns.NeurosimError, match="can never happen"):
        simulations[1].run(until=env.event())
