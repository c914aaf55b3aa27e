"""The three matrix products of a dense block: forward, backward, and for the weights' gradient.

`matrix` is the block's first row of weights, and each next source's row is `stride` further on.
"""

from neurosim.checks import Array
from neurosim.engine.flowing import rows
from neurosim.engine.native.compiling import inlined, shared
from neurosim.engine.native.tiles import REGISTER_BYTES, tile
from neurosim.engine.native.views import flat, part, shaped

HEIGHT = 8 if REGISTER_BYTES == 64 else 6  # as many rows as there are registers for
DEPTH = 256  # as much of y as stays in the fastest cache
_add_tile, _add_strip = tile(HEIGHT, 2), tile(1, 8)


@shared
def add_product(
    c: Array, x: Array, y: Array, strides: tuple[int, ...], sizes: tuple[int, ...]
) -> None:
    """c += x @ y, tile by tile. The arguments are those of a tile, but of any size."""
    (c_row, x_row, x_column, y_row), (height, width, depth) = strides, sizes
    lanes = 2 * REGISTER_BYTES // c.itemsize
    for k in range(0, depth, DEPTH):
        for i in range(0, height, HEIGHT):
            for j in range(0, width, lanes):
                _add_tile(
                    part(c, i * c_row + j, 1),
                    part(x, i * x_row + k * x_column, 1),
                    part(y, k * y_row + j, 1),
                    strides,
                    (height - i, width - j, min(DEPTH, depth - k)),
                )


@inlined
def add_forward(inputs: Array, matrix: Array, stride: int, signals: Array) -> None:
    """inputs += matrixᵀ signals"""
    (targets, width), sources = inputs.shape, len(signals)
    if width > 1:
        add_product(
            flat(inputs),
            matrix,
            flat(signals),
            (width, 1, stride, width),
            (targets, width, sources),
        )
        return
    for i in range(0, sources, 16):
        for j in range(0, targets, 8 * REGISTER_BYTES // inputs.itemsize):
            _add_strip(
                part(inputs, j, 1),
                part(signals, i, 1),
                part(matrix, i * stride + j, 1),
                (0, 0, 1, stride),
                (1, targets - j, min(16, sources - i)),
            )


@inlined
def add_backward(errors: Array, matrix: Array, stride: int, deltas: Array) -> None:
    """errors += matrix deltas"""
    (sources, width), targets = errors.shape, len(deltas)
    if width > 1:
        add_product(
            flat(errors), matrix, flat(deltas), (width, stride, 1, width), (sources, width, targets)
        )
        return
    for i in range(sources):
        errors[i, 0] += rows.dot(flat(deltas), part(matrix, i * stride, targets))


@inlined
def add_outer(matrix: Array, stride: int, signals: Array, transposed: Array) -> None:
    """matrix += signals deltasᵀ, given the deltas as `transpose` leaves them."""
    (sources, width), targets = signals.shape, transposed.shape[1]
    if width == 1:
        for i in range(sources - 1, -1, -1):  # the last rows are still in the cache
            if signals[i, 0] != 0:
                rows.add_vector(part(matrix, i * stride, targets), signals[i, 0], flat(transposed))
        return
    add_product(
        matrix,
        flat(signals),
        flat(transposed),
        (stride, width, 1, targets),
        (sources, targets, width),
    )


@shared
def transpose(scratch: Array, deltas: Array) -> None:
    targets, width = deltas.shape
    if width == 1:
        rows.copy(shaped(scratch, deltas.shape), deltas)
        return
    transposed, whole = shaped(scratch, (width, targets)), targets - targets % 8
    for i in range(0, whole, 8):
        for b in range(width):
            for k in range(8):
                transposed[b, i + k] = deltas[i + k, b]
    for i in range(whole, targets):
        for b in range(width):
            transposed[b, i] = deltas[i, b]
