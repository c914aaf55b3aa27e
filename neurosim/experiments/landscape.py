"""`landscape`: every state of a small network, and which way each rolls."""

from __future__ import annotations

import networkx as nx
import numpy as np

from neurosim.engine.settling.circuit import responses, summed_inputs
from neurosim.engine.thermal.couplings import couplings
from neurosim.engine.thermal.sampling import exact
from neurosim.errors import TooLargeError
from neurosim.graph import Network
from neurosim.graph.storage.changes import exclusive
from neurosim.models import Hopfield

MAX_FREE = 16


class Landscape(nx.DiGraph):
    """The states of a small network as a networkx `DiGraph`. `landscape` gives one.

    Each state is a node, as a tuple, with its "energy" and the "attractor" that it rolls to. Its
    one edge is the flip that lowers the energy most; an attractor has none. A run in a random
    order may take another way down, and from near a ridge it may end in another basin.

    Parameters
    ----------
    *args, backend, **kwargs
        As for `networkx.DiGraph`: a graph or edges to start from, a networkx backend, and the
        graph's attributes. `plot` needs the attribute `shape`, in which it pictures a state.
    """

    @property
    def basins(self) -> dict[tuple[int, ...], list[tuple[int, ...]]]:
        """A dictionary from each attractor, lowest first, to the states that roll to it."""
        attractors = (state for state, edges in self.out_degree if not edges)
        found: dict[tuple[int, ...], list[tuple[int, ...]]] = {
            a: [] for a in sorted(attractors, key=lambda a: self.nodes[a]["energy"])
        }
        for state, attractor in self.nodes(data="attractor"):
            found[attractor].append(state)
        return found


@exclusive
def landscape(network: Network) -> Landscape:
    """Map every state of a small symmetric network, and the way that each rolls downhill.

    Parameters
    ----------
    network : Network
        A symmetric network, such as a `Hopfield`, with up to 16 free neurons. It is not changed.

    Returns
    -------
    Landscape
        A networkx graph, with a node for each state and an edge along its steepest flip. Each node
        has its "energy" and "attractor", and a memory's stored patterns also have their "name".
        `basins` lists the states by attractor, and `plot` draws the valleys.

    Examples
    --------
    >>> import neurosim as ns
    >>> memory = ns.Hopfield(3)
    >>> memory.store([[1, -1, 1]])
    >>> sorted(ns.landscape(memory).basins)  # the pattern and its inverse
    [(-1, 1, -1), (1, -1, 1)]
    """
    tables = network.tables
    wired, ids = tables.from_values(couplings), network.neurons.ids
    if len(free := wired.free) > MAX_FREE:
        raise TooLargeError(
            f"{len(free):,} free neurons have too many states to map; the limit is {MAX_FREE}."
        )
    every, low = exact(network), wired.low[free]
    by_id = np.zeros((len(every.states), tables.neurons.count))
    by_id[:, ids] = every.states
    inputs = summed_inputs(tables, by_id)
    inputs, wanted = inputs[:, free], responses(tables, inputs, by_id)[:, free]
    gains = np.where(wanted != by_id[:, free], np.abs(inputs) * (1 - low), -1)
    numbers = np.arange(len(by_id))
    moves = (gains >= 0).any(axis=1)
    below = numbers ^ (moves << len(free) - 1 - gains.argmax(axis=1)) if len(free) else numbers
    ends = below
    while (ends[ends] != ends).any():
        ends = ends[ends]

    states = list(map(tuple, every.states.tolist()))
    graph = Landscape(shape=getattr(network, "shape", ids.shape))
    graph.add_nodes_from(
        (state, {"energy": energy, "attractor": states[end]})
        for state, energy, end in zip(states, every.energies.tolist(), ends, strict=True)
    )
    graph.add_edges_from((states[number], states[below[number]]) for number in numbers[moves])
    if isinstance(network, Hopfield):
        for name, pattern in zip(network.patterns.names, network.patterns, strict=True):
            if (
                state := tuple(pattern.ravel()[network.groups["pixels"].ids].astype(int).tolist())
            ) in graph:
                graph.nodes[state]["name"] = name
    return graph
