"""The window of a spiking plasticity rule: how one pair of spikes changes a weight.

It is measured on real synapses, so it shows a rule of your own as truly as a built-in one.
"""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosim.checks import Array, check_number
from neurosim.engine import Simulation
from neurosim.graph import Network
from neurosim.neurons.plasticity import STDP, Plasticity
from neurosim.neurons.sources import SpikeTimes
from neurosim.viz.canvas import axes, chart, figure_of
from neurosim.viz.colours import FAINT, INK, NEGATIVE, POSITIVE
from neurosim.viz.plots.learning.activations import as_span
from neurosim.viz.plotting import plot


@plot.register(Plasticity)
def plot_window(
    rule: Plasticity,
    ax: Axes | None = None,
    *,
    span: tuple[float, float] | None = None,
    weight: float | None = None,
) -> Figure:
    """Draw the change in a weight against the time from a spike's arrival to the target's firing.

    The pairs of spikes are really run, so it shows a rule of your own too.

    Parameters
    ----------
    rule : Plasticity
        A rule for spikes, such as `STDP()`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, in a new pyplot figure.
    span : (float, float), optional
        The lowest and highest time difference, in ms. By default, −4 `tau_loss` to 4 `tau_gain`,
        which for a rule of your own are those of `STDP()`.
    weight : float, optional
        The weight before the change. By default, half of an `STDP`'s `most`, or else 0.5.

    Returns
    -------
    matplotlib.figure.Figure
    """
    like = rule if isinstance(rule, STDP) else STDP()
    lags = np.linspace(*as_span(span or (-4 * like.tau_loss, 4 * like.tau_gain)), 240)
    if lags[0] < 0 < lags[-1]:
        lags = np.union1d(lags, [-1e-6, 1e-6])  # so that a jump at 0 is upright
    weight = like.most / 2 if weight is None else check_number("weight", weight)
    changes, ax = pairings(rule, lags, weight), axes(ax, 6.5, 4)
    ax.axhline(0, color=FAINT, linewidth=1)
    ax.plot(lags, changes, color=INK, gid="window")
    for part, colour in (changes.clip(min=0), POSITIVE), (changes.clip(max=0), NEGATIVE):
        ax.fill_between(lags, part, color=colour, alpha=0.5, linewidth=0)
    chart(ax, f"change in a weight of {weight:g}")
    ax.set_xlabel("time from a spike's arrival to the target's firing (ms)", color=INK)
    ax.set_xlim(lags[0], lags[-1])
    return figure_of(ax)


def pairings(rule: Plasticity, lags: Array, weight: float) -> Array:
    """The change in each of some synapses, whose targets fire so long after one spike arrives."""
    net, arrival = Network("spiking"), 1 + np.abs(lags).max()
    pre = net.add_neuron("pre", SpikeTimes([arrival]))
    posts = [net.add_neuron(None, SpikeTimes([arrival + lag])) for lag in lags]
    net.connect(pre, posts, weight).plasticity = rule
    Simulation(net, record=False).run(until=2 * arrival)
    return net.synapses.weight - weight
