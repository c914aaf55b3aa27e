"""`prune`: cut what is least salient, retrain, check, and go round again."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, Seed, check_count, check_number, check_option
from neurosim.engine.flowing.examples import Loss
from neurosim.engine.flowing.propagation import activity
from neurosim.graph import Group, Network, Synapses
from neurosim.graph.storage.changes import exclusive
from neurosim.learning.gradient.gradients import reached
from neurosim.learning.structure.edit_history import EditHistory, size_of
from neurosim.learning.structure.saliency import Method, Parameters, Surgeon
from neurosim.learning.structure.trials import Trials
from neurosim.progress import progress_bar

Parts: TypeAlias = Literal["weights", "synapses", "biases", "neurons"]


@exclusive
def prune(
    network: Network,
    X: ArrayLike,
    Y: ArrayLike,
    method: Method = "obd",
    seed: Seed = None,
    *,
    parts: Parts = "weights",
    size: int | None = None,
    tolerance: float | None = None,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    retrain: bool | Mapping[str, Any] = True,
    share: float = 0.1,
    tries: int = 3,
    loss: Loss | None = None,
    progress: bool | None = None,
) -> EditHistory:
    """Make a trained network smaller, in place, by cutting what matters least and retraining.

    Each round cuts the least salient `share` of what is left, retrains, and checks the loss. A cut
    that costs too much is undone, and tried at half the size. Once cuts are single, `tries`
    candidates get a turn before pruning stops.

    Parameters
    ----------
    network : Network
        A trained flowing network.
    X, Y : array_like
        The training inputs, and the wanted outputs or class labels, as for `train`.
    method : {"obd", "obs", "magnitude", "random"}, default "obd"
        How a weight w is ranked. "obd" is optimal brain damage: h w² / 2, with h the loss's second
        derivative (LeCun, Denker and Solla 1990). "obs" is optimal brain surgeon:
        w² / (2 [H⁻¹]_qq), and the other weights move to make up for the cut (Hassibi and Stork
        1993). It takes up to 5,000 weights and biases, and no delays. "magnitude" is |w|, and
        "random" is for comparison.
    seed : int or numpy.random.Generator, optional
        For the retraining, and for "random". By default each run differs.
    parts : {"weights", "synapses", "biases", "neurons"}, default "weights"
        What to cut. "weights" are synapses and biases, and "neurons" are hidden ones.
    size : int, optional
        Stop with this many of the `parts` left. By default only `tolerance` stops it.
    tolerance : float, optional
        Stop before the loss has risen by more than this × the loss of always answering with the
        mean. By default it is 0.01, or there is no limit if `size` is given.
    validation : (array_like, array_like), optional
        A pair (X, Y) on which to judge the loss. By default, the training data.
    retrain : bool or dict, default True
        Whether to retrain after each cut, or options for `train`. It takes about 1,000 updates,
        with a cosine schedule, unless the options say otherwise. A network does not remember how
        it was trained, so give any weight decay again: `{"weight_decay": 1e-4}`.
    share : float, default 0.1
        The most of what is left to cut in one round, from 0 to 1. With 0, cuts are single.
    tries : int, default 3
        How many single cuts in a row may fail.
    loss : {"mse", "cross_entropy"}, optional
        The loss to rank, retrain and judge by. The default is that of `train`, so if you gave
        `train` a loss, give it again.
    progress : bool, optional
        Whether to show a bar. By default one appears after 2 s, in a terminal or a notebook.

    Returns
    -------
    EditHistory
        The start, and a step for each cut that was kept, with its `size` and `error`. `stopped`
        says why it ended. `history[0].network` is a copy of the network before pruning.

    See Also
    --------
    saliency : The ranking alone, with nothing cut.

    Notes
    -----
    A pruned synapse is gone from the graph, and a pruned bias is frozen at 0. Frozen parts and the
    factors of products are never cut. Neurons with no path to an output go too, and those left
    with no inputs fold into their targets' biases, so `size` may be undershot. A neuron stays if
    it is frozen, has a frozen synapse, or is part of a softmax.

    Examples
    --------
    >>> import neurosim as ns
    >>> X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 1, 1]  # only the first input matters
    >>> net = ns.mlp([2, 1], output="linear", seed=0)
    >>> _ = ns.train(net, X, Y, seed=0)
    >>> history = ns.prune(net, X, Y, seed=0)
    >>> history.sizes
    [3, 2, 1]
    >>> [synapse.source.name for synapse in net.synapses]
    ['input[0]']
    """
    check_option("parts", parts, get_args(Parts))
    share, tries = check_number("share", share, 0, 1), check_count("tries", tries)
    goal = 0 if size is None else check_count("size", size, least=0)
    trials = Trials(network, X, Y, loss, validation, retrain, seed)
    history, ceiling = trials.history, math.inf
    if tolerance is not None or size is None:
        allowed = 0.01 if tolerance is None else check_number("tolerance", tolerance, least=0)
        ceiling = history[0].error + allowed * trials.constant_loss()
    frozen, most = network.neurons.ids[network.neurons.frozen].tolist(), math.inf

    history.stopped = "reached its size"
    with progress_bar(max(0, _count(network, parts) - goal), "cut", progress) as bar:
        while (left := _count(network, parts)) > goal:
            surgeon = Surgeon(network.tables, trials.data, method, trials.rng)
            cuts, costs = _candidates(surgeon, parts)
            if not cuts:
                history.stopped = "nothing more may be cut"
                break
            # Many go at once while that works. Then one at a time, and if the least salient one
            # cannot be spared, the next few are tried.
            most = max(1, min(most, int(share * len(cuts)), (left - goal) * len(cuts) // left))
            attempts = (
                [slice(0, int(most))]
                if most > 1
                else [slice(k, k + 1) for k in range(min(tries, len(cuts)))]
            )
            for attempt in attempts:
                trial, places = network.copy(), np.concatenate(cuts[attempt])
                Parameters(trial.tables).move(surgeon.remedy(places))
                cut(trial, places, frozen)
                if (error := trials.retrain(trial)) <= ceiling:
                    with network.tables.writing():
                        gone = cut(network, places, frozen)
                        trials.adopt(trial)
                    history.record(
                        network,
                        "remove",
                        gone,
                        f"{method} saliency {costs[attempt].sum():.3g}",
                        error,
                    )
                    bar.update(left - _count(network, parts))
                    break
            else:
                if most <= max(1, len(cuts) // 200):
                    history.stopped = "the next cut cost too much, and was undone"
                    break
                most //= 2
    return history


def _count(network: Network, parts: Parts) -> int:
    if parts == "neurons":
        return int(np.sum(~network.neurons.is_input & ~network.neurons.is_output))
    synapses = len(network.synapses)
    return synapses if parts == "synapses" else size_of(network) - synapses * (parts == "biases")


def _candidates(surgeon: Surgeon, parts: Parts) -> tuple[list[Array], Array]:
    """What may be cut, each as places among the parameters, and the saliencies, lowest first."""
    if parts == "neurons":
        cuts = list(surgeon.parameters.neurons().values())
        costs = np.array([surgeon.cost(places) for places in cuts])
        return [cuts[k] for k in costs.argsort(kind="stable")], np.sort(costs)
    weights, count = len(surgeon.parameters.weights), len(surgeon.parameters)
    places = np.arange(
        weights if parts == "biases" else 0, weights if parts == "synapses" else count
    )
    places = places[surgeon.costs[places].argsort(kind="stable")]
    return list(places[:, None]), surgeon.costs[places]


def cut(network: Network, places: Array, frozen: Collection[int]) -> list[str]:
    """Remove some parameters, and the neurons that this leaves idle. Returns the names of all.

    `frozen` are the neurons that the user froze, as opposed to those whose biases were pruned.
    """
    parameters, names = Parameters(network.tables), network.tables.names
    synapses = parameters.synapses.take(np.isin(parameters.places, places))
    biased = Group(
        network,
        parameters.biases[places[places >= len(parameters.weights)] - len(parameters.weights)],
    )
    network.remove(Synapses(network, lambda: synapses))
    biased.bias, biased.frozen = 0, True
    gone = [
        f"{names[a]} → {names[b]}"
        for a, b in zip(*(end.tolist() for end in synapses[1:]), strict=True)
    ]
    gone += [f"bias {neuron}" for neuron in biased]
    while idle := _dead_ends(network, frozen) or _fold_constants(network, frozen):
        gone += [neuron.name for neuron in idle]
        network.remove(idle)
    return gone


def _removable(network: Network, frozen: Collection[int]) -> Array:
    """A mask of the hidden neurons that have no frozen synapse, and no softmax to take part in."""
    tables, neurons = network.tables, network.tables.neurons
    kept = tables.held() | neurons["is_output"] | tables.traits.competes
    _, *ends = network.synapses[network.synapses.frozen].listing()
    kept[np.concatenate([*ends, np.array(list(frozen), int)])] = True
    return ~kept


def _dead_ends(network: Network, frozen: Collection[int]) -> Group:
    """The neurons with no path to an output, or to anything else that must stay."""
    removable, (_, sources, targets) = _removable(network, frozen), network.tables.listing()
    return Group(network, np.flatnonzero(removable & ~reached(~removable, targets, sources)))


def _fold_constants(network: Network, frozen: Collection[int]) -> Group:
    """Add what neurons with no inputs send to their targets' biases, and return those neurons."""
    tables, (ids, sources, targets) = network.tables, network.tables.listing()
    constant = _removable(network, frozen) & ~tables.mask(targets)
    unfit = ~tables.traits.sums_inputs[targets] | (tables.delay_of(ids) > 0)
    constant[sources[unfit | np.isin(targets, list(frozen))]] = False
    neurons = Group(network, np.flatnonzero(constant))
    if len(neurons):
        sent = activity(network, np.zeros((1, 1, len(network.inputs)))).values[0, :, 0]
        added = np.bincount(
            targets, constant[sources] * sent[sources] * tables.synapses["weight"][ids], len(sent)
        )
        receivers = Group(network, np.unique(targets[constant[sources]]))
        receivers.bias, receivers.frozen = receivers.bias + added[receivers.ids], False
    return neurons
