"""Spiking neurons: how a potential drifts between spikes, and when it reaches the threshold.

Times are in milliseconds. A spike adds its synapse's weight to the potential at once.
"""

from neurosim.errors import NeurosimError
from neurosim.neurons.model import NeuronModel


class SpikingModel(NeuronModel):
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
