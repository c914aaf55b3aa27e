import itertools

import numpy as np
import pytest
from networks import examples, tangle

import neurosim as ns


def gauss_newton(torch, model, X, loss):
    """The exact matrix, over the parameters in the order: synapses, then biases."""
    names = ["0.weight", "2.weight", "0.bias", "2.bias"]
    parameters, X = dict(model.named_parameters()), torch.tensor(X)
    slopes = torch.func.jacrev(lambda p: torch.func.functional_call(model, p, X))(parameters)
    J = torch.cat(
        [(slopes[n].mT if "weight" in n else slopes[n]).flatten(2) for n in names], 2
    ).flatten(0, 1)
    curvature = torch.func.hessian(lambda y: loss(y.reshape(len(X), -1)))(model(X).flatten())
    return (J.T @ curvature @ J).detach().numpy()


def saliencies(net, *arguments, **options):
    found = ns.saliency(net, *arguments, **options)
    return np.append(found[net.synapses], found[net.neurons[len(net.inputs) :]])


def parameters(net):
    return np.append(net.synapses.weight, net.neurons.bias[len(net.inputs) :])


@pytest.mark.parametrize("last", ["Identity", "Sigmoid"])
def test_obd_is_the_gauss_newton_diagonal(torch, last):
    nn = torch.nn
    model = nn.Sequential(nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, 2), getattr(nn, last)()).double()
    net = ns.from_torch(model)
    X, Y = examples(net, 0, 300)
    H = gauss_newton(torch, model, X, lambda y: ((y - torch.tensor(Y)) ** 2).mean())
    np.testing.assert_allclose(
        saliencies(net, X, Y), H.diagonal() * parameters(net) ** 2 / 2, rtol=1e-9
    )


@pytest.mark.parametrize("loss", ["mse", "cross_entropy"])
def test_obs_inverts_the_gauss_newton_matrix(torch, loss):
    nn = torch.nn
    model = nn.Sequential(nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, 3)).double()
    net, Y = ns.from_torch(model), np.eye(3)[np.arange(40) % 3]
    X, _ = examples(net, 0, 40)
    H = gauss_newton(
        torch,
        model,
        X,
        lambda y: getattr(nn.functional, loss.replace("mse", "mse_loss"))(y, torch.tensor(Y)),
    )
    inverse = np.linalg.inv(H + 1e-5 * H.diagonal().mean() * np.eye(len(H)))
    np.testing.assert_allclose(
        saliencies(net, X, Y, "obs", loss), parameters(net) ** 2 / 2 / inverse.diagonal(), rtol=1e-7
    )
    last_layer = np.r_[12:24, 28:31]
    expected = (H.diagonal() * parameters(net) ** 2 / 2)[last_layer]
    np.testing.assert_allclose(saliencies(net, X, Y, "obd", loss)[last_layer], expected, rtol=1e-9)


@pytest.mark.parametrize(("output", "loss"), [("softmax", "mse"), ("logistic", "cross_entropy")])
def test_obd_is_the_second_derivative_where_the_fit_is_perfect(output, loss):
    net = ns.mlp([2, 3], output=output, seed=0)
    X, _ = examples(net, 0, 9)
    Y, synapse = ns.predict(net, X), net.synapses[1]
    found, w, losses = ns.saliency(net, X, Y, loss=loss)[synapse], synapse.weight, []
    for synapse.weight in (w - 1e-4, w, w + 1e-4):
        losses.append(ns.loss(net, X, Y, loss))
    assert found == pytest.approx(np.diff(losses, 2)[0] / 1e-8 * w**2 / 2, rel=1e-4)


def test_obs_on_a_linear_network_is_least_squares_without_that_input():
    rng, net = np.random.default_rng(0), ns.mlp([3, 1])
    X = rng.normal(size=(200, 3)) @ [[1, 0.8, 0], [0, 0.6, 0], [0, 0, 1]]
    Y, ones = X @ [2, 0.3, -1] + 5, np.ones((200, 1))
    net.synapses.weight, net.outputs.bias = [2, 0.3, -1], 5
    predicted = ns.saliency(net, X, Y, "obs")[net.synapses[1]]
    history = ns.prune(net, X, Y, "obs", size=3, retrain=False)
    assert history[1].parts == ("input[1] → output[0]",)
    assert parameters(net) == pytest.approx(
        np.linalg.lstsq(np.hstack([X[:, ::2], ones]), Y)[0], rel=1e-3
    )
    assert history[1].error == pytest.approx(predicted, rel=1e-3)


