"""`lesion`: remove some parts of a network for a while."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ContextDecorator

from neurosim.graph import Network
from neurosim.graph.network import Part
from neurosim.graph.storage.changes import Change
from neurosim.graph.storage.undo import undo


def lesion(network: Network, parts: Part | str | Iterable[Part | str]) -> Lesion:
    """Remove some parts of a network for the length of a `with` block.

    After the block, even after an error, they come back as the same objects, with the weights and
    states that they left with. If you connect the same two neurons meanwhile, the newer synapse
    stays. A copy or a file that is made meanwhile lacks the parts for good.

    Parameters
    ----------
    network : Network
        Any network, also during a run.
    parts : Neuron, Group, Synapse, Synapses, str or a list of them
        What to remove, as for `Network.remove`. A neuron takes its synapses with it.

    Returns
    -------
    context manager
        Entering it removes the parts, and gives the network. It can also decorate a function.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.mlp([2, 3, 1], seed=0)
    >>> with ns.lesion(net, "hidden[0]"):
    ...     print(len(net.neurons), len(net.synapses))
    5 6
    >>> print(len(net.neurons), len(net.synapses))
    6 9
    """
    return Lesion(network, parts)


class Lesion(ContextDecorator):
    def __init__(self, network: Network, parts: Part | str | Iterable[Part | str]) -> None:
        self.network, self.parts = network, parts
        self.changes: list[Change] = []

    def __enter__(self) -> Network:
        with self.network.tables.writing():
            self.changes += self.network._remove(self.parts)
            self.network.tables.lesions.add(id(self))
        return self.network

    def __exit__(self, *_: object) -> None:
        with self.network.tables.writing():
            self.network.tables.lesions.discard(id(self))
            while self.changes:
                undo(self.network.tables, self.changes.pop())

    def __del__(self) -> None:
        if getattr(self, "changes", None):  # Ctrl-C came just as the block began or ended
            self.__exit__()
