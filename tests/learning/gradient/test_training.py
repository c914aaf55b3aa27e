import _thread
import threading
import time

import numpy as np
import pytest
from networks import SINE, XOR, examples, tangle

import neurosim as ns
from neurosim.errors import DivergenceError


def test_the_defaults_learn_xor():
    def learns(seed):
        net = ns.mlp([2, 4, 1], seed=seed)
        ns.train(net, *XOR)
        return np.abs(ns.predict(net, XOR[0])[:, 0] - XOR[1]).max() < 0.1

    assert sum(map(learns, range(20))) >= 19


@pytest.mark.parametrize("batch", [1, 16, 600])
@pytest.mark.parametrize(
    ("optimizer", "options"),
    [
        ("sgd", {}),
        ("sgd", {"weight_decay": 0.1}),
        ("momentum", {"clip": 0.3}),
        ("adam", {}),
        ("adam", {"weight_decay": 0.1}),
    ],
)
def test_training_follows_torch_step_for_step(optimizer, options, batch, torch):
    torch.manual_seed(0)
    nn, count = torch.nn, 600 if batch > 1 else 40
    model = nn.Sequential(nn.Linear(4, 6), nn.ReLU(), nn.Linear(6, 3)).double()
    net = ns.from_torch(model)
    X, y = examples(net, 0, count)[0], np.arange(count) % 3
    history = ns.train(
        net, X, y, "cross_entropy", optimizer, 0.05, 3, batch, shuffle=False, **options
    )

    groups = [
        {
            "params": [model[0].weight, model[2].weight],
            "weight_decay": options.get("weight_decay", 0),
        },
        {"params": [model[0].bias, model[2].bias]},
    ]
    peer = (
        torch.optim.Adam(groups, 0.05)
        if optimizer == "adam"
        else torch.optim.SGD(groups, 0.05, 0.9 * (optimizer == "momentum"))
    )
    for epoch in range(3):
        total = 0
        for x, labels in zip(
            torch.tensor(X).split(batch), torch.tensor(y).split(batch), strict=True
        ):
            peer.zero_grad()
            loss = nn.functional.cross_entropy(model(x), labels)
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), options.get("clip", np.inf))
            peer.step()
            total += loss.item() * len(x)
        assert history.loss[epoch] == pytest.approx(total / count, abs=1e-9)
    np.testing.assert_allclose(ns.predict(net, X), model(torch.tensor(X)).detach(), atol=1e-8)


@pytest.mark.parametrize("seed", range(40))
def test_a_step_is_the_gradient_and_spares_what_is_frozen_or_gone(seed):
    net = tangle(seed, ["tanh", "product", "softmax", SINE], delays=seed % 2)
    X, Y = examples(net, seed, 1 + seed % 3, 1 + 2 * (seed % 2))
    if seed % 4 < 2:
        net.synapses[::3].freeze()
        net.neurons[::4].frozen = True
    g, synapses, neurons = ns.gradients(net, X, Y, "mse"), net.synapses, net.neurons
    weights = synapses.weight - 0.01 * g[synapses] * ~synapses.frozen
    biases = neurons.bias - 0.01 * g[neurons] * ~(neurons.frozen | neurons.is_input)
    ns.train(net, X, Y, "mse", "sgd", 0.01, epochs=1)
    np.testing.assert_allclose(synapses.weight, weights, atol=1e-12)
    np.testing.assert_allclose(neurons.bias, biases, atol=1e-12)
    assert np.count_nonzero(net.weights) == len(synapses)


def test_symmetric_synapses_stay_symmetric():
    net = ns.mlp([2, 3, 1], seed=0)
    net.connect("hidden", "hidden", "random", delay=1, symmetric=True, seed=0)
    before = net.weights[2:5, 2:5]
    ns.train(net, *examples(net, 0, 5, 4), epochs=3)
    after = net.weights[2:5, 2:5]
    assert np.array_equal(after, after.T) and (after != before).all()


def noisy_curve(seed, count):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, count)
    return X, np.sin(2 * X) + rng.normal(0, 0.5, count)


def test_the_same_seed_gives_the_same_weights_however_the_epochs_are_cut():
    def trained(**options):
        net = ns.mlp([1, 5, 1], seed=0)
        ns.train(net, *noisy_curve(0, 50), epochs=7, batch_size=8, **options)
        return net.weights

    assert np.array_equal(trained(seed=1), trained(seed=1, callback=lambda history: None))
    assert not np.array_equal(trained(seed=1), trained(seed=2))


