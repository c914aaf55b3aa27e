import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_rgba

import neurosim as ns
from neurosim.viz.colours import INK, UNKNOWN


def pixels_in(colour, image):
    return np.isclose(image.get_array(), to_rgba(colour)).all(axis=-1)


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_recall_is_a_filmstrip_over_energy_and_overlaps(memory, letters):
    result = memory.recall(ns.occlude(letters["K"]), seed=0)
    strip, energy, overlaps = ns.plot(result).axes
    assert strip.get_title().startswith("Exact recall of 'K'")
    unknown = [pixels_in(UNKNOWN, image).sum() for image in strip.images]
    assert unknown == sorted(unknown, reverse=True) and 0 < unknown[1] < 72
    assert (len(unknown), unknown[0], unknown[-1]) == (6, 72, 0)
    assert (pixels_in(INK, strip.images[-1]) == (letters["K"] > 0)).all()
    assert energy.lines[0].get_ydata()[:-1].tolist() == result.trace.energies.tolist()
    assert legend(overlaps)[0] == "K"
    assert overlaps.lines[0].get_ydata()[[0, -1]].tolist() == [0.5, 1]


@pytest.mark.parametrize("shape", [1, 5, 50, (2, 2, 3)])
def test_a_memory_of_any_shape_with_no_flips_or_no_patterns(shape):
    memory = ns.Hopfield(shape)
    figure = ns.plot(memory.recall(np.ones(shape)))
    figure.canvas.draw()
    assert [text.get_text() for text in figure.axes[0].texts] == ["cue", "result"]
    assert pixels_in(INK, figure.axes[0].images[0]).sum() == np.prod(shape)


@pytest.mark.parametrize("in_a_grid", [True, False])
def test_it_stays_inside_the_callers_axes(memory, letters, in_a_grid):
    figure = plt.figure()
    ax = figure.add_subplot(2, 2, 4) if in_a_grid else figure.add_axes((0.5, 0.1, 0.4, 0.5))
    place = ax.get_position().padded(1e-6)
    assert ns.plot(memory.recall(letters[0]), ax) is figure
    assert len(figure.axes) == 3
    for panel in figure.axes:
        assert place.count_contains(panel.get_position().corners()) == 4


def test_a_small_trace_is_a_timing_diagram(flip_flop):
    figure = ns.plot(flip_flop)
    figure.canvas.draw()
    [ax] = figure.axes
    assert [text.get_text() for text in ax.get_yticklabels()] == ["set", "$x_1$_", "Q", "not Q"]
    times, heights = next(line for line in ax.lines if line.get_gid() == "Q").get_data()
    assert times.tolist() == [0, 4, 8]
    assert heights[0] < heights[1] == heights[2]
    assert legend(ax) == ["set state"]


def test_a_grids_trace_is_a_filmstrip_with_its_edits_marked(memory, letters):
    memory.state = ns.add_noise(letters[0], 0.2, seed=0)
    sim = ns.Simulation(memory, seed=0)
    sim.run(until=0.5)
    memory.remove(memory.neurons[:12])
    sim.run()
    strip, energy = ns.plot(sim.trace).axes
    assert [pixels_in(UNKNOWN, strip.images[k]).sum() for k in (0, -1)] == [0, 12]
    assert legend(energy) == ["remove synapses", "remove neurons"]
    assert energy.collections[0].get_segments()[0][0, 0] == 0.5


def test_a_large_trace_is_a_raster_and_an_empty_one_is_drawn():
    raster, _ = ns.plot(ns.Hopfield(40).recall(-np.ones(40)).trace).axes
    assert pixels_in(INK, raster.images[0])[:, [0, -1]].sum(axis=0).tolist() == [0, 40]
    ns.plot(ns.Simulation(ns.Network()).trace).canvas.draw()


def test_patterns_make_a_contact_sheet_with_names_as_text(letters):
    names = ["$x_1$_", "</script><b>", "_hidden"]
    patterns = ns.Patterns(letters, names)
    figure = ns.plot(patterns)
    figure.canvas.draw()
    assert [text.get_text() for text in figure.axes[0].texts] == names
    memory = ns.Hopfield(patterns.shape)
    memory.store(patterns)
    figure = ns.plot(memory.recall(patterns[0]))
    figure.canvas.draw()
    assert set(legend(figure.axes[2])) == set(names)


def test_an_unknown_type_is_told_what_plot_takes(memory):
    with pytest.raises(ns.NeurosimError, match=r"Recall.*not Hopfield.*use draw"):
        ns.plot(memory)
