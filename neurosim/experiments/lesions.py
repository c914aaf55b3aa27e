"""`lesion`: remove some parts of a network for a while."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ContextDecorator

from neurosim.graph import Network
from neurosim.graph.network import Part
from neurosim.graph.storage.changes import Change
from neurosim.graph.storage.undo import undo


def lesion(network: Network, parts: Part | str | Iterable[Part | str]) -> Lesion:
    """Within the block the parts are removed. After it, even after an error, they are back.

    They come back as the same objects, with the weights and states that they left with.
    """
    return Lesion(network, parts)


class Lesion(ContextDecorator):
    def __init__(self, network: Network, parts: Part | str | Iterable[Part | str]) -> None:
        self.network, self.parts = network, parts
        self.changes: list[Change] = []

    def __enter__(self) -> Network:
        with self.network.tables.writing():
            self.changes += self.network._remove(self.parts)
        return self.network

    def __exit__(self, *_: object) -> None:
        with self.network.tables.writing():
            while self.changes:
                undo(self.network.tables, self.changes.pop())

    def __del__(self) -> None:
        if getattr(self, "changes", None):  # Ctrl-C came just as the block began or ended
            self.__exit__()
