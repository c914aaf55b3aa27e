"""The replay page in a browser. Every test also fails on a logged error or a network request."""

import itertools
import re

import networkx as nx
import numpy as np
import pytest

import neurosim as ns

HOSTILE = '</script><img src=x onerror="document.title=1">'
BITS = np.array(list(itertools.product([-1, 1], repeat=4)))


def fed(net, steps=4):
    sim, rng = ns.Simulation(net), np.random.default_rng(0)
    for step in range(steps):
        net.inputs.state = rng.random(len(net.inputs))
        sim.run(until=step + 1)
    return sim.trace


def test_a_million_synapses_make_a_small_page_that_shows_the_trace(open_page, tmp_path):
    letters, memory = ns.alphabet((32, 32)), ns.Hopfield((32, 32))
    memory.store(letters)
    result = memory.recall(ns.add_noise(letters["R"], 0.2, seed=0), seed=0)
    view = open_page(result)
    assert (tmp_path / "page.html").stat().st_size < 2_000_000
    view.says("holds only the strongest 10,000, and each update's summed input")
    for time in 0.6, 0.13, 0, result.trace.end:
        view.scrub(time)
        assert (view.inked() == result.trace.state_at(time)).all()
    event = result.trace[-1]
    view.click(event.neuron.id)
    assert re.search(
        rf"all others.*summed input\s+−?{abs(event.input):.3g}", view.inspected(), re.S
    )


@pytest.mark.parametrize("build", [ns.lstm, ns.gru, lambda *sizes, seed: ns.mlp(sizes, seed=seed)])
def test_flowing_states_and_sums(open_page, build):
    trace = fed(net := build(2, 2, 1, seed=0))
    view = open_page(trace)
    for time in 3, 0, 2:
        view.scrub(time)
        np.testing.assert_allclose(view.states(), trace.state_at(time), rtol=1e-5)
    for neuron in net.neurons[~net.neurons.is_input]:
        view.click(neuron.id)
        words = view.inspected()
        assert words.startswith(neuron.name) and "at t = 2" in words
        assert "all others" not in words  # so the terms add up to the recorded input


def test_edits_during_a_run_are_replayed(open_page):
    machine = ns.Boltzmann.from_graph(nx.cycle_graph(6))
    sim = ns.Simulation(machine, seed=0, temperature=3)
    sim.run(until=2)
    machine.synapse("0", "1").weight = -2
    machine.remove(machine["3"])
    sim.run(until=4)
    machine.remove(machine.synapse("0", "1"))
    machine.connect(machine.add_neuron("new", "sign"), machine["0"], symmetric=True)
    sim.run(until=6)
    view = open_page(sim.trace)
    view.click(0, 1)
    for time, words in (1, "weight 1"), (3, "weight −2"), (5, "not in the network"):
        view.scrub(time)
        assert words in view.inspected()
        assert view.states().tolist() == sim.trace.state_at(time).tolist()
    assert "3" not in machine and machine.synapse("new", "0")


def test_an_annealing_has_its_curves_tied_to_the_playhead(open_page):
    result = ns.Boltzmann.from_graph(nx.petersen_graph()).anneal(schedule=[3, 2, 1], seed=0)
    view, trace = open_page(result), result.trace
    view.scrub(1.5)
    energy = trace.energies[trace.times.searchsorted(1.5) - 1]
    assert view.states().tolist() == trace.state_at(1.5).tolist()
    readings = view.root.locator("figcaption output").all_inner_texts()
    assert readings == [f"{energy:g}".replace("-", "−"), "2"]


@pytest.mark.parametrize("kind", ["prune", "tiling"])
def test_an_edit_history_steps_through_its_networks(open_page, kind):
    if kind == "prune":
        history = ns.prune(ns.mlp([4, 3, 1], seed=0), BITS, BITS[:, 0], size=4, retrain=False)
    else:
        history = ns.tiling(BITS, BITS.prod(axis=1), seed=0).history
    view = open_page(history)
    for net in history.replay():
        shown = view.ask("[player.graph.neurons.length, player.graph.lines.length]")
        assert shown == [len(net.neurons), len(net.synapses)]
        view.press("Step")


def test_names_stay_text(open_page):
    net = ns.Network()
    net.connect(net.add_input(HOSTILE), net.add_neuron("$title ${x}", output=True))
    view = open_page(fed(net), title=HOSTILE)
    view.click(0)
    assert view.inspected().startswith(HOSTILE)
    view.click(1)
    assert HOSTILE in view.inspected()
    assert view.page.title() == HOSTILE and not view.page.locator("img").count()


def test_the_keyboard_is_enough(open_page, memory, letters):
    result = memory.recall(ns.add_noise(letters["C"], 0.2, seed=0), seed=0)
    view, keys = open_page(result), open_page(result).page.keyboard
    for key in "...,":
        keys.press(key)
    assert (view.states() != result.cue.ravel()).sum() == 2
    assert view.inspected().startswith(result.trace[1].neuron.name)
    for key in "Escape", "ArrowRight", "ArrowRight", "ArrowDown", "+":
        keys.press(key)
    assert view.inspected().startswith("(1, 1)") and view.ask("player.graph.camera.zoom") > 1
    view.root.get_by_label("Speed").select_option("16")
    view.root.press(" ")
    view.says("1.00 sweeps")
    assert (view.states() == letters["C"].ravel()).all()


def test_pan_and_zoom(open_page, memory):
    view = open_page(memory)
    goal = view.point(100)
    view.drag(0, 100)
    view.page.mouse.wheel(0, -300)
    assert view.ask("player.graph.camera.zoom") > 2
    assert view.point(0) == pytest.approx(goal, abs=3)


def test_large_layers_open_on_a_click(open_page):
    net = ns.lenet(seed=0)
    net.remove(net.groups["hidden1"][:5])
    view = open_page(fed(net, steps=1))
    before = view.ask("player.graph.neurons.length")
    view.click(*net.groups["hidden1"].ids)
    assert before < 1000 and view.ask("player.graph.neurons.length") == before + 115
    view.press("Open all")
    assert view.ask("player.graph.neurons.length") == len(net.neurons)


def test_it_follows_a_dark_browser(open_page, view, memory):
    view.page.emulate_media(color_scheme="dark")
    assert (open_page(memory).inked() == -memory.state).all()  # active neurons are bright


def test_odd_networks(open_page):
    loop = ns.Network()
    loop.connect(*[loop.add_group("ring", 3)] * 2)  # which has no firing order
    for net in ns.Network(), loop, ns.Boltzmann(6, 3, restricted=True, seed=0):
        assert len(open_page(net).states()) == len(net.neurons)


def test_spikes_flash_and_travel_for_their_delay(open_page):
    net = ns.Network("spiking")
    source, cell = net.add_neuron("source", ns.SpikeTimes([5])), net.add_neuron("cell", ns.LIF())
    net.connect(source, cell, weight=2, delay=4)
    sim = ns.Simulation(net, seed=0)
    sim.run(until=20)
    view = open_page(sim.trace)
    for time, lit, travelled in (4, [-1, -1], []), (5.04, [1, -1], [0.01]), (8, [-1, -1], [0.75]):
        view.scrub(time)
        assert view.ask("player.replay.travelling(0, 4)") == pytest.approx(travelled)
        assert view.inked().tolist() == lit
    view.scrub(9)
    view.click(cell.id)
    assert view.inked().tolist() == [-1, 1] and "Last spike at t = 9" in view.inspected()
    assert view.root.get_by_label("spikes over time").is_visible()
