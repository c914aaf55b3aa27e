"""Spiking: what happens within one instant, to spikes on their way, and to sources."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

import neurosim as ns
from neurosim.engine.native.spike_rules import kind_of


def run(net, until, **options):
    sim = ns.Simulation(net, **options)
    sim.run(until=until)
    return sim.trace


def converging(weights, delays, dtype="float64"):
    net = ns.Network("spiking", dtype)
    cell = net.add_neuron("cell")
    for weight, delay in zip(weights, delays, strict=False):
        net.connect(net.add_neuron(None, ns.SpikeTimes([3 - delay])), cell, weight, delay)
    return net


@pytest.mark.parametrize("delays", [(0, 0), (0, 1), (1, 0), (1, 1)])
@pytest.mark.parametrize("weights", [(1.5, -1.5), (-1.5, 1.5)])
def test_spikes_of_one_instant_are_summed_first(weights, delays):
    assert not len(run(converging(weights, delays), 9).spikes("cell"))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("count", [3, 7, 10, 49, 100])
def test_rounding_does_not_decide_a_spike(count, dtype):
    delays = itertools.repeat(1)
    assert run(converging([1 / count] * count, delays, dtype), 9).spikes("cell").tolist() == [3]
    assert not len(run(converging([0.9999 / count] * count, delays, dtype), 9).spikes("cell"))


@pytest.mark.parametrize("names", [*itertools.permutations(["source", "relay", "cell"])])
def test_undelayed_inhibition_through_a_relay_is_in_time(names):
    net = ns.Network("spiking")
    for name in names:
        net.add_neuron(name, ns.SpikeTimes([1]) if name == "source" else None)
    for row in [("source", "cell", 2), ("source", "relay", 2), ("relay", "cell", -2)]:
        net.connect(*row)
    assert [event.neuron.name for event in run(net, 5)] == ["source", "relay"]


def test_rivals_that_reach_their_thresholds_together_both_fire():
    net = ns.Network("spiking")
    rivals = net.add_group("rivals", 3, bias=2)
    net.connect(rivals, rivals, -5)
    assert run(net, 14).changes["neuron"].tolist() == [0, 1, 2]


def test_a_drive_at_the_threshold_never_fires_however_often_it_is_set():
    net = ns.Network("spiking")
    cell, sim = net.add_neuron("cell", ns.LIF(tau=1)), ns.Simulation(net)
    for until in range(1, 100):
        cell.bias = 1
        sim.run(until=until)
    assert not len(sim.trace)


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(("old", "new", "at"), [(2, 10, 5), (5, 1, 3), (5, 10, 3), (5, 0, 5)])
def test_a_spike_on_its_way_arrives_once_when_it_was_due(old, new, at, saved, tmp_path):
    net = ns.Network("spiking")
    a, b = net.add_neuron("a", ns.SpikeTimes([0, 20])), net.add_neuron("b")
    synapse, sim = net.connect(a, b, 2, old), ns.Simulation(net)
    sim.run(until=at)
    synapse.delay = new
    net.connect(a, net.add_neuron("later"), 2, 8)
    expected = [[time for time in (old, 20 + new) if time >= at * saved], [28]]
    if saved:
        ns.save(net, tmp_path / "net")
        sim = ns.Simulation(ns.load(tmp_path / "net"))
    sim.run(until=40)
    assert [(t + at * saved).tolist() for t in sim.trace.trains(["b", "later"])] == expected


def test_a_list_of_trains_gives_each_neuron_its_own():
    net = ns.Network("spiking")
    group = net.add_group("g", 3, ns.SpikeTimes([[10, 20], [30], []]))
    assert [train.tolist() for train in run(net, 50).trains()] == [[10, 20], [30], []]
    group[:2].activation = ns.SpikeTimes(np.array([[1, 2], [4, 3]]))
    assert group[1].activation == ns.SpikeTimes([3, 4])
    with pytest.raises(ns.NeurosimError, match="2 trains, so it needs as many neurons, not 3"):
        group.activation = ns.SpikeTimes([[1], [2]])


def test_impossible_times_and_bounds_are_errors():
    with pytest.raises(ns.NeurosimError, match="10 is given twice"):
        ns.SpikeTimes([10, 5, 10])
    with pytest.raises(ns.NeurosimError, match=r"most.* at least 0"):
        ns.STDP(most=-1)
    net = ns.Network("spiking")
    source, sim = net.add_neuron("a", ns.SpikeTimes([10])), ns.Simulation(net)
    sim.run(until=100)
    source.activation = ns.SpikeTimes([20, 150])
    with pytest.raises(ns.NeurosimError, match=r"'a' was given a spike at 20 ms.* stands at 100"):
        sim.run(until=200)
    source.activation = ns.SpikeTimes([120])
    sim.run(until=200)
    assert sim.trace.spikes("a").tolist() == [10, 120]


def test_a_copy_goes_on_and_a_new_simulation_is_a_new_trial():
    net = ns.Network("spiking")
    net.add_neuron("a", ns.SpikeTimes([0, 10, 60]))
    run(net, 50)
    twin, reset, given = net.copy(), net.copy(), net.copy()
    reset.reset()
    given["a"].activation = ns.SpikeTimes([5])
    spikes = [run(each, 99).spikes("a").tolist() for each in (twin.copy(), twin, net, reset, given)]
    assert spikes == [[10], [10], [0, 10, 60], [0, 10, 60], [5]]
    ns.Simulation(net).run()  # which ends on a spike
    assert run(net, 99).spikes("a").tolist() == [0, 10, 60]


def test_poisson_intervals_are_exponential_and_a_changing_rate_is_followed():
    net = ns.Network("spiking")
    noise = net.add_group("noise", 200, ns.Poisson(50))
    gaps = np.diff(run(net, 200_000, seed=0).spikes(noise[0]))
    assert stats.kstest(gaps, "expon", (0, 20)).pvalue > 0.01
    sim, rates = ns.Simulation(net, 0), 100 + 80 * np.sin(np.arange(300))
    for until, rate in enumerate(rates, 1):
        noise.activation = ns.Poisson(rate)
        sim.run(until=until)
    counts = sim.trace.rates() * 0.3
    assert counts.mean() == pytest.approx(rates.sum() / 1000, rel=0.04)
    assert counts.var() / counts.mean() == pytest.approx(1, abs=0.3)
    assert len(net.tables.models) < 12


def test_a_kept_trace_follows_its_run():
    net = ns.Network("spiking")
    cell, sim = net.add_neuron("cell", bias=2), ns.Simulation(net)
    trace = sim.trace
    sim.env.run(until=1000)
    run(net, 5)
    assert trace.rates(cell).tolist() == [63] and trace.end == 1000


def test_a_potential_is_true_after_growth_and_edits_and_is_not_made_up():
    net = ns.Network("spiking")
    cell, sim, seen = net.add_neuron("cell", bias=2), ns.Simulation(net), {}
    for until, edit in [
        (10, lambda: net.add_group("more", 30)),
        (90, lambda: setattr(cell, "activation", ns.LIF(tau=3, threshold=5))),
        (95, lambda: setattr(cell, "potential", -1)),
        (99, cell.clamp),
        (120, net.reset),
    ]:
        sim.run(until=until - 1)
        seen[until - 1] = cell.potential
        sim.run(until=until)
        edit()
        assert sim.trace.potential(cell, until) == pytest.approx(cell.potential)
    assert sim.trace.potential(cell, list(seen)) == pytest.approx(list(seen.values()))
    assert np.isnan(sim.trace.potential(cell, [-1, 121])).all()


class Plain(ns.STDP):
    pass


class Doubled(ns.STDP):
    def on_spike(self, weight, since_pre):
        return 2 * super().on_spike(weight, since_pre)


class OnlyUp(ns.STDP):
    def on_arrival(self, weight, since_post):
        return 0


def learnt(rule):
    net = ns.Network("spiking")
    pre = net.add_neuron("pre", ns.SpikeTimes([1, 4, 9, 30]))
    post = net.add_neuron("post", ns.SpikeTimes([6, 7, 20]))
    net.connect(pre, post, 0.5, 1).plasticity = rule
    ns.Simulation(net).run()
    return net.synapses[0].weight - 0.5


def test_a_subclass_of_stdp_keeps_what_it_does_not_override():
    lags = np.subtract.outer([6, 7, 20], [2, 5, 10, 31])
    up, down = (
        0.01 * np.exp(-lags[lags >= 0] / 20).sum(),
        0.0105 * np.exp(lags[lags < 0] / 20).sum(),
    )
    found = [learnt(rule()) for rule in (ns.STDP, Plain, Doubled, OnlyUp)]
    assert found == pytest.approx([up - down, up - down, 2 * up - down, up], rel=1e-9)


REWARD = 1.0


def test_a_rule_is_compiled_only_if_that_cannot_change_what_it_does(monkeypatch):
    class Arithmetic(ns.Plasticity):
        rate = 0.01

        def on_spike(self, weight, since_pre):
            return self.rate * math.exp(-since_pre)

    class Rewarded(ns.Plasticity):
        def on_spike(self, weight, since_pre):
            return 0.01 * REWARD

    class Random(ns.Plasticity):
        def on_spike(self, weight, since_pre):
            return np.random.random()  # noqa: NPY002

    rules = [Arithmetic(), Rewarded(), Random(), Doubled(), Plain()]
    assert [kind_of(rule) is not None for rule in rules] == [True, False, False, False, True]
    before = learnt(rules[0]), learnt(rules[1])
    rules[0].rate = 0.02
    monkeypatch.setitem(globals(), "REWARD", 2.0)
    assert (learnt(rules[0]), learnt(rules[1])) == pytest.approx(2 * np.array(before))


def test_a_compiled_rule_that_gives_no_number_is_an_error_and_spoils_nothing():
    class Careless(ns.Plasticity):
        def on_arrival(self, weight, since_post):
            return -0.01 * since_post

    net = converging([0.5], [1])
    net.synapses.plasticity = Careless()
    with pytest.raises(ns.NeurosimError, match="Careless gave a synapse no finite weight"):
        run(net, 9)
    assert net.synapses.weight.tolist() == [0.5]


def test_a_model_cannot_edit_its_network():
    class Meddler(ns.LIF):
        def time_to_fire(self, potential, drive):
            net.add_neuron()

    net = ns.Network("spiking")
    net.add_neuron("a", Meddler())
    with pytest.raises(ns.NeurosimError, match="cannot edit its network"):
        run(net, 1)
    assert net.add_neuron("b").exists
