import copy
import gc
import pickle
import time
import tracemalloc
import weakref

import numpy as np
import pytest
import scipy.sparse
from oracle import Oracle

import neurosim as ns
from neurosim.errors import NotFoundError, RemovedError, TooLargeError


@pytest.fixture
def net():
    net = ns.Network()
    x, h = net.add_input("x"), net.add_neuron("h", "logistic", bias=-2.6)
    y = net.add_neuron("y", "linear", output=True)
    net.connect(x, h, weight=-4.8)
    net.connect(h, y, weight=2, delay=1)
    return net


def groups(sources=3, targets=4):
    net = ns.Network()
    return net, net.add_group("a", sources), net.add_group("b", targets, "tanh")


def test_handles_read_and_write_the_same_numbers(net):
    first, second = net.synapse("x", "h"), net.synapse(net["x"], net["h"])
    first.weight, net["h"].bias = 3, 1
    assert first == second and hash(first) == hash(second)
    assert (second.weight, second.source, second.target) == (3, net["x"], net["h"])
    assert net.neurons.bias.tolist() == [0, 1, 0]
    assert (list(net.inputs), list(net.outputs)) == ([net["x"]], [net["y"]])
    assert list(net["h"].incoming) == [first] and len(net["h"].outgoing) == 1


def test_reprs_teach(net):
    net["h"].clamp(0.5)
    assert repr(net) == "<Network: 3 neurons, 2 synapses, 1 input, 1 output, flowing>"
    assert repr(net["h"]) == "<Neuron 'h': logistic, bias -2.6, state 0.5, clamped>"
    assert repr(net.synapse("h", "y")) == "<Synapse h → y: weight 2, delay 1>"
    assert repr(net.synapses) == "<2 synapses, weights from -4.8 to 2>"
    assert repr(net.add_group("g", (2, 3), "relu")) == "<Group 'g': 6 relu neurons as 2×3>"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda net: setattr(net["h"], "bais", 1), "Did you mean 'bias'"),
        (lambda net: net.synapse("x", "h").wieght, "Did you mean 'weight'"),
        (lambda net: net.synapse("x", "h").update(wieght=1), "Did you mean 'weight'"),
        (lambda net: setattr(net, "stat", [0, 0, 0]), "Did you mean 'state'"),
        (lambda net: net.add_neuron("z", "logisitc"), "Did you mean 'logistic'"),
        (lambda net: net.add_neuron("z", abs), "ns.Activation"),
        (lambda net: net["hh"], "Did you mean 'h'"),
        (lambda net: net.add_neuron("h"), "already a neuron named 'h'"),
        (lambda net: net.connect("x", "h"), "already a synapse from 'x' to 'h'"),
        (lambda net: net.connect(["x", "y"], ["h"]), "already a synapse from 'x' to 'h'"),
        (lambda net: net.connect("h", "x"), "'x' is an input"),
        (lambda net: net.connect("x", "y", symmetric=True), "'x' is an input"),
        (lambda net: net.connect("x", "y", weight=np.nan), "weight must be a finite"),
        (lambda net: net.connect("x", "y", delay=-1), "delay must be 0, or at least"),
        (lambda net: net.connect("x", "y", delay=1e-12), "at least 1e-9"),
        (lambda net: net.connect("x", "y", pattern="one_to_on"), "Did you mean 'one_to_one'"),
        (lambda net: net.connect("x", "y", "random", seed=-1), "seed must be"),
        (lambda net: net.connect(["x", "x"], ["y"]), "listed twice"),
        (lambda net: net.connect(net.copy()["x"], "y"), "another network"),
        (lambda net: net.connect(["x"], ["y"], weight=np.ones((2, 2))), r"shape \(1, 1\)"),
        (lambda net: setattr(net, "state", [1, 2]), "one value or 3, not 2"),
        (lambda net: setattr(net, "weights", np.ones((3, 3))), "no synapse from 'x' to 'x'"),
        (lambda net: net.state.fill(1), "read-only"),
        (lambda net: net.remove([net.synapse("x", "h"), "nobody"]), "no neuron named"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(net, mistake, message):
    before = vars(Oracle.of(net))
    with pytest.raises((ValueError, AttributeError), match=message):
        mistake(net)
    assert vars(Oracle.of(net)) == before


def test_a_removed_part_raises_even_when_its_place_is_taken(net):
    h, synapse = net["h"], net.synapse("x", "h")
    net.remove(h)
    again = net.connect("x", net.add_neuron("h"))
    assert again != synapse and net["h"] != h and len(net.synapses) == 1
    for use in (lambda: h.bias, lambda: synapse.weight, lambda: net.remove(synapse)):
        with pytest.raises(RemovedError):
            use()
    assert "removed" in repr(h) and "removed" in repr(synapse)


def test_connect_from_a_matrix():
    net, a, b = groups()
    matrix = np.arange(12.0).reshape(3, 4)
    assert len(net.connect(a, b, weight=matrix)) == 12
    assert net.synapse(a[1], b[2]).weight == 6
    assert np.array_equal(net.weights[:3, 3:], matrix)


@pytest.mark.parametrize("density", [0, 0.02, 0.6])
def test_connect_where_a_matrix_says(density):
    matrix = scipy.sparse.random_array((30, 40), density=density, random_state=0)
    for arguments in [{"weight": matrix}, {"weight": matrix.toarray(), "where": matrix.toarray()}]:
        net, a, b = groups(30, 40)
        assert len(net.connect(a, b, **arguments)) == matrix.nnz
        assert np.array_equal(net.weights[:30, 30:], matrix.toarray())


def test_connect_one_to_one():
    net, a, b = groups(3, 3)
    net.connect(a, b, weight=[1, 2, 3], delay=[0, 0.5, 2], pattern="one_to_one")
    found = [(s.source.name, s.target.name, s.weight, s.delay) for s in net.synapses]
    assert found == [("a[0]", "b[0]", 1, 0), ("a[1]", "b[1]", 2, 0.5), ("a[2]", "b[2]", 3, 2)]


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("probability", [0.05, 0.5])
def test_connect_at_random(probability, symmetric):
    def weights(seed):
        net, a, _ = groups(200)
        net.connect(a, a, "random", probability=probability, symmetric=symmetric, seed=seed)
        return net.weights[:200, :200]

    matrix = weights(0)
    assert np.mean(matrix != 0) == pytest.approx(probability, rel=0.1)
    assert not matrix.diagonal().any() and np.array_equal(matrix, matrix.T) == symmetric
    assert np.array_equal(matrix, weights(0)) and not np.array_equal(matrix, weights(1))


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ({}, 6),
        ({"loops": True}, 9),
        ({"delay": 1}, 9),
        ({"delay": 1, "loops": False}, 6),
        ({"weight": np.diag([1, 0, 1])}, 8),
        ({"pattern": "one_to_one"}, 3),
    ],
)
def test_a_group_joins_a_neuron_to_itself_only_when_that_is_meant(options, count):
    net, a, _ = groups()
    assert len(net.connect(a, a, **options)) == count


