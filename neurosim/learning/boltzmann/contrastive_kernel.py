"""Contrastive divergence, many batches to a call."""

from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.engine.flowing import matrices, rows
from neurosim.engine.native.compiling import in_place, shared
from neurosim.engine.native.views import flat, shaped
from neurosim.engine.randomness import uniform32
from neurosim.engine.thermal import block_gibbs


@shared
def _add_correlations(machine: Any, work: Any, visible: Array, hidden: Array, rate: float) -> None:
    """Add rate × the mean of v h to each weight, and the same of v or h to each bias, if free."""
    width, step = visible.shape[1], visible.dtype.type(rate / visible.shape[1])
    block_gibbs.mean_states(hidden, machine.low)
    transposed = shaped(work.scratch, (width, len(hidden)))
    for b in range(width):
        for j in range(len(hidden)):
            transposed[b, j] = step * hidden[j, b]
        for j in range(len(hidden)):
            machine.hidden_bias[j] += work.free_hidden[j] * transposed[b, j]
    for i in range(len(visible)):
        total = visible.dtype.type(0)
        for b in range(width):
            total += visible[i, b]
        machine.visible_bias[i] += work.free_visible[i] * step * total
    matrices.add_outer(flat(machine.weights), len(hidden), visible, transposed)


@in_place
def contrast(
    machine: Any, work: Any, data: Array, examples: Array, rates: Array, k: int, persistent: bool
) -> None:
    """For each batch: Δw = rate × (⟨v h⟩ of the data − ⟨v h⟩ after k steps of block Gibbs).

    The steps start from the data, or with `persistent` from where the last batch's ended.
    """
    (seen, unseen), most, low = machine.weights.shape, work.chains.shape[1], machine.low
    for batch in range(len(rates)):
        chosen = examples[batch * most : (batch + 1) * most]
        width, count = len(chosen), most if persistent else len(chosen)
        visible, hidden = shaped(work.visible, (seen, width)), shaped(work.hidden, (unseen, width))
        fantasy, chains = shaped(work.fantasy, (seen, count)), shaped(work.chains, (unseen, count))
        for b in range(width):
            for i in range(seen):
                visible[i, b] = data[chosen[b], i]
        pixels, key, used = flat(visible), work.stream[0], np.int64(work.stream[1])
        for i in range(len(pixels) * work.grey):  # a grey pixel is a chance of being on
            pixels[i] = 1 if low + (1 - low) * uniform32(key, used + i) < pixels[i] else low
        work.stream[1] = used + len(pixels)
        block_gibbs.hidden_inputs(machine, visible, hidden)
        if not persistent:
            rows.copy(chains, hidden)
        for _ in range(k):
            block_gibbs.step(machine, fantasy, chains, 1.0, work.stream)
        _add_correlations(machine, work, visible, hidden, rates[batch])
        rows.copy(shaped(work.hidden, chains.shape), chains)
        _add_correlations(machine, work, fantasy, shaped(work.hidden, chains.shape), -rates[batch])
        for place in range(len(work.fixed)):  # frozen and missing synapses go back
            flat(machine.weights)[work.fixed[place]] = work.fixed_weights[place]
