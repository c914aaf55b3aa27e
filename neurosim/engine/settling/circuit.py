"""A settling network as its kernel reads it: for each neuron, the synapses that leave it.

A *branch* is the part of an axon that has one delay. Branch i is neuron i's undelayed one, and the
delayed ones follow. A branch's synapses are run-length coded: a *segment* has consecutive ids and
consecutive targets, so a row of a dense block is one segment, and is added as a vector.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.engine.ties import ties
from neurosim.errors import NeurosimError
from neurosim.graph.storage.blocks import Dense
from neurosim.graph.storage.lookup import PRESENT, SYMMETRIC
from neurosim.graph.storage.models import model_of
from neurosim.graph.storage.tables import Tables
from neurosim.neurons.threshold import fire


class Axons(NamedTuple):
    """What follows from the structure alone."""

    first: Array  # for each branch, its first row of `segments`
    segments: Array  # rows of (first synapse, first target, length)
    sources: Array
    delays: Array
    free: Array  # which neurons update
    present: Array
    all_two_level: bool  # of those that update
    symmetric: bool


class Circuit(NamedTuple):
    """What the kernel needs."""

    first: Array
    segments: Array
    weights: Array
    bias: Array
    low: Array  # the state of a neuron that is off
    tie: Array  # how far rounding may move its summed input
    keeps_ties: bool
    symmetric: bool


def axons(tables: Tables) -> Axons:
    traits, free, size = tables.traits, ~tables.held(), tables.neurons.count
    for neuron in (free & ~traits.sums_inputs).nonzero()[0][:1].tolist():
        raise NeurosimError(
            f"{tables.names[neuron]!r} is a {model_of(tables, neuron)} neuron, "
            "which a settling network cannot run."
        )
    synapses, sources, targets, lengths = map(np.concatenate, zip(*_segments(tables), strict=True))

    delays, branch = tables.delay_of(synapses), sources
    delayed = delays > 0
    delayed_ones, which = np.unique(sources[delayed] + 1j * delays[delayed], return_inverse=True)
    branch[delayed] = size + which
    order = branch.argsort(kind="stable")
    first = branch[order].searchsorted(np.arange(size + len(delayed_ones) + 1))

    flags = tables.synapses["flags"]
    symmetric = not (
        delayed.any()
        or (flags & (PRESENT | SYMMETRIC) == PRESENT).any()
        or _has_loops(tables, synapses, sources, targets, lengths)
    )
    return Axons(
        first,
        np.column_stack(
            [column[order].astype(np.uint32) for column in (synapses, targets, lengths)]
        ),
        np.append(np.arange(size), delayed_ones.real.astype(np.int64)),
        np.append(np.zeros(size), delayed_ones.imag),
        free,
        tables.neurons["present"].copy(),
        bool(traits.two_level[free].all()),
        symmetric,
    )


def delayed_branches(tables: Tables) -> dict[tuple[int, float], int]:
    """The branch for each (source, delay)."""
    wiring, size = tables.from_structure(axons), tables.neurons.count
    pairs = zip(wiring.sources[size:].tolist(), wiring.delays[size:].tolist(), strict=True)
    return {pair: branch for branch, pair in enumerate(pairs, size)}


def circuit(tables: Tables) -> Circuit:
    wiring, weights = tables.from_structure(axons), tables.synapses["weight"]
    bias = tables.neurons["bias"].astype(float)
    low, tie, keeps = tables.traits.low, tables.from_values(ties), tables.keeps_ties
    return Circuit(wiring.first, wiring.segments, weights, bias, low, tie, keeps, wiring.symmetric)


def responses(tables: Tables, inputs: Array, states: Array) -> Array:
    """What two-level neurons in some states make of some inputs at T = 0. Rows are by id."""
    low, tie = tables.traits.low, tables.from_values(ties)
    return fire(inputs, states, low, tie, tables.keeps_ties, 0, 0)


def summed_inputs(tables: Tables, states: Array) -> Array:
    """Every neuron's input, with its bias, in each of some states that have lasted for long."""
    weights = tables.synapses["weight"]
    inputs = np.tile(tables.neurons["bias"].astype(float), (len(states), 1))
    for block in tables.all_blocks():
        if isinstance(block, Dense):
            inputs[:, block.targets] += states.take(block.sources, axis=1) @ block.matrix(weights)
        elif len((listing := block.listing()).ids):
            from scipy.sparse import coo_array

            inputs += states @ coo_array(
                (weights[listing.ids], listing[1:]), (inputs.shape[1],) * 2
            )
    return inputs


def _segments(tables: Tables) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Block by block: the segments' first synapses, sources, first targets and lengths."""
    for block in tables.all_blocks():
        if isinstance(block, Dense) and tables.common_delay(block) is not None:
            starts = np.append(0, (np.diff(block.targets) != 1).nonzero()[0] + 1)
            lengths = np.diff(starts, append=len(block.targets))
            ids, sources, targets = block.cross(np.arange(len(block.sources)), starts)
            yield ids, sources, targets, np.tile(lengths, len(block.sources))
        else:
            ids, sources, targets = tables.present(block.listing())
            yield ids, sources, targets, np.ones(len(ids), np.int64)


def _has_loops(tables: Tables, ids: Array, sources: Array, targets: Array, lengths: Array) -> bool:
    offsets = sources - targets
    loops = (ids + offsets)[(offsets >= 0) & (offsets < lengths)]
    return bool((tables.synapses["flags"][loops] & PRESENT).any())
