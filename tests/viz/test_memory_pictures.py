"""The figures for memory experiments, and for sequence, pair and dense memories."""

import numpy as np
import pytest
from matplotlib.colors import to_rgba
from PIL import Image

import neurosim as ns
from neurosim.viz.colours import UNKNOWN, Scale
from neurosim.viz.scene.layouts import arrange

GREYS = np.linspace(0, 1, 48).reshape(3, 4, 4)


def words(ax):
    return [text.get_text() for text in ax.texts]


def explained(ax):
    return [text.get_text() for text in ax.get_legend().texts]


def frames(ax):
    return [np.asarray(image.get_array()) for image in ax.images]


@pytest.fixture
def pairs(letters):
    pairs = ns.Bidirectional(letters.shape, 30)
    pairs.store_pairs(letters, ns.random_patterns(3, 30, seed=0))
    return pairs


def test_curves_have_error_bars_theory_and_marks():
    curves = ns.capacity([30, 60], [0.1, 0.3], repeats=3)
    [ax] = ns.plot(curves).axes
    dots, _, [bars] = ax.containers[1]
    assert np.allclose(dots.get_ydata().astype(float), curves["60"].mean)
    assert np.allclose(np.ptp(bars.get_segments(), axis=1)[:, 1], 2 * curves["60"].error)
    assert explained(ax) == ["N = 30", "N = 60", "theory: Hebb's rule, N → ∞"]
    assert words(ax) == ["0.138"] and ax.get_xlabel() == "load (patterns per neuron)"

    [ax] = ns.plot(curves.showing("exact")).axes
    assert "exactly" in ax.get_ylabel() and explained(ax) == ["N = 30", "N = 60"]
    with pytest.raises(ns.NeurosimError, match="exact"):
        curves.of("exakt")


def test_one_trial_of_one_start_can_be_plotted():
    [ax] = ns.plot(ns.melting(50, [0.2], repeats=1, starts="mixture")).axes
    assert len(ax.containers) == 1 and explained(ax)[0] == "mixture"


def test_a_phase_diagram_is_a_map_in_order_of_temperature():
    diagram = ns.phase_diagram(50, [0.02, 0.1, 0.2], [2, 0], repeats=1)
    ax = ns.plot(diagram).axes[0]
    assert np.allclose(ax.collections[0].get_array(), [diagram["0.0"].mean, diagram["2.0"].mean])
    assert len(ax.lines) == 2 and ax.get_ylabel() == "temperature"
    assert explained(ns.plot(ns.phase_diagram(50, [0.1], [0], repeats=1)).axes[0]) == ["T = 0.0"]


def test_a_landscape_pictures_and_names_its_attractors():
    memory, pattern = ns.Hopfield((1, 5)), np.array([[1, 1, -1, 1, -1.0]])
    memory.store(pattern, "hebb", names=["$a$"])
    [ax] = ns.plot(ns.landscape(memory)).axes
    assert [inset.get_xlabel() for inset in ax.child_axes] == ["$a$\n50.0%", "−$a$\n50.0%"]
    assert np.allclose(frames(ax.child_axes[0])[0], Scale()(pattern))
    assert ax.lines[0].get_ydata().min() == pytest.approx(-2)
    memory.remove(memory.neurons[0])
    ns.plot(ns.landscape(memory)).canvas.draw()


def test_a_crowded_landscape_says_what_it_leaves_out():
    net = ns.Hopfield(10)
    net.synapses.weight = -1
    [ax] = ns.plot(ns.landscape(net)).axes
    assert ax.get_title().endswith("252 valleys, of which 16 are shown")


def test_a_dense_recall_keeps_its_greys_and_its_unknowns(tmp_path):
    memory = ns.DenseMemory((4, 4))
    memory.store(GREYS, names=["a", "b", "c"])
    cue = GREYS[0].copy()
    cue[3, 2:] = -2, np.nan
    recall = memory.recall(cue)
    strip, rivals = ns.plot(recall).axes
    first, *_, last = frames(strip)
    assert np.allclose(first[3, 3], to_rgba(UNKNOWN))
    assert np.allclose(last, Scale(0, 1)(GREYS[0]), atol=0.01)  # whose first pixel is 0, and known
    assert words(rivals) == ["a\n100%", "b\n0%", "c\n0%"]
    with Image.open(ns.animate(recall, tmp_path / "dense.gif")) as film:
        film.seek(film.n_frames - 1)
        darkest = np.asarray(film.convert("L"))[film.height // 3 :].min()
    assert darkest > 150  # the cue's −2 has not stretched the scale


def test_pictures_are_plotted_in_grey():
    [ax] = ns.plot(ns.Pictures(GREYS)).axes
    assert np.allclose(frames(ax), Scale(0, 1)(GREYS))


def test_a_playback_is_plotted_and_filmed(letters, tmp_path):
    memory = ns.SequenceMemory(letters.shape)
    memory.store(letters)
    playback = memory.play(letters["A"])
    strip, overlaps = ns.plot(playback).axes
    assert words(strip) == ["cue", "1: K", "2: O", "3: A"]
    assert explained(overlaps) == ["K", "O", "A"]
    assert np.allclose(frames(strip)[1], Scale()(letters["K"]))
    with Image.open(ns.animate(playback, tmp_path / "word.gif")) as film:
        assert film.n_frames == 4


def test_a_pair_shows_both_sides(pairs, letters, tmp_path):
    recall = pairs.associate(letters["K"], seed=0)
    cue, *_, result = frames(ns.plot(recall).axes[0])
    assert np.isclose(cue, to_rgba(UNKNOWN)).all(axis=2).sum() == 30
    assert np.allclose(result[:, :12], Scale()(letters["K"]))
    right = result[:, 12:]
    assert np.allclose(right[right[..., 3] > 0], Scale()(recall.right))
    with Image.open(ns.animate(recall, tmp_path / "pair.gif")) as film:
        assert film.n_frames > 2 and film.width > film.height


def test_the_sides_of_a_pair_are_drawn_as_two_columns():
    xs = arrange(ns.Bidirectional(3, 2)).real
    assert xs[0] == xs[1] == xs[2] < xs[3] == xs[4]
