"""Standardising the columns of a table, so that all weigh alike in learning."""

import numpy as np

from neurosim.checks import Array


def spreads(values: Array, constant: float = 1.0) -> Array:
    """Each column's standard deviation, or `constant` if it varies by no more than rounding."""
    deviations = values.std(axis=0)
    rounding = max(len(values), 100) * np.finfo(float).eps * np.abs(values.mean(axis=0))
    return np.where(deviations > rounding, deviations, constant)
