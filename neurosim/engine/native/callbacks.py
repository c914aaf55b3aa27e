"""The way from a kernel back into Python, for models and rules that a user has written there."""

import ctypes
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np
from llvmlite.binding import add_symbol
from numba import types

from neurosim.checks import Array

_running = threading.local()


@contextmanager
def answering(answer: Callable[[int, int, float, float, float], float]) -> Iterator[None]:
    """While this lasts, `ask_python` in a kernel on this thread calls `answer`.

    An error cannot pass through a kernel. So it waits for the end, and meanwhile all answers are
    NaN.
    """
    outer, failures = getattr(_running, "call", None), list[BaseException]()
    _running.call = answer, failures
    try:
        yield
    finally:
        _running.call = outer
    if failures:
        raise failures[0]


@ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * 2, *[ctypes.c_double] * 3)
def _callback(*question: Any) -> float:
    answer, failures = _running.call
    try:
        return math.nan if failures else answer(*question)
    except BaseException as failure:
        failures.append(failure)
        return math.nan


add_symbol("neurosim_ask_python", ctypes.cast(_callback, ctypes.c_void_p).value)
ask_python = types.ExternalFunction(
    "neurosim_ask_python", types.float64(*[types.int64] * 2, *[types.float64] * 3)
)


def activating(models: Sequence[Any], dtype: np.dtype) -> AbstractContextManager[None]:
    """Answers the flowing kernel, which gives the addresses of some inputs and of their results."""

    def array(address: float, count: float) -> Array:
        memory = (ctypes.c_char * (int(count) * dtype.itemsize)).from_address(int(address))
        return np.frombuffer(memoryview(memory), dtype)

    def answer(
        number: int, backward: int, inputs_at: float, results_at: float, count: float
    ) -> float:
        inputs, results = array(inputs_at, count).tolist(), array(results_at, count)
        if backward:
            results *= [float(models[number].derivative(x)) for x in inputs]
        else:
            results[:] = [float(models[number].function(x)) for x in inputs]
        return 0.0

    return answering(answer)
