import numpy as np
import pytest

import neurosim as ns

CODINGS = [(-1, 1), (0, 1)]
BARS = np.repeat(np.eye(3), 3, axis=1)  # each is one bar of a 3×3 picture
XOR = np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])


def trained_at_random(visible, hidden, restricted, levels):
    rng, machine = (
        np.random.default_rng(0),
        ns.Boltzmann(visible, hidden, restricted, levels, seed=0),
    )
    machine.weights, machine.neurons.bias = (
        50 * machine.weights,
        rng.normal(0, 0.5, visible + hidden),
    )
    return machine, rng.choice(levels, (30, visible))


@pytest.mark.parametrize("levels", CODINGS)
@pytest.mark.parametrize("shape", [(4, 6, True), (6, 4, True), (5, 4, False), (6, 0, False)])
def test_the_likelihood_is_the_marginal_of_the_exact_distribution(shape, levels):
    machine, data = trained_at_random(*shape, levels)
    exact = machine.exact()
    chances = [
        exact.probabilities[(exact.states[:, : shape[0]] == row).all(axis=1)].sum() for row in data
    ]
    found = machine.log_likelihood(data)
    assert found == pytest.approx(np.log(chances).mean()) and found.exact
    assert machine.log_likelihood(255 * (data > 0)) == found


@pytest.mark.parametrize("levels", CODINGS)
@pytest.mark.parametrize("shape", [(40, 14, True), (10, 6, False)])
def test_the_estimate_agrees_with_the_exact_value(shape, levels):
    machine, data = trained_at_random(*shape, levels)
    estimate = machine.log_likelihood(data, seed=0, estimate=True, steps=2000)
    assert abs(estimate - machine.log_likelihood(data)) < 4 * estimate.error < 0.2
    assert not estimate.exact and "±" in repr(estimate) and "estimated" in str(estimate)


def test_a_machine_with_many_hidden_neurons_is_estimated():
    machine, data = trained_at_random(3, 22, True, (0, 1))
    expected = machine.log_likelihood(data)
    machine.connect("hidden[0]", "hidden[1]", 0, symmetric=True)  # no longer restricted
    estimate = machine.log_likelihood(data, seed=0, steps=300)
    assert abs(estimate - expected) < 4 * estimate.error < 0.2


@pytest.mark.parametrize("levels", CODINGS)
@pytest.mark.parametrize(
    "options", [{}, {"method": "cd", "k": 5}, {"method": "phases", "epochs": 40}]
)
def test_a_restricted_machine_learns_and_completes_bars(options, levels):
    machine, data = ns.Boltzmann((3, 3), 6, True, levels, seed=0), np.tile(BARS, (33, 1))
    machine.fit(data.reshape(-1, 3, 3), seed=0, **options)
    assert machine.log_likelihood(BARS) > np.log(1 / 3) - 0.7  # independent pixels reach −5.7
    partial = np.where(np.arange(9) % 3 == 0, BARS, np.nan)
    assert np.array_equal(machine.complete(partial, seed=0), np.where(BARS, 1, levels[0]))


@pytest.mark.parametrize("levels", CODINGS)
def test_xor_needs_a_hidden_neuron(levels):
    def likelihood(hidden):
        return ns.Boltzmann(3, hidden, levels=levels, seed=0).fit(XOR, seed=0).log_likelihood(XOR)

    assert likelihood(0) == pytest.approx(np.log(1 / 8), abs=0.02)
    assert likelihood(2) > np.log(1 / 4) - 0.35


@pytest.mark.parametrize("method", ["exact", "pcd", "phases"])
def test_one_step_follows_the_exact_gradient(method):
    machine, data = trained_at_random(3, 2, True, (0, 1))
    start, synapse = machine.weights, machine.synapse("visible[0]", "hidden[1]")
    nudged = machine.copy()
    nudged.synapse("visible[0]", "hidden[1]").weight += 1e-6
    slope = (nudged.log_likelihood(data) - machine.log_likelihood(data)) / 1e-6
    machine.fit(np.tile(data, (1000, 1)), 1, None, seed=0, method=method, k=20, rate=1)
    assert synapse.weight - start[0, 4] == pytest.approx(slope, abs=0.01) and abs(slope) > 0.03


