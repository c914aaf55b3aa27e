"""What simulations need of a SimPy environment beyond its public calls.

This is the only module that touches SimPy's private names.
"""

import heapq
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import simpy
from simpy.core import StopSimulation
from simpy.events import URGENT, EventPriority

from neurosim.engine import kernels
from neurosim.errors import NeurosimError
from neurosim.interrupts import uninterrupted

LAST = EventPriority(2)  # at any one time, users' processes act before neurons do
REAL_TIME_LEAD = 0.02  # seconds: how far a kernel may get ahead of a real-time environment


class Alarm(simpy.Event):
    """A timeout for an exact time, with a priority. Once it has rung, it can be set again."""

    _ok, _value = True, None

    def set(self, time: float, ring: Callable[[Any], None], priority: EventPriority = LAST) -> None:
        self.callbacks, self.time = [ring], time
        heapq.heappush(self.env._queue, (time, priority, next(self.env._eid), self))

    def cancel(self) -> None:
        self.callbacks = []
        if len(self.env._queue) < 100:  # in a longer queue it is cheaper to let it ring unheard
            _drop(self.env, self)


class Member(Protocol):
    """A simulation, as its driver sees it."""

    def _before_run(self) -> None: ...
    def _after_run(self) -> None: ...
    def _is_resting(self) -> bool: ...


class Driver:
    """Knows whether an environment is being run, and so whether anyone can look in meanwhile.

    Between calls of `env.step()` the caller may do anything, so no kernel may get ahead. Within
    `sim.run` or `env.run`, which this wraps, nothing can happen before the next event.
    """

    def __init__(self, env: simpy.Environment) -> None:
        self.env, self.queue = env, env._queue
        self.members: list[Member] = []  # which live as long as the environment
        self.is_running = False
        self.end = math.inf  # of the run
        self.awaits_end = False  # whether the run is to reach it, even if all is at rest
        self.lead = 0.0  # how far ahead a kernel may go
        self._simpy_run = env.run
        vars(env).update(run=self._run, neurosim=self)
        if isinstance(env, simpy.rt.RealtimeEnvironment):
            _excuse_loading(env)

    @classmethod
    def of(cls, env: simpy.Environment) -> "Driver":
        return vars(env).get("neurosim") or cls(env)

    @contextmanager
    def running(
        self, end: float = math.inf, awaits_end: bool = False, ahead: bool = True
    ) -> Iterator[None]:
        """Step the environment inside this. Ctrl-C then takes effect between two events."""
        if self.is_running:
            raise NeurosimError(
                "This environment is already running. A process waits by yielding env.timeout(...)."
            )
        factor = getattr(self.env, "factor", None)  # a real-time one must be stoppable as it sleeps
        with _between_events(self.env) if factor is None else _freely():
            try:
                self.is_running, self.end, self.awaits_end = True, end, awaits_end
                self.lead = 0 if not ahead else REAL_TIME_LEAD / factor if factor else math.inf
                for member in self.members:
                    member._before_run()
                yield
            finally:
                self.is_running, self.end, self.awaits_end, self.lead = False, math.inf, False, 0
                for member in self.members:
                    member._after_run()

    def _run(self, until: Any = None) -> Any:
        """`env.run`. If it is cut short, its end does not stay behind to stop a later run."""
        with self.running():
            try:
                return self._simpy_run(until)
            except BaseException:
                for event in [until, *(entry[3] for entry in self.queue)]:
                    if StopSimulation.callback in (getattr(event, "callbacks", None) or ()):
                        event.callbacks.remove(StopSimulation.callback)
                        if event is not until:
                            _drop(self.env, event)
                raise

    def is_awaited(self) -> bool:
        """Whether anything is still to happen, other than updates of networks that are at rest."""
        return self.awaits_end or len(self.queue) > sum(m._is_resting() for m in self.members)

    def has_processes(self) -> bool:
        return any(event.callbacks and not isinstance(event, Alarm) for *_, event in self.queue)

    def skip_to(self, time: float) -> float:
        """Move the clock on, to a time before the next event. Returns where it then stands."""
        if time > self.env._now:
            self.env._now = time
        return self.env._now

    def wait_until(self, time: float) -> None:
        """Like `skip_to`, but in real time if that is how the environment runs."""
        if time > self.env.now and hasattr(self.env, "factor"):
            (alarm := Alarm(self.env)).set(time, lambda _: None, URGENT)
            try:
                self.env.step()
            finally:
                alarm.cancel()
        self.skip_to(time)


def _drop(env: simpy.Environment, event: simpy.Event) -> None:
    for entry in [entry for entry in env._queue.copy() if entry[3] is event]:
        env._queue.remove(entry)
        heapq.heapify(env._queue)


@contextmanager
def _between_events(env: simpy.Environment) -> Iterator[None]:
    """A signal that came inside a process would end it for good, so it becomes the next event."""
    alarm = Alarm(env)

    def set_alarm() -> None:
        alarm.set(env.now, lambda _: uninterrupted.release(), EventPriority(-2))

    with uninterrupted:
        if uninterrupted.depth == 1:  # or else this run is part of something larger
            uninterrupted.on_signal = set_alarm
        try:
            yield
        finally:
            if uninterrupted.on_signal is set_alarm:
                uninterrupted.on_signal = None
            if alarm.callbacks:
                alarm.cancel()


@contextmanager
def _freely() -> Iterator[None]:
    yield


def _excuse_loading(env: simpy.rt.RealtimeEnvironment) -> None:
    """Stop the real-time clock until the first step, and while code is imported or compiled."""
    simpy_step, began = env.step, env.now > env.env_start

    def step() -> None:
        nonlocal began
        if not began:
            env.sync()
        loaded = len(sys.modules), kernels.compiling.NOTICE.count
        simpy_step()
        began = env.now > env.env_start
        if loaded != (len(sys.modules), kernels.compiling.NOTICE.count):
            env.real_start = time.monotonic() - (env.now - env.env_start) * env.factor

    _ = kernels.compiling
    vars(env)["step"] = step
