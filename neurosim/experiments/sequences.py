"""Sequences of numbers to learn from: the adding problem, and a chaotic series to forecast."""

from __future__ import annotations

import numpy as np

from neurosim.checks import Array, Seed, check_count


def adding_problem(count: int, length: int = 100, seed: Seed = None) -> tuple[Array, Array]:
    """Add the two marked values of a long sequence (Hochreiter and Schmidhuber 1997).

    X is (count, length, 2): a value from −1 to 1, and a marker. One of the first ten steps is
    marked, and another in the first half. Y is 0.5 + their sum / 4, and is wanted at the last step.
    """
    rng, half = np.random.default_rng(seed), check_count("length", length, least=4) // 2
    rows = np.arange(check_count("count", count))
    X = np.zeros((count, length, 2))
    X[:, :, 0] = rng.uniform(-1, 1, (count, length))
    first, second = rng.integers(min(10, half), size=count), rng.integers(half - 1, size=count)
    second += second >= first  # any step but that one
    X[rows, first, 1] = X[rows, second, 1] = 1
    return X, 0.5 + X.prod(axis=2).sum(axis=1) / 4


def mackey_glass(length: int = 1000, delay: int = 17, every: int = 1) -> Array:
    """A model of blood cell counts (Mackey and Glass 1977), read off `every` units of time.

    dx/dt = 0.2 y / (1 + y¹⁰) − 0.1 x, where y is x at `delay` ago. From 17 on it is chaotic.
    """
    fine, settling = 10, 500  # Euler steps in a unit of time, and the units that are left out
    lag, stride = fine * check_count("delay", delay), fine * check_count("every", every)
    x = [1.2] * (lag + 1)
    for _ in range(fine * settling + stride * check_count("length", length)):
        y = x[-1 - lag]
        x.append(x[-1] + (0.2 * y / (1 + y**10) - 0.1 * x[-1]) / fine)
    return np.array(x[-stride * length :: stride])
