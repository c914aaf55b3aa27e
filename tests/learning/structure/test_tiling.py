import itertools

import numpy as np
import pytest

import neurosim as ns


def corners(inputs, levels=(0, 1)):
    return np.array(list(itertools.product(levels, repeat=inputs)))


def assert_learns(X, y, seed=0):
    net = ns.tiling(X, y, seed)
    assert np.array_equal(ns.predict(net, X)[:, 0], np.where(np.asarray(y) > 0, 1, -1))
    assert set(net.neurons[len(net.inputs) :].activation) == {"sign"}
    return net


def test_every_boolean_function_of_three_inputs():
    for seed, y in enumerate(corners(8)):
        assert_learns(corners(3), y, seed)


@pytest.mark.parametrize("seed", range(5))
def test_random_functions_of_seven_inputs(seed):
    assert_learns(corners(7, (-1, 1)), np.random.default_rng(seed).choice([-1, 1], 128), seed)


@pytest.mark.parametrize("inputs", range(1, 11))
def test_parity(inputs):
    assert_learns(corners(inputs), corners(inputs).sum(axis=1) % 2)


@pytest.mark.parametrize("scale", [1, 1e-9, 1e9])
def test_an_ancillary_unit_always_splits_its_class(scale):
    assert_learns(scale * (100 + np.arange(5.0)), [1, 1, -1, 1, 1])


def test_real_inputs_and_named_classes():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 2)) * [1, 1000], rng.choice(["oak", "ash", "elm"], 60)
    net = ns.tiling(X, y, seed=0)
    assert np.array_equal(net.classify(X), y)
    assert np.array_equal(ns.predict(net, X) > 0, y[:, None] == ["ash", "elm", "oak"])


def test_layers_are_faithful_and_masters_improve(tmp_path):
    X, y = corners(6), np.random.default_rng(0).integers(2, size=64)
    ns.save(assert_learns(X, y), tmp_path / "net")
    net = ns.load(tmp_path / "net")
    for name in list(net.groups)[1:]:
        states = ns.activity(net, X)[name]
        assert len(np.unique(states, axis=0)) == len(
            np.unique(np.column_stack([states, y]), axis=0)
        )
    masters = [step.error for step in net.history[1:] if "master" in step.parts[0]]
    assert len(masters) > 2 and (np.diff(masters) < 0).all() and masters[-1] == 0
    assert [len(then.neurons) for then in net.history.replay()] == list(
        range(6, len(net.neurons) + 1)
    )
    assert np.array_equal(net.history[-1].network.weights, net.weights)


def test_contradictory_rows_are_named():
    with pytest.raises(ns.NeurosimError, match="Rows 1 and 3 of X are the same"):
        ns.tiling([[0, 0], [0, 1], [1, 0], [0, 1]], [0, 1, 1, 0])
