"""The innermost loops of matrix products, with their sums held in vector registers.

BLAS copies its operands into a layout of its own at each call, which costs as much as a small
product does. numba cannot be talked into this loop either, so it is spelt out for the compiler.
"""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from neurosim.engine.randomness import LANES

_CPU = binding.get_host_cpu_features()
REGISTER_BYTES = 64 if _CPU.get("avx512f") else 32 if _CPU.get("avx") else 16


def tile(height: int, registers: int) -> Any:
    """Make `add_tile(c, x, y, strides, sizes)`, for up to `height` rows of so many registers:

        c[:rows, :columns] += x[:rows, :depth] @ y[:depth, :columns]

    `sizes` is (rows, columns, depth). The arrays give only each matrix's first element. `strides`
    is the distance between c's rows, x's rows, x's columns and y's rows.
    """

    @intrinsic
    def add_tile(_: Any, c: Any, x: Any, y: Any, strides: Any, sizes: Any) -> Any:
        def build(context: Any, code: Any, signature: Any, arguments: Any) -> None:
            starts = (
                context.make_array(kind)(context, code, array).data
                for kind, array in zip((c, x, y), arguments, strict=False)
            )
            numbers = (
                *cgutils.unpack_tuple(code, arguments[3]),
                *cgutils.unpack_tuple(code, arguments[4]),
            )
            vectors = _Vectors(
                code, context.get_data_type(c.dtype), c.dtype.bitwidth, registers, numbers[5]
            )
            _write_tile(code, vectors, height, *starts, *numbers)

        return types.void(
            c, x, y, types.UniTuple(types.intp, 4), types.UniTuple(types.intp, 3)
        ), build

    return add_tile


def _write_tile(
    code: Any, vectors: "_Vectors", height: int, c: Any, x: Any, y: Any, *numbers: Any
) -> None:
    c_row, x_row, x_column, y_row, rows, _, depth = numbers

    def at(start: Any, index: Any, stride: Any) -> Any:
        return code.gep(start, [code.mul(index, stride)])

    wanted = [code.icmp_signed("<", rows.type(i), rows) for i in range(height)]
    # A row past the last one repeats the first, and is not stored.
    xs = [code.select(wanted[i], at(x, rows.type(i), x_row), x) for i in range(height)]
    sums = [cgutils.alloca_once_value(code, vectors.kind(None)) for _ in xs]
    with code.if_else(vectors.is_full) as branches:
        for branch, full in zip(branches, (True, False), strict=True):
            with branch:
                with cgutils.for_range(code, depth) as loop:
                    row = vectors.load(at(y, loop.index, y_row), full)
                    for start, total in zip(xs, sums, strict=True):
                        factor = vectors.repeat(code.load(at(start, loop.index, x_column)))
                        product = code.fmul(factor, row, flags=["contract"])
                        code.store(code.fadd(code.load(total), product, flags=["contract"]), total)
                for i, total in enumerate(sums):
                    with code.if_then(wanted[i]):
                        place = at(c, rows.type(i), c_row)
                        vectors.store(
                            code.fadd(vectors.load(place, full), code.load(total)), place, full
                        )


@intrinsic
def weigh_rows(_: Any, out: Any, weights: Any, which: Any, rows: Any) -> Any:
    """out[:] = weights @ rows[which], where `rows` holds small whole numbers, `LANES` to a row."""

    def build(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        sums, factors, places, table = (
            context.make_array(kind)(context, code, array)
            for kind, array in zip(signature.args, arguments, strict=True)
        )
        registers = LANES * out.dtype.bitwidth // 8 // REGISTER_BYTES
        vectors = _Vectors(
            code, context.get_data_type(out.dtype), out.dtype.bitwidth, registers, sums.nitems
        )
        row = ir.VectorType(context.get_data_type(rows.dtype), LANES).as_pointer()
        total = cgutils.alloca_once_value(code, vectors.kind(None))
        with cgutils.for_range(code, factors.nitems) as loop:
            place, factor = (
                code.load(code.gep(array.data, [loop.index])) for array in (places, factors)
            )
            states = code.load(code.gep(code.bitcast(table.data, row), [place]), align=1)
            product = code.fmul(
                vectors.repeat(factor), code.sitofp(states, vectors.kind), flags=["contract"]
            )
            code.store(code.fadd(code.load(total), product, flags=["contract"]), total)
        vectors.store(code.load(total), sums.data, full=True)

    return types.void(out, weights, which, rows), build


class _Vectors:
    """Loads and stores of a row of numbers that, unless it is full, stops after `count`."""

    def __init__(self, code: Any, number: Any, bits: int, registers: int, count: Any) -> None:
        self.code, self.lanes = code, registers * REGISTER_BYTES * 8 // bits
        self.kind, self.name = ir.VectorType(number, self.lanes), f"v{self.lanes}f{bits}.p0"
        self.is_full = code.icmp_signed(">=", count, count.type(self.lanes))
        counts = self.repeat(code.trunc(count, cgutils.int32_t))
        self.mask = code.icmp_signed("<", counts.type(list(range(self.lanes))), counts)

    def repeat(self, value: Any) -> Any:
        one = self.code.insert_element(
            ir.VectorType(value.type, self.lanes)(None), value, cgutils.int32_t(0)
        )
        return self.code.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, self.lanes)(None))

    def load(self, place: Any, full: bool) -> Any:
        place = self.code.bitcast(place, self.kind.as_pointer())
        if full:
            return self.code.load(place, align=4)
        return self._masked(
            "load", self.kind, place, cgutils.int32_t(4), self.mask, self.kind(None)
        )

    def store(self, vector: Any, place: Any, full: bool) -> None:
        place = self.code.bitcast(place, self.kind.as_pointer())
        if full:
            self.code.store(vector, place, align=4)
        else:
            self._masked("store", ir.VoidType(), vector, place, cgutils.int32_t(4), self.mask)

    def _masked(self, action: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        name = f"llvm.masked.{action}.{self.name}"
        return self.code.call(
            cgutils.get_or_insert_function(self.code.module, kind, name), arguments
        )
