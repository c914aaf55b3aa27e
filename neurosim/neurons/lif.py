"""The leaky integrate-and-fire neuron, τ dv/dt = drive − v, solved exactly (Lapicque 1907)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurosim.checks import check_number
from neurosim.errors import NeurosimError
from neurosim.neurons.spiking import SpikingModel


def leak(potential: Any, drive: Any, decay_less_one: Any) -> Any:
    """The solution of τ dv/dt = drive − v, given e^(−t/τ) − 1."""
    return potential + (potential - drive) * decay_less_one


def time_to_threshold(potential: float, drive: float, threshold: float, tau: float) -> float:
    if drive <= threshold:
        return math.inf
    return tau * math.log((drive - potential) / (drive - threshold))


@dataclass(frozen=True)
class LIF(SpikingModel):
    """Leaky integrate-and-fire (Lapicque 1907): τ dv/dt = drive − v.

    The drive is the neuron's bias, and an arriving spike adds its weight to the potential v. The
    equation is solved exactly, with no time step. With a constant drive I above the threshold θ,
    the interval between spikes is refractory + τ ln((I − reset) / (I − θ)).

    v starts at 0, or at `reset` if the threshold is not above 0. So for millivolts, write
    `LIF(threshold=-50, reset=-65)` and give the resting potential as the bias.

    Parameters
    ----------
    tau : float, default 20
        The membrane time constant τ, in ms.
    threshold : float, default 1
        The potential at which it fires.
    reset : float, default 0
        The potential after a spike. It must be below the threshold.
    refractory : float, default 2
        For so many ms after a spike, v stays at `reset` and arriving spikes are lost.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network("spiking")
    >>> cell = net.add_neuron("cell", ns.LIF(tau=10), bias=2)
    >>> sim = ns.Simulation(net)
    >>> _ = sim.run(until=30)
    >>> sim.trace.spikes(cell).round(2)
    array([ 6.93, 15.86, 24.79])
    """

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
