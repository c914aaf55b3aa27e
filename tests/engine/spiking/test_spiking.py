import _thread
import heapq
import math
import threading
import time

import numpy as np
import pytest

import neurosim as ns


def lone(model=None, drive=0.0):
    net = ns.Network("spiking")
    return net, net.add_neuron("a", model, drive)


def run(net, until, watched=False, seed=0):
    sim = ns.Simulation(net, seed)
    if watched:
        sim.watch(lambda event: None)
    sim.run(until=until)
    return sim.trace


def mixed(seed, plastic=False, sources=True):
    rng, net = np.random.default_rng(seed), ns.Network("spiking")
    quick = net.add_group("quick", 15, ns.LIF(8, refractory=1), rng.uniform(0.8, 1.6, 15))
    slow = net.add_group("slow", 10, ns.LIF(25, 1.2, 0.3, 3), rng.uniform(0.8, 1.6, 10))
    net.neurons.potential = rng.random(25)
    net.connect(quick, slow, rng.uniform(0, 0.2, (15, 10)), rng.uniform(0.5, 4, (15, 10)))
    net.connect(slow, quick, -0.15, 1.5, probability=0.15, seed=rng)
    net.connect(quick, quick, 0.1, 0.8, probability=0.3, seed=rng)
    if sources:
        net.connect(net.add_group("noise", 5, ns.Poisson(80)), quick, 0.1)
    if plastic:
        net.synapses.plasticity = ns.STDP(most=0.3)
    return net


def plain_spikes(net, until):
    """Every neuron is brought up to every event, with nothing clever."""
    models, drive, v = net.neurons.activation, net.neurons.bias, net.neurons.potential.copy()
    tau, threshold = (np.array([getattr(m, name) for m in models]) for name in ("tau", "threshold"))
    now, awake, queue, spikes = 0.0, np.zeros(len(v)), [(until, -1, 0)], []
    while now < until:
        start = np.maximum(now, awake)
        with np.errstate(invalid="ignore", divide="ignore"):
            due = np.where(
                v >= threshold,
                now,
                np.where(
                    drive > threshold,
                    start + tau * np.log((drive - v) / (drive - threshold)),
                    np.inf,
                ),
            )
        now = min(due.min(), queue[0][0])
        v = drive + (v - drive) * np.exp(-np.maximum(now - start, 0) / tau)
        if now == queue[0][0]:
            _, target, weight = heapq.heappop(queue)
            v[target] += weight * (awake[target] <= now)
        else:
            i = due.argmin()
            spikes.append((now, i))
            v[i], awake[i] = models[i].reset, now + models[i].refractory
            for s in net.neurons[i].outgoing:
                heapq.heappush(queue, (now + s.delay, s.target.id, s.weight))
    return spikes


