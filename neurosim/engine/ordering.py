"""The order in which a flowing network fires: every neuron after its undelayed inputs."""

from typing import NoReturn

import networkx as nx
import numpy as np

from neurosim.checks import Array
from neurosim.errors import NeurosimError
from neurosim.graph.storage.blocks import spans
from neurosim.graph.storage.models import pools
from neurosim.graph.storage.tables import Tables


def depths(tables: Tables) -> Array:
    """For each id, the length of the longest undelayed path to it. A softmax pool shares one."""
    size, listing = tables.neurons.count, tables.listing()
    _, sources, targets = listing.take(tables.delay_of(listing.ids) == 0)
    leader = np.arange(size)
    for pool in pools(tables):
        leader[pool] = pool[0]
    sources, targets = leader[sources], leader[targets]
    depth = generations(sources, targets, size)
    if (depth < 0).any():
        stuck = depth[sources] < 0
        _refuse_cycle(tables, sources[stuck], targets[stuck])
    return depth[leader]


def generations(sources: Array, targets: Array, size: int) -> Array:
    """The longest path to each node of a graph, or −1 from a cycle on. This is Kahn's sort."""
    order = sources.argsort(kind="stable")
    sources, targets = sources[order], targets[order]
    first = sources.searchsorted(np.arange(size + 1))
    waiting_for, depth = np.bincount(targets, minlength=size), np.full(size, -1)
    ready, level = np.flatnonzero(waiting_for == 0), 0
    while len(ready):
        depth[ready], level = level, level + 1
        reached = targets[spans(first[ready], first[ready + 1])]
        np.subtract.at(waiting_for, reached, 1)
        ready = np.unique(reached[waiting_for[reached] == 0])
    return depth


def stages(tables: Tables) -> Array:
    """Like `depths`, but the neurons of an undelayed loop share one."""
    size, listing = tables.neurons.count, tables.listing()
    _, sources, targets = listing.take(tables.delay_of(listing.ids) == 0)
    if ((depth := generations(sources, targets, size)) >= 0).all():
        return depth
    from scipy.sparse import csgraph, csr_array

    graph = csr_array((np.ones(len(sources), bool), (sources, targets)), (size, size))
    count, loop = csgraph.connected_components(graph, connection="strong")
    between = loop[sources] != loop[targets]
    return generations(loop[sources[between]], loop[targets[between]], count)[loop]


def _refuse_cycle(tables: Tables, sources: Array, targets: Array) -> NoReturn:
    graph = nx.DiGraph(zip(sources.tolist(), targets.tolist(), strict=True))
    names = [tables.names[source] for source, _ in nx.find_cycle(graph)]
    shown = names if len(names) <= 12 else [*names[:10], "...", names[-1]]
    raise NeurosimError(
        f"The synapses {' → '.join([*shown, names[0]])} form a cycle with no delay, so none of "
        'these neurons can fire first. Give one a delay, or use Network(schedule="settling").'
    )
