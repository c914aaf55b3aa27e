"""`EditHistory`: what pruning or growing did to a network, step by step, and why."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from neurosim.graph import Network
from neurosim.graph.handle import counted


@dataclass(frozen=True, repr=False, eq=False)
class EditStep:
    """One step of an `EditHistory`.

    Attributes
    ----------
    action : {"start", "add", "remove", "train"}
        What was done.
    parts : tuple of str
        What it was done to: "a → b" for a synapse, "bias b" for a bias, and a neuron's name.
    reason : str
        Why it was done.
    error : float
        The error afterwards, in the history's `measure`.
    size : int
        The number of synapses and biases afterwards.
    """

    action: Literal["start", "add", "remove", "train"]
    parts: tuple[str, ...]  # "a → b" for a synapse, "bias b" for a bias, and a neuron's name
    reason: str
    error: float  # afterwards
    size: int  # the synapses and biases afterwards
    _network: Callable[[], Network]

    @property
    def network(self) -> Network:
        """A copy of the network as it was after this step."""
        return self._network()

    @property
    def deed(self) -> str:
        """What was done, in a few words."""
        parts = ", ".join(self.parts) if len(self.parts) < 4 else counted(len(self.parts), "part")
        return f"{self.action} {parts}".strip()

    def __repr__(self) -> str:
        reason = f" ({self.reason})" if self.reason else ""
        return f"<{self.deed}{reason}: size {self.size:,}, error {self.error:.4g}>"


@dataclass(repr=False, eq=False)
class EditHistory(Sequence[EditStep]):
    """What pruning or growing did to a network: a sequence of `EditStep`.

    `prune` and `grow` return one, and a tiled network has one as its `history`. `plot`, `animate`,
    `to_html` and `show` all take it.

    Attributes
    ----------
    measure : str
        What the steps' `error` is, such as "mse" or "validation cross_entropy".
    steps : list of EditStep
        The steps that were kept. The first is the network as it started.
    stopped : str
        Why the editing ended.
    """

    measure: str  # what the error is
    steps: list[EditStep] = field(default_factory=list)
    stopped: str = ""  # why

    @property
    def errors(self) -> list[float]:
        """The error after each step."""
        return [step.error for step in self]

    @property
    def sizes(self) -> list[int]:
        """The number of synapses and biases after each step."""
        return [step.size for step in self]

    def replay(self) -> Iterator[Network]:
        """Go through the network as it was after each step.

        Returns
        -------
        iterator of Network
            A copy for each step, in order.
        """
        return (step.network for step in self)

    def record(
        self, network: Network, action: Any, parts: Sequence[str], reason: str, error: float
    ) -> None:
        """Add a step, with a copy of the network as it is now.

        Parameters
        ----------
        network : Network
            The network after the edit.
        action : {"start", "add", "remove", "train"}
            What was done.
        parts : sequence of str
            The names of the parts that it was done to.
        reason : str
            Why it was done.
        error : float
            The error afterwards.
        """
        self.steps.append(
            EditStep(action, tuple(parts), reason, error, size_of(network), network.copy().copy)
        )

    def __getitem__(self, index: Any) -> Any:
        return self.steps[index]

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        first, last = self[0], self[-1]
        return (
            f"<EditHistory: {counted(len(self) - 1, 'edit')}, size {first.size:,} → {last.size:,}, "
            f"{self.measure} {first.error:.4g} → {last.error:.4g}; {self.stopped}>"
        )


def size_of(network: Network) -> int:
    """Synapses and biases. A bias that is frozen at zero, as a pruned one is, does not count."""
    neurons = network.neurons
    return len(network.synapses) + int(
        np.sum(~neurons.is_input & ~(neurons.frozen & (neurons.bias == 0)))
    )