@pytest.mark.parametrize("drive", [1.001, 1.3, 2, 50])
def test_the_firing_rate_is_the_closed_form(drive):
    net, neuron = lone(ns.LIF(tau=15, reset=0.2, refractory=3), drive)
    gaps = np.diff(run(net, 2000).spikes(neuron))
    assert gaps == pytest.approx(3 + 15 * math.log((drive - 0.2) / (drive - 1)), rel=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_spikes_are_those_of_a_plain_event_loop(seed):
    net = mixed(seed, sources=False)
    expected = sorted((i, t) for t, i in plain_spikes(net, 120))
    found = sorted((e.neuron.id, e.time) for e in run(net, 120))
    assert len(found) > 50
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_watched_and_unwatched_runs_give_the_same_spikes_and_weights(seed):
    def outcome(watched):
        net = mixed(seed, plastic=True)
        sim, seen = ns.Simulation(net, seed), []
        if watched:
            sim.watch(
                lambda event: seen.append(
                    (event.time, event.neuron.id, net["slow[1]"].potential)[:2]
                )
            )

        def meddle():
            for deed in [
                lambda: net.remove("quick[3]"),
                lambda: setattr(net["slow[0]"], "bias", 3),
                net["slow[2]"].clamp,
            ]:
                yield sim.env.timeout(41.3)
                deed()

        sim.env.process(meddle())
        for until in [17, 300] if watched else [300]:
            sim.run(until=until)
        spikes = sim.trace.changes[["time", "neuron"]].tolist()
        assert seen == (spikes if watched else [])
        return spikes, net.synapses.weight.tolist()

    assert outcome(True) == outcome(False)


def test_a_potential_sums_leaks_and_resets():
    net, neuron = lone(ns.LIF(tau=10, refractory=2))
    net.connect(net.add_neuron("in", ns.SpikeTimes([1, 6, 7, 8, 12])), neuron, 0.5, delay=1)
    trace = run(net, 23)
    second = 0.5 + 0.5 * math.exp(-0.5)
    assert trace.spikes("a").tolist() == [8] and trace[3].input == pytest.approx(
        0.5 + second * math.exp(-0.1)
    )
    assert trace.potential("a", [1.9, 2, 7, 8, 9.5, 23]) == pytest.approx(
        [0, 0.5, second, 0, 0, 0.5 / math.e]
    )
    assert neuron.potential == pytest.approx(0.5 / math.e)
    assert trace.state_at(8).tolist() == [1, 1] and trace.state_at(8.1).tolist() == [0, 0]


def test_spikes_that_arrive_together_are_summed_before_the_threshold():
    net, neuron = lone()
    source, first, second = (
        net.add_neuron(None, model) for model in [ns.SpikeTimes([0]), None, None]
    )
    net.connect(source, neuron, 5, delay=0.3)
    for a, b, weight in [(source, first, 2), (first, second, 2), (second, neuron, -5)]:
        net.connect(a, b, weight, delay=0.1)
    sim = ns.Simulation(net)
    assert sim.run() == "fixed point" and [event.time for event in sim.trace] == [0, 0.1, 0.2]


@pytest.mark.parametrize("cut", [False, True])
def test_a_neuron_can_be_made_to_fire_and_its_spike_vanishes_with_the_synapse(cut):
    net, neuron = lone()
    button = net.add_input("button")
    synapse, sim = net.connect(button, neuron, 2, delay=5), ns.Simulation(net)
    sim.run(until=1)
    button.state = 1
    sim.run(until=3)
    if cut:
        net.remove(synapse)
    sim.run()
    assert [event.time for event in sim.trace] == ([1] if cut else [1, 6])


def test_a_change_of_drive_takes_effect_from_then_on():
    net, neuron = lone(drive=0.5)
    sim = ns.Simulation(net)
    sim.run(until=20)
    neuron.bias = 2
    assert sim.step().time == pytest.approx(20 + 20 * math.log(2 - 0.5 * (1 - 1 / math.e)))


def test_poisson_sources():
    net = ns.Network("spiking")
    net.add_group("noise", 50, ns.Poisson(40))
    trace = run(net, 20_000)
    assert trace.rates().mean() == pytest.approx(
        40, rel=0.02
    ) and trace.irregularities().mean() == pytest.approx(1, abs=0.02)
    assert trace[0].time == run(net, 10)[0].time != run(net, 10, seed=1)[0].time


def pairing(gap, rule, weight=0.5):
    net = ns.Network("spiking")
    pre, post = (
        net.add_neuron("pre", ns.SpikeTimes([100])),
        net.add_neuron("post", ns.SpikeTimes(np.add(102, gap))),
    )
    synapse = net.connect(pre, post, weight, delay=2)
    synapse.plasticity = rule
    ns.Simulation(net).run()
    return synapse.weight - weight


def test_the_stdp_window_is_its_definition_summed_over_pairs():
    rule, gaps = ns.STDP(0.02, 0.03, 10, 30), np.array([-60, -5, -0.1, 0, 0.1, 7, 40])
    window = np.where(gaps >= 0, 0.02 * np.exp(-gaps / 10), -0.03 * np.exp(gaps / 30))
    assert [pairing(gap, rule) for gap in gaps] == pytest.approx(window, rel=1e-12)
    assert pairing(gaps, rule) == pytest.approx(window.sum()) == -pairing(gaps, rule, weight=-0.5)


def test_learning_keeps_signs():
    net = mixed(0, sources=False)
    net.groups["quick"].effect, net.groups["slow"].effect = "excitatory", "inhibitory"
    net.synapses.plasticity = ns.STDP(0.1, 0.3, most=0.3)
    run(net, 500)
    exciting, inhibiting = (net.groups[name].outgoing.weight for name in ("quick", "slow"))
    assert (
        exciting.min() == 0 == inhibiting.max()
        and 0 < exciting.max() <= 0.3
        and inhibiting.min() < 0
    )
    net["slow[0]"].outgoing.weight = 1
    with pytest.raises(ns.NeurosimError, match=r"'slow\[0\]' is inhibitory"):
        run(net, 1)


class Perfect(ns.SpikingModel):
    def drift(self, potential, drive, time):
        return potential + drive * time

    def time_to_fire(self, potential, drive):
        return (self.threshold - potential) / drive if drive > 0 else math.inf


class Close(ns.Plasticity):
    def on_spike(self, weight, since_pre):
        return 0.1 if since_pre < 5 else -0.01


def test_a_students_model_and_rule(tmp_path):
    model, rule = Perfect(), Close()
    net, neuron = lone(model, drive=0.1)
    net.connect(net.add_neuron("in", ns.SpikeTimes([12])), neuron, 0.5).plasticity = rule
    ns.save(net, tmp_path / "net")
    net = ns.load(tmp_path / "net", own=[model, rule])
    assert run(net, 30).spikes("a") == pytest.approx([10, 15.1, 25.1])
    assert net.synapses.weight == pytest.approx([0.58])
    model.time_to_fire = lambda potential, drive: None
    with pytest.raises(ns.NeurosimError, match=r"Perfect\.time_to_fire must return a time"):
        run(lone(model)[0], 1)


def test_a_copy_or_a_file_goes_on_as_if_uninterrupted(tmp_path):
    net = mixed(1, plastic=True, sources=False)
    sim = ns.Simulation(net)
    sim.run(until=50.3)
    ns.save(net, tmp_path / "net")
    twins = [net.copy(), ns.load(tmp_path / "net")]
    sim.run(until=100.3)
    for twin in twins:
        for found, expected in zip(
            run(twin, 50).trains(), sim.trace.trains(start=50.3), strict=True
        ):
            assert found + 50.3 == pytest.approx(expected, abs=1e-6)
        assert twin.weights == pytest.approx(net.weights)


def test_runaway_is_an_error():
    net, neuron = lone(ns.LIF(refractory=0))
    net.connect(neuron, net.add_neuron("b", ns.LIF(refractory=0)), 2, symmetric=True)
    neuron.state = 1
    with pytest.raises(ns.NeurosimError, match="Runaway activity at 0 ms: 'a' fired twice"):
        run(net, 10)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda: ns.Network().add_neuron("cell", ns.LIF()),
            "'cell' cannot be a LIF neuron in a flowing",
        ),
        (
            lambda: setattr(ns.Hopfield(2)[1], "activation", ns.Poisson(5)),
            "'1' cannot be a Poisson",
        ),
        (lambda: lone("tanh"), "'a' cannot be a tanh neuron in a spiking"),
        (lambda: ns.LIF(reset=1), "below the threshold"),
        (lambda: ns.Poisson(-1), "rate must be"),
        (lambda: setattr(mixed(0).synapses, "plasticity", ns.Oja()), "for graded neurons"),
        (lambda: setattr(ns.mlp([1, 1]).synapses, "plasticity", ns.STDP()), "for spiking neurons"),
        (lambda: run(mixed(0), 1).potential("slow[0]", [0]), "sim.probe"),
        (lambda: ns.predict(mixed(0), [[]]), "needs a flowing network"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ns.NeurosimError, match=message):
        mistake()


def test_ctrl_c_is_prompt():
    sim = ns.Simulation(mixed(0), record=False)
    sim.run(until=1)
    threading.Timer(0.2, _thread.interrupt_main).start()
    started = time.perf_counter()
    with pytest.raises(KeyboardInterrupt):
        sim.run(until=1e12)
    assert time.perf_counter() - started < 5 and sim.step().time >= sim.now - 1e-6


def test_a_neuron_in_millivolts_starts_at_rest():
    net, neuron = lone(ns.LIF(threshold=-50, reset=-65), drive=-65)
    net.reset()
    assert not len(run(net, 50)) and neuron.potential == -65
