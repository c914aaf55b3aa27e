"""Sequences of numbers to learn from: the adding problem, and a chaotic series to forecast."""

from __future__ import annotations

import numpy as np

from neurosim.checks import Array, Seed, check_count


def adding_problem(count: int, length: int = 100, seed: Seed = None) -> tuple[Array, Array]:
    """Make long sequences with two marked values to add (Hochreiter and Schmidhuber 1997).

    One of the first ten steps is marked, and another in the first half.

    Parameters
    ----------
    count : int
        The number of sequences.
    length : int, default 100
        The steps in each, at least 4.
    seed : int or numpy.random.Generator, optional
        By default each call differs.

    Returns
    -------
    X : ndarray of shape (count, length, 2)
        At each step, a value from −1 to 1, and a marker of 0 or 1.
    Y : ndarray of shape (count,)
        0.5 + the sum of the marked values / 4. It is wanted at the last step.

    Examples
    --------
    >>> import neurosim as ns
    >>> X, Y = ns.adding_problem(5, length=20, seed=0)
    >>> X.shape, Y.shape
    ((5, 20, 2), (5,))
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
    """Make a series to forecast, from a model of blood cell counts (Mackey and Glass 1977).

    dx/dt = 0.2 y / (1 + y¹⁰) − 0.1 x, where y is x at `delay` ago. It starts from x = 1.2, and the
    first 500 units of time are left out.

    Parameters
    ----------
    length : int, default 1000
        The number of values.
    delay : int, default 17
        In units of time. From 17 on, the series is chaotic.
    every : int, default 1
        The units of time between values.

    Returns
    -------
    ndarray of shape (length,)
        The values of x, which are the same on every call.

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.mackey_glass(200, every=6).shape
    (200,)
    """
    fine, settling = 10, 500  # Euler steps in a unit of time, and the units that are left out
    lag, stride = fine * check_count("delay", delay), fine * check_count("every", every)
    x = [1.2] * (lag + 1)
    for _ in range(fine * settling + stride * check_count("length", length)):
        y = x[-1 - lag]
        x.append(x[-1] + (0.2 * y / (1 + y**10) - 0.1 * x[-1]) / fine)
    return np.array(x[-stride * length :: stride])
