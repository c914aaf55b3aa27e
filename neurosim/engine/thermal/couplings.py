"""A symmetric network of two-level neurons, with its weights as a CSR matrix.

Only such a network has an energy that fixes how likely each state is.
"""

from typing import NamedTuple

import numpy as np

from neurosim.checks import Array
from neurosim.engine.ties import ties
from neurosim.errors import NeurosimError
from neurosim.graph.storage.blocks import SYMMETRIC
from neurosim.graph.storage.tables import Tables


class Couplings(NamedTuple):
    first: Array  # for each id, the first of its incoming synapses in `sources` and `weights`
    sources: Array
    weights: Array
    weights32: Array
    rounding: Array  # twice the most by which an input summed in float32 can be off
    bias: Array
    low: Array
    tie: Array
    keeps_ties: bool
    free: Array  # the ids of the neurons that update


def couplings(tables: Tables) -> Couplings:
    from scipy.sparse import csr_array

    size, (ids, sources, targets) = tables.neurons.count, tables.listing()
    weights = tables.synapses["weight"][ids].astype(float, copy=False)
    free = np.flatnonzero(~tables.held())
    matrix = csr_array(
        (weights, (targets.astype(np.int32), sources.astype(np.int32))), (size, size)
    )

    def refuse(neurons: Array, problem: str) -> None:
        for neuron in neurons[:1]:
            raise NeurosimError(
                f"This network has no Boltzmann distribution: {tables.names[neuron]!r} {problem}."
            )

    if not tables.schedule.has_energy:
        raise NeurosimError(f"This needs a settling network, not a {tables.schedule} one.")
    graded = ~tables.traits.two_level & tables.neurons["present"]
    refuse(np.flatnonzero(graded), "is not a sign or step neuron")
    refuse(targets[(sources == targets) & (weights != 0)], "has a synapse onto itself")
    if tables.longest_delay:
        refuse(targets[tables.delay_of(ids) > 0], "has a delayed synapse")
    if not (tables.synapses["flags"][ids] & SYMMETRIC).all():
        refuse((matrix != matrix.T).nonzero()[0], "has a synapse that differs from its reverse")

    bias = tables.neurons["bias"].astype(float)
    strength = np.bincount(targets, np.abs(weights), size)
    weights, first = matrix.data, matrix.indptr.astype(np.int64)
    single = np.clip(weights, -1e30, 1e30).astype(np.float32)
    rounding = np.where(
        strength < 1e30, 2 * (np.diff(first) + 1) * (strength * 2.0**-24 + 1e-44), np.inf
    )
    if strength.max(initial=0) < 2**24 and not (weights % 1).any():
        rounding[:] = 0  # such whole numbers add exactly
    sources = matrix.indices.astype(np.int32, copy=False)
    low, tie = tables.traits.low, tables.from_values(ties)
    return Couplings(
        first, sources, weights, single, rounding, bias, low, tie, tables.keeps_ties, free
    )


def rms_inputs(wired: Couplings) -> Array:
    """For each free neuron, half of what its flip typically costs in a random state."""
    half_gaps, owners = (1 - wired.low) / 2, np.arange(len(wired.bias)).repeat(np.diff(wired.first))
    variances = np.bincount(
        owners, (wired.weights * half_gaps[wired.sources]) ** 2, len(wired.bias)
    )
    return (half_gaps * np.where(variances > 0, np.sqrt(variances), np.abs(wired.bias)))[wired.free]


def random_states(
    tables: Tables, count: int, rng: np.random.Generator, dtype: type = float
) -> Array:
    """Rows of fair coin tosses, by id. Held neurons keep their states."""
    held, state, low = tables.held(), tables.neurons["state"], tables.traits.low
    for neuron in np.flatnonzero(held & tables.neurons["present"] & (state != 1) & (state != low))[
        :1
    ]:
        raise NeurosimError(
            f"{tables.names[neuron]!r} is clamped at {state[neuron]:g}, "
            f"but its levels are {low[neuron]:g} and 1."
        )
    states = np.where(
        rng.integers(2, size=(count, len(low)), dtype=bool), dtype(1), low.astype(dtype)
    )
    states[:, held] = state[held]
    return states
