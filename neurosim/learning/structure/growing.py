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
    """Add up to `most` neurons to the group "hidden", in place, each between inputs and outputs.

    The whole network is retrained after each. Growth stops once `patience` neurons in a row have
    not lowered the validation loss by `tolerance` × that of a constant answer; those are not kept.
    """
    if validation is None:
        raise NeurosimError(
            "grow needs a validation set: more neurons always fit the training set better."
        )
    options = {"epochs": None} | dict(retrain or {})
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
    """It starts with no say in the outputs, so that nothing learnt is lost."""
    name = f"hidden[{np.size(network.tables.groups.get('hidden', ()))}]"
    neuron = network.add_neuron(None if name in network else name, activation, rng.normal())
    network.tables.extend_group("hidden", neuron.ids)
    network.connect(network.inputs, [neuron], "random", seed=rng)
    network.connect([neuron], network.outputs, weight=0)
    return neuron
