"""eˣ − 1, from which the logistic function and tanh follow.

In Python it is the standard library's. In a kernel it is a polynomial, which the compiler can run
on many numbers at once; a call to the C library would take most of a network's time.
"""

import math
from typing import Any

import numpy as np
from numba.extending import overload

from neurosim.engine.native.compiling import OPTIONS


def expm1(x: float) -> float:
    return math.expm1(min(x, 80.0 if isinstance(x, np.float32) else 700.0))


@overload(expm1, jit_options={"_nrt": False, "forceinline": True, **OPTIONS})
def _expm1(x: Any) -> Any:
    single = x.bitwidth == 32
    real: Any
    real, whole = (np.float32, np.int32) if single else (np.float64, np.int64)
    mantissa, exponent_of_one, terms, most = (23, 127, 7, 80) if single else (52, 1023, 13, 700)
    series = tuple(real(1 / math.factorial(n)) for n in range(terms, 0, -1))

    def polynomial(x: Any) -> Any:
        # eˣ = 2ᵏ eʳ, with k whole and r small enough for a short Taylor series.
        x = real(most) if x > real(most) else x
        x = real(-most) if x < real(-most) else x
        k = np.floor(x * real(1 / math.log(2)) + real(0.5))
        r, tail = x - k * real(math.log(2)), real(0)
        for coefficient in series:
            tail = (tail + coefficient) * r
        power = whole(whole(np.int32(k) + exponent_of_one) << mantissa).view(real)
        return power * tail + (power - real(1))

    return polynomial
