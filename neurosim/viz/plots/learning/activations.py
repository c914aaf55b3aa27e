"""`plot_activations`: what a neuron makes of its input, and the slope that backprop finds there.

Both are measured on a real neuron, so the picture cannot disagree with the engine.
"""

from __future__ import annotations

from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosim.checks import Array, as_finite
from neurosim.engine.flowing.propagation import predict
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.learning.gradient.gradients import gradients
from neurosim.neurons import AnyActivation
from neurosim.viz.canvas import chart, figure_of, legend, stack
from neurosim.viz.colours import FAINT, INK, LINES
from neurosim.viz.scene.scene import legible

USUAL: tuple[AnyActivation, ...] = ("logistic", "tanh", "relu", "step")


def plot_activations(
    *activations: AnyActivation, ax: Axes | None = None, span: tuple[float, float] = (-3, 3)
) -> Figure:
    """Draw the curves of some activations above their slopes.

    Step and sign neurons, and an `Activation` with no derivative, get no slope.

    Parameters
    ----------
    *activations : str or Activation
        Built-in names, or your own. By default, "logistic", "tanh", "relu" and "step". Those that
        depend on several inputs, such as "softmax" and "product", are refused.
    ax : matplotlib.axes.Axes, optional
        The axes whose place the panels share. By default, a new pyplot figure.
    span : (float, float), default (-3, 3)
        The lowest and highest summed input.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import neurosim as ns
    >>> import matplotlib.pyplot as plt
    >>> plt.close(ns.plot_activations("tanh", "relu", span=(-2, 2)))
    """
    inputs = np.linspace(*as_span(span), 601)
    measured = [(str(kind), *response(kind, inputs)) for kind in activations or USUAL]
    above, below = stack(ax, [2.6, 1.8], width=7.5)
    entries: list[tuple[Artist, str]] = []
    for (name, outputs, slopes), colour in zip(measured, cycle(LINES)):
        [line] = above.plot(inputs, outputs, color=colour, linewidth=2)
        entries.append((line, legible(name) + " (no slope)" * (slopes is None)))
        if slopes is not None:
            below.plot(inputs, slopes, color=colour, linewidth=2)
    for panel, quantity in (above, "output"), (below, "slope"):
        chart(panel, quantity)
        panel.grid(color=FAINT, linewidth=0.5)
        panel.set_xlim(inputs[0], inputs[-1])
    above.tick_params(labelbottom=False)
    below.set_xlabel("summed input", color=INK)
    legend(above, entries, loc="best", bbox_to_anchor=None)
    return figure_of(above)


def response(activation: AnyActivation, inputs: Array) -> tuple[Array, Array | None]:
    """One neuron's outputs, and its slopes if backprop can pass it."""
    net = Network()
    net.connect(net.add_input(), neuron := net.add_neuron("y", activation, output=True))
    if neuron.model.competes or not neuron.model.sums_inputs:
        raise NeurosimError(f"A {activation} neuron has no curve: it depends on several inputs.")
    outputs = predict(net, inputs)[:, 0]
    if not neuron.model.has_slope:
        return outputs, None
    # With each target ½ too low, ∂loss/∂output is 1 / examples, and δ is the slope times that.
    return outputs, gradients(net, inputs, outputs - 0.5).delta[neuron] * len(inputs)


def as_span(span: tuple[float, float]) -> tuple[float, float]:
    """The range of inputs that a picture covers."""
    ends = as_finite("span", span)
    if ends.shape != (2,) or ends[0] >= ends[1]:
        raise NeurosimError(f"span must be a pair (low, high), with low below high, not {span!r}.")
    return ends[0], ends[1]
