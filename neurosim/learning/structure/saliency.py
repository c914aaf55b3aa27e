"""`saliency`: how much the loss is expected to rise if a weight, a bias or a neuron goes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, Seed, check_option, generator
from neurosim.engine.flowing.examples import Data, Loss, as_data
from neurosim.engine.sharing import sharing
from neurosim.errors import NeurosimError, TooLargeError
from neurosim.graph import Network
from neurosim.graph.storage.blocks import Listing
from neurosim.graph.storage.changes import exclusive
from neurosim.graph.storage.tables import Tables
from neurosim.learning.gradient.curvature import diagonal, hessian
from neurosim.learning.gradient.gradients import PerPart, trainable

Method: TypeAlias = Literal["obd", "obs", "magnitude", "random"]
MAX_SURGEON = 5000  # weights and biases: the Hessian has the square of that
DAMPING = 1e-5  # times the mean curvature, so that the Hessian has an inverse


class Parameters:
    """The weights and biases that may be pruned, as one vector: weights first, shared ones once."""

    def __init__(self, tables: Tables) -> None:
        self.tables, (free, biases), listing = tables, trainable(tables), tables.listing()
        self.synapses: Listing = listing.take(
            free[listing.ids] & tables.traits.sums_inputs[listing.targets]
        )
        leader = np.arange(tables.synapses.count)
        tables.from_structure(sharing).follow(leader)
        self.weights, self.places = np.unique(leader[self.synapses.ids], return_inverse=True)
        self.biases = np.flatnonzero(biases)

    def __len__(self) -> int:
        return len(self.weights) + len(self.biases)

    def of(self, weights: Array, biases: Array) -> Array:
        return np.append(weights[self.weights], biases[self.biases]).astype(float)

    @property
    def values(self) -> Array:
        return self.of(self.tables.synapses["weight"], self.tables.neurons["bias"])

    def move(self, steps: Array) -> None:
        with self.tables.rewriting():
            self.tables.synapses["weight"][self.synapses.ids] += steps[self.places]
            self.tables.neurons["bias"][self.biases] += steps[len(self.weights) :]

    def neurons(self) -> dict[int, Array]:
        """The hidden neurons whose outgoing synapses may all go, with those weights' places."""
        neurons, (_, sources, _) = self.tables.neurons, self.synapses
        sent = np.bincount(self.tables.listing().sources, minlength=neurons.count)
        alone = np.bincount(self.places)[self.places] == 1
        loose = np.bincount(sources[alone], minlength=neurons.count) == sent
        hidden = neurons["present"] & ~(
            neurons["is_input"] | neurons["is_output"] | neurons["frozen"]
        )
        return {
            id: self.places[sources == id]
            for id in np.flatnonzero(hidden & loose & (sent > 0)).tolist()
        }


class Surgeon:
    """Says what setting some parameters to zero would cost, and with OBS makes up for it."""

    def __init__(
        self, tables: Tables, data: Data, method: Method, rng: np.random.Generator
    ) -> None:
        check_option("method", method, get_args(Method))
        self.parameters = parameters = Parameters(tables)
        self.values, self.inverse = parameters.values, None
        if method == "obs":
            self.inverse = _inverse_hessian(tables, data, parameters)
            self.costs = self.values**2 / (2 * self.inverse.diagonal())
        elif method == "obd":
            self.costs = parameters.of(*diagonal(tables, data)[:2]) * self.values**2 / 2
        else:
            self.costs = (
                np.abs(self.values) if method == "magnitude" else rng.random(len(parameters))
            )

    def cost(self, places: Array) -> float:
        if self.inverse is None:
            return float(self.costs[places].sum())
        return float(self.values[places] @ self._pull(places) / 2)

    def remedy(self, places: Array) -> Array:
        """The step in every parameter that brings these to zero at the least cost."""
        return (
            np.zeros(len(self.values))
            if self.inverse is None
            else -self.inverse[:, places] @ self._pull(places)
        )

    def _pull(self, places: Array) -> Array:
        assert self.inverse is not None
        return np.linalg.solve(self.inverse[np.ix_(places, places)], self.values[places])


