"""No run hangs, crashes, upsets another library, or costs more than it must."""

import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import simpy

import neurosim as ns
from neurosim.errors import TooLargeError


def in_a_new_process(code):
    subprocess.run(
        [sys.executable, "-c", f"import neurosim as ns\n{code}"], check=True, timeout=200
    )


@pytest.mark.parametrize("start", [0, 2e7, 3e11])
@pytest.mark.parametrize("schedule", ["settling", "flowing", "spiking"])
def test_a_late_clock_gives_the_same_run(schedule, start):
    def changes(start):
        net = ns.Network(schedule)
        if schedule == "spiking":
            a = net.add_neuron("a", ns.SpikeTimes([start + 1, start + 4]))
            net.connect(a, net.add_neuron("b"), 2, delay=0.25)
        else:
            net.connect(a := net.add_neuron("a", "sign"), a, -1, delay=1.25)
        sim = ns.Simulation(net, env=simpy.Environment(start))
        sim.run(until=start + 9)
        return [(event.time - start, event.new) for event in sim.trace]

    assert changes(start) == changes(0) and len(changes(0)) >= 4


def test_a_poisson_source_runs_for_hours_and_a_clock_has_a_limit():
    net = ns.Network("spiking")
    net.add_neuron("noise", ns.Poisson(1))
    sim = ns.Simulation(net, 0)
    sim.run(until=2e7)
    assert len(sim.trace) == pytest.approx(20_000, rel=0.03)
    with pytest.raises(TooLargeError, match="too late"):
        ns.Simulation(net, env=simpy.Environment(1e16)).run()


def test_stepping_the_environment_never_runs_ahead():
    net = ns.Network("spiking")
    cell, sim = net.add_neuron("cell", bias=1.5), ns.Simulation(net)
    sim.env.timeout(200)
    while sim.env.peek() < 50:
        sim.env.step()
    cell.bias = 0
    sim.env.run(until=200)
    assert sim.trace.spikes(cell).round(1).tolist() == [22, 45.9]


def test_real_time_works_at_first_use():
    in_a_new_process("""
import time, simpy
env = simpy.rt.RealtimeEnvironment(factor=0.3)
net = ns.Network("spiking")
net.add_neuron("cell", ns.LIF(tau=0.5, refractory=0), bias=2)
sim = ns.Simulation(net, env=env)
started = time.monotonic()
sim.run(until=3)
assert len(sim.trace) == 8 and time.monotonic() - started > 0.8
""")


def test_other_libraries_still_compile():
    in_a_new_process("""
import numba
from numba.experimental import jitclass
ns.Hopfield(4).recall([1, 1, 0, 1], 0)
@jitclass([("x", numba.float64)])
class Cell:
    def __init__(self, x):
        self.x = x
assert Cell(1.0).x == 1
""")


@pytest.mark.parametrize("job", ["spiking", "settling", "flowing", "predict", "train"])
def test_another_thread_may_edit_meanwhile(job):
    net = ns.Network(job if job.endswith("ing") else "flowing")
    cells = net.add_group("cells", 5, bias=2, output=True)
    net.connect(net.add_input("x"), cells)
    sim, X, failures = ns.Simulation(net), np.ones((9, 1, 1)), []
    jobs = {
        "predict": lambda: ns.predict(net, X),
        "train": lambda: ns.train(net, X, [0] * 9, epochs=1),
    }

    def edit():
        try:
            for _ in range(300):
                net.connect(net.add_neuron(None, bias=2), cells[0], 0.01, 1)
        except Exception as error:
            failures.append(error)

    jobs.get(job, lambda: sim.run(until=sim.now + 5))()
    (thread := threading.Thread(target=edit)).start()
    while thread.is_alive():
        jobs.get(job, lambda: sim.run(until=sim.now + 5))()
    assert not failures and len(net.neurons) == len(net.synapses) + 1 == 306


def lines_run(job, size):
    """A measure of time that is the same on every machine."""
    count = 0

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    job(size)
    sys.settrace(trace)
    try:
        job(size)
    finally:
        sys.settrace(None)
    return count


def rows(count):
    net = ns.Network()
    sources, targets = net.add_group("a", count), net.add_group("b", 20)
    for source in sources:
        net.connect(source, targets, 0.1)
        assert len(source.outgoing) == 20


def different_models(count):
    net = ns.Network("spiking")
    for k in range(count):
        net.add_neuron(None, ns.LIF(tau=1 + k), bias=2)
    ns.Simulation(net).run(until=1)
    assert net.neurons[-1].activation == ns.LIF(tau=count)


def long_delay(count):
    net = ns.Network()
    b, c = net.add_neuron("b", "tanh", 0.1), net.add_neuron("c")
    net.connect(b, b, -2, 1)
    net.connect(b, c, 1, count // 2)
    sim = ns.Simulation(net)
    for step in range(count):
        c.bias = step
        sim.run(until=step + 1)


@pytest.mark.parametrize("job", [rows, different_models, long_delay])
def test_work_is_linear(job):
    assert lines_run(job, 400) < 4.4 * lines_run(job, 100)


def test_reading_a_trace_at_each_step_does_not_copy_it():
    net = ns.Network()
    net.connect(beat := net.add_neuron("beat", "sign"), beat, -1, delay=1)
    sim, places = ns.Simulation(net), set()
    for step in range(1, 1000):
        sim.run(until=step)
        places.add(len(sim.trace.changes.base))
    assert len(sim.trace) == 999 and len(places) < 15


def test_bulk_edits_take_bounded_memory(tmp_path):
    net = ns.Network("spiking")
    cells = net.add_group("cells", 100, bias=1.5)
    synapses, sim = net.connect(cells, cells, 0.01, 1), ns.Simulation(net)
    sim.run(until=1)
    tracemalloc.start()
    for step in range(2, 300):
        synapses.weight = synapses.weight * 0.999
        sim.run(until=step)
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    first, last = sim.trace.edits[0], sim.trace.edits[-1]
    assert used < 40e6 and np.array_equal(last.new, synapses.weight) and first.old is None
    assert repr(first) == "<Edit at 1: set weight of 10,000 synapses>"
    assert ns.to_html(sim.trace, tmp_path / "page.html").exists()


@pytest.mark.parametrize(
    "build",
    [
        lambda: ns.lenet((1000, 1000, 3)),
        lambda: ns.mlp([20_000, 20_000, 20_000]),
        lambda: ns.lstm(10_000, 10_000),
        lambda: ns.perceptron(10**6, 1000),
        lambda: ns.sweep(dict, {"x": range(10**9)}),
        lambda: ns.sweep(dict, {"x": range(10**30), "y": range(9)}),
    ],
)
def test_what_is_too_large_is_refused_before_it_is_built(build):
    tracemalloc.start()
    with pytest.raises(TooLargeError):
        build()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 50e6
