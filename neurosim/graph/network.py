"""`Network`: the graph of neurons and synapses that every model is made of.

It only holds and edits the graph. Running, learning and drawing are done to it from above.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Self, TypeAlias, overload

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from neurosim.checks import Array, Seed, as_finite, check_count, check_option, generator, suggestion
from neurosim.errors import NeurosimError, NotFoundError
from neurosim.graph.connecting import Pattern, connect_groups, connect_one
from neurosim.graph.from_graph import add_graph, name_of
from neurosim.graph.group import AllNeurons, Group, Groups
from neurosim.graph.handle import counted, one_each, snapshot
from neurosim.graph.matrix import presence, read_matrix, write_matrix
from neurosim.graph.neuron import Neuron, Neurons, activation_columns
from neurosim.graph.schedules import SCHEDULES, ScheduleName
from neurosim.graph.storage.blocks import Listing
from neurosim.graph.storage.changes import Change, exclusive
from neurosim.graph.storage.lookup import FROZEN, PRESENT, SYMMETRIC
from neurosim.graph.storage.tables import Tables
from neurosim.graph.synapse import AllSynapses, Synapse, Synapses
from neurosim.graph.view import live_graph
from neurosim.neurons import AnyActivation

Part: TypeAlias = Neurons | Synapse | Synapses
SomeNeurons: TypeAlias = Neurons | str | Iterable[Neurons | str]
Shape: TypeAlias = int | tuple[int, ...]


class Network:
    """Neurons joined by synapses.

    The schedule says when neurons wake in a `Simulation`. In a "flowing" network each fires once
    a step, after its undelayed inputs. In a "settling" one they wake one at a time. In a
    "spiking" one, a neuron wakes when a spike reaches it.

    >>> net = Network()
    >>> x, y = net.add_input("x"), net.add_neuron("y", "step", bias=-0.5, output=True)
    >>> net.connect(x, y, weight=0.6)
    <Synapse x → y: weight 0.6>
    >>> net.graph[x][y]["weight"] = 2
    >>> net.synapse("x", "y").weight
    2.0
    """

    def __init__(self, schedule: ScheduleName = "flowing", dtype: DTypeLike = "float64") -> None:
        check_option("schedule", schedule, SCHEDULES)
        name = dtype if isinstance(dtype, str) else np.dtype(dtype).name
        check_option("dtype", name, ("float64", "float32"))
        self.tables = Tables(SCHEDULES[schedule], dtype)

    @classmethod
    def from_graph(
        cls,
        graph: nx.Graph,
        activation: AnyActivation | None = None,
        schedule: ScheduleName = "flowing",
        dtype: DTypeLike = "float64",
    ) -> Network:
        """A network with a neuron for each node, in order, and a synapse for each edge.

        Attributes are read as `net.graph` gives them: "weight", "delay", "bias", "activation",
        "is_input" and so on. Others are kept as notes. Undirected edges become symmetric synapses.
        """
        network = Network(schedule, dtype)
        add_graph(network, graph, activation, weight=1.0)
        return network

    # Looking

    @property
    def schedule(self) -> str:
        return self.tables.schedule.name

    @property
    def dtype(self) -> np.dtype:
        return self.tables.dtype

    @property
    def neurons(self) -> Group:
        return AllNeurons(self)

    @property
    def synapses(self) -> Synapses:
        return AllSynapses(self)

    @property
    def groups(self) -> Groups:
        return Groups(self)

    @property
    def inputs(self) -> Group:
        return self.neurons[self.neurons.is_input]

    @property
    def outputs(self) -> Group:
        return self.neurons[self.neurons.is_output]

    @cached_property
    def graph(self) -> nx.DiGraph:
        """The network itself as a networkx graph: its nodes are neurons, its edge data synapses."""
        return live_graph(self)

    @property
    def state(self) -> Array:
        """Every neuron's activation, as a read-only copy. Assign to it to change them."""
        return self.neurons.state

    @state.setter
    def state(self, values: ArrayLike) -> None:
        self.neurons.state = self._as_state(values)

    def _as_state(self, values: ArrayLike) -> ArrayLike:
        """A model's chance to read a state in its own coding."""
        return values

    @property
    def weights(self) -> Array:
        """All weights as a read-only matrix, `[source, target]`. Assign to it to change them."""
        with self.tables.lock:
            return snapshot(read_matrix(self.tables, self.tables.synapses["weight"]))

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        matrix = as_finite("weights", values)
        present = presence(self.tables)
        if matrix.shape != present.shape:
            raise NeurosimError(f"weights must have the shape {present.shape}, not {matrix.shape}.")
        if (homeless := (matrix != 0) & ~present).any():
            source, target = (self.neurons[i] for i in divmod(int(homeless.argmax()), len(matrix)))
            raise NeurosimError(
                f"There is no synapse from {source.name!r} to {target.name!r} to take a weight. "
                "Connect them, or set that entry to 0 (np.fill_diagonal clears the diagonal)."
            )
        self.tables.check_fits("weight", matrix)
        if self.tables.patches:  # they must stay shared
            places = (self.neurons.ids.searchsorted(end) for end in self.synapses.listing()[1:])
            self.synapses.weight = matrix[tuple(places)]
        else:
            write_matrix(self.tables, matrix)

    def __getitem__(self, name: Any) -> Neuron:
        name, known = name_of(name), self.tables.ids_by_name
        if name not in known:
            group = f" It is a group: net.groups[{name!r}]." if name in self.groups else ""
            hint = group or (suggestion(name, known) if len(known) < 10_000 else "")
            raise NotFoundError(f"There is no neuron named {name!r}.{hint}")
        return Neuron(self, known[name])

    def __contains__(self, part: object) -> bool:
        if isinstance(part, Neuron | Synapse):
            return part.network is self and part.exists
        return name_of(part) in self.tables.ids_by_name

    def __iter__(self) -> Iterator[Neuron]:
        return iter(self.neurons)

    def synapse(self, source: Neuron | str, target: Neuron | str) -> Synapse:
        ends = self._neuron(source).id, self._neuron(target).id
        if (found := self.tables.find(*ends)) is None:
            raise NotFoundError(f"There is no synapse from {str(source)!r} to {str(target)!r}.")
        return Synapse(self, found, *ends)

    def between(self, sources: SomeNeurons, targets: SomeNeurons) -> Synapses:
        """The synapses that lead from some neurons to some others."""
        tables = self.tables
        if isinstance(sources, Neuron) and isinstance(targets, AllNeurons):
            found = tables.leaving(self._neuron(sources).id)
        elif isinstance(sources, AllNeurons) and isinstance(targets, Neuron):
            found = tables.entering(self._neuron(targets).id)
        else:
            found = tables.between(*(tables.mask(self.ids_of(end)) for end in (sources, targets)))
        return Synapses(self, lambda: found)

    def ids_of(self, neurons: SomeNeurons) -> Array:
        """The ids of a neuron, a group, a name, or any list of those."""
        if isinstance(neurons, str):
            is_group = neurons in self.groups and neurons not in self
            return self.groups[neurons].ids if is_group else self[neurons].ids
        if isinstance(neurons, Neurons):
            self._check_mine(neurons)
            return neurons.ids
        if not isinstance(neurons, Iterable):
            raise NeurosimError(f"Expected a neuron, a group or a name, not {neurons!r}.")
        return np.concatenate([np.zeros(0, np.int64), *map(self.ids_of, neurons)])

    def synapse_ids(self, synapses: Synapse | Synapses) -> Array:
        self._check_mine(synapses)
        if isinstance(synapses, Synapses):
            return synapses.listing().ids
        synapses.check_exists()
        return np.array([synapses.id])

    def _neuron(self, neuron: Any) -> Neuron:
        if not isinstance(neuron, Neuron):
            return self[neuron]
        self._check_mine(neuron)
        neuron.check_exists()
        return neuron

    def _check_mine(self, part: Part) -> None:
        if part.network is not self:
            raise NeurosimError(f"{part!r} belongs to another network; a copy has its own parts.")

    # Editing

    def add_neuron(
        self,
        name: str | None = None,
        activation: AnyActivation | None = None,
        bias: float = 0.0,
        *,
        output: bool = False,
    ) -> Neuron:
        ids = self._add([self._name(name)], activation, bias, is_output=output)
        return Neuron(self, int(ids[0]))

    def add_input(self, name: str | None = None) -> Neuron:
        """Add a neuron whose state is set from outside."""
        return Neuron(self, int(self._add([self._name(name)], None, 0, is_input=True)[0]))

    def add_group(
        self,
        name: str,
        shape: Shape,
        activation: AnyActivation | None = None,
        bias: ArrayLike = 0.0,
        *,
        input: bool = False,
        output: bool = False,
    ) -> Group:
        """Add a number of neurons, or a (rows, columns) grid of them, named "name[0]" and so on."""
        shape = as_shape(shape)
        self.tables.check_room(neurons=math.prod(shape))
        self.groups.check_unused(name)
        names = [f"{name}[{index}]" for index in range(math.prod(shape))]
        with self.tables.writing():
            first = self.tables.neurons.count
            ids = self._add(names, activation, bias, is_input=input, is_output=output, pool=first)
            return self.groups.add(name, ids.reshape(shape))

    def group(self, name: str, neurons: SomeNeurons) -> Group:
        """Give a name to neurons that are already there."""
        return self.groups.add(name, self.ids_of(neurons))

    def _name(self, name: Any) -> str:
        if name is not None:
            return name_of(name)
        name = f"n{self.tables.neurons.count}"
        while name in self.tables.ids_by_name:
            name += "'"
        return name

    def _add(
        self, names: list[str], activation: AnyActivation | None, bias: Any, **roles: int
    ) -> Array:
        bias, columns = one_each("bias", bias, len(names)), dict[str, Any]()
        if activation is not None or not roles.get("is_input"):
            columns = activation_columns(self.tables, activation, len(names), "".join(names[:1]))
        return self.tables.add_neurons(names, bias=bias, **columns, **roles)

    @overload
    def connect(
        self,
        source: Neuron,
        target: Neuron,
        weight: float = ...,
        delay: float = ...,
        **options: Any,
    ) -> Synapse: ...
    @overload
    def connect(
        self,
        source: SomeNeurons,
        target: SomeNeurons,
        weight: Any = ...,
        delay: Any = ...,
        **options: Any,
    ) -> Synapses: ...
    def connect(  # type: ignore[misc]
        self,
        source: SomeNeurons,
        target: SomeNeurons,
        weight: Any = 1.0,
        delay: Any = 0.0,
        *,
        symmetric: bool = False,
        frozen: bool = False,
        pattern: Pattern = "all_to_all",
        probability: float | None = None,
        where: ArrayLike | None = None,
        loops: bool | None = None,
        seed: Seed = None,
    ) -> Synapse | Synapses:
        """Join two neurons by a `Synapse`, or two groups by many.

        weight, delay: one number, or a (sources, targets) matrix. A weight of "random" is normal,
            with variance 1 / fan-in. A SciPy sparse matrix connects only its non-zero entries.
        symmetric: also connect the other way, and keep each pair equal.
        pattern: "all_to_all" or "one_to_one".
        probability, where: connect each pair with this chance, or only where a matrix is non-zero.
        loops: whether a neuron in both groups is joined to itself. By default it is when the
            synapse has a delay, or when a matrix or "one_to_one" asks for it.
        """
        flags = PRESENT | (SYMMETRIC if symmetric else 0) | (FROZEN if frozen else 0)
        plain = pattern == "all_to_all" and probability is None and where is None and loops is None
        if plain and type(source) is type(target) is Neuron:  # the commonest call, kept quick
            present, ends = self.tables.neurons.arrays["present"], (source.id, target.id)
            is_mine = source.network is target.network is self
            if is_mine and present[ends[0]] and present[ends[1]] and not isinstance(weight, str):
                return Synapse(self, connect_one(self.tables, *ends, weight, delay, flags), *ends)
        if self._is_one(source) and self._is_one(target) and plain:
            ends = self._neuron(source).id, self._neuron(target).id
            if isinstance(weight, str):
                check_option("weight", weight, ["random"])
                weight = generator(seed).normal()
            return Synapse(self, connect_one(self.tables, *ends, weight, delay, flags), *ends)
        sides = self.ids_of(source), self.ids_of(target)
        for side in sides:
            if self.tables.mask(side).sum() < len(side):
                raise NeurosimError("A neuron is listed twice on one side of the connection.")
        with self.tables.lock:
            blocks = connect_groups(
                self.tables, *sides, weight, delay, flags,
                pattern=pattern, probability=probability, where=where, loops=loops, seed=seed,
            )  # fmt: skip
        return Synapses(self, lambda: Listing.join(block.listing() for block in blocks))

    def _is_one(self, end: SomeNeurons) -> bool:
        return isinstance(end, Neuron) or (isinstance(end, str) and end in self)

    def remove(self, parts: Part | str | Iterable[Part | str]) -> None:
        """Remove neurons, with their synapses, or synapses, with their symmetric twins."""
        self._remove(parts)

    def _remove(self, parts: Part | str | Iterable[Part | str]) -> list[Change]:
        neurons, rows, listings = [], [], []
        for part in (
            [parts] if isinstance(parts, Part | str) or not np.iterable(parts) else list(parts)
        ):
            if not isinstance(part, Synapse | Synapses):
                neurons.append(part)
                continue
            self._check_mine(part)
            if isinstance(part, Synapses):
                listings.append(part.listing())
            elif part.exists or not self.tables.had_twin(part.id):  # twins go together
                part.check_exists()
                rows.append(part.row())
        neuron_ids = np.unique(self.ids_of(neurons))
        listing = Listing.join([*listings, Listing.of(rows)])
        with self.tables.writing():
            twins = self.tables.twins(listing)[1]
            changes = self.tables.remove_synapses(Listing.join([listing, twins]))
            return changes + (self.tables.remove_neurons(neuron_ids) if len(neuron_ids) else [])

    def reset(self) -> None:
        """Set every neuron that is not clamped to 0, and drop the signals that are on their way."""
        tables = self.tables
        with tables.writing():
            self.neurons[~self.neurons.clamped].state = 0
            tables.schedule.rest(tables, self.neurons.ids)
            tables.forget_past()
            tables.schedule.after_reset(tables)

    @exclusive
    def copy(self) -> Self:
        """A separate network with the same structure, weights and state."""
        return copy.deepcopy(self)

    __copy__ = copy

    def __setattr__(self, name: str, value: Any) -> None:
        is_new = not hasattr(type(self), name) and name not in ("tables", *vars(self))
        if is_new and (hint := suggestion(name, ["state", "weights"], cutoff=0.85)):
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.{hint}")
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "graph"}

    def __repr__(self) -> str:
        facts = [counted(len(self.neurons), "neuron"), counted(len(self.synapses), "synapse")]
        return f"<{type(self).__name__}: {', '.join(facts + self._facts())}>"

    def _facts(self) -> list[str]:
        roles = {"input": len(self.inputs), "output": len(self.outputs)}
        return [counted(count, role) for role, count in roles.items() if count] + [self.schedule]


def as_shape(shape: Any) -> tuple[int, ...]:
    sides = shape if isinstance(shape, tuple | list) else [shape]
    return tuple(check_count("The number of neurons", side) for side in sides)
