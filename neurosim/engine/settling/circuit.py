"""A settling network as its kernel reads it: for each neuron, the synapses that leave it.

A *branch* is the part of an axon that has one delay. Branch i is neuron i's undelayed one, and the
delayed ones follow. A branch's synapses are run-length coded: a *segment* has consecutive ids and
consecutive targets, so a row of a dense block is one segment, and is added as a vector.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.engine.ties import corrections_of, ties
from neurosim.errors import NeurosimError
from neurosim.graph.storage.blocks import PRESENT, SYMMETRIC, Dense, Listing
from neurosim.graph.storage.models import model_of
from neurosim.graph.storage.tables import Tables
from neurosim.neurons.threshold import energy_share, fire

NO_FACTORS = np.zeros((0, 0))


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
    # With W = scale × F Fᵀ, the inputs end in the sums scale × Fᵀs, and `weights` are corrections.
    factors: Array
    scale: float
    diagonal: Array  # of that product, which is no synapse

    def memory(self, runs: int) -> Array:
        """For each run: the signals last heard, the summed inputs and a marked state, at rest."""
        memory = np.zeros((runs, 3, len(self.first) - 1 + self.factors.shape[1]))
        memory[:, 1, : len(self.bias)] = self.bias
        return memory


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

    symmetric = bool(tables.synapses.factors) or not (
        delayed.any()
        or (tables.synapses["flags"] & (PRESENT | SYMMETRIC) == PRESENT).any()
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
    wiring, bias = tables.from_structure(axons), tables.neurons["bias"].astype(float)
    rest = bias, tables.traits.low, tables.from_values(ties), tables.keeps_ties, wiring.symmetric
    if not (factors := tables.synapses.factors):
        weights = tables.synapses["weight"]
        return Circuit(wiring.first, wiring.segments, weights, *rest, NO_FACTORS, 0.0, bias[:0])
    (_, sources, targets), corrections = tables.from_values(corrections_of)
    segments = np.ones((len(targets), 3), np.uint32)
    segments[:, 0], segments[:, 1] = np.arange(len(targets)), targets
    first, diagonal = sources.searchsorted(np.arange(len(bias) + 1)), tables.from_values(_diagonal)
    return Circuit(first, segments, corrections, *rest, factors.rows, factors.scale, diagonal)


def _diagonal(tables: Tables) -> Array:
    factors: Any = tables.synapses.factors
    return factors.scale * np.einsum("ij,ij->i", factors.rows, factors.rows)


def responses(tables: Tables, inputs: Array, states: Array) -> Array:
    """What two-level neurons in some states make of some inputs at T = 0. Rows are by id."""
    low, tie = tables.traits.low, tables.from_values(ties)
    return fire(inputs, states, low, tie, tables.keeps_ties, 0, 0)


def summed_inputs(tables: Tables, states: Array) -> Array:
    """Every neuron's input, with its bias, in each of some states that have lasted for long."""
    inputs = tables.neurons["bias"].astype(float)[None].repeat(len(states), axis=0)
    if factors := tables.synapses.factors:
        mine, (exceptions, corrections) = (
            states[:, : factors.size],
            tables.from_values(corrections_of),
        )
        inputs[:, : factors.size] += (factors.scale * (mine @ factors.rows)) @ factors.rows.T
        inputs[:, : factors.size] -= mine * tables.from_values(_diagonal)
        return (
            inputs + _sparse_sums(states, corrections, exceptions) if len(corrections) else inputs
        )
    weights = tables.synapses["weight"]
    for block in tables.all_blocks():
        if isinstance(block, Dense):
            inputs[:, block.targets] += states.take(block.sources, axis=1) @ block.matrix(weights)
        elif len((listing := block.listing()).ids):
            inputs += _sparse_sums(states, weights[listing.ids], listing)
    return inputs


def _sparse_sums(states: Array, weights: Array, listing: Listing) -> Array:
    from scipy.sparse import coo_array

    return states @ coo_array((weights, listing[1:]), (states.shape[1],) * 2)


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


def energies_of(tables: Tables, states: Array) -> Array:
    """The energy of two-level neurons, for each row of states by id."""
    pieces = np.array_split(states, 1 + states.size // 1_000_000)
    bias = tables.neurons["bias"]
    return np.concatenate(
        [energy_share(s, summed_inputs(tables, s), bias).sum(axis=1) for s in pieces]
    )
