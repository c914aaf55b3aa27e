"""Ctrl-C waits for a moment at which nothing is half done.

Python raises KeyboardInterrupt between any two instructions: after a kernel has moved a network on,
say, but before the trace has been told. Inside `with uninterrupted:` it waits for the end.
"""

import _signal  # type: ignore[import-not-found]  # `signal` is ten times slower, making enums
import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

SIGNALS = [sign.value for sign in signal.Signals if sign.name in ("SIGINT", "SIGTERM", "SIGALRM")]
PATIENCE = 0.5  # seconds. A user's own code that takes longer than this is interrupted after all.
LIBRARIES = sys.stdlib_module_names | {"numba", "numpy", "networkx", "scipy"}

# A kernel cannot be interrupted, so it returns after about this many multiplications in vectors.
WORK_PER_CALL = 1_000_000_000
SCATTERED = 20  # what one costs that stands alone, in a loop over synapses or events


def jobs_per_call(work: float) -> int:
    """How many jobs a kernel may be given at once, if each is so much work."""
    return 1 + int(WORK_PER_CALL / (work + 1))


class Uninterrupted(threading.local):
    """Holds back the signals that have Python handlers. Blocks may be nested."""

    def __init__(self) -> None:
        self.depth = 0
        self.on_signal: Callable[[], None] | None = None  # it may arrange an early `release`
        self._held: int | None = None
        self._since = 0.0
        self._handlers: dict[int, Any] = {}
        self._mine = self._hold
        # Only the main thread is ever interrupted.
        self._signals = SIGNALS if threading.current_thread() is threading.main_thread() else []

    def __enter__(self) -> None:
        if not self.depth:
            for number in self._signals:
                if callable(handler := _signal.getsignal(number)) and handler is not self._mine:
                    self._handlers[number] = handler
                    _signal.signal(number, self._mine)
        self.depth += 1

    def __exit__(self, *_: object) -> None:
        self.depth -= 1
        if not self.depth:
            for number, handler in self._handlers.items():
                if _signal.getsignal(number) is self._mine:
                    _signal.signal(number, handler)
            if self._held:
                self.release()

    def release(self, frame: FrameType | None = None) -> None:
        """Let a signal that is being held take effect now."""
        if number := self._held:
            self._held = None
            self._handlers[number](number, frame)

    def _hold(self, number: int, frame: FrameType | None) -> None:
        if not self._held:
            self._held, self._since = number, time.monotonic()
            if self.on_signal:
                self.on_signal()
            _thread.start_new_thread(self._remind, (vars(self), number))
        if not self.depth or (time.monotonic() - self._since > PATIENCE and _in_own_code(frame)):
            self.release(frame)

    @staticmethod
    def _remind(state: dict[str, Any], number: int) -> None:
        """From another thread, send the signal again for as long as it is held."""
        since = state["_since"]
        time.sleep(PATIENCE)
        while state["_held"] and state["_since"] == since:
            _thread.interrupt_main(signal.Signals(number))
            time.sleep(0.1)


def _in_own_code(frame: FrameType | None) -> bool:
    """Whether the last thing that neurosim or SimPy called is a function of the user's."""
    called = "sys"
    while frame:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package in ("neurosim", "simpy"):
            break
        called, frame = package, frame.f_back
    return called not in LIBRARIES


uninterrupted = Uninterrupted()
