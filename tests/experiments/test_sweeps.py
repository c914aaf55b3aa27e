import os
import random
import signal
import subprocess
import sys
import time
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest

import neurosim as ns
from neurosim.errors import TrialError

GRID = {"load": [0.1, 0.2], "rule": ["hebb", "projection"], "size": 60}


def make_trial():
    """A local function travels to workers by value, so they need not import this file."""

    def trial(load, rule, size, seed):
        memory = ns.Hopfield(size)
        memory.store(ns.random_patterns(round(load * size), size, seed), rule, warn=False)
        return {"energy": memory.recall(np.ones(size), seed).trace.energies[-1]}

    return trial


def test_rows_hold_arguments_and_answers_and_keep_their_seeds_as_the_sweep_grows():
    rows = ns.sweep(make_trial(), GRID, repeats=3, seed=1)
    table = pd.DataFrame(rows)
    assert list(table) == ["load", "rule", "size", "seed", "energy"] and table.seed.nunique() == 12
    assert make_trial()(0.2, "projection", 60, rows[-1]["seed"]) == {"energy": rows[-1]["energy"]}
    larger = ns.sweep(make_trial(), GRID | {"load": [0.1, 0.2, 0.3]}, repeats=4, seed=1)
    assert all(row in larger for row in rows) and rows != ns.sweep(make_trial(), GRID, 3, seed=2)


def test_two_workers_give_the_same_rows():
    assert ns.sweep(make_trial(), GRID, 3, n_jobs=2) == ns.sweep(make_trial(), GRID, 3)


@pytest.mark.parametrize("kill", [False, True])
def test_a_dask_cluster_gives_the_same_rows_even_if_a_worker_dies(kill, tmp_path):
    distributed = pytest.importorskip("distributed", reason="Dask is optional")
    trial = make_trial()

    def mortal(seed, **parameters):
        (tmp_path / f"worker {os.getpid()}").touch()
        time.sleep(0.05)
        if kill and parameters["load"] == 0.2:
            try:
                (tmp_path / "killed").touch(exist_ok=False)
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            except FileExistsError:
                pass
        return trial(seed=seed, **parameters)

    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=tmp_path,
    )
    with cluster, distributed.Client(cluster), joblib.parallel_config(backend="dask"):
        rows = ns.sweep(mortal, GRID, repeats=6)
    assert rows == ns.sweep(trial, GRID, repeats=6)
    assert len(list(tmp_path.glob("worker *"))) >= 2 and (tmp_path / "killed").exists() == kill


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x, seed: {"y": 1 / (x - 2)}, r"x=2, seed=\d+ failed: ZeroDivisionError"),
        (lambda x, seed: x, "must return a dictionary"),
        (lambda x, seed: {"x": -x}, "would hide the argument"),
    ],
)
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_failed_trial_names_its_parameters(function, message, n_jobs):
    with pytest.raises(TrialError, match=message):
        ns.sweep(function, {"x": [1, 2]}, n_jobs=n_jobs)


def test_an_interrupted_sweep_resumes(tmp_path):
    log = tmp_path / "calls"

    def trial(x, seed):
        with log.open("a") as file:
            file.write(str(x))
            if file.tell() == 4:
                raise KeyboardInterrupt
        return {"y": x + seed}

    with pytest.raises(KeyboardInterrupt):
        ns.sweep(trial, {"x": range(5)}, cache=tmp_path / "cache")
    rows = ns.sweep(trial, {"x": range(6)}, cache=tmp_path / "cache")
    assert log.read_text() == "0123345" and rows == ns.sweep(trial, {"x": range(6)})


def test_a_cache_never_answers_for_another_function(tmp_path):
    def scaled(settings):
        return lambda x, seed: {"y": x * settings["gain"]}

    def general(x, seed, gain):
        return {"y": x * gain}

    functions = [
        scaled({"gain": 2}),
        scaled({"gain": 3}),
        partial(general, gain=4),
        partial(general, gain=5),
    ]
    functions += [lambda x, seed: {"y": 6}, lambda x, seed: {"y": 7}]
    assert [ns.sweep(f, {"x": 1}, cache=tmp_path)[0]["y"] for f in functions] == [2, 3, 4, 5, 6, 7]


