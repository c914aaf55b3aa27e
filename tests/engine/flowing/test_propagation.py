import numpy as np
import pandas as pd
import pytest
from networks import SINE, SMOOTH, XOR, examples, tangle, two_layers
from oracle import Oracle

import neurosim as ns

EVERY_KIND = [*SMOOTH, "relu", "step", "sign", SINE]


def test_the_worked_and_gate():
    net = ns.perceptron(2)
    net.synapses.weight, net.outputs.bias = 0.6, -0.9
    assert ns.predict(net, XOR[0]).tolist() == [[0], [0], [0], [1]]


def test_the_worked_xor_network():
    net = two_layers([-4.8, 5.1, 4.6, -5.2, 5.9, 5.2], [-2.6, -3.2, -2.7])
    expected = [0.110227288, 0.923992491, 0.861408743, 0.101851717]
    assert ns.predict(net, XOR[0])[:, 0] == pytest.approx(expected, abs=1e-8)
    seen = ns.activity(net, [0, 1])
    assert (seen["hidden[0]"], seen.input["hidden[0]"]) == pytest.approx((0.880797078, 2), abs=1e-8)


@pytest.mark.parametrize("seed", range(40))
def test_every_neuron_is_the_oracles(seed):
    net = tangle(seed, EVERY_KIND, delays=seed % 4)
    X, _ = examples(net, seed, 1 + seed % 3, 5)
    found = ns.activity(net, X)[net.neurons]
    for sequence, rows in zip(X, found, strict=True):
        oracle = Oracle.of(net)
        for values, row in zip(sequence, rows, strict=True):
            given = {n.name: x for n, x in zip(net.inputs, values, strict=True)}
            assert row == pytest.approx(list(oracle.flow(**given).values()), rel=1e-10, abs=1e-12)
    assert np.array_equal(ns.predict(net, X), ns.activity(net, X)[net.outputs])


@pytest.mark.parametrize("watched", [True, False])
@pytest.mark.parametrize("seed", range(25))
def test_a_simulation_gives_the_same_values(seed, watched):
    net = tangle(seed, ["tanh", "logistic", "softmax", "step", SINE], delays=seed % 4)
    held = examples(net, seed, 4)[0]
    expected = ns.activity(net, held.repeat([1, 7, 2, 9], axis=0)[None])[net.neurons][0]
    net.reset()
    sim = ns.Simulation(net)
    if watched:
        sim.watch(lambda event: None)
    for values, until in zip(held, [1, 8, 10, 19], strict=True):
        net.inputs.state = values
        sim.run(until=until)
    np.testing.assert_allclose([sim.trace.state_at(t) for t in range(19)], expected, atol=1e-9)


def test_a_hurried_run_rests_when_a_watched_one_does():
    net = ns.Network()
    chain = net.add_group("chain", 6, "step", bias=[0, *[-0.5] * 5])
    net.connect(chain[:-1], chain[1:], delay=[1, 4, 2, 3, 1], pattern="one_to_one")
    watched, hurried = ns.Simulation(net.copy()), ns.Simulation(net)
    watched.watch(lambda event: None)
    assert (watched.run(), watched.now) == (hurried.run(), hurried.now) == ("fixed point", 12)
    assert [e.time for e in hurried.trace] == [0, 1, 5, 7, 10, 11]


@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-13), ("float32", 2e-5)])
def test_activations_are_exact_from_tiny_inputs_to_huge_ones(dtype, tolerance):
    net = ns.Network(dtype=dtype)
    x = net.add_input()
    for kind in ["logistic", "tanh"]:
        net.connect(x, net.add_neuron(None, kind, output=True))
    X = np.geomspace(1e-20, 70, 500).astype(dtype).astype(float)
    X = np.append(X, -X)
    np.testing.assert_allclose(
        ns.predict(net, X).T, [1 / (1 + np.exp(-X)), np.tanh(X)], rtol=tolerance
    )
    np.testing.assert_allclose(ns.predict(net, [1e30, -1000]), [[1, 1], [0, -1]], atol=1e-30)


