import matplotlib as mpl
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from matplotlib.colors import to_hex

import neurosim as ns
from neurosim.viz.colours import INK, NEGATIVE, PAPER, POSITIVE
from neurosim.viz.scene.layouts import arrange, choose
from neurosim.viz.scene.scene import Scene


def part(ax, name):
    return next(collection for collection in ax.collections if collection.get_gid() == name)


def words(ax):
    ax.figure.canvas.draw()
    texts = [*ax.texts, *ax.get_legend().get_texts()]
    return {line for text in texts for line in text.get_text().split("\n")}


def hexes(colours):
    return [to_hex(colour) for colour in colours]


def chain():
    net = ns.Network()
    y, h = net.add_neuron("y", output=True), net.add_neuron("h", "product", bias=-2.6)
    net.connect(net.add_input("x"), h, 4.8)
    net.connect(h, y, -1)
    return net


def test_a_tiny_network_shows_its_names_numbers_and_roles():
    net = chain()
    net["x"].clamp(1)
    ax = ns.draw(net)
    assert words(ax) >= {"x", "h", "y", "×", "4.8", "−1", "bias −2.6"}
    assert words(ax) >= {"input", "output", "clamped", "product"}
    assert hexes(part(ax, "neurons").get_facecolor()) == [PAPER, PAPER, INK]
    assert hexes(part(ax, "synapses").get_color()) == [NEGATIVE, POSITIVE]
    weak, strong = part(ax, "synapses").get_linewidth()
    assert weak < strong
    assert "4.8" not in words(ns.draw(net, numbers=False))


def test_a_symmetric_pair_is_one_line_and_opposite_synapses_are_two_arrows():
    net = ns.Network("settling")
    a, b, c = (net.add_neuron(name) for name in "abc")
    net.connect(a, b, symmetric=True)
    net.connect(b, c)
    net.connect(c, b)
    ax, scene = ns.draw(net), Scene(net)
    assert len(part(ax, "synapses").get_paths()) == 3
    assert len(part(ax, "arrowheads").get_paths()) == 2
    there, back = scene.paths[~scene.paired, 12]
    assert abs(there - back) > scene.radius
    assert ax.get_title() == ""


def test_delays_are_dashed_and_written_and_a_loop_leaves_its_neuron():
    net = chain()
    net.connect("y", "h", delay=2)
    assert "delay 2" in words(ns.draw(net))
    net.connect("h", "h", 9, delay=3)
    ax, scene = ns.draw(net), Scene(net)
    assert words(ax) >= {"delay 2", "delay 3"}
    assert sum(dashes is not None for _, dashes in part(ax, "synapses").get_linestyle()) == 2
    assert abs(scene.paths[-1] - scene.places[1]).max() > 2 * scene.radius


def test_a_skip_goes_round_the_neuron_in_its_way():
    net = chain()
    net.connect("x", "y", 9)
    scene = Scene(net)
    assert abs(scene.paths[-1] - scene.places[1]).min() > scene.radius


def test_the_layout_suits_the_network(memory):
    assert choose(memory) == "grid"
    assert arrange(memory)[13] - arrange(memory)[0] == 1 - 1j
    assert choose(ns.Hopfield(8)) == "ring"
    assert choose(ns.Hopfield.from_graph(nx.cycle_graph(50))) == "force"
    y, h, x = arrange(chain()).real
    assert x < h < y


def test_places_come_from_notes_or_a_dictionary():
    net = chain()
    places = {"y": (0, 0), "h": (1, 2), net["x"]: (3, 4)}
    assert arrange(net, places).tolist() == [0, 1 + 2j, 3 + 4j]
    for neuron in net:
        net.graph.nodes[neuron]["pos"] = neuron.id, 1
    assert arrange(net).tolist() == [1j, 1 + 1j, 2 + 1j]


@pytest.mark.parametrize("layout", [None, "grid", "ring", "layers", "force"])
def test_every_layout_takes_empty_cyclic_and_edited_networks(layout):
    cyclic, edited, lone = chain(), ns.Hopfield((3, 3)), ns.Network()
    cyclic.connect("y", "h")
    edited.remove([edited[1, 1], edited.synapse(edited[0, 0], edited[0, 1])])
    edited.add_neuron("extra")
    lone.add_neuron()
    for net, lines in (ns.Network(), 0), (lone, 0), (cyclic, 3), (edited, 27):
        ax = ns.draw(net, layout=layout)
        ax.figure.canvas.draw()
        assert len(part(ax, "synapses").get_paths()) == lines
        assert len(set(arrange(net, layout).tolist())) == len(net.neurons)


def test_of_a_million_synapses_the_strongest_are_shown():
    net = ns.Hopfield((32, 32))
    net.synapse(net[0, 1], net[20, 7]).weight = -3
    assert ns.draw(net, limit=50).get_title().endswith("of 1,047,552 synapses")
    scene = Scene(net, limit=50)
    assert len(scene.paths) == 50
    assert {scene.lines.sources[-1], scene.lines.targets[-1]} == {net[0, 1].id, net[20, 7].id}


def test_the_strongest_are_found_in_every_kind_of_block():
    net = ns.Network()
    a, b, c = (net.add_group(name, 40) for name in "abc")
    net.connect(a, b, "random", seed=0)
    net.connect(b, c, "random", probability=0.05, seed=0)
    net.connect(a[0], c[0], 5)
    net.remove(b[3])
    expected = sorted(net.synapses, key=lambda synapse: abs(synapse.weight))[-30:]
    found = np.transpose(Scene(net, limit=30).lines).tolist()
    assert found == [list(synapse.row()) for synapse in expected]


def test_other_values_colour_the_neurons_and_synapses():
    ax = ns.draw(chain(), neurons=[2, -2, 2], synapses=[-0.5, -0.25], synapse_label="gradient")
    assert hexes(part(ax, "neurons").get_facecolor()) == [INK, PAPER, INK]
    assert hexes(part(ax, "synapses").get_color()) == [NEGATIVE] * 2
    assert "gradient down to −0.5" in words(ax)


@pytest.mark.parametrize("name", ["</script><b>", "$x_1$_", r"$\nonsense$"])
def test_names_show_as_text(name):
    net = ns.Network()
    net.add_neuron(name)
    assert words(ns.draw(net, neuron_label=name)) >= {name, f"{name} 1"}


def test_it_draws_on_the_callers_axes_and_changes_no_settings():
    _, ax = plt.subplots()
    before = dict(mpl.rcParams)
    assert ns.draw(chain(), ax) is ax
    assert len(plt.get_fignums()) == 1
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layout": "rnig"}, "Did you mean 'ring'"),
        ({"layout": {"y": (0, 0)}}, "for the neuron 'h'"),
        ({"neurons": [1]}, "each of 3, not 1"),
    ],
)
def test_mistakes_are_named_before_a_figure_opens(options, message):
    with pytest.raises(ns.NeurosimError, match=message):
        ns.draw(chain(), **options)
    assert not plt.get_fignums()
