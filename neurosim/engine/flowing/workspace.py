"""The arrays that the flowing kernel works in, and the network's past as rows of them."""

import math
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.engine import kernels
from neurosim.engine.flowing.plan import Plan
from neurosim.engine.ties import ties
from neurosim.engine.trace import changes_of
from neurosim.errors import TooLargeError
from neurosim.graph.storage.columns import aligned_zeros
from neurosim.graph.storage.tables import Tables
from neurosim.neurons import BUILT_IN

MAX_BYTES = 8_000_000_000
NOTHING = nullcontext()


class Numbers(NamedTuple):
    """A network's own columns, or gradients laid out like them."""

    weights: Array
    bias: Array
    state: Array
    ties: Array


class Work(NamedTuple):
    """Flat buffers, which the kernel shapes as (time, neuron, example)."""

    values: Array
    summed: Array
    errors: Array
    wanted: Array
    scratch: Array
    examples: Array  # room for one number for each
    squares: Array  # of the values and the weights; empty unless second derivatives are wanted
    keeps: bool  # whether every summed input and delta is kept for reading


def numbers(tables: Tables) -> Numbers:
    own = tables.from_structure(_columns)
    return own._replace(ties=tables.from_values(ties)) if len(own.ties) else own


def _columns(tables: Tables) -> Numbers:
    neurons = tables.neurons
    ties_to_come = np.zeros(int(tables.traits.two_level.any()))  # they follow from the weights
    return Numbers(tables.synapses["weight"], neurons["bias"], neurons["state"], ties_to_come)


def workspace(
    tables: Tables,
    plan: Plan,
    times: int,
    width: int,
    *,
    backward: bool = False,
    keeps: bool = False,
) -> Work:
    dtype, slab = tables.dtype, tables.neurons.count * width
    sizes = (
        (plan.memory + times) * slab,
        times * slab if keeps or (backward and len(tables.models) > len(BUILT_IN)) else 0,
        (plan.memory + (times if keeps else 1)) * slab if backward else 0,
        times * len(plan.outputs) * width,
        plan.room * width,
    )
    if (needed := sum(sizes) * dtype.itemsize) > MAX_BYTES:
        raise TooLargeError(
            f"{width:,} examples of {times:,} steps on {tables.neurons.count:,} neurons would need "
            f"{needed / 1e9:,.0f} GB at once; the limit is {MAX_BYTES / 1e9:g} GB. "
            "Pass fewer at a time."
        )
    values, summed, errors, wanted, scratch = (aligned_zeros(size, dtype) for size in sizes)
    return Work(values, summed, errors, wanted, scratch, np.arange(width), scratch[:0], keeps)


class Spares(dict[tuple[int, int], Work]):
    """Small workspaces for reuse, since making one takes longer than running one example."""

    def __init__(self, tables: Tables) -> None: ...

    def keep(self, times: int, work: Work) -> None:
        if len(work.values) < 100_000 and len(self) < 8:
            self[times, len(work.examples)] = work


def widest(tables: Tables, times: int) -> int:
    """How many examples to take at once: enough to fill the registers, but not the memory."""
    width = min(256, 16_000_000 // (max(times, 1) * max(tables.neurons.count, 1)))
    return width - width % 16 or max(width, 1)


def own_activations(tables: Tables) -> AbstractContextManager[None]:
    """Wraps a kernel call, so that it can reach activations that are written in Python."""
    if len(tables.models) == len(BUILT_IN):
        return NOTHING
    return kernels.callbacks.activating(tables.models, tables.dtype)


def read_past(tables: Tables, step: float, memory: int) -> Array:
    """Every neuron's state at each of the `memory` steps before one."""
    changes = tables.past.since(step - memory - tables.past.now)[::-1]
    # A change says what its neuron's state was in the last step before it, and back from there.
    rows = np.minimum(np.ceil(changes["time"] - step + memory).astype(int), memory) - 1
    known = np.full((memory + 1, tables.neurons.count), np.nan)
    known[np.maximum(rows, -1), changes["neuron"]] = changes["old"]
    known[-1] = tables.neurons["state"]
    places = np.where(np.isnan(known), memory, np.arange(memory + 1)[:, None])
    return np.take_along_axis(known, np.minimum.accumulate(places[::-1])[:0:-1], axis=0)


def write_past(tables: Tables, states: Array) -> None:
    """Make the rows of `states` those of the steps just gone, and the last the state."""
    past, step = tables.past, next_step(tables)
    rows, neurons = (states[1:] != states[:-1]).nonzero()
    times = step - len(states) + rows + 1
    past.replace(changes_of(times, neurons, 0, states[rows, neurons], 0, 0))
    past.waiting.clear()
    past.closing = False
    tables.neurons["state"][:] = states[-1] * tables.neurons["present"]


def next_step(tables: Tables) -> int:
    tables.past.now = tables.now
    return math.ceil(tables.past.earliest)
