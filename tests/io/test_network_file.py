import json
from pathlib import Path

import numpy as np
import pytest
from oracle import Oracle

import neurosim as ns
from neurosim.errors import FileError

CUBE = ns.Activation("cube", lambda x: x**3)


class Lesson(ns.Network):
    def __init__(self):
        super().__init__(dtype="float32")
        self.title, self.marks = "week 1", np.arange(3)


def edited():
    net = Lesson()
    a, b = net.add_group("in", (2, 2), input=True), net.add_group("out", 3, "softmax", output=True)
    own = net.add_neuron("</script>é", CUBE, bias=0.5)
    net.connect(a, b, "random", delay=np.arange(12).reshape(4, 3) / 10, seed=0)
    net.connect(b, b, 2, delay=1, pattern="one_to_one", frozen=True)
    net.connect(own, b[0], symmetric=True, delay=2)["colour"] = "red"
    net.graph.nodes[own]["pos"] = [1, 2]
    net.remove([a[1], net.synapse(a[0], b[0])])
    own.clamp(0.25)
    return net


def rewrite(path, change):
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.loads(arrays["header"].tobytes())
    change(header, arrays)
    np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})


def test_everything_comes_back(tmp_path):
    net = edited()
    ns.save(net, tmp_path / "net1")
    again = ns.load(tmp_path / "net1", own=[CUBE])
    assert [path.name for path in tmp_path.iterdir()] == ["net1"]
    assert (type(again), again.dtype, again.title) == (Lesson, np.float32, "week 1")
    assert again.marks.tolist() == [0, 1, 2] and repr(again.groups) == repr(net.groups)
    assert vars(Oracle.of(again)) == vars(Oracle.of(net))
    for describe in (repr, dict):
        assert list(map(describe, again.graph.nodes.values())) == list(
            map(describe, net.graph.nodes.values())
        )
    assert sorted(map(repr, again.synapses)) == sorted(map(repr, net.synapses))
    assert again.synapse("</script>é", "out[0]")["colour"] == "red"
    with pytest.raises(FileError, match="your own 'cube'"):
        ns.load(tmp_path / "net1")


def test_a_memory_goes_on_recalling_and_storing(tmp_path):
    letters, memory = ns.alphabet(12), ns.Hopfield((12, 12))
    memory.store(letters[:5], "perceptron")
    memory.remove([memory[0, 0], memory.synapse(memory[3, 3], memory[4, 4])])
    ns.save(memory, tmp_path / "memory.npz")
    again = ns.load(tmp_path / "memory.npz")
    for each in (memory, again):
        each.store(letters[5:7])
    assert repr(again) == repr(memory) and again.patterns.names == tuple("ABCDEFG")
    cue = ns.add_noise(letters["C"], 0.2, seed=0)
    assert (
        again.recall(cue, 1).trace.changes.tolist() == memory.recall(cue, 1).trace.changes.tolist()
    )


def test_an_empty_network(tmp_path):
    ns.save(ns.Network("settling"), tmp_path / "empty")
    assert repr(ns.load(tmp_path / "empty")) == "<Network: 0 neurons, 0 synapses, settling>"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "cut short or damaged"),
        (lambda path: path.write_text("hello"), "not a neurosim network"),
        (lambda path: path.write_bytes(b""), "not a neurosim network"),
        (lambda path: np.savez(path, x=np.ones(3)), "not a neurosim network"),
        (lambda path: np.savez(path, header=np.array([print], object)), "damaged"),
        (lambda path: rewrite(path, lambda h, a: h["past"].update(now=np.nan)), "its clock"),
        (lambda path: rewrite(path, lambda h, a: h["past"].update(waiting=[[]])), "damaged"),
        (
            lambda path: rewrite(path, lambda h, a: h.update(rules=[None, [1]])),
            "formula is unknown",
        ),
        (lambda path: rewrite(path, lambda h, a: h["attributes"].pop("_names")), "damaged"),
        (lambda path: rewrite(path, lambda h, a: h.update(neurosim=3)), "newer format 3"),
        (lambda path: rewrite(path, lambda h, a: a["block.0.targets"].fill(99)), "out of range"),
        (lambda path: rewrite(path, lambda h, a: a["block.0.weight"].fill(np.nan)), "finite"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, spoil, cause):
    path = tmp_path / "net.npz"
    ns.save(ns.Hopfield(5), path)
    spoil(path)
    with pytest.raises(FileError, match=f"net.npz.*{cause}"):
        ns.load(path)


def test_an_interrupted_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def interrupted(file, **arrays):
        file.write(b"PK")
        raise KeyboardInterrupt

    ns.save(ns.Hopfield(3), tmp_path / "net")
    monkeypatch.setattr(np, "savez", interrupted)
    with pytest.raises(KeyboardInterrupt):
        ns.save(ns.Hopfield(9), tmp_path / "net")
    assert len(ns.load(tmp_path / "net").neurons) == 3 and len(list(tmp_path.iterdir())) == 1


def test_what_a_file_could_not_keep_is_refused(tmp_path):
    net = ns.Network()
    net.graph.graph["marks"] = {1: 2}
    with pytest.raises(ns.NeurosimError, match="keys must be text"):
        ns.save(net, tmp_path / "net")
    net.graph.graph["marks"] = {"1": 2}
    ns.save(net.copy(), tmp_path / "net")
    assert ns.load(tmp_path / "net").graph.graph == {"marks": {"1": 2}}
    for function in (abs, round):
        net.add_neuron(activation=ns.Activation("f", function))
    with pytest.raises(ns.NeurosimError, match="named 'f'"):
        ns.save(net, tmp_path / "net")


def test_what_would_not_load_does_not_replace_a_good_file(tmp_path):
    net = ns.Network("spiking")
    net.add_neuron("cell", bias=1)
    ns.save(net, tmp_path / "net")
    for weight in (-1e308, -1e308):
        net.connect(net.add_neuron(None, ns.SpikeTimes([1])), "cell", weight)
    ns.Simulation(net).run(until=2)
    with pytest.raises(FileError, match="would not load: its potential must be finite"):
        ns.save(net, tmp_path / "net")
    memory = ns.Hopfield(3)
    del memory._names
    with pytest.raises(FileError, match="would not load"):
        ns.save(memory, tmp_path / "net")
    assert len(ns.load(tmp_path / "net").neurons) == 1


@pytest.mark.parametrize("format", [1, 2])
def test_a_flipped_bit_is_an_error_or_harmless(format, tmp_path):
    def contents(net):
        ns.save(net, tmp_path / "again")
        with np.load(tmp_path / "again") as archive:
            return {name: array.tobytes() for name, array in archive.items()}

    path, source = tmp_path / "net", Path(__file__).parents[1] / "format1" / "sequence.npz"
    ns.save(ns.load(source), path)
    good, expected = (source if format == 1 else path).read_bytes(), contents(ns.load(path))
    rng, refused = np.random.default_rng(0), 0
    for place in [*rng.integers(len(good), size=300), good.rindex(b"block.0.delay")]:
        path.write_bytes(
            good[:place] + bytes([good[place] ^ 1 << rng.integers(8)]) + good[place + 1 :]
        )
        try:
            net = ns.load(path)
        except FileError:
            refused += 1
        else:
            assert contents(net) == expected, place
    assert refused > 200


def test_models_that_are_no_longer_in_use_are_not_needed(tmp_path):
    net = ns.Network()
    net.add_neuron("a", CUBE).activation = "tanh"
    ns.save(net, tmp_path / "net")
    assert ns.load(tmp_path / "net")["a"].activation == "tanh"
