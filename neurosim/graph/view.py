"""`net.graph`: a stock networkx DiGraph whose dictionaries are live views of the network.

networkx makes its own views the same way, by replacing `_node`, `_succ` and `_pred`.
"""

from collections.abc import Callable, ItemsView, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import networkx as nx

from neurosim.graph.attributes import Attributes
from neurosim.graph.neuron import Neuron
from neurosim.graph.storage.blocks import Listing
from neurosim.graph.synapse import Synapse

if TYPE_CHECKING:
    from neurosim.graph.network import Network


def live_graph(network: "Network") -> nx.DiGraph:
    graph = nx.freeze(nx.DiGraph())
    graph.graph = network.tables.graph_notes
    graph._node = ByNeuron(network, NodeData)
    graph._succ = ByNeuron(network, partial(Neighbours, outgoing=True))
    graph._pred = ByNeuron(network, partial(Neighbours, outgoing=False))
    graph.__networkx_cache__ = None  # networkx would not know when to clear it
    graph.size = partial(_size, network)  # networkx would count the edges one by one
    return graph


def _size(network: "Network", weight: str | None = None) -> float:
    return len(network.synapses) if weight is None else nx.DiGraph.size(network.graph, weight)


def _belongs(network: "Network", node: object) -> bool:
    return isinstance(node, Neuron) and node.network is network and node.exists


class ByNeuron(Mapping[Neuron, Any]):
    """Maps every neuron to something that is made when it is asked for."""

    def __init__(self, network: "Network", make: Callable[[Neuron], Any]) -> None:
        self._network, self._make = network, make

    def __getitem__(self, neuron: Neuron) -> Any:
        if not _belongs(self._network, neuron):
            raise KeyError(neuron)
        return self._make(neuron)

    def __contains__(self, neuron: object) -> bool:
        return _belongs(self._network, neuron)

    def __iter__(self) -> Iterator[Neuron]:
        return iter(self._network.neurons)

    def __len__(self) -> int:
        return len(self._network.tables.ids_by_name)


class Neighbours(Mapping[Neuron, Synapse]):
    """Maps the neurons that one neuron sends to, or receives from, to the synapse between."""

    def __init__(self, neuron: Neuron, outgoing: bool) -> None:
        self._network, self._id, self._outgoing = neuron.network, neuron.id, outgoing

    def _listing(self) -> Listing:
        tables = self._network.tables
        return tables.leaving(self._id) if self._outgoing else tables.entering(self._id)

    def __getitem__(self, other: Neuron) -> Synapse:
        if _belongs(self._network, other):
            ends = (self._id, other.id) if self._outgoing else (other.id, self._id)
            if (synapse := self._network.tables.find(*ends)) is not None:
                return Synapse(self._network, synapse, *ends)
        raise KeyError(other)

    def __iter__(self) -> Iterator[Neuron]:
        listing = self._listing()
        others = listing.targets if self._outgoing else listing.sources
        return (Neuron(self._network, other) for other in others.tolist())

    def __len__(self) -> int:
        return len(self._listing().ids)

    def items(self) -> ItemsView[Neuron, Synapse]:
        return _Edges(self)

    def copy(self) -> dict[Neuron, Synapse]:
        return dict(self.items())


class _Edges(ItemsView[Neuron, Synapse]):
    """The usual items, in one pass and without a search for each."""

    _mapping: Neighbours

    def __iter__(self) -> Iterator[tuple[Neuron, Synapse]]:
        network, other = self._mapping._network, 2 if self._mapping._outgoing else 1
        for row in zip(*(column.tolist() for column in self._mapping._listing()), strict=True):
            yield Neuron(network, row[other]), Synapse(network, *row)


class NodeData(Attributes):
    """What `net.graph.nodes[neuron]` gives."""

    KEYS = ("activation", "bias", "state", "clamped", "frozen", "is_input", "is_output")

    def __init__(self, neuron: Neuron) -> None:
        self._part, self.id = neuron, neuron.id

    def _owner(self) -> Neuron:
        return self._part

    def __getitem__(self, key: str) -> Any:
        value = super().__getitem__(key)
        return str(value) if key == "activation" else value  # file formats take only scalars

    def _notes(self) -> dict[int, dict[str, Any]]:
        return self._part.network.tables.notes["neuron"]

    def __repr__(self) -> str:
        return repr(dict(self))
