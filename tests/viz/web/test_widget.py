"""The widget in a browser, wired to networks in this process."""

import networkx as nx
import pytest

import neurosim as ns

pytest.importorskip("anywidget", reason="the widget is optional")


def test_paint_run_and_store(open_widget, memory, letters):
    memory.state = letters["B"]
    view = open_widget(ns.show(memory, seed=0))
    view.press("Paint")
    view.drag(0, 15)
    view.press("Erase")
    view.drag(128, 143)
    view.press("Store")
    view.says("Stored as 'drawing 6'")
    assert (memory.state[:16] == 1).all() and (memory.state[128:144] == -1).all()
    drawing = memory.state
    view.press("Add noise")
    view.press("Run")
    view.says("At a fixed point")
    assert (memory.state == drawing).all() and (view.inked() == drawing).all()


def test_every_edit_reaches_the_objects(open_widget):
    machine = ns.Boltzmann.from_graph(nx.cycle_graph(5))
    view = open_widget(widget := ns.show(machine, seed=0))
    view.click(0, 1)
    view.root.get_by_label("weight").fill("-2.5")
    view.page.keyboard.press("Enter")
    view.says("weight −2.5")
    assert machine.synapse("1", "0").weight == -2.5
    view.click(2)
    view.root.get_by_label("clamped").click()
    view.says("· clamped")
    assert machine["2"].clamped
    view.root.get_by_label("Temperature").press("End")
    view.says("Temperature3")
    view.press("Step")
    view.says("Last change")
    assert widget.simulation.temperature == 3 and len(widget.simulation.trace) == 1
    view.root.locator("nav").get_by_text("Cut").click()
    view.click(3, 4)
    view.says("8 synapses")
    assert not machine.graph.has_edge(machine["3"], machine["4"])


def test_pausing_shows_where_python_stands(open_widget):
    machine = ns.Boltzmann.from_graph(nx.cycle_graph(40))
    view = open_widget(ns.show(ns.Simulation(machine, seed=0, temperature=5)))
    view.press("Run")
    while view.ask("player.replay.time") < 2:
        pass
    view.press("Pause")
    view.press("Step")
    view.says("Last change")
    assert (view.states() == machine.state).all()


def test_a_button_may_play_a_result(open_widget, memory, letters):
    view = open_widget(ns.show(memory, buttons={"Go": lambda: memory.recall(letters["D"])}))
    view.press("Go")
    view.says("Exact recall of 'D'")
    view.press("Back to the live network")
    view.says("Hopfield: 256 neurons")
    assert (view.states() == letters["D"].ravel()).all()


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ("run", "needs an action"),
        ({"action": "view"}, "action must be one of"),
        ({"action": "set", "with": [[2], "network", 1]}, "attribute must be one of"),
        ({"action": "set", "with": [[0, 2], "weight", ""]}, "weight must be a finite number"),
        ({"action": "cut", "with": [[0, 1]]}, "no synapse"),
        ({"action": "paint", "with": [[99], True]}, "no neuron"),
        ({"action": "run", "with": [1e9]}, "from 0 to 1000"),
        ({"action": "heat", "with": [1]}, "settling"),
        ({"action": "press", "with": ["Fail"]}, "ZeroDivisionError"),
    ],
)
def test_a_bad_request_is_answered_in_words(request_, words):
    widget, sent = ns.show(ns.mlp([2, 1], seed=0), buttons={"Fail": lambda: 1 / 0}), []
    widget.send = sent.append
    widget._handle_custom_msg(request_, [])
    assert words in sent[0]["live"]["message"]


def test_edits_made_in_code_show_on_a_refresh():
    net, sent = ns.mlp([2, 2, 1], seed=0), []
    widget = ns.show(net)
    widget.send = sent.append
    net.connect(net["input[0]"], net.add_neuron("extra"))
    net.remove(net["hidden[0]"])
    ns.Simulation(net).run()
    widget.refresh()
    assert sent[0]["stages"][-1]["ids"] == net.neurons.ids.tolist()


def test_painting_a_spiking_neuron_fires_it(open_widget):
    net = ns.Network("spiking")
    net.connect(net.add_input("poke"), net.add_neuron("cell", ns.LIF()), weight=2, delay=3)
    view = open_widget(widget := ns.show(net))
    view.press("Paint")
    view.click(0)
    view.press("Run")
    view.says("At a fixed point")
    assert widget.simulation.trace.spikes("cell").tolist() == [3]
