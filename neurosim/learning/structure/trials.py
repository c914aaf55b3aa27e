"""What pruning and growing share: try an edit on a copy, retrain it, and judge it."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Seed, generator
from neurosim.engine.flowing.examples import Loss, as_data
from neurosim.engine.flowing.propagation import mean_loss
from neurosim.engine.flowing.steps import MSE
from neurosim.graph import Network
from neurosim.learning.gradient.training import held_out_data, train
from neurosim.learning.structure.edit_history import EditHistory
from neurosim.neurons.graded import Logistic


class Trials:
    def __init__(
        self,
        network: Network,
        X: ArrayLike,
        Y: ArrayLike,
        loss: Loss | None,
        validation: tuple[ArrayLike, ArrayLike] | None,
        retrain: bool | Mapping[str, Any],
        seed: Seed,
    ) -> None:
        self.X, self.Y, self.rng, self.network = X, Y, generator(seed), network
        self.data, _ = as_data(network.tables, X, Y, loss)
        self.loss: Loss = "mse" if self.data.loss == MSE else "cross_entropy"
        self.judged_on = held_out_data(network.tables, validation, self.loss) or self.data
        self.options: dict[str, Any] | None = None
        if retrain is not False:  # about a thousand updates, ending gently
            epochs = max(2, 1000 // math.ceil(len(self.data.X) / 32))
            self.options = {"epochs": epochs, "schedule": "cosine"} | (
                {} if retrain is True else dict(retrain)
            )
        self.history = EditHistory(("validation " if validation else "") + self.loss)
        self.history.record(network, "start", (), "", self.error(network))

    def error(self, network: Network) -> float:
        return mean_loss(network.tables, self.judged_on)

    def retrain(self, trial: Network) -> float:
        """Train a trial, and return its error."""
        neurons = trial.neurons
        if self.options is not None and not (
            trial.synapses.frozen.all() and (neurons.frozen | neurons.is_input).all()
        ):
            train(trial, self.X, self.Y, self.loss, seed=self.rng, progress=False, **self.options)
        return self.error(trial)

    def adopt(self, trial: Network) -> None:
        """Give the network the numbers of a trial that has the same parts."""
        mine, its = self.network.tables, trial.tables
        with mine.rewriting():
            mine.synapses["weight"][:] = its.synapses["weight"]
            self.network.neurons.bias = trial.neurons.bias
            self.network.neurons.frozen = trial.neurons.frozen

    def constant_loss(self) -> float:
        """The loss of always answering with the mean target."""
        wanted = self.judged_on.Y.reshape(-1, self.judged_on.Y.shape[-1]).astype(float)
        mean = np.ma.masked_invalid(wanted).mean(axis=0).filled(0)
        if self.loss == "mse":
            return float(np.nanmean((wanted - mean) ** 2))
        chances = np.array([mean, 1 - mean])
        surprises = -chances * np.log(np.where(chances > 0, chances, 1))
        binary = isinstance(self.network.outputs[0].model, Logistic)
        return float(surprises.sum(axis=0).mean() if binary else surprises[0].sum())
