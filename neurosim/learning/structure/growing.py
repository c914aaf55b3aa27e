"""`grow`: add hidden neurons, one at a time, for as long as the validation loss falls."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Seed, check_count, check_number
from neurosim.engine.flowing.examples import Loss
from neurosim.errors import NeurosimError
from neurosim.graph import Network, Neuron
from neurosim.graph.storage.changes import exclusive
from neurosim.learning.structure.edit_history import EditHistory
from neurosim.learning.structure.trials import Trials
from neurosim.neurons import AnyActivation


@exclusive
def grow(
    network: Network,
    X: ArrayLike,
    Y: ArrayLike,
    validation: tuple[ArrayLike, ArrayLike],
    seed: Seed = None,
    *,
    activation: AnyActivation = "tanh",
    most: int = 100,
    patience: int = 3,
    tolerance: float = 0.001,
    retrain: Mapping[str, Any] | None = None,
    loss: Loss | None = None,
) -> EditHistory:
    """Add hidden neurons one at a time, in place, for as long as the validation loss falls.

    Each joins the group "hidden", between the inputs and the outputs. The whole network is
    retrained after each. Growth stops once `patience` neurons in a row have not helped, and those
    are not kept.

    Parameters
    ----------
    network : Network
        A flowing network. It need have no hidden neurons yet.
    X, Y : array_like
        The inputs, and the wanted outputs or class labels, as for `train`.
    validation : (array_like, array_like)
        A pair (X, Y) that is kept out of training, on which each new neuron is judged.
    seed : int or numpy.random.Generator, optional
        For the new weights and the retraining. By default each run differs.
    activation : str or Activation, default "tanh"
        That of the new neurons.
    most : int, default 100
        The most neurons to add.
    patience : int, default 3
        How many in a row may fail to help.
    tolerance : float, default 0.001
        To help is to lower the validation loss by more than this × the loss of always answering
        with the mean.
    retrain : dict, optional
        Options for `train`, such as `{"weight_decay": 1e-4}`. By default it takes about 3,000
        updates, with a cosine schedule.
    loss : {"mse", "cross_entropy"}, optional
        As for `train`: by default cross-entropy for softmax outputs, and for linear ones that are
        given class labels; otherwise mse.

    Returns
    -------
    EditHistory
        The start, and a step for each addition that was kept.

    Examples
    --------
    >>> import neurosim as ns
    >>> X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> net = ns.mlp([2, 1], output="linear", seed=0)  # which cannot learn XOR
    >>> history = ns.grow(net, X, Y, validation=(X, Y), seed=0, most=3)
    >>> history[1].action, history.errors[-1] < 0.01
    ('add', True)
    """
    if validation is None:
        raise NeurosimError(
            "grow needs a validation set: more neurons always fit the training set better."
        )
    if retrain is False:
        raise NeurosimError("grow must retrain, or a new neuron would never have a say.")
    options = {"epochs": None} | ({} if retrain in (None, True) else dict(retrain or {}))
    trials = Trials(network, X, Y, loss, validation, options, seed)
    history = trials.history
    gain = check_number("tolerance", tolerance, least=0) * trials.constant_loss()
    trial, waiting = network.copy(), 0
    history.stopped = f"reached {most} new neurons"
    for _ in range(check_count("most", most)):
        _add_neuron(trial, activation, trials.rng)
        error, waiting = trials.retrain(trial), waiting + 1
        if error < history[-1].error - gain:
            with network.tables.writing():
                added = [_add_neuron(network, activation, trials.rng).name for _ in range(waiting)]
                trials.adopt(trial)
            history.record(network, "add", added, "the validation loss fell", error)
            waiting = 0
        elif waiting >= check_count("patience", patience):
            history.stopped = "more neurons did not help"
            break
    return history


def _add_neuron(network: Network, activation: AnyActivation, rng: np.random.Generator) -> Neuron:
    """Add a hidden neuron whose outgoing weights are 0, so that nothing learnt is lost."""
    name = f"hidden[{np.size(network.tables.groups.get('hidden', ()))}]"
    neuron = network.add_neuron(None if name in network else name, activation, rng.normal())
    network.tables.extend_group("hidden", neuron.ids)
    network.connect(network.inputs, [neuron], "random", seed=rng)
    network.connect([neuron], network.outputs, weight=0)
    return neuron