def test_many_examples_in_any_container():
    net, X = ns.mlp([(2, 2), 5, 2], seed=0), np.random.default_rng(0).integers(9, size=(700, 4))
    weights = net.weights
    expected = np.tanh(X @ weights[:4, 4:9]) @ weights[4:9, 9:]
    for form in (
        X.tolist(),
        pd.DataFrame(X),
        X.astype(np.uint8),
        np.asfortranarray(X),
        X.reshape(-1, 2, 2),
    ):
        np.testing.assert_allclose(ns.predict(net, form), expected, atol=1e-12)
    assert ns.predict(net, X[3]) == pytest.approx(expected[3])
    assert ns.predict(net, X[:0]).shape == (0, 2) and not net.state.any()


def test_a_neuron_with_no_inputs_gives_its_bias():
    net = ns.mlp([1, 1], seed=0)
    net.add_neuron("alone", "tanh", bias=0.5, output=True)
    net.add_neuron("empty product", "product", bias=3, output=True)
    assert ns.predict(net, [0])[0] == pytest.approx([0, np.tanh(0.5), 3])


@pytest.mark.parametrize(
    ("net", "X", "message"),
    [
        (ns.mlp([2, 1]), [[1, 2, 3]], r"2 inputs.*\(examples, 2\); got \(1, 3\)"),
        (ns.mlp([2, 1]), [[1, 2], [3, np.nan]], "holds nan in row 1"),
        (ns.mlp([2, 1]), [[1, 2], [3]], "row 1 of X has 1"),
        (ns.mlp([2, 1]), np.ma.array([[1, 2]], mask=[[0, 1]]), "holds nan in row 0"),
        (ns.mlp([2, 1]), [["a", "b"]], "X must be numbers"),
        (ns.mlp([1, 1]), [[1], [2, 3, "x"]], "X must be numbers"),
        (ns.elman(2, 3), np.ones((5, 2)), r"\(examples, time, 2\), since the network has delays"),
        (ns.Hopfield(2), [[1, 1]], "needs a flowing network"),
    ],
)
def test_bad_inputs(net, X, message):
    with pytest.raises(ns.NeurosimError, match=message):
        ns.predict(net, X)


def test_cycles_and_fractional_delays_are_named():
    net = ns.mlp([1, 1, 1])
    back = net.connect("output[0]", "hidden[0]")
    with pytest.raises(ns.NeurosimError, match=r"hidden\[0\] → output\[0\] → hidden\[0\]"):
        ns.predict(net, [1])
    back.delay = 0.5
    with pytest.raises(ns.NeurosimError, match=r"output\[0\] → hidden\[0\] has the delay 0.5"):
        ns.predict(net, [1])


def test_an_error_in_a_users_activation_reaches_the_user():
    net = ns.mlp([1, 2, 1], hidden=ns.Activation("inverse", lambda x: 1 / x))
    with pytest.raises(ZeroDivisionError):
        ns.predict(net, [0])


def test_sequences_of_different_lengths():
    net = tangle(3, delays=2)
    X = [examples(net, length, length)[0] for length in (4, 1, 7)]
    for sequence, found in zip(X, ns.predict(net, X), strict=True):
        np.testing.assert_allclose(found, ns.predict(net, [sequence])[0], atol=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_state_is_carried_between_calls_and_through_a_file(seed, tmp_path):
    net = tangle(seed, ["tanh", "logistic"], delays=3)
    net.reset()
    X, _ = examples(net, seed, 1, 12)
    whole, pieces = ns.predict(net, X), []
    for piece in np.split(X, [1, 2, 7], axis=1):
        pieces.append(ns.predict(net, piece, carry=True))
        ns.save(net, tmp_path / "net")
        net = ns.load(tmp_path / "net")
    np.testing.assert_allclose(np.hstack(pieces), whole, atol=1e-12)
    net.reset()
    np.testing.assert_allclose(ns.predict(net, X, carry=True), whole, atol=1e-12)
