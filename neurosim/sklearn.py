"""`Classifier` and `Regressor`: networks as estimators for scikit-learn's searches."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "ns.sklearn needs scikit-learn 1.6 or newer: pip install scikit-learn"
    ) from error

from neurosim.checks import Array
from neurosim.engine.flowing.propagation import predict
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.learning.gradient.training import train
from neurosim.learning.scaling import spreads
from neurosim.learning.structure.pruning import prune
from neurosim.learning.structure.saliency import Method
from neurosim.learning.structure.tiling import Tiled, tiling
from neurosim.models import mlp
from neurosim.neurons import AnyActivation


class _Estimator(BaseEstimator):
    """What `Classifier` and `Regressor` share: their settings, and training on scaled inputs."""

    def __init__(
        self,
        hidden: int | tuple[int, ...] = 16,
        activation: AnyActivation = "tanh",
        epochs: int | None = None,
        rate: float | None = None,
        batch_size: int | None = 32,
        weight_decay: float = 1e-3,
        prune: Method | None = None,
        tolerance: float = 0.01,
        random_state: Any = None,
    ) -> None:
        self.hidden, self.activation, self.epochs, self.rate = hidden, activation, epochs, rate
        self.batch_size, self.weight_decay = batch_size, weight_decay
        self.prune, self.tolerance, self.random_state = prune, tolerance, random_state

    def _seed(self) -> np.random.Generator:
        return np.random.default_rng(check_random_state(self.random_state).randint(2**31))

    def _train(self, X: Array, Y: Array, output: AnyActivation) -> None:
        """Train on standardised inputs, and then fold the standardising into the first layer."""
        rng, (mean, spread) = self._seed(), _standard(X)
        hidden = [size for size in np.atleast_1d(self.hidden).tolist() if size]
        net = mlp([X.shape[1], *hidden, Y.shape[1]], self.activation, output, rng)
        X = (X - mean) / spread
        options: dict[str, Any] = {
            "rate": self.rate,
            "batch_size": self.batch_size,
            "weight_decay": self.weight_decay,
        }
        self.history_: Any = train(
            net, X, Y, epochs=self.epochs, seed=rng, schedule="cosine", progress=False, **options
        )
        if self.prune is not None:
            self.history_ = prune(
                net,
                X,
                Y,
                self.prune,
                rng,
                tolerance=self.tolerance,
                retrain=options,
                progress=False,
            )
        synapses = net.inputs.outgoing
        _, sources, targets = synapses.listing()
        synapses.weight = synapses.weight / spread[sources]
        shifts = np.bincount(targets, synapses.weight * mean[sources], net.tables.neurons.count)
        net.neurons.bias = net.neurons.bias - shifts[net.neurons.ids]
        self.network_: Network = net

    def _inputs(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=float)


class Classifier(ClassifierMixin, _Estimator):
    """A scikit-learn classifier: a layered network with a softmax, or one that `ns.tiling` grows.

    It trains on standardised inputs, and then folds the standardising into the weights.

    Parameters
    ----------
    hidden : int or tuple of int, default 16
        The size of the hidden layer, or of each. With 0 there is none.
    activation : str or Activation, default "tanh"
        That of the hidden neurons, such as "tanh", "logistic" or "relu".
    epochs : int, optional
        Passes over the examples. By default, enough for 3,000 updates, and at least 10.
    rate : float, optional
        Adam's first step size, which falls to 0 along a cosine. By default it is
        0.04 / √(largest fan-in), and at most 0.02.
    batch_size : int or None, default 32
        The examples in each update. None is all of them.
    weight_decay : float, default 0.001
        Adds this × weight to each weight's gradient.
    prune : {"obd", "obs", "magnitude", "random"}, optional
        A method of `ns.prune`, to apply after training. By default nothing is pruned.
    tolerance : float, default 0.01
        Pruning may raise the loss by this × the loss of always answering with the mean.
    tiling : bool, default False
        Whether to grow the network with `ns.tiling`. The settings above then do not apply, and
        `prune` is an error. Equal rows take their commonest label.
    random_state : int or numpy.random.RandomState, optional
        For the first weights and the order of the examples. By default each fit differs.

    Attributes
    ----------
    network_ : Network
        After `fit`, the network. It takes the data as it is.
    history_ : History or EditHistory
        How it was trained, or else how it was pruned or grown.
    classes_ : ndarray
        The labels, sorted.

    Examples
    --------
    >>> import neurosim as ns
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["even", "odd", "odd", "even"]
    >>> ns.sklearn.Classifier(random_state=0).fit(X, y).predict([[0, 1]]).tolist()
    ['odd']
    """

    def __init__(
        self,
        hidden: int | tuple[int, ...] = 16,
        activation: AnyActivation = "tanh",
        epochs: int | None = None,
        rate: float | None = None,
        batch_size: int | None = 32,
        weight_decay: float = 1e-3,
        prune: Method | None = None,
        tolerance: float = 0.01,
        tiling: bool = False,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            hidden,
            activation,
            epochs,
            rate,
            batch_size,
            weight_decay,
            prune,
            tolerance,
            random_state,
        )
        self.tiling = tiling

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Build and train a new network.

        Parameters
        ----------
        X : array_like of shape (examples, features)
            The inputs.
        y : array_like of shape (examples,)
            The class labels.

        Returns
        -------
        Classifier
            Itself.
        """
        inputs, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        wanted = np.eye(len(self.classes_))[numbers]
        if not self.tiling:
            self._train(inputs, wanted, "softmax")
            return self
        if self.prune is not None:
            raise NeurosimError(
                "A tiled network has sign neurons, which pruning cannot retrain. Choose one."
            )
        distinct, which = np.unique(inputs, axis=0, return_inverse=True)
        votes = np.zeros(
            (len(distinct), len(self.classes_))
        )  # equal rows take their commonest label
        np.add.at(votes, which, wanted)
        self.network_ = tiling(distinct, votes.argmax(axis=1), self._seed(), progress=False)
        self.history_ = self.network_.history
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Give the probability of each class. A tiled network gives only 0 and 1.

        Parameters
        ----------
        X : array_like of shape (examples, features)
            The inputs.

        Returns
        -------
        ndarray of shape (examples, classes)
            The columns are in the order of `classes_`.
        """
        inputs = self._inputs(X)
        if isinstance(self.network_, Tiled):
            return np.eye(len(self.classes_))[self.network_.classify(inputs)]
        return predict(self.network_, inputs)

    def predict(self, X: ArrayLike) -> Array:
        """Give the likeliest class of each example.

        Parameters
        ----------
        X : array_like of shape (examples, features)
            The inputs.

        Returns
        -------
        ndarray of shape (examples,)
            Labels from `classes_`.
        """
        chosen = self.predict_proba(X).argmax(axis=1)
        return self.classes_[chosen]


class Regressor(RegressorMixin, _Estimator):
    """A scikit-learn regressor: a layered network with linear outputs.

    It trains on standardised inputs and targets, and then folds the standardising into the weights.

    Parameters
    ----------
    hidden : int or tuple of int, default 16
        The size of the hidden layer, or of each. With 0 there is none.
    activation : str or Activation, default "tanh"
        That of the hidden neurons, such as "tanh", "logistic" or "relu".
    epochs : int, optional
        Passes over the examples. By default, enough for 3,000 updates, and at least 10.
    rate : float, optional
        Adam's first step size, which falls to 0 along a cosine. By default it is
        0.04 / √(largest fan-in), and at most 0.02.
    batch_size : int or None, default 32
        The examples in each update. None is all of them.
    weight_decay : float, default 0.001
        Adds this × weight to each weight's gradient.
    prune : {"obd", "obs", "magnitude", "random"}, optional
        A method of `ns.prune`, to apply after training. By default nothing is pruned.
    tolerance : float, default 0.01
        Pruning may raise the loss by this × the loss of always answering with the mean.
    random_state : int or numpy.random.RandomState, optional
        For the first weights and the order of the examples. By default each fit differs.

    Attributes
    ----------
    network_ : Network
        After `fit`, the network. It takes the data as it is.
    history_ : History or EditHistory
        How it was trained, or else how it was pruned.

    Examples
    --------
    >>> import neurosim as ns
    >>> model = ns.sklearn.Regressor(hidden=0, random_state=0).fit([[0], [1], [2]], [1, 3, 5])
    >>> model.predict([[3]]).round(1).tolist()
    [7.0]
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Build and train a new network.

        Parameters
        ----------
        X : array_like of shape (examples, features)
            The inputs.
        y : array_like of shape (examples,) or (examples, outputs)
            The targets.

        Returns
        -------
        Regressor
            Itself.
        """
        inputs, targets = validate_data(self, X, y, dtype=float, y_numeric=True, multi_output=True)
        Y, self._is_flat = targets.reshape(len(targets), -1).astype(float), targets.ndim == 1
        mean, spread = _standard(Y)
        self._train(inputs, (Y - mean) / spread, "linear")
        for output, middle, scale in zip(self.network_.outputs, mean, spread, strict=True):
            output.incoming.weight, output.bias = (
                output.incoming.weight * scale,
                output.bias * scale + middle,
            )
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Give the network's outputs for each example.

        Parameters
        ----------
        X : array_like of shape (examples, features)
            The inputs.

        Returns
        -------
        ndarray of shape (examples,) or (examples, outputs)
            It is flat if `fit` was given a flat y.
        """
        inputs = self._inputs(X)
        return predict(self.network_, inputs)[:, 0 if self._is_flat else slice(None)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


def _standard(values: Array) -> tuple[Array, Array]:
    return values.mean(axis=0), spreads(values)
