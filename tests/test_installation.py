"""What a program meets outside the tests: a fresh process, a kill, and little room."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import neurosim as ns


def python(code, **options):
    return subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
        **options,
    ).stdout


def test_importing_loads_nothing_heavy():
    loaded = python("import sys, neurosim; print(*sys.modules)").split()
    assert not {"numba", "matplotlib", "scipy", "sklearn", "joblib", "tqdm"} & set(loaded)


def test_it_runs_with_nowhere_to_keep_compiled_code(tmp_path):
    shutil.copytree(
        Path(ns.__file__).parent,
        tmp_path / "neurosim",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    # A file where a folder should go stops even the administrator from writing there.
    for package in tmp_path.rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    env |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "home"))
    code = "import neurosim as ns; m = ns.Hopfield(4); m.store([1, 1, 0, 0]); "
    code += "print(ns.__file__, m.recall([1, 1, 0, 1], 0).verdict)"
    assert python(code, cwd=tmp_path, env=env).split() == [
        str(tmp_path / "neurosim" / "__init__.py"),
        "exact",
    ]


def test_a_save_that_is_killed_leaves_the_old_file_whole(tmp_path):
    ns.save(ns.Hopfield(3), tmp_path / "net")
    code = "import neurosim as ns; ns.save(ns.Hopfield(3000), 'net')"
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as saving:
        while saving.poll() is None and len(list(tmp_path.iterdir())) == 1:
            time.sleep(0.001)
        saving.kill()
    was_cut_short = len(list(tmp_path.iterdir())) == 2
    assert len(ns.load(tmp_path / "net").neurons) == (3 if was_cut_short else 3000)


REFUSALS = """
import resource, numpy as np, neurosim as ns
from neurosim.errors import TooLargeError
machine, layered, recurrent = ns.Boltzmann(30), ns.mlp([400, 300, 10]), ns.lstm(1, 200)
machine.sample(1), ns.predict(layered, np.zeros(400))
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 10**9,) * 2)
for job in [
    lambda: ns.Hopfield(200_000).weights,
    lambda: ns.Hopfield((10**5, 10**5)),
    lambda: ns.SequenceMemory(200_000),
    lambda: ns.Bidirectional(10**5, 10**5),
    lambda: ns.Boltzmann(10**5, 10**5, restricted=True),
    lambda: ns.mlp([10**5, 10**5]),
    lambda: ns.mlp([10**9, 1]),
    lambda: ns.lstm(1, 50_000),
    lambda: ns.random_patterns(10**6, 10**6),
    lambda: ns.alphabet(10**5),
    lambda: machine.exact(),
    lambda: machine.sample(10**10),
    lambda: machine.anneal(runs=10**9),
    lambda: machine.anneal(sweeps=10**12),
    lambda: ns.landscape(machine),
    lambda: ns.saliency(layered, np.zeros((1, 400)), [0], "obs"),
    lambda: ns.activity(recurrent, np.zeros((1000, 1000, 1))),
    lambda: ns.sweep(print, {"a": range(10**5), "b": range(10**5)}),
]:
    try:
        job()
    except TooLargeError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_what_is_too_large_is_refused_within_a_cap_on_memory_and_time():
    messages = python(REFUSALS).splitlines()
    assert len(messages) == REFUSALS.count("lambda") and all(
        "limit" in message for message in messages
    )
