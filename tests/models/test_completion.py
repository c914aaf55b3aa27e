"""Partial cues: in Hopfield, dense and bidirectional memories."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from oracle import Oracle
from PIL import Image
from scipy.special import softmax

import neurosim as ns

SIDES = ["top", "bottom", "left", "right"]


def halves(patterns):
    """Those that only one pattern fits."""
    for pattern in patterns:
        for cue in (ns.occlude(pattern, side) for side in SIDES):
            if (np.isnan(cue) | (np.array(patterns) == cue)).all(axis=(1, 2)).sum() == 1:
                yield cue, pattern


def completed(memory, patterns, **options):
    cues, wanted = zip(*halves(patterns), strict=True)
    states = [result.state for result in memory.recall_many(cues, 0, **options)]
    return sum(map(np.array_equal, states, wanted)), len(wanted)


@pytest.mark.parametrize("clamp", [False, True])
def test_half_a_letter_is_completed(clamp):
    (memory := ns.Hopfield((32, 32))).store(letters := ns.alphabet())
    right, count = completed(memory, letters, clamp=clamp)
    assert count == 91 and right >= 84


def test_it_is_the_weights_that_do_it():
    (memory := ns.Hopfield((16, 16))).store(letters := ns.alphabet(16), "hebb", warn=False)
    assert completed(memory, letters)[0] == 0
    memory.store([], "projection")
    lower = memory.groups["pixels"][8:, :]
    memory.remove(memory.between(lower, memory.groups["pixels"][:8, :]))
    assert memory.recall(ns.occlude(letters["A"]), 0).verdict != "exact"


def test_the_trace_has_the_filling_in_with_true_inputs_and_energies():
    (memory := ns.Hopfield((8, 8))).store(patterns := ns.random_patterns(9, (8, 8), 0))
    result = memory.recall(ns.occlude(patterns[0]), 0)
    trace, memory.state = result.trace, result.cue
    oracle = Oracle.of(memory)
    assert trace.first_energy == pytest.approx(oracle.energy())
    for event in trace:
        assert event.input == pytest.approx(oracle.input(event.neuron.name))
        oracle.neurons[event.neuron.name]["state"] = event.new
        assert event.energy == pytest.approx(oracle.energy())
    assert 0 < np.abs(trace.state_at(0.3)[32:]).mean() < 0.9 and trace.end == result.sweeps
    assert np.array_equal(trace.state_at(trace.end), patterns[0].ravel())


def test_an_unknown_pixel_is_no_evidence():
    (memory := ns.DenseMemory(4)).store([[1, 1, 9, 9], [0, 0, 5, 5], [5, 5, 0, 0]])
    result = memory.recall([1, 1, np.nan, np.nan])
    assert result.verdict == "exact" and result.state.round(6).tolist() == [1, 1, 9, 9]
    held = memory.recall([1.2, 0.9, np.nan, np.nan], clamp=True)
    assert held.state.round(6).tolist() == [1.2, 0.9, 9, 9] and not memory.neurons.clamped.any()


def test_the_first_guess_is_the_softmax_over_the_known_pixels():
    X = np.random.default_rng(0).random((5, 6))
    (memory := ns.DenseMemory(6, beta=3)).store(X)
    trace = memory.recall([0.1, 0.5, 0.9, np.nan, np.nan, np.nan]).trace
    shares = softmax(-1.5 * ((X[:, :3] - [0.1, 0.5, 0.9]) ** 2).sum(axis=1))
    assert [event.new for event in trace[:3]] == pytest.approx(shares @ X[:, 3:])


def test_one_step_is_attention(torch):
    X = torch.nn.functional.normalize(torch.randn(9, 5, dtype=torch.float64), dim=1)
    cue = torch.randn(1, 5, dtype=torch.float64)
    (memory := ns.DenseMemory(5, beta=2)).store(X.numpy())
    expected = torch.nn.functional.scaled_dot_product_attention(cue, X, X, scale=2)
    np.testing.assert_allclose(memory.recall(cue.numpy(), limit=1).state, expected[0])


@pytest.mark.parametrize("shape", [(6, 8), (6, 8, 3)])
def test_grey_and_colour_are_damaged_recalled_and_shown(shape, tmp_path):
    for k, values in enumerate(
        np.random.default_rng(0).integers(256, size=(5, *shape), dtype=np.uint8)
    ):
        Image.fromarray(values).save(tmp_path / f"{k}.png")
    pictures = ns.read_pictures(tmp_path, colour=len(shape) == 3)
    (memory := ns.DenseMemory(pictures.shape)).store(pictures)
    noisy = ns.add_noise(pictures, 0.25, 0)
    changed = (np.array(noisy) != pictures).reshape(5, 48, -1)
    assert pictures.shape == shape and (changed.all(axis=2).sum(axis=1) == 12).all()
    cues = ns.occlude(noisy, "left", 0.25)
    assert np.isnan(cues[:, :, :2]).all() and np.array_equal(
        cues[:, :, 2:], np.array(noisy)[:, :, 2:]
    )
    assert np.array_equal(ns.occlude(noisy[1], "left", 0.25), cues[1], equal_nan=True)
    results = memory.recall_many(cues)
    assert [result.finding for result in results] == [f"exact recall of '{k}'" for k in range(5)]
    shown = ns.plot(results[0]).axes[0].images[-1].get_array()
    assert shown.shape == (6, 8, 4)
    if len(shape) == 3:
        np.testing.assert_allclose(shown[..., :3], pictures[0], atol=0.01)
    plt.close("all")
    assert (
        ns.animate(results[0], tmp_path / "a.gif").exists()
        and ns.to_html(results[0], tmp_path / "a.html").exists()
    )


@pytest.mark.parametrize("seed", range(3))
def test_correlated_pairs_are_held_both_ways(seed):
    codes, letters = ns.random_patterns(12, 32, seed), ns.alphabet(24)[:12]
    (memory := ns.Bidirectional(32, (24, 24))).store_pairs(codes, letters)
    for code, letter in zip(codes, letters, strict=True):
        assert np.array_equal(memory.associate(left=code, seed=0).right, letter)
        assert np.array_equal(memory.associate(right=letter, seed=0).left, code)
