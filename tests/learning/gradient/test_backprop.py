from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from networks import SINE, SMOOTH, XOR, examples, in_torch, tangle, two_layers

import neurosim as ns
from neurosim.learning.gradient.backprop import backward, forward


@pytest.fixture
def worked():
    return two_layers([-0.5, -0.5, 1, 1, 0.1, -0.5], [-0.5, -1, 1])


def test_the_worked_step(worked):
    g = ns.gradients(worked, *XOR)
    found = [g[part] for neuron in worked.neurons[2:] for part in [*neuron.incoming, neuron]]
    expected = [
        0.001274245,
        0.001065767,
        0.002221134,
        -0.006497585,
        -0.004533144,
        -0.009585004,
        0.036225440,
        0.025782364,
        0.085173457,
    ]
    assert found == pytest.approx(expected, abs=1e-8)
    assert g.output["output[0]"] == pytest.approx(
        [0.711623766, 0.692587892, 0.718226492, 0.702917503], abs=1e-8
    )
    assert g.loss == pytest.approx(0.293599978, abs=1e-8)
    assert g.length == pytest.approx(np.linalg.norm(expected))
    ns.train(worked, *XOR, optimizer="sgd", rate=0.5, epochs=1, batch_size=None)
    assert ns.loss(worked, *XOR) == pytest.approx(0.288985975, abs=1e-8)


def test_deltas_and_the_table(worked):
    g = ns.gradients(worked, *XOR)
    y = g.output["output[0]"]
    assert g.delta["output[0]"] == pytest.approx(2 * (y - XOR[1]) * y * (1 - y) / 4)
    assert g.input["hidden"].tolist() == [[-0.5, -1], [0.5, 0], [-1, -1.5], [0, -0.5]]
    table = str(ns.backprop_table(worked, *XOR, rate=0.5))
    assert "-0.5×0 + 1×1 − 0.5" in table and "0.293599978" in table
    assert table.splitlines()[-1].split() == [
        "bias",
        "output[0]",
        "1.000000",
        "0.085173457",
        "0.957413",
    ]


def assert_equal_to_autograd(g, loss, leaves):
    loss.backward()
    assert g.loss == pytest.approx(loss.item(), rel=1e-11)
    for part, leaf in leaves.items():
        expected = 0 if leaf.grad is None else leaf.grad.item()
        assert g[part] == pytest.approx(expected, rel=1e-9, abs=1e-11), part


@pytest.mark.parametrize("seed", range(60))
def test_gradients_equal_autograd_on_random_graphs(seed, torch):
    net = tangle(seed, [*SMOOTH, "relu", "softmax", "max", SINE], delays=[0, 0, 1, 3][seed % 4])
    X, Y = examples(net, seed, 1 + seed % 3, 4)
    outputs, leaves = in_torch(net, X)
    assert_equal_to_autograd(
        ns.gradients(net, X, Y, "mse"), ((outputs - torch.tensor(Y)) ** 2).mean(), leaves
    )


@pytest.mark.parametrize("output", ["softmax", "linear", "logistic"])
def test_cross_entropy_equals_autograd_also_when_outputs_feed_back(output, torch):
    net = ns.elman(2, 3, 4, output, seed=0)
    net.connect("output", "hidden", "random", delay=1, seed=0)
    X, labels = examples(net, 0, 5, 3)[0], np.random.default_rng(0).integers(4, size=(5, 3))
    outputs, leaves = in_torch(net, X)
    one_hot, F = torch.tensor(np.eye(4)[labels]), torch.nn.functional
    if output == "logistic":
        loss = F.binary_cross_entropy(outputs, one_hot)
    else:
        scores = outputs.log() if output == "softmax" else outputs
        loss = F.cross_entropy(scores.flatten(0, 1), one_hot.flatten(0, 1))
    g = ns.gradients(net, X, labels, "cross_entropy")
    assert_equal_to_autograd(g, loss, leaves)
    assert np.array_equal(ns.gradients(net, X, one_hot.numpy(), "cross_entropy").weights, g.weights)


@settings(max_examples=40)
@given(st.integers(0, 10_000), st.integers(0, 2))
def test_gradients_equal_finite_differences(seed, delays):
    net = tangle(seed, ["tanh", "logistic", "softmax", "product", SINE], delays)
    X, Y = examples(net, seed, 2, 3)
    g, rng = ns.gradients(net, X, Y, "mse"), np.random.default_rng(seed)
    weights, biases = net.synapses.weight, net.neurons.bias
    along, across = rng.normal(size=weights.shape), rng.normal(size=biases.shape)
    losses = []
    for step in (1e-6, -1e-6):
        net.synapses.weight, net.neurons.bias = weights + step * along, biases + step * across
        losses.append(ns.loss(net, X, Y, "mse"))
    slope = g[net.synapses] @ along + g[net.neurons] @ across
    assert slope == pytest.approx((losses[0] - losses[1]) / 2e-6, rel=1e-5, abs=1e-7)