@pytest.mark.parametrize("size", [3, 30])
def test_symmetric_synapses_are_written_and_removed_together(size):
    net, a, b = groups(size, size + 1)
    both_ways = net.connect(a, b, weight="random", symmetric=True, seed=0)
    assert len(both_ways) == 2 * size * (size + 1)
    net.between(a, b).weight = np.arange(size * (size + 1))
    net.synapse(b[1], a[0]).weight = -7
    assert np.array_equal(net.weights, net.weights.T) and net.synapse(a[0], b[1]).weight == -7
    with pytest.raises(ValueError, match="must get the same weight"):
        both_ways.weight = np.arange(len(both_ways))
    net.remove(net.synapse(a[0], b[0]))
    with pytest.raises(NotFoundError):
        net.synapse(b[0], a[0])
    for synapse in list(net.synapses):
        net.remove(synapse)
    assert len(net.synapses) == len(both_ways) == 0


def test_groups_follow_removals_and_index_by_place():
    net = ns.Network()
    grid = net.add_group("grid", (2, 3), bias=np.arange(6))
    assert grid[1, 0].bias == 3 and grid[:, 1].bias.tolist() == [1, 4]
    net.remove(grid[0])
    assert len(grid) == 5 and grid[0].bias == 1 and grid[1, 0].bias == 3
    assert net.groups["grid"] == grid and net.group("ends", [grid[0], grid[-1]]).bias[1] == 5