EDITS = {
    "class": "class Config: rate = K\ndef trial(x, seed): return {'y': Config.rate}",
    "method": "class C:\n def get(self): return K\nc = C()\n"
    "def trial(x, seed): return {'y': c.get()}",
    "grid": "def x(): return K\ndef trial(x, seed): return {'y': x()}",
    "cached": "@functools.cache\ndef h(): return K\ndef trial(x, seed): return {'y': h()}",
    "lambda": "net = ns.Network(); net.add_input(); "
    "net.add_neuron('y', ns.Activation('a', lambda v: K), output=True)\n"
    "def trial(x, seed): return {'y': ns.predict(net, [[1]]).item()}",
    "edited network": "net = ns.Hopfield(4); net.neurons.bias = K\n"
    "def trial(x, seed): net.recall([1] * 4); return {'y': net[0].bias}",
    "order": "d = dict.fromkeys([K, 8 - K])\ndef trial(x, seed): return {'y': next(iter(d))}",
    "file": "Path('data').write_text('K')\n"
    "def trial(x, seed): return {'y': int(np.loadtxt('data'))}",
    "folder": "Path('f').mkdir(exist_ok=True); Path('f/K').touch()\n"
    "def trial(x, seed): return {'y': max(map(int, os.listdir('f')))}",
    "environment": "os.environ['RATE'] = 'K'\n"
    "def trial(x, seed): return {'y': int(os.environ['RATE'])}",
    "module": "import helper; helper.rate = K\ndef trial(x, seed): return {'y': helper.get()}",
    "import": "import helper; helper.rate = K\n"
    "def trial(x, seed):\n from helper import get\n return {'y': get()}",
    "unreadable": "class C: pass\nc = C(); c.lock = threading.Lock(); K > 1 and c.lock.acquire()\n"
    "def trial(x, seed): return {'y': 1 + 6 * c.lock.locked()}",
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_cache_notices_every_edit(edit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("RATE", "")
    monkeypatch.delitem(sys.modules, "helper", raising=False)
    (tmp_path / "helper.py").write_text("def get(): return rate")
    names = {"__name__": "__main__", "x": 0}
    exec(
        "import functools, os, threading, numpy as np, neurosim as ns; from pathlib import Path",
        names,
    )
    for value in (1, 7):
        exec(EDITS[edit].replace("K", str(value)), names)
        assert ns.sweep(names["trial"], {"x": [names["x"]]}, cache="cache")[0]["y"] == value


def test_a_cache_serves_a_later_process(tmp_path):
    script = """
import neurosim as ns
class Config:
    noise = 0.1
letters, memory = ns.alphabet(8)[:3], ns.Hopfield((8, 8))
memory.store(letters)
def trial(k, seed):
    print("ran", k)
    return {"overlap": memory.recall(ns.add_noise(letters[k], Config.noise, seed), seed).overlap}
ns.sweep(trial, {"k": range(COUNT)}, cache="cache")
"""
    for count, ran in [(2, "ran 0\nran 1\n"), (3, "ran 2\n")]:
        (tmp_path / "script.py").write_text("\n" * count + script.replace("COUNT", str(count)))
        command = [sys.executable, "script.py"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True) == ran


def test_no_trial_sees_what_another_changed():
    class Tally:
        count = 0

        def get(self):
            return late

    net, rng, table, calls = (
        ns.mlp([500, 300, 1], seed=0),
        np.random.default_rng(0),
        np.zeros(2),
        [],
    )
    get, late = Tally.get, 0

    def trial(neuron, seed):
        net.remove(neuron)
        calls.append(seed)
        table[0], Tally.count = table[0] + 1, Tally.count + 1
        shared = rng.random(), np.random.random(), random.random()  # noqa: NPY002
        return {"seen": (len(net.neurons), len(calls), table[0], Tally.count), "drawn": shared}

    grid, state = {"neuron": net.groups["hidden"][:2]}, random.getstate()
    rows = ns.sweep(trial, grid, 2)
    assert random.getstate() == state and rows == ns.sweep(trial, grid, 2, n_jobs=2)
    assert {row["seen"] for row in rows} == {(800, 1, 1, 1)}
    assert len({row["drawn"][1] for row in rows}) == 4 and rows[0]["neuron"] == net["hidden[0]"]
    assert (len(net.neurons), Tally.count, Tally.get) == (801, 0, get)


def test_the_cache_notices_enums_arguments_and_files_that_appear(tmp_path, monkeypatch):
    source = """
import enum, os, sys
Noise = enum.Enum("Noise", {{"LOW": {0}}}, module="__main__")
def value(): return {0}
trials = [
    lambda seed: {{"v": Noise.LOW.value}},
    lambda seed: {{"v": int(sys.argv[1])}},
    lambda seed: {{"v": 1 + os.path.exists("flag")}},
    lambda seed: {{"v": globals()["value"]()}},
]
"""
    monkeypatch.chdir(tmp_path)
    for value in (1, 2):
        monkeypatch.setattr("sys.argv", ["script", str(value)])
        exec(source.format(value), names := {"__name__": "__main__"})
        assert [ns.sweep(trial, {}, cache="c")[0]["v"] for trial in names["trials"]] == [value] * 4
        (tmp_path / "flag").touch()
