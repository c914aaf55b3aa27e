import matplotlib.pyplot as plt
import numpy as np
import pytest

import neurosim as ns


def pooled(size=2, dtype="float64"):
    net = ns.Network(dtype=dtype)
    maps = ns.convolve(net.add_group("input", (7, 7), input=True), "maps", 3, 2, "tanh", seed=0)
    net["maps bias"].outgoing.weight = -0.1
    small = ns.pool(maps, "pooled", size, kind="max")
    net.connect(small, net.add_group("output", 2, "softmax", output=True), "random", seed=0)
    return net


def bars(count=40):
    """Upright or level, on a blank ground, where a window's neurons tie."""
    rng, X = np.random.default_rng(0), np.zeros((count, 7, 7))
    X[np.arange(count), rng.integers(6, size=count)] = rng.uniform(0.5, 1, (count, 7))
    X[1::2] = X[1::2].transpose(0, 2, 1).copy()
    return X, np.arange(count) % 2


@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_outputs_and_gradients_equal_torchs_even_on_ties(size, torch):
    net, (X, y), F = pooled(size), bars(), torch.nn.functional
    maps = torch.tensor(ns.activity(net, X)["maps"].reshape(-1, 6, 6, 3), requires_grad=True)
    small = F.max_pool2d(maps.permute(0, 3, 1, 2), size).permute(0, 2, 3, 1).flatten(1)
    scores = small @ torch.tensor(net.outputs.incoming.weight.copy()).reshape(-1, 2)
    F.cross_entropy(scores, torch.tensor(y)).backward()
    np.testing.assert_allclose(ns.predict(net, X), scores.softmax(1).detach(), atol=1e-12)
    deltas = (maps.grad * (1 - maps**2)).detach().flatten(1)
    np.testing.assert_allclose(ns.gradients(net, X, y).delta["maps"], deltas, atol=1e-12)


def test_its_curvature_follows_the_largest_term_and_not_the_largest_square():
    net = ns.Network()
    x, hidden = net.add_input(), net.add_group("hidden", 2)
    synapses = net.connect([x], hidden, [-3, 0.5])
    net.connect(hidden, [net.add_neuron("y", "max", output=True)], 2)
    saliency = ns.saliency(net, [1], [1])
    assert saliency[synapses].tolist() == [0, pytest.approx(1)]
    assert np.isinf(saliency[net["y"].incoming]).all()


@pytest.mark.parametrize("method", ["obd", "obs"])
def test_it_learns_is_pruned_saved_simulated_and_drawn(method, tmp_path):
    net, (X, y) = pooled(3), bars()
    ns.train(net, X, y, epochs=150, seed=0)
    windows = len(net.groups["pooled"].incoming)
    history = ns.prune(net, X, y, method, size=len(net.synapses) - 60, seed=0, retrain=False)
    assert history[-1].size < history[0].size and len(net.groups["pooled"].incoming) == windows
    ns.save(net, tmp_path / "net")
    answers, loaded = ns.predict(net, X), ns.load(tmp_path / "net")
    assert np.array_equal(ns.predict(loaded, X), answers) and (answers.argmax(1) == y).mean() > 0.9
    loaded.inputs.state = X[0]
    loaded.groups["pooled"].incoming.delay = 0.5  # so that it goes event by event
    ns.Simulation(loaded).run()
    np.testing.assert_allclose(loaded.outputs.state, answers[0], atol=1e-12)
    assert "max" in [text.get_text() for text in ns.draw(loaded).get_legend().get_texts()]
    plt.close("all")


def test_mistakes_are_named():
    with pytest.raises(ns.NeurosimError, match="kind must be one of 'mean', 'max'"):
        ns.pool(pooled().groups["maps"], "more", kind="min")
    (net := ns.Network("settling")).add_neuron("m", "max")
    with pytest.raises(ns.NeurosimError, match="'m' is a max neuron"):
        ns.Simulation(net).run()
