"""Spiking neurons: how a potential drifts between spikes, and when it reaches the threshold.

Times are in milliseconds. A spike adds its synapse's weight to the potential at once.
"""

from neurosim.errors import NeurosimError
from neurosim.neurons.model import NeuronModel


class SpikingModel(NeuronModel):
    """The base class for a spiking neuron of your own: give `drift` and `time_to_fire`.

    An arriving spike adds its weight to the potential at once. The two methods say what happens in
    between. They are called in Python, so they are slower than `LIF`, and may not edit the network.

    Attributes
    ----------
    threshold : float, default 1
        The potential at which it fires.
    reset : float, default 0
        The potential after a spike.
    refractory : float, default 0
        For so many ms after a spike, it stays at `reset` and arriving spikes are lost.

    Examples
    --------
    >>> import neurosim as ns
    >>> import math
    >>> class Leakless(ns.SpikingModel):
    ...     def drift(self, potential, drive, time):
    ...         return potential + drive * time
    ...
    ...     def time_to_fire(self, potential, drive):
    ...         return (self.threshold - potential) / drive if drive > 0 else math.inf
    >>> net = ns.Network("spiking")
    >>> cell = net.add_neuron("cell", Leakless(), bias=0.25)
    >>> sim = ns.Simulation(net)
    >>> _ = sim.run(until=10)
    >>> sim.trace.spikes(cell)
    array([4., 8.])
    """

    threshold: float = 1.0
    reset: float = 0.0
    refractory: float = 0.0  # for this long after a spike, it stays at `reset` and hears nothing

    def drift(self, potential: float, drive: float, time: float) -> float:
        """Work out the potential after some time with no input.

        Parameters
        ----------
        potential : float
            The potential at the start.
        drive : float
            The neuron's bias.
        time : float
            How long it drifts, in ms.

        Returns
        -------
        float
            The potential at the end, with no regard to the threshold. It must be finite.
        """
        raise NeurosimError(f"{self} needs a method drift(self, potential, drive, time).")

    def time_to_fire(self, potential: float, drive: float) -> float:
        """Work out how long the potential takes to drift up to the threshold.

        Parameters
        ----------
        potential : float
            The potential now, which is below the threshold.
        drive : float
            The neuron's bias.

        Returns
        -------
        float
            The time in ms, or `math.inf` for never.
        """
        raise NeurosimError(f"{self} needs a method time_to_fire(self, potential, drive).")
