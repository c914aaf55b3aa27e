"""How much of an error survives the way back through time (Hochreiter 1991)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array
from neurosim.engine.flowing.examples import Loss, as_data
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.graph.network import SomeNeurons
from neurosim.learning.gradient.gradients import gradients


@dataclass(frozen=True, repr=False, eq=False)
class GradientByLag:
    """How much of an error reaches each earlier step. `gradient_by_lag` gives one.

    Attributes
    ----------
    size : ndarray
        `size[k]` is the length of some neurons' deltas k steps before the error, on average.
    label : str
        Its name in the legend of `plot`.
    """

    size: Array
    label: str = ""

    def __repr__(self) -> str:
        last = len(self.size) - 1
        return f"<GradientByLag: {self.size[0]:.3g} at lag 0, {self.size[last]:.3g} at lag {last}>"


def gradient_by_lag(
    network: Network,
    X: ArrayLike,
    Y: ArrayLike,
    neurons: SomeNeurons | None = None,
    loss: Loss | None = None,
    label: str = "",
) -> GradientByLag:
    """Measure how much of an error survives the way back through time (Hochreiter 1991).

    It follows the error at the last step of each sequence back to the first step of the shortest.

    Parameters
    ----------
    network : Network
        A recurrent network, such as `elman` or `lstm` gives. It is not changed.
    X : array_like
        Sequences: (examples, time, inputs), or a list of (time, inputs) arrays.
    Y : array_like of shape (examples, outputs) or (examples,)
        The targets for the last step only.
    neurons : Group, Neuron, str or a list of them, optional
        Whose deltas to measure. By default, the group "cell", or else "hidden".
    loss : {"mse", "cross_entropy"}, optional
        As for `train`: by default cross-entropy for softmax outputs, and for linear ones that are
        given class labels; otherwise mse.
    label : str, optional
        A name for the curve. `plot` can draw several on one `ax`.

    Returns
    -------
    GradientByLag
        Its `size` has a value for each lag, from 0 up.

    Examples
    --------
    >>> import neurosim as ns
    >>> X, Y = ns.adding_problem(5, length=30, seed=0)
    >>> ns.gradient_by_lag(ns.elman(2, 4, 1, seed=0), X, Y).size.shape
    (30,)
    """
    data, form = as_data(network.tables, X, Y, loss)
    is_early_target = np.isfinite(data.Y)
    is_early_target[np.arange(len(data.Y)), data.lengths - 1] = False
    if form in ("one", "rows") or is_early_target.any():
        raise NeurosimError("A lag needs sequences in X, and in Y targets for the last step only.")
    if neurons is None:
        neurons = "cell" if "cell" in network.groups else "hidden"
    deltas, lags = gradients(network, X, Y, loss).delta[neurons], data.lengths.min()
    backwards = np.array([delta[::-1][:lags].reshape(lags, -1) for delta in deltas], float)
    # hypot, since squares of these would underflow. The sum undoes the loss's mean over examples.
    return GradientByLag(np.hypot.reduce(backwards, axis=2, initial=0).sum(axis=0), label)
