import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image

import neurosim as ns
from neurosim.viz.colours import NEGATIVE, POSITIVE
from neurosim.viz.scene.layouts import arrange, choose


def run(net, until):
    sim = ns.Simulation(net, seed=0)
    sim.run(until=until)
    return sim.trace


def parts(figure, gid):
    return figure.findobj(lambda artist: artist.get_gid() == gid)


@pytest.fixture
def trace():
    net = ns.Network("spiking")
    cell = net.add_neuron("$cell_", ns.LIF(threshold=2))
    net.connect(net.add_neuron("go", ns.SpikeTimes([5, 6, 30])), cell, 1.5, delay=1)
    net.connect(net.add_neuron("stop", ns.SpikeTimes([20])), cell, -0.5, delay=1)
    return run(net, 40)


def crowd(size, rate):
    net = ns.Network("spiking")
    net.add_group("E", size, ns.Poisson(rate)).effect = "excitatory"
    net.add_group("I", size, ns.Poisson(rate)).effect = "inhibitory"
    return net


def test_a_small_run_shows_the_potential_with_upright_jumps_over_a_raster(trace):
    figure = ns.plot(trace)
    figure.canvas.draw()
    [line], [threshold] = parts(figure, "potential"), parts(figure, "threshold")
    times, potentials = line.get_data()
    assert potentials[np.abs(times - 6) < 1e-6].tolist() == [0, 1.5]
    assert threshold.get_ydata()[0] == 2
    strokes, ticks = parts(figure, "spikes")
    assert [segment[0, 0] for segment in strokes.get_segments()] == [7]
    assert ticks.get_offsets().tolist() == [[5, 1], [6, 1], [7, 0], [20, 2], [30, 1]]
    assert [to_hex(colour) for colour in ticks.get_facecolor()[-2:]] == [NEGATIVE, POSITIVE]


def test_a_raster_takes_some_neurons_and_a_span(trace):
    [ticks] = parts(ns.plot_raster(trace, ["stop", "go"], span=(5.5, 25)), "spikes")
    assert ticks.get_offsets().tolist() == [[6, 1], [20, 0]]


def test_the_rate_leaves_out_sources_unless_they_are_asked_for(trace):
    for neurons, expected in (None, [50, 0]), (["go", "stop"], [50, 50]):
        [stairs] = parts(ns.plot_rate(trace, neurons, width=20), "rate")
        assert stairs.get_data().values.tolist() == expected


def test_many_spikes_become_pixels_that_keep_their_colours():
    [image] = ns.plot(run(crowd(200, 100), 1000)).axes[0].images
    for row, colour in (0, POSITIVE), (-1, NEGATIVE):
        pixels = np.asarray(image.get_array()[row])
        assert {to_hex(pixel[:3]) for pixel in pixels if pixel[3]} == {colour}


def test_a_large_run_shows_only_probed_potentials():
    net = ns.Network("spiking")
    cells, sim = net.add_group("cell", 30, bias=2), ns.Simulation(net)
    sim.run(until=20)
    with pytest.raises(ns.NeurosimError, match="probe"):
        ns.plot_potentials(sim.trace)
    sim.probe(cells[3])
    sim.run(until=50)
    assert sim.trace.probed == [cells[3]] and len(ns.plot(sim.trace).axes) == 3


def test_odd_runs_still_plot(trace):
    trace.network.remove("$cell_")
    for odd in trace, run(crowd(1, 0), 0), run(ns.Network("spiking"), 5):
        ns.plot(odd).canvas.draw()


@pytest.mark.parametrize("picture", ["plot_potentials", "plot_raster", "plot_rate"])
def test_bad_requests(picture, trace, flip_flop):
    with pytest.raises(ns.NeurosimError, match="spiking run, not Trace"):
        getattr(ns, picture)(flip_flop)
    with pytest.raises(ns.NeurosimError, match="no neurons"):
        getattr(ns, picture)(trace, [])
    with pytest.raises(ns.NeurosimError, match="span"):
        getattr(ns, picture)(trace, span=(3, 1))


def test_the_stdp_window_is_its_definition():
    [line] = parts(ns.plot(ns.STDP(0.02, 0.01, 10, 30, most=0.3)), "window")
    lags, changes = line.get_data()
    expected = np.where(lags >= 0, 0.02 * np.exp(-lags / 10), -0.01 * np.exp(lags / 30))
    assert changes == pytest.approx(expected)


def test_the_window_of_a_rule_of_ones_own():
    class Box(ns.Plasticity):
        def on_spike(self, weight, since_pre):
            return weight / 10 if since_pre < 5 else 0

    lags, changes = parts(ns.plot_window(Box(), span=(-9, 9), weight=2), "window")[0].get_data()
    assert changes == pytest.approx(0.2 * ((lags >= 0) & (lags < 5)))
    with pytest.raises(ns.NeurosimError, match="Oja"):
        ns.plot(ns.Oja())


def test_a_drawing_runs_downstream_and_is_shaded_up_to_the_threshold(trace):
    ax = ns.draw(trace.network)
    assert "potential 2" in [text.get_text() for text in ax.get_legend().get_texts()]
    shades = parts(ax, "neurons")[0].get_facecolor()[:, 0]
    cell, go, stop = arrange(trace.network).real
    assert shades[0] < shades[1] == shades[2] and go == stop < cell


def test_a_loop_is_a_ring_and_large_groups_stand_apart():
    net = crowd(2, 0)
    net.connect(net.neurons, net.neurons, 0, delay=1)
    assert choose(net) == "ring"
    places = arrange(crowd(50, 0)).real
    assert places[:50].max() + 1 < places[50:].min()


@pytest.mark.parametrize("layout", [None, "ring"])
def test_a_spike_flashes_for_one_frame(layout, tmp_path):
    net = ns.Network("spiking")
    net.add_group("sheet", (2, 2))[0].activation = ns.SpikeTimes([12.3])
    lit = []
    with Image.open(ns.animate(run(net, 40), tmp_path / "a.gif", frames=5, layout=layout)) as film:
        for frame in range(film.n_frames):
            film.seek(frame)
            pixels = np.asarray(film.convert("RGB"), int)
            lit.append((pixels[..., 0] - pixels[..., 2] > 100).sum())
    assert (np.array(lit) > min(lit) + 200).tolist() == [False, False, True, False, False]
