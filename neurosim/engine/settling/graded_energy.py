"""What graded neurons add to a settling network's energy: Σ ∫₀ˢ f⁻¹ (Hopfield 1984).

With this term, no update of a neuron with a rising activation f raises the energy.
"""

import numpy as np
from numpy.typing import ArrayLike

from neurosim.graph.storage.tables import Tables
from neurosim.neurons.activation import BUILT_IN, LINEAR, LOGISTIC, RELU, SOFTMAX, TANH


def graded_energy(tables: Tables, ids: ArrayLike, states: ArrayLike) -> float:
    """For some neurons in some states. It is NaN if one has an activation of the user's."""
    from scipy.special import entr

    which, s = np.asarray(ids), np.asarray(states)
    counts = tables.neurons["present"][which] & ~tables.neurons["is_input"][which]
    kinds, s = tables.neurons["activation"][which][counts], s[counts]
    on = np.clip(np.where(kinds == TANH, (1 + s) / 2, s), 0, 1)
    shares = np.select(
        [(kinds == LINEAR) | (kinds == RELU), kinds == LOGISTIC, kinds == TANH, kinds == SOFTMAX],
        [s * s / 2, -entr(on) - entr(1 - on), np.log(2) - entr(on) - entr(1 - on), -entr(on)],
        np.where(kinds < len(BUILT_IN), 0, np.nan),
    )
    return float(shares.sum())
