"""Spiking neurons: how a potential drifts between spikes, and when it reaches the threshold.

Times are in milliseconds. A spike adds its synapse's weight to the potential at once.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurosim.checks import as_finite, check_number
from neurosim.clock import on_tick
from neurosim.errors import NeurosimError


class SpikingModel:
    """Subclass this for a neuron of your own, and give the two methods. `drive` is its bias."""

    threshold: float = 1.0
    reset: float = 0.0
    refractory: float = 0.0  # for this long after a spike, it stays at `reset` and hears nothing

    def drift(self, potential: float, drive: float, time: float) -> float:
        """The potential after some time with no input."""
        raise NeurosimError(f"{self} needs a method drift(self, potential, drive, time).")

    def time_to_fire(self, potential: float, drive: float) -> float:
        """How long until it drifts up to the threshold: `math.inf` for never."""
        raise NeurosimError(f"{self} needs a method time_to_fire(self, potential, drive).")

    def __str__(self) -> str:
        return type(self).__name__


def leak(potential: Any, drive: Any, decay_less_one: Any) -> Any:
    """The solution of τ dv/dt = drive − v, given e^(−t/τ) − 1."""
    return potential + (potential - drive) * decay_less_one


def time_to_threshold(potential: float, drive: float, threshold: float, tau: float) -> float:
    if drive <= threshold:
        return math.inf
    return tau * math.log((drive - potential) / (drive - threshold))


@dataclass(frozen=True)
class LIF(SpikingModel):
    """Leaky integrate-and-fire (Lapicque 1907): τ dv/dt = drive − v."""

    tau: float = 20.0
    threshold: float = 1.0
    reset: float = 0.0
    refractory: float = 2.0

    def __post_init__(self) -> None:
        check_number("tau", self.tau, least=1e-6)
        check_number("refractory", self.refractory, least=0)
        if check_number("reset", self.reset) >= check_number("threshold", self.threshold):
            raise NeurosimError(
                f"reset must be below the threshold {self.threshold:g}, not {self.reset:g}."
            )

    def drift(self, potential: float, drive: float, time: float) -> float:
        return leak(potential, drive, np.expm1(-time / self.tau))

    def time_to_fire(self, potential: float, drive: float) -> float:
        return time_to_threshold(potential, drive, self.threshold, self.tau)


class Source(SpikingModel):
    """A neuron that fires by itself, whatever reaches it."""

    def drift(self, potential: float, drive: float, time: float) -> float:
        return potential


@dataclass(frozen=True)
class Poisson(Source):
    """Fires at random, `rate` times a second."""

    rate: float

    def __post_init__(self) -> None:
        check_number("rate", self.rate, 0, 1e6)


@dataclass(frozen=True, init=False)
class SpikeTimes(Source):
    """Fires at these times on the simulation's clock. A list of lists has a train a neuron."""

    times: tuple[Any, ...]

    def __init__(self, times: Iterable[Any]) -> None:
        given = list(times) if np.iterable(times) else [times]
        several = any(np.iterable(time) and not isinstance(time, str) for time in given)
        object.__setattr__(self, "times", tuple(map(_train, given)) if several else _train(given))

    def for_each(self, count: int) -> list["SpikeTimes"]:
        """The trains of so many neurons, or the one that they all have."""
        if not (self.times and isinstance(self.times[0], tuple)):
            return [self]
        if len(self.times) != count:
            raise NeurosimError(
                f"SpikeTimes has {len(self.times)} trains, so it needs as many neurons, "
                f"not {count}. For one train, give a flat list."
            )
        return [SpikeTimes(train) for train in self.times]


def _train(times: Any) -> tuple[float, ...]:
    train = as_finite("times", times)
    if train.ndim > 1:
        raise NeurosimError("times must be a list of times, or a list of those for each neuron.")
    train = np.sort(on_tick(train.ravel()))
    check_number("A spike's time", train.min(initial=0), least=0)
    for time in train[1:][train[1:] == train[:-1]][:1]:
        raise NeurosimError(
            f"The time {time:g} is given twice, but a neuron fires only once at an instant. "
            "Use np.unique to merge them, or a neuron for each."
        )
    return tuple(train.tolist())
