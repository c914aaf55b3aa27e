"""Neurons that fire by themselves: at random, or at given times."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurosim.checks import as_finite, check_number
from neurosim.clock import on_tick
from neurosim.errors import NeurosimError
from neurosim.neurons.spiking import SpikingModel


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
