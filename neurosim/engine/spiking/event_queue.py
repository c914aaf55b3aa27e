"""The events to come, as a binary heap in an array: the kernel's own stand-in for SimPy's queue."""

from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.engine.native.compiling import inlined, shared

ENTRY = np.dtype(
    [("time", "f8"), ("rank", "i8"), ("sent", "f8")]
)  # at one time, low ranks go first


@inlined
def _is_before(time: float, rank: int, other: Any) -> bool:
    return (time < other.time) | ((time == other.time) & (rank < other.rank))


@shared
def push(heap: Array, clock: Any, time: float, rank: int, sent: float) -> None:
    place, clock.count = clock.count, clock.count + 1
    while place and _is_before(time, rank, heap[(place - 1) // 2]):
        heap[place], place = heap[(place - 1) // 2], (place - 1) // 2
    heap[place].time, heap[place].rank, heap[place].sent = time, rank, sent


@shared
def drop_first(heap: Array, clock: Any) -> None:
    clock.count -= 1
    last, place = heap[clock.count], 0
    while 2 * place + 1 < clock.count:
        child = 2 * place + 1
        if child + 1 < clock.count:
            child += _is_before(heap[child + 1].time, heap[child + 1].rank, heap[child])
        if _is_before(last.time, last.rank, heap[child]):
            break
        heap[place], place = heap[child], child
    heap[place] = last
