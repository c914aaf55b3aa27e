import gc
import pickle

import numpy as np
import pytest
import simpy
from oracle import Oracle

import neurosim as ns


def recurrent(seed):
    """Every activation, skips, loops and several delays."""
    rng = np.random.default_rng(seed)
    net = ns.Network()
    net.add_input("x")
    for kind in ["tanh", "product", "logistic", "relu", "step", "linear", "sign", "tanh"]:
        net.add_neuron(None, kind, rng.normal(0, 0.3), output=True)
    for a in net.neurons:
        for b in net.outputs:
            if rng.random() < 0.4:
                net.connect(a, b, rng.normal(0, 0.5), rng.integers(a.id >= b.id, 4))
    return net


def drive(sim, values):
    for value in values:
        sim.network["x"].state = value
        yield sim.env.timeout(1)


def relay(*delays):
    net = ns.Network()
    chain = [net.add_input("a"), *(net.add_neuron() for _ in delays)]
    for source, target, delay in zip(chain, chain[1:], delays, strict=False):
        net.connect(source, target, delay=delay)
    return net, chain[0], chain[-1]


@pytest.mark.parametrize("watched", [True, False])
@pytest.mark.parametrize("seed", range(10))
def test_each_step_is_the_oracles(seed, watched):
    net, values = recurrent(seed), np.random.default_rng(seed).normal(size=8)
    oracle, sim = Oracle.of(net), ns.Simulation(net)
    if watched:
        sim.watch(lambda event: None)
    sim.env.process(drive(sim, values))
    sim.run(until=14)
    for step in range(14):
        expected = list(oracle.flow(x=values[min(step, 7)]).values())
        np.testing.assert_allclose(sim.trace.state_at(step), expected, atol=1e-10)


def test_neurons_fire_after_their_inputs_whatever_order_they_were_added_in():
    net = ns.Network()
    c, b, a = net.add_neuron("c"), net.add_neuron("b"), net.add_neuron("a", bias=2)
    net.connect(b, c, 3)
    net.connect(a, b, 5)
    sim, log = ns.Simulation(net), []
    sim.watch(lambda event: log.append((event.time, event.neuron.name, event.new)))
    assert sim.run() == "fixed point"
    assert log == [(0, "a", 2), (0, "b", 10), (0, "c", 30)]


def test_three_delays_of_a_tenth_arrive_with_one_of_three_tenths():
    net, a, last_relay = relay(0.1, 0.1)
    difference = net.add_neuron("difference")
    net.connect(last_relay, difference, 1, delay=0.1)
    net.connect(a, difference, -1, delay=0.3)
    sim, log = ns.Simulation(net), []
    sim.watch(lambda event: event.neuron == difference and log.append((event.time, event.new)))
    a.state = 1
    sim.run(until=1)
    assert log == [(0, 0), (0.3, 0)]


@pytest.mark.parametrize("cut", [False, True])
def test_a_signal_on_its_way_vanishes_with_its_synapse(cut):
    net, a, b = relay(5)
    sim = ns.Simulation(net)
    a.state = 1
    sim.run(until=2)
    if cut:
        net.remove(net.synapse(a, b))
    sim.run()
    assert sim.trace.history(b)[0].tolist() == ([0] if cut else [0, 5])


def test_writing_to_a_free_neuron_changes_what_it_remembers():
    net = ns.Network()
    counter = net.add_neuron("counter", bias=1)
    net.connect(counter, counter, delay=1)
    sim = ns.Simulation(net)
    sim.run(until=5)
    assert counter.state == 5
    counter.state = 100
    sim.run(until=7)
    assert counter.state == 102
    counter.clamp()
    sim.run(until=20)
    assert counter.state == 102


def through_a_file(net, folder):
    ns.save(net, folder / "net")
    return ns.load(folder / "net")


@pytest.mark.parametrize(
    "duplicate", [lambda n, _: n.copy(), lambda n, _: pickle.loads(pickle.dumps(n)), through_a_file]
)
@pytest.mark.parametrize("seed", range(4))
def test_a_copy_goes_on_as_if_uninterrupted(seed, duplicate, tmp_path):
    net = recurrent(seed)
    sim = ns.Simulation(net)
    sim.env.process(drive(sim, [1, -2, 3, 0.5, -1]))
    sim.run(until=5)
    later = ns.Simulation(duplicate(net, tmp_path))
    later.run(until=4)
    sim.run(until=9)
    for step in range(4):
        np.testing.assert_allclose(
            later.trace.state_at(step), sim.trace.state_at(5 + step), atol=1e-12
        )


def test_a_softmax_group_shares_one_unit_of_activity():
    net = ns.Network()
    first = net.add_group("first", 3, "softmax", bias=[1000, 1001, 1002])
    second = net.add_group("second", 2, "softmax")
    net.connect(first[0], second[1], 10)
    ns.Simulation(net).run()
    assert first.state == pytest.approx(np.exp([0, 1, 2]) / np.exp([0, 1, 2]).sum())
    assert second.state[1] == pytest.approx(1 / (1 + np.exp(-10 * first.state[0])))


def test_a_cycle_without_a_delay_is_named():
    net, _, end = relay(0, 0, 0)
    net.connect(end, "n2")
    with pytest.raises(ns.NeurosimError, match="n2 → n3 → n2 form a cycle"):
        ns.Simulation(net).run()


def test_settling_options_are_refused():
    for options in [{"order": "poisson"}, {"temperature": 1}]:
        with pytest.raises(ns.NeurosimError, match="settling"):
            ns.Simulation(relay(1)[0], **options)


@pytest.mark.parametrize("steps", [3, 13, 21])
def test_a_copy_made_in_the_middle_of_a_step_finishes_that_step(steps, tmp_path):
    net = recurrent(1)
    sim = ns.Simulation(net)
    net["x"].state = 1
    for _ in range(steps):
        sim.step()
    twin, started = through_a_file(net, tmp_path), sim.now
    ns.Simulation(twin).run(until=4)
    sim.run(until=started + 4)
    np.testing.assert_allclose(twin.state, net.state, atol=1e-12)


def test_an_environment_keeps_its_simulation_alive():
    (net, a, b), env = relay(0), simpy.Environment()
    ns.Simulation(net, env=env)
    env.run(until=2)
    gc.collect()
    a.state = 1
    env.run(until=5)
    assert b.state == 1


def test_softmax_groups_stay_as_they_were_made():
    net = ns.Network()
    first, _ = net.add_group("first", 2, "softmax"), net.add_group("second", 4, "softmax")
    for _ in range(5):
        net.add_neuron(activation="softmax")
    first[0].activation = "softmax"
    twin = ns.Network.from_graph(net.graph)
    ns.Simulation(twin).run()
    assert twin.state == pytest.approx([1 / 2] * 2 + [1 / 4] * 4 + [1 / 5] * 5)
