"""Random numbers that are counted rather than drawn: each is a function of a key and an index."""

from typing import Any

import numpy as np

from neurosim.engine.native.compiling import inlined

# Metropolis flips need exponential noise. Annealing reads it from this shuffled table of quantiles,
# a window at a time, so that neighbouring runs get theirs for the price of one random number.
TABLE_BITS, LANES = 14, 32
_QUANTILES = -np.log((np.arange(2**TABLE_BITS) + 0.5) / 2**TABLE_BITS)
EXPONENTIAL = np.resize(np.random.default_rng(0).permutation(_QUANTILES), 2**TABLE_BITS + LANES)


@inlined
def scramble(x: Any) -> Any:
    """The output function of SplitMix64 (Steele, Lea and Flood 2014)."""
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@inlined
def bits(key: Any, index: Any) -> Any:
    """The index-th random number of a key. It needs none of the earlier ones, so a run can skip."""
    return scramble(key + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15))


@inlined
def uniform(key: Any, index: int) -> float:
    return (np.int64(bits(key, index) >> np.uint64(12)) + 0.5) * 2.0**-52


@inlined
def uniform32(key: Any, index: Any) -> Any:
    whole = np.float32(np.int32(bits(key, index) >> np.uint64(41)))
    return (whole + np.float32(0.5)) * np.float32(2.0**-23)


@inlined
def sweep_key(key: Any, sweep: int) -> Any:
    return bits(scramble(key), sweep)


@inlined
def table_place(key: Any, sweep: int, place: int) -> Any:
    """Where an update reads `EXPONENTIAL`. Keys that follow each other read places that do."""
    start = bits(scramble(sweep_key(key >> np.uint64(TABLE_BITS), sweep)), place)
    return (start + key) & np.uint64(2**TABLE_BITS - 1)
