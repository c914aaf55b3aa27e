"""Arithmetic on blocks of rows. A row belongs to a neuron, and has a column for each example.

With one example the loop over rows is the one to vectorise, so most functions treat that apart.
"""

from typing import Any

from neurosim.checks import Array
from neurosim.engine.native.compiling import inlined
from neurosim.engine.native.views import flat, shaped


@inlined
def fill(out: Array, value: float) -> None:
    every = flat(out)
    for i in range(len(every)):
        every[i] = value


@inlined
def copy(out: Array, rows: Array) -> None:
    every, given = flat(out), flat(rows)
    for i in range(len(every)):
        every[i] = given[i]


@inlined
def fill_each(out: Array, values: Array) -> None:
    """out[i] = values[i]"""
    if out.shape[1] == 1:
        copy(out, values)
    else:
        for i in range(len(out)):
            fill(out[i], values[i])


@inlined
def add_vector(out: Array, weight: Any, vector: Array) -> None:
    for i in range(len(out)):
        out[i] += weight * vector[i]


@inlined
def dot(left: Array, right: Array) -> Any:
    total = left.dtype.type(0)
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@inlined
def add_weighted(out: Array, weights: Array, rows: Array) -> None:
    """out[i] += weights[i] × rows[i]"""
    if out.shape[1] == 1:
        for i in range(len(out)):
            out[i, 0] += weights[i] * rows[i, 0]
    else:
        for i in range(len(out)):
            add_vector(out[i], weights[i], rows[i])


@inlined
def set_weighted(out: Array, weights: Array, rows: Array) -> None:
    """out[i] = weights[i] × rows[i]"""
    if out.shape[1] == 1:
        for i in range(len(out)):
            out[i, 0] = weights[i] * rows[i, 0]
    else:
        for i in range(len(out)):
            weight = weights[i]
            for b in range(out.shape[1]):
                out[i, b] = weight * rows[i, b]


@inlined
def add_sums(out: Array, rows: Array) -> None:
    """out[i] += Σ rows[i]"""
    if rows.shape[1] == 1:
        add_vector(out, out.dtype.type(1), flat(rows))
    else:
        for i in range(len(rows)):
            total = out.dtype.type(0)
            for b in range(rows.shape[1]):
                total += rows[i, b]
            out[i] += total


@inlined
def add_dots(out: Array, left: Array, right: Array) -> None:
    """out[i] += left[i] · right[i]"""
    if left.shape[1] == 1:
        add_weighted(shaped(out, left.shape), flat(left), right)
    else:
        for i in range(len(left)):
            out[i] += dot(left[i], right[i])
