from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image, ImageSequence

import neurosim as ns
from neurosim.viz.scene.scene import Scene
from neurosim.viz.stages import common_scene, stages

X = np.array(list(product([-1, 1], repeat=3)))
Y = X[:, 0] * X[:, 1]


@pytest.fixture(scope="module")
def histories():
    net, grown = ns.mlp([3, 5, 1], seed=0), ns.mlp([3, 1], seed=0)
    ns.train(net, X, Y, epochs=300, weight_decay=1e-3, seed=0)
    return {
        "pruned": ns.prune(net, X, Y, seed=0, retrain={"epochs": 100}),
        "tiled": ns.tiling(X, X.prod(axis=1), seed=0).history,
        "grown": ns.grow(grown, X, Y, (X, Y), seed=0, most=3, retrain={"epochs": 300}),
    }


@pytest.fixture
def maps():
    picture = ns.Network().add_group("input", (6, 7, 2), input=True)
    return ns.convolve(picture, "maps", filters=3, activation="linear", seed=0)


def lines(ax):
    return next(part for part in ax.collections if part.get_gid() == "synapses")


def signs(ax):
    """Of every pixel in every picture: orange is positive, and blue negative."""
    pixels = np.array([image.get_array() for image in ax.images])
    return np.sign(np.round(pixels[..., 0] - pixels[..., 2], 6))


@pytest.mark.parametrize("kind", ["pruned", "tiled", "grown"])
def test_no_neuron_moves(histories, kind):
    history = histories[kind]
    whole, shown, places = common_scene(history), stages(history, 100), {}
    assert len(shown) == len(history) > 1
    for step, scene in shown:
        assert (scene.bounds(), scene.radius) == (whole.bounds(), whole.radius)
        assert len(scene.paths) == len(step.network.synapses)
        for neuron, place in zip(step.network.neurons, scene.places, strict=True):
            assert places.setdefault(neuron.name, place) == place
    assert len(set(places.values())) == len(whole.ids)


def test_a_history_shows_both_ends_and_the_errors_between(histories):
    history = histories["pruned"]
    before, curve, after = ns.plot(history).axes
    assert len(lines(before).get_paths()) == 20
    assert len(lines(after).get_paths()) == len(history[-1].network.synapses) < 20
    assert curve.lines[0].get_xydata().T.tolist() == [history.sizes, history.errors]
    assert curve.xaxis_inverted()
    assert not ns.plot(histories["tiled"]).axes[1].xaxis_inverted()


def test_a_history_with_no_edits_still_shows(tmp_path):
    history = ns.prune(ns.mlp([3, 1], seed=0), X, Y, size=100)
    ns.plot(history, plt.subplot()).canvas.draw()
    assert ns.animate(history, tmp_path / "still.gif").exists()


def test_histories_share_a_chart(histories):
    [ax] = ns.plot(histories).axes
    assert [text.get_text() for text in ax.get_legend().get_texts()] == list(histories)
    with pytest.raises(ns.NeurosimError, match="one EditHistory each"):
        ns.plot(histories | {"trained": ns.History("mse")})


@pytest.mark.parametrize(("kind", "change"), [("pruned", -1), ("tiled", 1)])
def test_synapses_vanish_or_appear_in_a_film(histories, kind, change, tmp_path):
    with Image.open(ns.animate(histories[kind], tmp_path / "edits.gif", frames=3)) as gif:
        film = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    coloured = [np.sum(np.ptp(frame, axis=2) > 40) for frame in film]
    assert (len(film), np.sign(coloured[-1] - coloured[0])) == (3, change)
    assert not plt.get_fignums()


def test_salient_and_frozen_synapses_are_the_thickest():
    net = ns.mlp([3, 1], seed=0)
    net.synapses.weight = [1, -2, 0.1]
    net.synapses[2].frozen = True
    [ax] = ns.plot(ns.saliency(net, X, Y)).axes
    thin, *thick = lines(ax).get_linewidths()
    assert thin < thick[0] == thick[1]


def test_filters_are_shown_by_channel(maps):
    expected = np.moveaxis(ns.filters(maps), 3, 0).reshape(6, 3, 3)
    clear = abs(expected) > 0.02
    assert (signs(ns.plot_filters(maps).axes[0]) == np.sign(expected))[clear].all()


def test_maps_show_each_channel_and_a_removed_neuron_as_zero(maps):
    example = np.random.default_rng(0).normal(size=(6, 7, 2))
    outputs = ns.activity(maps.network, example.reshape(1, -1))[maps].reshape(maps.shape)
    maps.network.remove(maps[0, 0, 0])
    shown, expected = signs(ns.plot_maps(maps, example).axes[0]), np.moveaxis(outputs, 2, 0)
    assert shown[0, 0, 0] == 0
    assert (shown == np.sign(expected))[:, 1:][abs(expected[:, 1:]) > 0.1].all()


def test_mistakes_are_named(maps):
    with pytest.raises(ns.NeurosimError, match="one example of 84 inputs"):
        ns.plot_maps(maps, np.zeros((2, 84)))
    with pytest.raises(ns.NeurosimError, match="group with rows and columns"):
        ns.plot_filters(maps.network)
    with pytest.raises(ns.NeurosimError, match="not made by convolve"):
        ns.plot_filters(maps.network.groups["input"])


def test_every_layer_of_lenet_gets_lines_and_every_channel_its_own_grid():
    net = ns.lenet(seed=0)
    scene, maps = Scene(net), net.groups["maps1"].layout
    assert all(np.isin(g.ids, scene.lines.targets).any() for g in [*net.groups.values()][1:])
    assert np.isin(maps, scene.lines.targets).any(axis=2).sum() == 1  # one place
    assert len(np.unique(scene.places)) == len(net.neurons)
    assert np.allclose(np.diff(scene.places[maps], axis=0), -1j)
    assert np.allclose(np.diff(scene.places[maps], axis=1), 1)
    assert "600 of 290,600" in scene.note