def test_each_reason_to_stop():
    def stopped(**options):
        net = ns.mlp([2, 4, 1], seed=0)
        return net, ns.train(net, *XOR, **options)

    _, history = stopped(stop_loss=0.01)
    assert history.stopped == "loss" and history.loss[-1] <= 0.01 < min(history.loss[:-1])
    net, history = stopped(stop_gradient=1e-3)
    assert history.stopped == "gradient" and ns.gradients(net, *XOR).length <= 1e-3
    _, history = stopped(callback=lambda history: history.epochs == 3)
    assert (history.stopped, history.epochs) == ("callback", 3)
    assert repr(stopped(epochs=0)[1]) == "<History: 0 epochs; stopped by epochs>"


def test_validation_restores_the_best_weights():
    net, held_out = ns.mlp([1, 30, 1], seed=0), noisy_curve(1, 100)
    history = ns.train(
        net, *noisy_curve(0, 12), rate=0.03, validation=held_out, patience=50, seed=0
    )
    assert (history.stopped, history.epochs) == ("validation", history.best_epoch + 50)
    assert ns.loss(net, *held_out) == min(history.validation) < history.validation[-1]


@pytest.mark.parametrize(
    ("schedule", "factors"),
    [
        ("linear", [1, 0.75, 0.5, 0.25]),
        ("cosine", [1, 0.5 + 0.5**1.5, 0.5, 0.5 - 0.5**1.5]),
        (lambda epoch: 0.5**epoch, [1, 0.5, 0.25, 0.125]),
    ],
)
def test_rate_schedules(schedule, factors):
    net = ns.mlp([1, 1])
    net.outputs.bias = 1
    ns.train(net, [0], [0], optimizer="sgd", rate=0.1, epochs=4, schedule=schedule)
    assert net.outputs.bias[0] == pytest.approx(np.prod(1 - 0.2 * np.array(factors)))


def test_a_callback_may_edit_the_graph_and_augment_the_examples():
    net, seen = ns.mlp([2, 6, 1], seed=0), []

    def edit(history):
        if history.epochs == 5:
            net.remove("hidden[0]")
            net.connect(net.inputs, net.outputs, weight=0)

    def jitter(X, rng):
        seen.append(X.tolist())
        return X + rng.normal(0, 0.01, X.shape)

    ns.train(net, *XOR, epochs=400, callback=edit, augment=jitter, seed=0)
    assert ns.loss(net, *XOR) < 0.01 and net.between("input", "output").weight.all()
    assert seen == [XOR[0]] * 400


def test_divergence_is_an_error_and_leaves_finite_weights():
    net = ns.mlp([1, 5, 1], "relu", seed=0)
    with pytest.raises(DivergenceError, match="Training diverged: at the rate 1000"):
        ns.train(net, *noisy_curve(0, 50), optimizer="sgd", rate=1000, batch_size=1)
    assert np.isfinite(net.weights).all() and np.isfinite(ns.loss(net, *noisy_curve(0, 50)))


@pytest.mark.parametrize(
    ("output", "Y", "options", "message"),
    [
        (
            "linear",
            [[0, 0], [1, np.nan], [0, 0], [0, 0]],
            {},
            "Y must be finite, but holds nan in row 1",
        ),
        ("linear", [0, 1, 1], {}, r"Y must have the shape \(4, 2\)"),
        ("softmax", [0, 1, 2, 0], {}, "from 0 to 1, but Y holds 2 in row 2"),
        ("softmax", np.ones((4, 2)), {}, "sum to 1"),
        ("logistic", -np.ones((4, 2)), {"loss": "cross_entropy"}, "targets from 0 to 1"),
        ("tanh", [0, 1, 1, 0], {"loss": "cross_entropy"}, "cross_entropy needs outputs"),
        ("linear", [0, 1, 1, 0], {"optimizer": "adma"}, "Did you mean 'adam'"),
        ("linear", [0, 1, 1, 0], {"batch_size": 0}, "batch_size must be"),
        ("linear", [0, 1, 1, 0], {"rate": -1}, "rate must be"),
        ("linear", [0, 1, 1, 0], {"validation": 0.2}, "validation must be a pair"),
    ],
)
def test_bad_training_arguments(output, Y, options, message):
    net = ns.mlp([2, 2], output=output, seed=0)
    before = net.weights
    with pytest.raises(ns.NeurosimError, match=message):
        ns.train(net, XOR[0], Y, **options)
    assert np.array_equal(net.weights, before)


