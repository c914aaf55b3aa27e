import tracemalloc

import networkx as nx
import numpy as np
import pytest

import neurosim as ns

LETTERS = ns.alphabet(16)


def through_a_file(memory, folder):
    ns.save(memory, folder / "memory")
    return ns.load(folder / "memory")


def test_a_small_world_holds_its_patterns_by_default():
    memory = ns.Hopfield.from_graph(nx.watts_strogatz_graph(256, 60, 0.3, seed=0), (16, 16))
    memory.store(LETTERS[:8])
    assert (
        memory.recall(ns.add_noise(LETTERS["C"], 0.05, seed=0), seed=0).finding
        == "exact recall of 'C'"
    )


def test_the_covariance_rule_holds_sparse_patterns_past_hebbs_limit():
    patterns, memory = ns.random_patterns(120, 600, seed=0, activity=0.05), ns.Hopfield(600)
    memory.store(patterns, "covariance", warn=False)
    on = (np.asarray(patterns) + 1) / 2
    f = on.mean()
    assert memory.weights[3, 7] == pytest.approx(
        (on[:, 3] - f) @ (on[:, 7] - f) / (600 * f * (1 - f))
    )
    assert (
        np.mean(
            [
                r.overlap > 0.99 and r.nearest == k
                for k, r in enumerate(memory.recall_many(patterns, seed=0))
            ]
        )
        > 0.85
    )
    memory.store([], "hebb", warn=False)
    assert len(memory.unstable()) == 120 and not memory.neurons.bias.any()


def test_unlearning_raises_hebbs_capacity():
    memory = ns.Hopfield(100)
    memory.store(ns.random_patterns(25, 100, seed=0), "hebb", warn=False)
    before = len(memory.unstable())
    memory.unlearn(1200, seed=0)
    assert before > 18 and len(memory.unstable()) < 3


@pytest.mark.parametrize("order", ["synchronous", "shuffled"])
def test_a_sequence_plays_on_from_a_noisy_cue(order, tmp_path):
    memory = ns.SequenceMemory((16, 16))
    memory.store(LETTERS[:3])
    memory = through_a_file(memory, tmp_path)
    memory.store(LETTERS[3:5])
    playback = memory.play(ns.add_noise(LETTERS["D"], 0.1, seed=0), beats=8, seed=0, order=order)
    assert repr(playback) == "<Playback: E → A → B → C → D → E → A → B; 8 of 8 exact>"
    assert (memory.synapses.delay == 3).all() and not np.allclose(memory.weights, memory.weights.T)
    with pytest.warns(ns.NeurosimWarning, match="'B' does not lead to the next"):
        memory.store(LETTERS["B"])


def test_either_side_of_a_pair_recalls_the_other(tmp_path):
    memory, codes = ns.Bidirectional((16, 16), 40), ns.random_patterns(6, 40, seed=0)
    memory.store_pairs(LETTERS[:6], codes)
    memory = through_a_file(memory, tmp_path)
    for k in range(6):
        forward = memory.associate(ns.add_noise(LETTERS[k], 0.05, seed=k), seed=0)
        back = memory.associate(right=codes[k], seed=0)
        for result in (forward, back):
            assert np.array_equal(result.left, LETTERS[k]) and np.array_equal(
                result.right, codes[k]
            )
            assert (result.verdict, result.name, result.converged) == ("exact", "ABCDEF"[k], True)
    assert not len(memory.between("left", "left")) and not memory.neurons.clamped.any()


def test_a_dense_memory_holds_ten_patterns_for_each_pixel():
    patterns, memory = ns.random_patterns(1000, 100, seed=0), ns.DenseMemory(100)
    memory.store(patterns)
    results = memory.recall_many(ns.add_noise(patterns, 0.1, seed=1)[::5])
    assert (
        np.mean(
            [
                np.array_equal(r.state, p) and r.converged
                for r, p in zip(results, patterns[::5], strict=True)
            ]
        )
        >= 0.99
    )


def test_a_dense_step_is_its_equation():
    rng, memory = np.random.default_rng(0), ns.DenseMemory(6, beta=2)
    patterns, cue = rng.random((4, 6)), rng.random(6)
    memory.store(patterns)
    shares = np.exp(-2 * ((patterns - cue) ** 2).sum(axis=1) / 2)
    result = memory.recall(cue, limit=1)
    assert (
        result.state == pytest.approx(shares @ patterns / shares.sum())
        and result.verdict == "mixture"
    )


def test_a_dense_memory_of_grey_pictures(tmp_path):
    rng, memory = np.random.default_rng(0), ns.DenseMemory((8, 8))
    pictures = rng.integers(256, size=(5, 8, 8), dtype=np.uint8)
    memory.store(pictures[:2], names=["a", "b"])
    memory.store(pictures[2:], names=["c", "d", "e"])
    memory.forget("b")
    memory = through_a_file(memory, tmp_path)
    result = memory.recall(
        np.where(np.arange(8) < 4, pictures[3] + rng.normal(0, 20, (8, 8)), np.nan)
    )
    assert result.finding == "exact recall of 'd'" and result.state == pytest.approx(pictures[3])
    assert len(memory.groups["hidden"]) == 4 and memory.recall(pictures[1]).name != "b"


def test_a_pair_is_named_by_whichever_side_has_names():
    memory = ns.Bidirectional(30, LETTERS.shape)
    memory.store_pairs(ns.random_patterns(3, 30, seed=0), LETTERS[:3])
    assert memory.associate(right=LETTERS["B"], seed=0).name == "B"


def test_a_dense_memory_points_out_a_cue_on_another_scale():
    pictures, memory = np.random.default_rng(0).random((5, 30)), ns.DenseMemory(30)
    memory.store(pictures)
    with pytest.warns(ns.NeurosimWarning, match="their scale"):
        memory.recall(255 * pictures[0])


def test_a_short_recall_takes_no_room_for_a_long_run():
    memory = ns.DenseMemory(LETTERS.shape)
    memory.store(LETTERS)
    memory.recall(LETTERS["A"])
    tracemalloc.start()
    memory.recall(LETTERS["B"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6
