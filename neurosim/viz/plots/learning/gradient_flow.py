"""The figure for `Gradients`: the network, coloured by the error that flows back through it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosim.learning.gradient.gradients import Gradients
from neurosim.viz.canvas import figure_of
from neurosim.viz.drawing import draw
from neurosim.viz.plotting import plot


@plot.register
def plot_gradients(gradients: Gradients, ax: Axes | None = None) -> Figure:
    """Deltas of opposite signs would cancel, so a neuron shows the sum of their sizes."""
    net = gradients.network
    deltas = np.concatenate([np.ravel(example) for example in gradients.delta[net.neurons]])
    ax = draw(
        net,
        ax,
        neurons=np.abs(deltas).reshape(-1, len(net.neurons)).sum(axis=0),
        synapses=gradients[net.synapses],
        neuron_label="Σ |δ| =",
        synapse_label="gradient",
    )
    return figure_of(ax)
