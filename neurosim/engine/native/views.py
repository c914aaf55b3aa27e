"""Views of contiguous arrays inside a kernel, for free: NumPy's own check and count too much.

These are numba intrinsics, so they speak to the compiler. What each gives is in its docstring.
Nothing is checked, and the array must outlive the view.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array


def _view(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    size = context.get_constant(
        types.intp, context.get_abi_sizeof(context.get_data_type(kind.dtype))
    )
    strides = [size]
    for side in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], side))
    view = context.make_array(kind)(context, builder)
    return populate_array(view, data, shape, strides, size, meminfo=None)._getvalue()


@intrinsic
def flat(_: Any, array: Any) -> Any:
    """array.ravel()"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = context.make_array(array)(context, builder, arguments[0])
        return _view(context, builder, signature.return_type, given.data, [given.nitems])

    return array.copy(ndim=1)(array), build


@intrinsic
def shaped(_: Any, array: Any, shape: Any) -> Any:
    """array.ravel()[: prod(shape)].reshape(shape)"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        sides = cgutils.unpack_tuple(builder, arguments[1])
        return _view(context, builder, signature.return_type, data, sides)

    return array.copy(ndim=len(shape))(array, types.UniTuple(types.intp, len(shape))), build


@intrinsic
def part(_: Any, array: Any, start: Any, count: Any) -> Any:
    """array[start : start + count]"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given, offset = context.make_array(array)(context, builder, arguments[0]), arguments[1]
        others = cgutils.unpack_tuple(builder, given.shape)[1:]
        for side in others:
            offset = builder.mul(offset, side)
        return _view(
            context, builder, array, builder.gep(given.data, [offset]), [arguments[2], *others]
        )

    return array(array, types.intp, types.intp), build
