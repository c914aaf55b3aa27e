"""A part's attributes as the dictionary that networkx expects for a node or an edge."""

from abc import abstractmethod
from collections.abc import Iterator, MutableMapping
from copy import deepcopy
from typing import Any, ClassVar

from neurosim.checks import suggestion
from neurosim.errors import NeurosimError


class Attributes(MutableMapping[str, Any]):
    """The `KEYS` are attributes of the part. Any other key is a user's note, such as a colour."""

    __slots__ = ()
    KEYS: ClassVar[tuple[str, ...]]
    id: int

    @abstractmethod
    def _notes(self) -> dict[int, dict[str, Any]]:
        """The notes on all parts of this kind, by id."""

    def _owner(self) -> object:
        return self

    def __getitem__(self, key: str) -> Any:
        if key in self.KEYS:
            return getattr(self._owner(), key)
        return self._notes().get(self.id, {})[key]

    def __setitem__(self, key: str, value: Any) -> None:
        if key in self.KEYS:
            setattr(self._owner(), key, value)
        elif misspelt := [
            known for known in self.KEYS if sorted(known) == sorted(str(key).lower())
        ]:
            raise NeurosimError(f"There is no attribute {key!r}.{suggestion(key, misspelt, 0)}")
        else:
            self._notes().setdefault(self.id, {})[key] = value

    def __delitem__(self, key: str) -> None:
        if key in self.KEYS:
            raise NeurosimError(f"The attribute {key!r} can be set, but not deleted.")
        del self._notes().get(self.id, {})[key]

    def __iter__(self) -> Iterator[str]:
        yield from self.KEYS
        yield from self._notes().get(self.id, ())

    def __len__(self) -> int:
        return len(self.KEYS) + len(self._notes().get(self.id, ()))

    def copy(self) -> dict[str, Any]:
        """Copy the attributes and notes, so that a copy of the graph no longer reaches the network.

        Returns
        -------
        dict
        """
        return dict(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> dict[str, Any]:
        return deepcopy(dict(self), memo)