def test_paths_that_split_and_join_add_up():
    net = ns.Network()
    last = first = net.add_neuron("a", bias=1)
    for _ in range(2):
        relay, twice = net.add_neuron(), net.add_neuron()
        for ends in [(last, relay), (relay, twice), (last, twice)]:
            net.connect(*ends)
        last = twice
    last.is_output = True
    assert ns.gradients(net, [[]], [3.5])[first] == 4  # since ∂loss/∂output = 2 (4 − 3.5) = 1


def test_a_chain_of_5000_neurons():
    net = ns.Network()
    chain = [net.add_input(), *(net.add_neuron() for _ in range(5000))]
    synapses = [net.connect(a, b) for a, b in pairwise(chain)]
    chain[-1].is_output = True
    assert ns.gradients(net, [3], [2])[synapses[0]] == 6


def test_a_confident_mistake_has_a_finite_loss_and_a_full_gradient():
    for output, Y in [("softmax", [1]), ("logistic", [[0, 1]])]:
        net = ns.mlp([1, 2], output=output, dtype="float32")
        net.synapses.weight = [1000, -1000]
        g = ns.gradients(net, [1], Y, "cross_entropy")
        assert g.loss == pytest.approx(2000 if output == "softmax" else 1000)
        assert g[net.outputs] == pytest.approx(
            np.array([1, -1]) / (1 if output == "softmax" else 2)
        )


def test_only_the_wanted_steps_count():
    net = ns.lstm(2, 3, 2, seed=0)
    X, Y = zip(*(examples(net, length, length) for length in (5, 2, 3)), strict=True)
    outputs = ns.predict(net, X)
    assert ns.loss(net, X, Y) == pytest.approx(np.mean((np.vstack(outputs) - np.vstack(Y)) ** 2))
    last = [y[-1] for y in Y]
    assert ns.loss(net, X, last) == pytest.approx(
        np.mean((np.array([o[-1] for o in outputs]) - last) ** 2)
    )
    masked = [np.ma.array(y, mask=np.arange(y.size).reshape(y.shape) < y.size - 2) for y in Y]
    assert ns.loss(net, [X[0]] * 2, [masked[0]] * 2) == pytest.approx(ns.loss(net, X[:1], last[:1]))
    assert np.array_equal(ns.gradients(net, X, masked).weights, ns.gradients(net, X, last).weights)


def test_a_neuron_with_no_slope_is_refused_only_where_learning_must_pass_it():
    net = ns.mlp([2, 3, 1], hidden="step", seed=0)
    with pytest.raises(ns.NeurosimError, match=r"'hidden\[0\]' is a step neuron.*train_perceptron"):
        ns.train(net, *XOR)
    net.groups["hidden"].freeze()
    assert ns.gradients(net, *XOR).length > 0
    with pytest.raises(ns.NeurosimError, match="needs the derivative of Activation"):
        ns.gradients(ns.mlp([2, 1], output=ns.Activation("cube", lambda x: x**3)), *XOR)


def assert_equal_to_the_walk(net, x, y, loss):
    g, (inputs, outputs) = ns.gradients(net, [x], [y], loss), forward(net, x)
    walked = backward(net, inputs, outputs, dict(zip(net.outputs, y, strict=True)), loss)
    terms = 1 if loss != "mse" and net.outputs[0].activation != "logistic" else len(y)
    assert set(walked) == {*net.synapses, *net.neurons} - {*net.inputs}
    for neuron, output in outputs.items():
        assert g.output[neuron].item() == pytest.approx(output, abs=1e-12)
    for part, slope in walked.items():
        assert g[part] == pytest.approx(slope / terms, rel=1e-9, abs=1e-12), part


@pytest.mark.parametrize("seed", range(40))
def test_the_kernel_equals_the_walk(seed):
    net = tangle(seed, [*SMOOTH, "relu", "softmax", "max", SINE])
    assert_equal_to_the_walk(net, *examples(net, seed), "mse")


@pytest.mark.parametrize("output", ["softmax", "linear", "logistic"])
def test_the_kernel_equals_the_walk_under_cross_entropy(output):
    net = ns.mlp([2, 4, 3, 3], "tanh", output, seed=0)
    net.groups["hidden1"].activation = "sign"
    net.groups["hidden1"].freeze()
    assert_equal_to_the_walk(net, [0.3, -2], [0, 1, 0], "cross_entropy")
