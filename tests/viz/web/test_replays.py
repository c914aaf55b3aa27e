"""What goes into a page, with no browser."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import neurosim as ns
from neurosim.viz.web import timeline
from neurosim.viz.web.player_data import player_data


def test_a_long_run_is_thinned_and_still_ends_right(monkeypatch):
    monkeypatch.setattr(timeline, "MAX_CHANGES", 100)
    machine = ns.Boltzmann.from_graph(nx.cycle_graph(10))
    sim = ns.Simulation(machine, seed=0, temperature=5)
    sim.run(until=200)
    data = player_data(sim.trace)
    state = np.array(data["first"])
    state[data["events"]["neuron"]] = data["events"]["new"]
    assert len(data["events"]["new"]) <= 110 and "are replayed" in data["notes"][0]
    assert (state == machine.state).all()


def test_weights_that_were_not_recorded_are_owned_up_to(memory, letters):
    sim = ns.Simulation(memory, seed=0)
    sim.run(until=1)
    memory.forget("A")
    assert player_data(sim.trace)["notes"] == ["The weights from before t = 1 were not recorded."]


def test_mistakes(memory, tmp_path):
    with pytest.raises(ns.NeurosimError, match=r"must end in \.html"):
        ns.to_html(memory, tmp_path / "net.npz")
    with pytest.raises(ns.NeurosimError, match="not list"):
        ns.to_html([], tmp_path / "a.html")
    assert not list(tmp_path.iterdir())


def test_without_anywidget_a_page_is_still_written(tmp_path):
    code = """
import sys, neurosim as ns
assert "neurosim.viz.web" not in sys.modules
sys.modules["anywidget"] = None
ns.to_html(ns.Network(), "a.html")
ns.show(ns.Network())
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stderr.endswith("ns.show needs anywidget: pip install anywidget\n")
    assert (tmp_path / "a.html").exists()


def test_plastic_weights_are_owned_up_to():
    net = ns.Network("spiking")
    noise = net.add_group("noise", 3, ns.Poisson(100))
    net.connect(noise, net.add_neuron("cell", ns.LIF()), weight=0.5)
    sim = ns.Simulation(net, seed=0)
    assert not player_data(sim.trace)["notes"]
    net.synapses.plasticity, net["cell"].potential = ns.STDP(), 0.5
    sim.run(until=100)
    assert "shown as they ended" in player_data(sim.trace)["notes"][0]
