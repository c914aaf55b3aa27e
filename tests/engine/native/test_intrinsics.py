"""What speaks to the compiler, against NumPy."""

import numba
import numpy as np
import pytest

from neurosim.engine.flowing.matrices import add_product
from neurosim.engine.native import callbacks, compiling
from neurosim.engine.native.callbacks import ask_python
from neurosim.engine.native.polynomials import expm1, log32
from neurosim.engine.native.tiles import weigh_rows
from neurosim.engine.native.views import flat, part, shaped

DTYPES = [np.float32, np.float64]


def test_views_share_memory_and_have_numpys_shapes():
    @numba.njit
    def write(array):
        flat(array)[5] = -1
        shaped(array, (2, 5))[1, 4] = -2
        part(array, 3, 2)[1, 0] = -3
        return len(flat(array)), part(array, 3, 2).shape

    array = np.zeros((6, 4))
    assert write(array) == (24, (2, 4))
    assert array.ravel().nonzero()[0].tolist() == [5, 9, 16]


@numba.njit
def multiply(c, x, y, width):
    strides = c.shape[1], x.shape[1], 1, y.shape[1]
    add_product(flat(c), flat(x), flat(y), strides, (len(x), width, len(y)))


@pytest.mark.parametrize("dtype", DTYPES)
def test_tiles_multiply_any_size_and_write_nothing_beyond_it(dtype):
    rng = np.random.default_rng(0)
    for height, width, depth in [(1, 1, 1), (8, 32, 256), *rng.integers(1, 300, (25, 3)).tolist()]:
        x, y = (rng.normal(size=s).astype(dtype) for s in [(height, depth), (depth, width)])
        c = np.ones((height + 1, width + 3), dtype)
        expected = c.copy()
        expected[:height, :width] += x @ y
        multiply(c, x, y, width)
        np.testing.assert_allclose(c, expected, atol=2000 * np.finfo(dtype).eps)


@pytest.mark.parametrize("dtype", DTYPES)
def test_weigh_rows(dtype):
    rng, out = np.random.default_rng(0), np.empty(32, dtype)
    weights, which = rng.normal(size=7).astype(dtype), rng.integers(9, size=7, dtype=np.int32)
    rows = rng.integers(-1, 2, (9, 32), dtype=np.int8)
    numba.njit(lambda a, b, c, d: weigh_rows(a, b, c, d))(out, weights, which, rows)
    np.testing.assert_allclose(out, weights @ rows[which], atol=1e-6)


@pytest.mark.parametrize("dtype", DTYPES)
def test_expm1_is_right_near_zero_and_never_overflows(dtype):
    compiled, sizes = numba.njit(lambda x: expm1(x)), np.geomspace(1e-20, 70, 300, dtype=dtype)
    xs = np.append(sizes, -sizes)
    np.testing.assert_allclose([*map(compiled, xs)], np.expm1(xs), rtol=100 * np.finfo(dtype).eps)
    assert compiled(dtype(-1e30)) == -1 and 1e30 < compiled(dtype(1e30)) < np.inf
    assert np.isnan(compiled(dtype("nan")))


def test_log32():
    xs = np.geomspace(1e-30, 1e30, 1001, dtype=np.float32)
    found = [*map(numba.njit(lambda x: log32(x)), xs)]
    np.testing.assert_allclose(found, np.log(xs), rtol=1e-6, atol=1e-6)


def test_a_kernel_asks_python_and_an_error_waits_for_its_end():
    ask, seen = numba.njit(lambda k: ask_python(k, 2, 0.5, 0.0, 0.0)), []
    with pytest.raises(ZeroDivisionError), callbacks.answering(lambda a, b, c, *_: b / a + c):
        seen += [ask(4), ask(0), ask(4)]
    assert seen[0] == 1 and np.isnan(seen[1:]).all()


def test_an_edit_to_any_compiled_code_changes_the_cached_names():
    known = b"".join(compiling._SOURCES)
    for path in compiling._PACKAGE.rglob("*.py"):
        if any(
            f"\n@{word}\n" in path.read_text("utf-8") for word in ("compiled", "in_place", "shared")
        ):
            assert path.read_bytes() in known, path
