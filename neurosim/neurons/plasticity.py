"""Rules by which a synapse changes during a run. Assign one: `synapses.plasticity = ns.STDP()`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from neurosim.checks import Array, check_number


class Plasticity:
    """The base class for a rule of your own, by which a weight changes during a run.

    Give `after_step` for graded neurons, or `on_arrival` and `on_spike` for spiking ones. Each
    returns the change in the weight, and none may edit the network. Assign the rule to the
    `plasticity` of some synapses. Frozen synapses do not learn, and `predict` applies no rule.

    A rule for spikes is compiled if it is plain arithmetic on its arguments and its own numbers,
    with `if`, `math`, `abs`, `min` and `max`. Any other is called in Python, and is slower.

    Attributes
    ----------
    variables : dict of str to float
        Numbers that a rule for spikes keeps for each synapse, with their starting values. Its
        methods read them as attributes. `drift`, `after_arrival` and `after_spike` give them new
        values, in order.

    Examples
    --------
    >>> import neurosim as ns
    >>> class Decay(ns.Plasticity):
    ...     def after_step(self, weight, pre, post):
    ...         return -0.5 * weight
    >>> net = ns.Network()
    >>> synapse = net.connect(net.add_input(), net.add_neuron(), weight=8)
    >>> synapse.plasticity = Decay()
    >>> _ = ns.Simulation(net).run(until=3)
    >>> synapse.weight
    1.0
    """

    variables: ClassVar[dict[str, float]] = {}  # with their starting values

    def after_step(self, weight: Array, pre: Array, post: Array) -> Array:
        """Give the changes in the weights after a step or sweep of graded neurons.

        Parameters
        ----------
        weight, pre, post : ndarray
            For each synapse: its weight, the signal that it delivers, and its target's state.

        Returns
        -------
        ndarray
            What to add to each weight.
        """
        raise NotImplementedError

    def on_arrival(self, weight: float, since_post: float) -> float:
        """Give the change in the weight when a spike arrives at the synapse.

        Parameters
        ----------
        weight : float
            The weight now.
        since_post : float
            The ms since the target last fired, or `math.inf` if it never has.

        Returns
        -------
        float
            What to add to the weight.
        """
        return 0.0

    def on_spike(self, weight: float, since_pre: float) -> float:
        """Give the change in the weight when the target fires.

        Parameters
        ----------
        weight : float
            The weight now.
        since_pre : float
            The ms since a spike last arrived, or `math.inf` if none has.

        Returns
        -------
        float
            What to add to the weight.
        """
        return 0.0

    def bounded(self, old: float, new: float) -> float:
        """Limit a change that spikes would make to a weight.

        Parameters
        ----------
        old, new : float
            The weight before the change, and as it would be after.

        Returns
        -------
        float
            The weight to take in place of `new`.
        """
        return new

    def drift(self, time: float) -> tuple[float, ...] | None:
        """Update the `variables` for a time without a spike.

        Parameters
        ----------
        time : float
            Its length, in ms.

        Returns
        -------
        tuple of float or None
            Their new values, in order, or None if they stay as they are.
        """
        return None

    def after_arrival(self) -> tuple[float, ...] | None:
        """Update the `variables` once a spike has arrived, just after `on_arrival`.

        Returns
        -------
        tuple of float or None
            Their new values, in order, or None if they stay as they are.
        """
        return None

    def after_spike(self) -> tuple[float, ...] | None:
        """Update the `variables` once the target has fired, just after `on_spike`.

        Returns
        -------
        tuple of float or None
            Their new values, in order, or None if they stay as they are.
        """
        return None

    def __str__(self) -> str:
        return type(self).__name__


@dataclass(frozen=True)
class Hebb(Plasticity):
    """Hebb's rule (1949): Δw = rate × pre × post − decay × w.

    It is for graded neurons, and acts after each step or sweep of a `Simulation`. pre is the signal
    that the synapse delivers, and post is its target's state.

    Parameters
    ----------
    rate : float, default 0.01
        The learning rate.
    decay : float, default 0
        The share of the weight that is lost each time. With no decay, it grows without bound.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network()
    >>> synapse = net.connect(net.add_input("x"), net.add_neuron("y"), weight=1)
    >>> synapse.plasticity = ns.Hebb(rate=0.5)
    >>> net["x"].state = 1
    >>> _ = ns.Simulation(net).run(until=2)
    >>> synapse.weight
    2.25
    """

    rate: float = 0.01
    decay: float = 0.0

    def __post_init__(self) -> None:
        check_number("rate", self.rate)
        check_number("decay", self.decay)

    def after_step(self, weight: Array, pre: Array, post: Array) -> Array:
        return self.rate * pre * post - self.decay * weight


@dataclass(frozen=True)
class Oja(Plasticity):
    """Oja's rule (1982): Δw = rate × post × (pre − post × w).

    A linear neuron's weights tend to the first principal component of its inputs, with length 1.
    The rule is for graded neurons, and acts after each step or sweep of a `Simulation`. pre is the
    signal that the synapse delivers, and post is its target's state.

    Parameters
    ----------
    rate : float, default 0.01
        The learning rate.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network()
    >>> synapses = net.connect(net.add_group("x", 2, input=True), net.add_neuron("y"), weight=0.1)
    >>> synapses.plasticity = ns.Oja(rate=0.01)
    >>> net.inputs.state = [3, 4]
    >>> _ = ns.Simulation(net).run(until=100)
    >>> synapses.weight.round(2)
    array([0.6, 0.8])
    """

    rate: float = 0.01

    def __post_init__(self) -> None:
        check_number("rate", self.rate)

    def after_step(self, weight: Array, pre: Array, post: Array) -> Array:
        return self.rate * post * (pre - post * weight)


@dataclass(frozen=True)
class STDP(Plasticity):
    """Spike-timing-dependent plasticity (Song, Miller and Abbott 2000), over all pairs of spikes.

    If the target fires Δt after a spike arrives, the synapse grows by gain × e^(−Δt / tau_gain).
    If it fired Δt before, the synapse shrinks by loss × e^(−Δt / tau_loss). Δt = 0 is a gain.
    These change the weight's size, so a negative weight grows more negative.

    Parameters
    ----------
    gain : float, default 0.01
        The most that one pair adds.
    loss : float, default 0.0105
        The most that one pair takes away.
    tau_gain, tau_loss : float, default 20
        The time constants of the two sides of the window, in ms.
    most : float, default 1
        The weight's size stays from 0 to this.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network("spiking")
    >>> pre = net.add_neuron("pre", ns.SpikeTimes([10]))
    >>> post = net.add_neuron("post", ns.SpikeTimes([30]))
    >>> synapse = net.connect(pre, post, weight=0.5)
    >>> synapse.plasticity = ns.STDP(gain=0.1)
    >>> _ = ns.Simulation(net).run(until=50)
    >>> round(synapse.weight, 3)  # 0.5 + 0.1 / e
    0.537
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