def test_freezing_a_neuron_covers_its_bias_and_incoming_weights(net):
    net["h"].freeze()
    assert net["h"].frozen and net.synapses.frozen.tolist() == [True, False]
    net["h"].unfreeze()
    assert not net["h"].frozen and not net.synapses.frozen.any()


@pytest.mark.parametrize(
    "duplicate",
    [ns.Network.copy, copy.copy, copy.deepcopy, lambda n: pickle.loads(pickle.dumps(n))],
)
def test_a_copy_is_equal_and_separate(net, duplicate):
    assert len(net.graph) == 3
    twin = duplicate(net)
    assert vars(Oracle.of(twin)) == vars(Oracle.of(net))
    twin.graph[twin["x"]][twin["h"]]["weight"] = 9
    assert (net.synapse("x", "h").weight, twin.synapse("x", "h").weight) == (-4.8, 9)


@pytest.mark.parametrize("delay", [0, 1])
def test_dense_synapses_cost_at_most_16_bytes(delay):
    net, a, b = groups(1000, 1000)
    tracemalloc.start()
    synapses = net.connect(a, b, delay=delay)
    net.connect(b[0], a[0])
    assert net.graph.has_edge(a[0], b[0])
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert used / len(synapses) <= 16


def test_a_network_is_freed_as_soon_as_it_is_dropped():
    memory = ns.Hopfield(4)
    memory.store([1, 1, -1, -1])
    memory.recall([1, 1, 1, -1], seed=0)
    alive = weakref.ref(memory.tables)
    gc.disable()
    del memory
    freed = alive() is None
    gc.enable()
    assert freed


def test_too_many_synapses_are_refused_before_any_are_made():
    started = time.perf_counter()
    with pytest.raises(TooLargeError, match=r"40,000,000,000 synapses would need 360\.0 GB"):
        ns.SequenceMemory(200_000)
    net, a, _ = groups(200_000)
    with pytest.raises(TooLargeError):
        net.connect(a, a)
    assert time.perf_counter() - started < 10


def test_ten_thousand_random_edits_agree_with_the_oracle():
    rng = np.random.default_rng(0)
    net, oracle = ns.Network("settling"), Oracle()

    def some(count):
        return rng.choice(list(oracle.neurons), count, replace=False).tolist()

    for edit in range(10_000):
        kind, value = rng.integers(12), float(rng.integers(-8, 9) / 4)
        if len(oracle.neurons) < 8 or (kind == 0 and len(oracle.neurons) < 20):
            name, activation = f"n{edit}", ["sign", "step"][edit % 2]
            net.add_neuron(name, activation, value)
            oracle.add(name, activation, value)
        elif kind == 1:
            net.remove(name := some(1)[0])
            oracle.remove(name)
        elif kind == 2:
            sources, targets = some(3), some(3)
            if not any((a, b) in oracle.synapses for a in sources for b in targets):
                chance = [None, 0.3][edit % 2]
                for s in net.connect(sources, targets, value, probability=chance, seed=rng):
                    assert s.source.name in sources and s.target.name in targets
                    oracle.connect(s.source.name, s.target.name, value)
        elif kind == 3:
            net[name := some(1)[0]].state = oracle.neurons[name]["state"] = value
        elif (ends := (some(1)[0], some(1)[0])) not in oracle.synapses:
            net.connect(*ends, value)
            oracle.connect(*ends, value)
        elif kind < 8:
            net.remove(net.synapse(*ends))
            del oracle.synapses[ends]
        else:
            net.graph[net[ends[0]]][net[ends[1]]]["weight"] = value
            oracle.connect(*ends, value)
        if edit % 250 == 249:
            assert vars(Oracle.of(net)) == vars(oracle)
            edges = {(a.name, b.name): w for a, b, w in net.graph.edges(data="weight")}
            assert edges == {ends: s["weight"] for ends, s in oracle.synapses.items()}
            names = list(oracle.neurons)
            assert net.weights.tolist() == [[edges.get((a, b), 0) for b in names] for a in names]
            ns.Simulation(net, order="sequential").run(until=1)
            oracle.sweep()
            assert net.state.tolist() == oracle.state


def test_a_model_that_the_kernels_do_not_know_is_refused():
    class Twice(ns.neurons.GradedModel):
        name, function = "linear", staticmethod(lambda input: 2 * input)

    with pytest.raises(ns.NeurosimError, match="Twice is not named there"):
        ns.mlp([2, 2, 1], Twice())