def test_ctrl_c_is_prompt_and_keeps_what_was_learnt():
    net = ns.mlp([2, 4, 1], seed=0)
    ns.train(net, *XOR, epochs=1)
    threading.Timer(0.3, _thread.interrupt_main).start()
    started = time.perf_counter()
    with pytest.raises(KeyboardInterrupt):
        ns.train(net, *XOR, epochs=10**9)
    assert time.perf_counter() - started < 5 and ns.loss(net, *XOR) < 0.01


def test_a_progress_bar_on_request(capsys):
    ns.train(ns.mlp([2, 1]), *XOR, epochs=5, progress=True)
    assert "epoch" in capsys.readouterr().err


@pytest.mark.parametrize("how", ["truncate", "carry"])
def test_truncated_training_follows_torch(how, torch):
    torch.manual_seed(0)
    model = torch.nn.GRU(2, 3, batch_first=True, bias=False).double()
    net = ns.from_torch(model)
    X, Y = examples(net, 0, 2 if how == "truncate" else 1, 12)
    if how == "truncate":
        ns.train(net, X, Y, optimizer="sgd", rate=0.3, epochs=1, truncate=4)
    else:
        for x, y in zip(
            np.split(X.reshape(3, 4, 2), [2]), np.split(Y.reshape(3, 4, 3), [2]), strict=True
        ):
            ns.train(net, x, y, optimizer="sgd", rate=0.3, epochs=1, carry=True)
    peer, state = torch.optim.SGD(model.parameters(), 0.3), None
    for x, y in zip(torch.tensor(X).split(4, 1), torch.tensor(Y).split(4, 1), strict=True):
        peer.zero_grad()
        output, state = model(x, state)
        ((output - y) ** 2).mean().backward()
        peer.step()
        state = state.detach()
    np.testing.assert_allclose(ns.predict(net, X), model(torch.tensor(X))[0].detach(), atol=1e-10)


def test_a_runaway_loss_is_divergence_even_while_it_is_finite():
    with pytest.raises(DivergenceError):
        ns.train(ns.mlp([2, 4, 1], seed=0), *XOR, optimizer="sgd", rate=3, epochs=30)


def test_after_a_callbacks_edit_the_data_must_still_fit():
    net = ns.mlp([2, 4, 1], seed=0)
    with pytest.raises(ns.NeurosimError, match="has 3 inputs"):
        ns.train(net, *XOR, callback=lambda history: net.add_input() is None)


@pytest.mark.parametrize("value", [None, 0.0])
def test_restoring_the_best_weights_spares_one_that_a_callback_froze(value):
    net, held_out, frozen = ns.mlp([1, 30, 1], seed=0), noisy_curve(1, 100), []
    synapse = net.synapses[0]

    def freeze(history):
        if history.epochs == 300:
            synapse.weight = synapse.weight if value is None else value
            synapse.freeze()
            frozen.append(synapse.weight)

    history = ns.train(
        net, *noisy_curve(0, 12), rate=0.03, epochs=500, seed=0,
        validation=held_out, patience=None, callback=freeze,
    )  # fmt: skip
    assert [synapse.weight] == frozen and np.argmin(history.validation) < 300
    assert ns.loss(net, *held_out) == min(history.validation[300:]) < history.validation[-1]


def test_augment_may_change_the_length_of_sequences():
    X = np.random.default_rng(0).normal(size=(32, 6, 1))
    padded = lambda X, rng=None: np.concatenate([0 * X[:, :2], X], axis=1)  # noqa: E731
    augmented, plain = ns.lstm(1, 4, 1, seed=0), ns.lstm(1, 4, 1, seed=0)
    ns.train(augmented, X, X[:, -1, 0], epochs=20, augment=padded, seed=0)
    ns.train(plain, padded(X), X[:, -1, 0], epochs=20, seed=0)
    np.testing.assert_allclose(augmented.weights, plain.weights, atol=1e-12)
    cropped = lambda X, rng: X[:, rng.integers(5) :]  # noqa: E731
    history = ns.train(plain, X, X[:, -1, 0], epochs=200, augment=cropped, seed=0)
    assert history.loss[-1] < history.loss[0] / 5
