"""Ctrl-C before any line of an edit leaves it undone or whole, and a failed write harms no file."""

import signal
import sys

import numpy as np
import pytest
from every_model import MODELS, PATTERNS, XOR, run

import neurosim as ns


def lesion(net):
    with ns.lesion(net, net.neurons[3]):
        pass


EDITS = {
    "store": ("hopfield", lambda net: net.store(np.eye(4), "covariance", warn=False)),
    "forget": ("hopfield", lambda net: net.forget(0)),
    "recall": ("hopfield", lambda net: net.recall(PATTERNS[1], 0)),
    "weights": ("hopfield", lambda net: setattr(net, "weights", np.triu(net.weights))),
    "one weight": ("hopfield", lambda net: setattr(net.synapse((0, 0), (1, 1)), "weight", 7)),
    "remove": ("hopfield", lambda net: net.remove(net.neurons[3])),
    "lesion": ("hopfield", lesion),
    "store a sequence": ("sequence", lambda net: net.store(np.eye(4))),
    "store densely": ("dense", lambda net: net.store(np.eye(4))),
    "forget densely": ("dense", lambda net: net.forget(1)),
    "pair": ("rbm", lambda net: net.connect("hidden[0]", "hidden[1]", symmetric=True)),
    "pairs": ("rbm", lambda net: net.connect(net.hidden[:2], net.hidden[2:], symmetric=True)),
    "fit": ("rbm", lambda net: net.fit(np.eye(9), 1, seed=0, method="cd")),
    "group": ("mlp", lambda net: net.add_group("more", 3)),
    "clamp": ("mlp", lambda net: net.outputs.clamp(0.5)),
    "train": ("pruned", lambda net: ns.train(net, *XOR, epochs=2, seed=0)),
    "convolve": ("convolutional", lambda net: ns.convolve(net.groups["input"], "m", 1, seed=0)),
    "delay": ("spiking", lambda net: setattr(net.synapses, "delay", 2)),
}


def described(net):
    parts = [*map(repr, net), *map(repr, net.synapses), *net.groups]
    return (
        repr(net),
        parts,
        np.asarray(getattr(net, "patterns", 0)).tolist(),
        run(net).changes.tobytes(),
    )


def interrupted(job, line):
    """Returns how many lines were run."""
    count = 0

    def trace(*_):
        nonlocal count
        if (count := count + 1) == line:
            signal.raise_signal(signal.SIGINT)
        return trace

    sys.settrace(trace)
    try:
        job()
    except KeyboardInterrupt:
        pass
    finally:
        sys.settrace(None)
    return count


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # in a finaliser
@pytest.mark.parametrize("name", EDITS)
def test_an_edit_is_whole_or_undone(name):
    model, edit = EDITS[name]
    start = MODELS[model]()
    edit(start.copy())
    done = start.copy()
    lines = interrupted(lambda: edit(done), 0)
    outcomes, found = [described(start), described(done)], set()
    for line in np.linspace(2, lines - 1, 40, dtype=int):
        net = start.copy()
        interrupted(lambda: edit(net), line)  # noqa: B023
        found.add(outcomes.index(described(net)))
    assert found == {0, outcomes.index(outcomes[1])}
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("net.npz", ns.save),
        ("page.html", ns.to_html),
        ("film.gif", lambda net, path: ns.animate(run(net), path, frames=2)),
    ],
)
def test_a_write_that_fails_leaves_the_old_file(name, write, tmp_path):
    resource = pytest.importorskip("resource", reason="it limits the size of a file")
    net, path, limits = MODELS["hopfield"](), tmp_path / name, resource.getrlimit(1)
    write(net, path)
    old = path.read_bytes()
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            write(net, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == old and list(tmp_path.iterdir()) == [path]