@pytest.fixture(scope="module")
def trained():
    """XOR of the first two of five inputs."""
    X = np.array(list(itertools.product([-1, 1], repeat=5)))
    Y, net = X[:, 0] * X[:, 1], ns.mlp([5, 6, 1], seed=0)
    ns.train(net, X, Y, weight_decay=1e-4, seed=0)
    return net, X, Y


@pytest.mark.parametrize("method", ["obd", "obs", "magnitude"])
def test_pruning_keeps_the_loss_and_drops_the_idle_inputs(trained, method, tmp_path):
    net, X, Y = trained[0].copy(), *trained[1:]
    handle = net["output[0]"]
    history = ns.prune(net, X, Y, method, seed=0)
    assert (
        ns.loss(net, X, Y) == history[-1].error <= history[0].error + 0.01
        and "undone" in history.stopped
    )
    assert history.sizes[0] == 43 and history.sizes[-1] <= 14 and (np.diff(history.sizes) < 0).all()
    assert (
        not len(net.inputs[2:].outgoing) and len(handle.incoming) == len(net.groups["hidden"]) < 6
    )
    assert [ns.loss(then, X, Y) for then in history.replay()] == history.errors
    ns.save(net, tmp_path / "net")
    again = ns.load(tmp_path / "net")
    ns.train(again, X, Y, epochs=5)
    assert np.array_equal(again.weights != 0, net.weights != 0)


@pytest.mark.parametrize("method", ["obd", "obs", "random"])
def test_pruning_to_a_size(trained, method):
    net, X, Y = trained
    for parts, size, count in [
        ("synapses", 30, lambda n: len(n.synapses)),
        ("biases", 2, lambda n: np.count_nonzero(n.neurons.bias)),
        ("neurons", 3, lambda n: len(n.groups["hidden"])),
    ]:
        smaller = net.copy()
        assert (
            ns.prune(smaller, X, Y, method, 0, parts=parts, size=size, retrain=False).stopped
            == "reached its size"
        )
        assert size - 5 * (parts == "synapses") <= count(smaller) <= size


def test_the_validation_set_is_what_is_judged(trained):
    net, X, Y = trained[0].copy(), *trained[1:]
    history = ns.prune(net, X, Y, seed=0, validation=(0.9 * X, Y), tolerance=0.1)
    assert ns.loss(net, 0.9 * X, Y) == history[-1].error <= history[0].error + 0.1


@pytest.mark.parametrize("seed", range(25))
def test_tidying_leaves_the_outputs_unchanged_and_spares_what_is_frozen(seed):
    net = tangle(seed, ["tanh", "logistic", "linear", "product", "softmax"], delays=seed % 3 // 2)
    X, Y = examples(net, seed, 6, 3)
    net.synapses[::7].freeze()
    spared = [
        s
        for s in net.synapses
        if s.frozen or (s.target.activation == "product" and s.target.is_output)
    ]
    history = ns.prune(net, X, Y, "random", seed, size=0, retrain=False, share=0.3, loss="mse")
    for before, step in itertools.pairwise(history):
        masked = before.network
        for part in step.parts:
            if " → " in part:
                masked.synapse(*part.split(" → ")).weight = 0
            elif part.startswith("bias "):
                masked[part[5:]].bias = 0
        np.testing.assert_allclose(ns.predict(step.network, X), ns.predict(masked, X), atol=1e-12)
    assert all(synapse.exists for synapse in spared) and len(history) > 1


def test_obs_refuses_a_large_network_and_names_obd():
    with pytest.raises(ns.NeurosimError, match=r"123,310 × 123,310.*OBD"):
        ns.prune(ns.mlp([400, 300, 10]), np.zeros((2, 400)), [0, 1], "obs")


def test_growing_adds_neurons_while_they_help():
    rng, net = np.random.default_rng(0), ns.mlp([1, 1], seed=0)
    X = rng.uniform(-3, 3, 300)
    Y = np.sin(2 * X) + rng.normal(0, 0.1, 300)
    history = ns.grow(net, X[:150], Y[:150], (X[150:], Y[150:]), seed=0)
    assert (
        ns.loss(net, X[150:], Y[150:]) == history[-1].error < 0.02
        and (np.diff(history.errors) < 0).all()
    )
    assert 2 <= len(net.groups["hidden"]) == sum(len(step.parts) for step in history) < 15