@pytest.mark.parametrize("method", ["exact", "pcd", "phases"])
def test_learning_spares_what_is_frozen_or_gone_and_is_repeatable(method):
    machine = ns.Boltzmann(9, 4, restricted=True, seed=0, dtype="float32")
    machine.remove([machine["hidden[3]"], machine.synapse("visible[0]", "hidden[0]")])
    machine["hidden[1]"].freeze()
    machine["visible[2]"].frozen = True
    twin, frozen = machine.copy(), machine["hidden[1]"].incoming.weight
    for each in (machine, twin):
        each.fit(0.9 * BARS, 50, seed=0, method=method)
    assert np.array_equal(machine.weights, twin.weights) and np.array_equal(
        machine.weights, machine.weights.T
    )
    assert np.array_equal(machine["hidden[1]"].incoming.weight, frozen)
    assert machine.weights[0, 9] == machine["hidden[1]"].bias == machine["visible[2]"].bias == 0
    assert machine["visible[1]"].bias != 0


def test_the_defaults_learn_classroom_data():
    rows = np.unpackbits(np.arange(16, dtype=np.uint8)[:, None], axis=1)[:, 4:]
    stripes, letters = (
        np.vstack([rows.repeat(4, axis=1), np.tile(rows, 4)]),
        ns.alphabet((7, 5))[:5],
    )
    for data, hidden, best in [(stripes, 12, -3.38), (letters, 10, -np.log(5))]:
        machine = ns.Boltzmann(np.size(data[0]), hidden, restricted=True, seed=0).fit(data, seed=0)
        assert best - 0.6 < machine.log_likelihood(data) < best + 0.01


@pytest.mark.parametrize(
    ("visible", "hidden", "restricted", "levels", "count"),
    [
        (100, 16, True, (0, 1), 4),
        (100, 16, True, (-1, 1), 4),
        (200, 8, True, (0, 1), 3),
        (16, 4, False, (-1, 1), 4),
        (20, 0, False, (0, 1), 3),
    ],
)
def test_the_defaults_make_every_pattern_likely(visible, hidden, restricted, levels, count):
    patterns = np.asarray(ns.random_patterns(count, visible, seed=11))
    machine = ns.Boltzmann(visible, hidden, restricted, levels, seed=11).fit(patterns, seed=11)
    each = [machine.log_likelihood(pattern[None]) for pattern in patterns]
    assert each == pytest.approx([-np.log(count)] * count, abs=1)


@pytest.mark.parametrize("method", ["exact", "resampling", "pcd", "phases"])
def test_what_a_callback_edits_stays_so(method):
    machine = ns.Boltzmann(9, 4, restricted=True, seed=0)
    synapse = machine.synapse("visible[1]", "hidden[1]")

    def edit(done):
        if done == 3:
            synapse.weight, synapse.frozen = 0.5, True
            machine.remove(["visible[0]", "hidden[0]"])

    machine.fit(BARS, 10, seed=0, method=method, callback=edit)
    assert synapse.weight == 0.5 and len(machine.synapses) == 2 * 8 * 3


@pytest.mark.parametrize("noise", [0, 0.02])
@pytest.mark.parametrize("seed", range(2))
def test_few_hidden_neurons_lose_no_pattern(seed, noise):
    rng = np.random.default_rng(seed)
    patterns = rng.random((4, 100)) < 0.5
    data = patterns.repeat(10, axis=0) ^ (rng.random((40, 100)) < noise)
    machine = ns.Boltzmann(100, 4, restricted=True, seed=seed).fit(data, seed=seed)
    assert min(machine.log_likelihood(pattern) for pattern in patterns) > -4 - 100 * noise


@pytest.mark.parametrize("restricted", [True, False])
def test_an_estimate_counts_the_valleys_that_its_data_is_not_in(restricted):
    signs = 2.0 * (np.random.default_rng(0).random((4, 60)) < 0.5) - 1
    if restricted:
        machine, weights = ns.Boltzmann(60, 8, True, (-1, 1)), np.zeros((68, 68))
        weights[60:, :60] = 2 * signs.repeat(2, axis=0)
        machine.weights, machine.hidden.bias = weights + weights.T, -100
        machine.visible.bias = 4 * signs.sum(axis=0)
        exact = machine.log_likelihood(signs[:1])
    else:
        machine = ns.Boltzmann.from_ising(signs.T @ signs)
        energies = machine.energy(signs)
        exact = -energies[0] - np.logaddexp.reduce(-energies) - np.log(2)
    estimate = machine.log_likelihood(signs[:1], 0, estimate=True, steps=300)
    assert estimate == pytest.approx(exact, abs=0.15) and estimate.error < 0.1