def _inverse_hessian(tables: Tables, data: Data, parameters: Parameters) -> Array:
    if (count := len(parameters)) > MAX_SURGEON:
        raise TooLargeError(
            f"OBS would need a Hessian of {count:,} × {count:,}, "
            f"or {count * count * 8 / 1e9:,.1f} GB; "
            f'the limit is {MAX_SURGEON:,} weights and biases. Use OBD instead: method="obd".'
        )
    if tables.longest_delay:
        raise NeurosimError('OBS is for networks without delays. Use OBD instead: method="obd".')
    matrix = hessian(tables, data, parameters.synapses, parameters.places, parameters.biases)
    return np.linalg.inv(
        matrix + np.eye(count) * (DAMPING * matrix.trace() / max(count, 1) + 1e-300)
    )


@dataclass(frozen=True, repr=False, eq=False)
class Saliency(PerPart):
    """How much the loss is expected to rise if a part goes. `saliency` gives one.

    Index it with a synapse, a neuron or a name for a number, or with several for an array. It is
    infinite for what is not pruned: frozen parts, and synapses onto neurons that do not sum.
    `plot` draws it on the network.

    Attributes
    ----------
    network : Network
        The network that was measured.
    weights, biases : ndarray
        The saliencies, by synapse id and by neuron id.
    method : {"obd", "obs", "magnitude", "random"}
        How they were measured.
    """

    method: Method

    def __repr__(self) -> str:
        return f"<Saliency by {self.method}; index with a synapse or a neuron>"


@exclusive
def saliency(
    network: Network,
    X: ArrayLike,
    Y: ArrayLike,
    method: Method = "obd",
    loss: Loss | None = None,
    *,
    neurons: bool = False,
    seed: Seed = None,
) -> Saliency:
    """Estimate how much the loss would rise if each synapse, bias or neuron were cut.

    For a weight w, the methods give::

        "obd"        h w² / 2            (LeCun, Denker and Solla 1990)
        "obs"        w² / (2 [H⁻¹]_qq)   (Hassibi and Stork 1993)
        "magnitude"  |w|
        "random"     a random number, for comparison

    h is the loss's second derivative, and H its Hessian, both without the terms in f″. "obs" is
    the cost when the other weights may make up for the cut.

    Parameters
    ----------
    network : Network
        A trained flowing network. It is not changed.
    X, Y : array_like
        The inputs, and the wanted outputs or class labels, as for `train`.
    method : {"obd", "obs", "magnitude", "random"}, default "obd"
        As above. "obs" takes up to 5,000 weights and biases, and no delays.
    loss : {"mse", "cross_entropy"}, optional
        As for `train`: by default cross-entropy for softmax outputs, and for linear ones that are
        given class labels; otherwise mse.
    neurons : bool, default False
        Whether a neuron's saliency is that of all its outgoing weights together. By default it is
        that of its bias.
    seed : int or numpy.random.Generator, optional
        For "random". By default each run differs.

    Returns
    -------
    Saliency
        Index it with synapses or neurons. What cannot be pruned has an infinite saliency.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network()
    >>> x, y = net.add_input("x"), net.add_neuron("y", "linear", output=True)
    >>> synapse = net.connect(x, y, weight=3)
    >>> round(ns.saliency(net, [[1], [-1]], [3, -3])[synapse], 6)  # the mse would go from 0 to 9
    9.0
    """
    tables = network.tables
    surgeon = Surgeon(tables, as_data(tables, X, Y, loss)[0], method, generator(seed))
    parameters = surgeon.parameters
    weights, biases = np.full(tables.synapses.count, np.inf), np.full(tables.neurons.count, np.inf)
    weights[parameters.synapses.ids] = surgeon.costs[parameters.places]
    if neurons:
        for neuron, places in parameters.neurons().items():
            biases[neuron] = surgeon.cost(places)
    else:
        biases[parameters.biases] = surgeon.costs[len(parameters.weights) :]
    return Saliency(network, weights, biases, method)
