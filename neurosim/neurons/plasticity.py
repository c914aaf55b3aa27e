"""Rules by which a synapse changes during a run. Assign one: `synapses.plasticity = ns.STDP()`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from neurosim.checks import Array, check_number


class Plasticity:
    """Subclass this for a rule of your own, and give `after_step`, or `on_arrival` and `on_spike`.

    Each returns the change in the weight. A rule for spikes may also keep `variables` for each
    synapse, which its methods read as attributes, and which `drift`, `after_arrival` and
    `after_spike` give new values, in order.
    """

    variables: ClassVar[dict[str, float]] = {}  # with their starting values

    def after_step(self, weight: Array, pre: Array, post: Array) -> Array:
        """For graded neurons, after each step or sweep: arrays, with an entry for each synapse."""
        raise NotImplementedError

    def on_arrival(self, weight: float, since_post: float) -> float:
        """When a spike arrives, so many ms after the target last fired (`math.inf` if never)."""
        return 0.0

    def on_spike(self, weight: float, since_pre: float) -> float:
        """When the target fires, so many ms after a spike last arrived."""
        return 0.0

    def bounded(self, old: float, new: float) -> float:
        """The weight that a synapse takes when spikes would move it from `old` to `new`."""
        return new

    def drift(self, time: float) -> tuple[float, ...] | None:
        """The variables after so many ms without a spike, or None if they stay as they are."""
        return None

    def after_arrival(self) -> tuple[float, ...] | None:
        """The variables once a spike has arrived, or None."""
        return None

    def after_spike(self) -> tuple[float, ...] | None:
        """The variables once the target has fired, or None."""
        return None

    def __str__(self) -> str:
        return type(self).__name__


@dataclass(frozen=True)
class Hebb(Plasticity):
    """Δw = rate × pre × post − decay × w (Hebb 1949). With no decay, it grows without bound."""

    rate: float = 0.01
    decay: float = 0.0

    def __post_init__(self) -> None:
        check_number("rate", self.rate)
        check_number("decay", self.decay)

    def after_step(self, weight: Array, pre: Array, post: Array) -> Array:
        return self.rate * pre * post - self.decay * weight


@dataclass(frozen=True)
class Oja(Plasticity):
    """Δw = rate × post × (pre − post × w), which finds the first principal component (Oja 1982)."""

    rate: float = 0.01

    def __post_init__(self) -> None:
        check_number("rate", self.rate)

    def after_step(self, weight: Array, pre: Array, post: Array) -> Array:
        return self.rate * post * (pre - post * weight)


@dataclass(frozen=True)
class STDP(Plasticity):
    """Spike-timing-dependent plasticity (Song, Miller and Abbott 2000), over all pairs of spikes.

    If the target fires Δt after a spike arrives, the synapse grows by `gain` × e^(−Δt /
    `tau_gain`). If it fired Δt before, the synapse shrinks by `loss` × e^(−Δt / `tau_loss`). Its
    strength stays from 0 to `most`.
    """

    gain: float = 0.01
    loss: float = 0.0105
    tau_gain: float = 20.0
    tau_loss: float = 20.0
    most: float = 1.0

    # Σ e^(−Δt / τ) over the spikes that have arrived, and over those that the target has fired
    variables: ClassVar[dict[str, float]] = {"pre_trace": 0.0, "post_trace": 0.0}
    pre_trace = post_trace = 0.0

    def __post_init__(self) -> None:
        check_number("gain", self.gain)
        check_number("loss", self.loss)
        check_number("tau_gain", self.tau_gain, least=1e-6)
        check_number("tau_loss", self.tau_loss, least=1e-6)
        check_number("most, the largest size of a weight of either sign,", self.most, least=0)

    def on_arrival(self, weight: float, since_post: float) -> float:
        return -self.loss * self.post_trace * math.copysign(1, weight)

    def on_spike(self, weight: float, since_pre: float) -> float:
        return self.gain * self.pre_trace * math.copysign(1, weight)

    def bounded(self, old: float, new: float) -> float:
        return math.copysign(min(max(new * math.copysign(1, old), 0.0), self.most), old)

    def drift(self, time: float) -> tuple[float, ...]:
        return (
            self.pre_trace * math.exp(-time / self.tau_gain),
            self.post_trace * math.exp(-time / self.tau_loss),
        )

    def after_arrival(self) -> tuple[float, ...]:
        return self.pre_trace + 1, self.post_trace

    def after_spike(self) -> tuple[float, ...]:
        return self.pre_trace, self.post_trace + 1
