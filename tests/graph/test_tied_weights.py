import networkx as nx
import numpy as np
import pytest

import neurosim as ns


def convolution(schedule="flowing", activation="linear"):
    net = ns.Network(schedule)
    picture = net.add_group("picture", (4, 4), input=True)
    return net, picture, ns.convolve(picture, "maps", 1, 2, activation, seed=0)


def memory():
    net = ns.Hopfield(6)
    net.store(ns.random_patterns(2, 6, seed=0), "hebb", warn=False)
    return net


def over_synapses(net):
    for synapse in net.synapses:
        synapse.weight *= 0.9


def over_a_list(net):
    for synapse in list(net.synapses):
        synapse.weight *= 0.9
        synapse.weight += 0.1


def over_neurons(net):
    for neuron in net:
        for synapse in neuron.incoming:
            synapse.weight = np.tanh(synapse.weight)


def over_edges(net):
    for _, _, data in net.graph.edges(data=True):
        data["weight"] += 1


def with_a_log(net):
    for synapse in net.synapses:
        synapse.weight *= 0.9
        print(net.weights.sum())


def neuron_by_neuron(net):
    for neuron in net:
        neuron.incoming.weight = 0.9 * neuron.incoming.weight


@pytest.mark.parametrize(
    "loop", [over_synapses, over_a_list, over_neurons, over_edges, with_a_log, neuron_by_neuron]
)
@pytest.mark.parametrize("build", [lambda: convolution()[0], memory])
def test_a_loop_that_would_change_a_weight_twice_is_undone(build, loop):
    net = build()
    net.synapses[0].weight += 1
    before = net.weights
    with pytest.raises(ns.NeurosimError, match=r"net.synapses.weight = 0.9 \* net.synapses.weight"):
        loop(net)
    assert np.array_equal(net.weights, before)


def test_loops_that_mean_what_they_say_still_work():
    net = memory()
    for synapse in net.synapses:
        synapse.weight = synapse.source.id + synapse.target.id
    for synapse in net.synapses:
        synapse.weight = min(synapse.weight, 8)
    for _ in range(2):
        for synapse in net.synapses:
            if synapse.source < synapse.target:
                synapse.weight *= 2
    assert net.synapse(5, 4).weight == 32 and net.synapse(2, 1).weight == 12
    for ends in [(1, 2), (2, 1)]:  # as a search does, which tries the network between its changes
        net.synapse(*ends).weight += 1
        net.recall(np.ones(6))
    assert net.synapse(1, 2).weight == 14


def test_networkx_does_not_harm_the_network():
    club = ns.Network.from_graph(nx.karate_club_graph(), "sign", "settling")
    before = club.weights
    with pytest.raises(ns.NeurosimError, match=r"net\.graph\.copy\(\)"):
        nx.minimum_spanning_arborescence(club.graph)
    assert np.array_equal(club.weights, before)
    assert nx.minimum_spanning_arborescence(club.graph.copy()).size("weight") == 68


def test_a_filter_learns_from_all_its_patches():
    (net, picture, maps), x = convolution(), np.random.default_rng(0).random((4, 4))
    net.between(picture, maps).plasticity = ns.Hebb(0.1)
    before, picture.state = ns.filters(maps)[0, :, :, 0], x
    ns.Simulation(net).run(until=1)
    windows = np.lib.stride_tricks.sliding_window_view(x, (2, 2))
    wanted = 0.1 * np.einsum("ijkl,ij->kl", windows, maps.state.reshape(3, 3))
    assert ns.filters(maps)[0, :, :, 0] - before == pytest.approx(wanted)
    assert len(set(net.between(picture, maps).weight)) == 4


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_symmetric_pair_learns_from_both_ends(order):
    net = ns.Network("settling")
    for name in order:
        net.add_neuron(name).clamp({"a": 1, "b": 3}[name])
    net.connect(*order, 0.0, symmetric=True).plasticity = ns.Oja(0.05)
    ns.Simulation(net).run(until=200)
    assert net.synapses.weight == pytest.approx([2 * 3 / (1 + 9)] * 2)


def test_tied_spiking_synapses_take_the_sum_of_their_changes():
    def weights(symmetric):
        net = ns.Network("spiking")
        a = net.add_neuron("a", ns.SpikeTimes([1, 9, 12, 30]))
        b = net.add_neuron("b", ns.SpikeTimes([3, 9, 20]))
        for ends in [(a, b), (b, a)][: 2 - symmetric]:
            net.connect(*ends, 0.5, 1, symmetric=symmetric).plasticity = ns.STDP()
        ns.Simulation(net).run()
        return net.synapses.weight - 0.5

    assert weights(True) == pytest.approx([weights(False).sum()] * 2, rel=1e-9)
