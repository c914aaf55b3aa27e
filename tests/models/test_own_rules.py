"""What scenario writers bring: their own rules, weights and sparse patterns."""

import numpy as np
import pytest

import neurosim as ns


def outer(X):
    return X.T @ X / X.shape[1]


@pytest.mark.parametrize("size", [30, 250])
def test_a_function_stores_is_kept_and_is_asked_for_after_loading(size, tmp_path):
    patterns, ours, theirs = ns.random_patterns(3, size, 0), ns.Hopfield(size), ns.Hopfield(size)
    ours.store(patterns[:2], rule=outer)
    ours = ours.copy()
    ours.store(patterns[2])
    theirs.store(patterns, "hebb")
    np.testing.assert_allclose(ours.weights, theirs.weights)
    ns.save(ours, tmp_path / "net")
    loaded = ns.load(tmp_path / "net")
    assert "outer()" in repr(loaded) and loaded.recall(patterns[1]).verdict == "exact"
    with pytest.raises(ns.NeurosimError, match="Give it again"):
        loaded.forget(0)
    loaded.store([], rule=outer)
    loaded.forget(0)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda X: X @ X.T, "shape"),
        (lambda X: X.T @ X * np.nan, "finite"),
        (lambda X: 1 / 0, "zero"),
    ],
)
def test_a_bad_rule_changes_nothing(rule, cause):
    (memory := ns.Hopfield(4)).store([1, 1, 0, 0])
    before = repr(memory), memory.weights.tolist()
    with pytest.raises((ns.NeurosimError, ZeroDivisionError), match=cause):
        memory.store([1, 0, 1, 0], rule)
    assert (repr(memory), memory.weights.tolist()) == before


def test_an_asymmetric_rule_unties_but_spares_the_frozen_and_the_cut():
    memory = ns.Hopfield(3)
    memory.synapse(0, 1).freeze()
    memory.remove(memory.synapse(0, 2))
    memory.store([1, 1, 1], lambda X: np.arange(9).reshape(3, 3), warn=False)
    assert memory.weights.tolist() == [[0, 0, 0], [0, 0, 5], [0, 7, 0]]
    memory.store([], "hebb", warn=False)
    assert memory.weights[1, 2] == memory.weights[2, 1] == pytest.approx(1 / 3)


def test_experiments_take_a_function():
    mine, theirs = (ns.capacity(60, [0.05, 0.3], rule, 3) for rule in (outer, "hebb"))
    assert mine.of("overlap")["outer()"].mean == pytest.approx(theirs.of("overlap")["hebb"].mean)
    for experiment in (ns.basins, ns.damage, ns.census):
        assert experiment(40, rule=outer, repeats=1).rows


def test_patterns_are_compared_with_and_not_stored(tmp_path):
    patterns, memory = ns.random_patterns(2, 50, 0), ns.Hopfield(50)
    memory.weights = weights = outer(np.array(patterns)) * (1 - np.eye(50))
    memory.compare_with(patterns, ["a", "b"])
    ns.save(memory, tmp_path / "net")
    result = ns.load(tmp_path / "net").recall(ns.occlude(patterns[1]), 0)
    assert result.finding == "exact recall of 'b'" and not len(memory.patterns)
    assert np.array_equal(memory.weights, weights) and ns.basins(memory, [0.1], repeats=1).rows


def test_names_stay_distinct():
    (memory := ns.Hopfield(40)).store(ns.random_patterns(2, 40, 0))
    memory.forget(0)
    memory.store(ns.random_patterns(1, 40, 1)[0])
    memory.store(ns.random_patterns(2, 40, 2))
    assert memory.patterns.names == ("1", "2", "3", "4")


@pytest.mark.parametrize("rule", ["covariance", None])
def test_a_blank_is_not_like_a_sparse_pattern(rule):
    (memory := ns.Hopfield(400)).store(
        patterns := ns.random_patterns(9, 400, 0, activity=0.04), rule, warn=False
    )
    blank = memory.recall(-np.ones(400), 0, clamp=True)
    assert blank.verdict == "spurious" and not blank.overlaps.any()
    assert memory.recall(patterns[3], 0, clamp=True).overlap == 1
    assert memory.recall(-patterns[3], 0, clamp=True).verdict == "inverted"


def test_the_default_holds_what_a_built_in_rule_can():
    memory, by_perceptron, letters = (
        ns.Hopfield((5, 5)),
        ns.Hopfield((5, 5)),
        ns.random_patterns(26, (5, 5), 0),
    )
    memory.store(letters, warn=False)
    by_perceptron.store(letters, "perceptron", warn=False)
    assert memory.rule == "perceptron" and memory.unstable() == by_perceptron.unstable()
    memory.store(letters[:3], replace=True)
    assert memory.rule == "projection"
    with pytest.warns(ns.NeurosimWarning, match='Try rule="margin"'):
        memory.store(letters, "projection", replace=True)


def test_a_palimpsest_keeps_the_latest():
    patterns, memory, weights = ns.random_patterns(120, 300, 0), ns.Hopfield(300), 0
    for pattern in patterns:
        memory.store(pattern, "palimpsest")
        weights = np.exp(-8.44 / 300) * weights + np.outer(pattern, pattern) / 300
    np.testing.assert_allclose(memory.weights, weights * (1 - np.eye(300)), atol=1e-12)
    held = [result.overlaps[k] > 0.9 for k, result in enumerate(memory.recall_many(patterns, 0))]
    assert all(held[-8:]) and not any(held[:60])


def test_willshaw_fills_as_theory_says_and_never_loses_a_pixel(tmp_path):
    rng = np.random.default_rng(0)
    cues, answers = rng.permuted(np.tile(np.arange(200) < 7, (2, 150, 1)), axis=2)
    memory = ns.Willshaw(200)
    memory.store(cues[:70], answers[:70])
    memory.store(cues[70:], answers[70:])
    assert memory.filled == pytest.approx(1 - (1 - 49 / 200**2) ** 150, abs=0.01)
    ns.save(memory, tmp_path / "net")
    found = ns.load(tmp_path / "net").recall(cues) > 0
    assert found[answers].all() and found[~answers].mean() < 1e-3
    assert (memory.recall(np.zeros(200)) == -1).all()
    memory.remove(memory.groups["answer"][0])
    assert np.array_equal(memory.recall(cues[0])[1:] > 0, found[0, 1:])
