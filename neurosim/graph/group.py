"""`Group`: neurons in an order, to connect, read and write at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from neurosim.checks import Array, suggestion
from neurosim.errors import NeurosimError, NotFoundError
from neurosim.graph.handle import counted, snapshot
from neurosim.graph.neuron import Neuron, Neurons

if TYPE_CHECKING:
    from neurosim.graph.network import Network


class Group(Neurons):
    """Some neurons of a network, less those that have been removed since.

    Get one from `Network.add_group`, `Network.group`, `net.groups[name]` or `net.neurons`.
    Index with a number for one `Neuron`, or with a slice, a mask or a list for a smaller group.
    A group with a shape of (rows, columns) is also indexed by row and column, and drawn as a grid.

    `state`, `bias` and the like are flat, read-only copies with an entry for each neuron. To change
    them, assign one value or one each: `group[:5].state = 1`.

    Attributes
    ----------
    network : Network
        The network that it belongs to.
    name : str or None
        Its key in `net.groups`, or None for a selection.
    layout : ndarray of int
        The ids that it was made with, in its shape.

    Examples
    --------
    >>> import neurosim as ns
    >>> layer = ns.Network().add_group("layer", 4, "relu")
    >>> layer[:2].bias = [1, 2]
    >>> layer.bias
    array([1., 2., 0., 0.])
    >>> layer[layer.bias > 0]
    <Group: 2 relu neurons>
    """

    __slots__ = ("layout", "name")
    layout: Array  # the ids that it was made with, in its shape
    name: str | None

    def __init__(self, network: Network, layout: Array, name: str | None = None) -> None:
        self.network, self.layout, self.name = network, layout, name

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape that it was made with, such as (rows, columns). Removals do not change it."""
        return self.layout.shape

    @property
    def ids(self) -> Array:
        """The ids of its neurons, in order, as a flat array."""
        return self.layout[self.network.tables.neurons["present"][self.layout]]

    def _read(self, attribute: str) -> Array:
        return snapshot(self.network.tables.neurons[attribute][self.ids])

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Neuron]:
        neurons = (Neuron(self.network, id) for id in self.ids.tolist())
        return (neuron for neuron in neurons if neuron.exists)  # the loop's body may remove some

    def __contains__(self, part: object) -> bool:
        return isinstance(part, Neuron) and part.network is self.network and part.id in self.ids

    @overload
    def __getitem__(self, which: int | tuple[int, ...]) -> Neuron: ...
    @overload
    def __getitem__(self, which: slice | Array | list[int] | tuple[slice, ...]) -> Group: ...
    def __getitem__(self, which: Any) -> Neuron | Group:
        by_place = isinstance(which, tuple) or np.ndim(which) > 1
        chosen = (self.layout if by_place else self.ids)[which]
        return Group(self.network, chosen) if chosen.ndim else Neuron(self.network, int(chosen))

    def __eq__(self, other: object) -> bool:
        same_network = isinstance(other, Group) and other.network is self.network
        return same_network and np.array_equal(self.ids, other.ids)  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return id(self.network)  # its members may change

    def __reduce__(self) -> tuple[Any, ...]:
        return Group, (self.network, self.layout, self.name)

    def __repr__(self) -> str:
        known = self.network.tables.models
        numbers = np.unique(self._read("activation")[~self.is_input])
        kinds = ["input"] * bool(self.is_input.any()) + [str(known[n]) for n in numbers]
        neurons = counted(len(self), f"{'/'.join(kinds)} neuron".strip())
        grid = f" as {'×'.join(map(str, self.shape))}" if len(self.shape) > 1 else ""
        return f"<Group{f' {self.name!r}' if self.name else ''}: {neurons}{grid}>"


class AllNeurons(Group):
    """`net.neurons`: it follows the network as neurons come and go."""

    __slots__ = ()

    def __init__(self, network: Network) -> None:
        self.network, self.name = network, None

    @property
    def layout(self) -> Array:  # type: ignore[override]
        tables = self.network.tables
        return tables.from_structure(type(tables).neuron_ids)

    ids = layout


class Groups(Mapping[str, Group]):
    """`net.groups`: the groups that have names."""

    def __init__(self, network: Network) -> None:
        self._network, self._layouts = network, network.tables.groups

    def check_unused(self, name: str) -> None:
        if not isinstance(name, str):
            raise NeurosimError(f"A group's name comes first, and must be text, not {name!r}.")
        if name in self:
            raise NeurosimError(f"There is already a group named {name!r}.")

    def add(self, name: str, layout: Array) -> Group:
        self.check_unused(name)
        self._layouts[name] = layout
        return self[name]

    def __getitem__(self, name: str) -> Group:
        if name not in self:
            raise NotFoundError(f"There is no group named {name!r}.{suggestion(name, self)}")
        return Group(self._network, self._layouts[name], name)

    def __contains__(self, name: object) -> bool:
        return name in self._layouts

    def __iter__(self) -> Iterator[str]:
        return iter(self._layouts)

    def __len__(self) -> int:
        return len(self._layouts)

    def __repr__(self) -> str:
        return repr(dict(self))
