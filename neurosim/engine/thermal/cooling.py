"""Cooling schedules: a temperature for each sweep of an annealing run."""

from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, as_finite, check_count, check_number, check_option
from neurosim.engine.thermal.couplings import Couplings, rms_inputs
from neurosim.errors import NeurosimError, TooLargeError

Cooling: TypeAlias = Literal["fitted", "linear", "geometric"]
HOT, COLD = 0.8, 0.12  # as shares of a neuron's RMS input: from nearly free to nearly frozen
MAX_SWEEPS = 100_000_000


def temperatures(
    wired: Couplings,
    schedule: Cooling | ArrayLike,
    sweeps: int | None,
    hot: float | None,
    cold: float | None,
) -> Array:
    """The arguments are those of `anneal`."""
    if not isinstance(schedule, str):
        given = as_finite("schedule", schedule).ravel()
        if not len(given) or hot is not None or cold is not None:
            raise NeurosimError(
                "A schedule of your own needs temperatures, and no `hot` or `cold`."
            )
        check_number("A temperature", given.min(), least=0)
        return given[_shares(len(given) if sweeps is None else sweeps, len(given))]
    check_option("schedule", schedule, get_args(Cooling))
    fitted = _fitted(wired, _default_sweeps(wired) if sweeps is None else sweeps)
    if schedule == "fitted" and hot is None and cold is None:
        return fitted
    hot = fitted[0] if hot is None else check_number("hot", hot, least=0)
    cold = (
        min(hot, fitted[-1]) if cold is None else check_number("cold", cold, 0, hot if hot else 0)
    )
    if schedule != "geometric":
        return np.linspace(hot, cold, len(fitted))
    if not cold:
        raise NeurosimError("A geometric schedule cannot reach 0, so `cold` must be above it.")
    return np.geomspace(hot, cold, len(fitted))


def _shares(sweeps: int, stages: int) -> Array:
    """The stage that each sweep falls in, when all get an equal share."""
    if check_count("sweeps", sweeps) > MAX_SWEEPS:
        raise TooLargeError(f"{sweeps:,} sweeps are too many; the limit is {MAX_SWEEPS:,}.")
    return np.arange(sweeps) * stages // sweeps


def _fitted(wired: Couplings, sweeps: int) -> Array:
    """A neuron freezes as the temperature falls from HOT to COLD times its RMS input.

    Each gets a linear ramp over that range, and the schedule is all ramps merged and sorted. If the
    neurons are alike, it is one ramp. Otherwise each scale gets some sweeps, and larger ones more.
    """
    scales = np.sort(rms_inputs(wired))
    if scales.any():
        shares = np.cumsum((scales > 0) + 5 * scales / scales.mean())
        scales = scales[shares.searchsorted(np.linspace(0.005, 0.995, 100) * shares[-1])]
    ramps = np.sort(
        np.outer(scales if scales.any() else 1, np.linspace(HOT, COLD, 200)), axis=None
    )[::-1]
    return ramps[_shares(sweeps, len(ramps))]


def _default_sweeps(wired: Couplings) -> int:
    """A neuron with many synapses feels a smooth field, and needs fewer sweeps to settle in it."""
    degree = len(wired.weights) / max(len(wired.bias), 1)
    return int(np.clip(round(3500 / max(degree, 1) ** 0.5, -2), 300, 700))
