"""`Bidirectional`: a memory for pairs, in which either one recalls the other (Kosko 1988).

It is a Hopfield network over both patterns, with synapses only from one side to the other.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from neurosim.checks import Array, Seed, check_count
from neurosim.engine import Simulation
from neurosim.engine.settling.runs import run_of
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.graph.network import Shape
from neurosim.learning.storage import StorageRule
from neurosim.models.hopfield import Hopfield
from neurosim.models.recall import Recall
from neurosim.patterns import as_bipolar, as_cue


@dataclass(frozen=True, repr=False, eq=False)
class PairRecall(Recall):
    """`state` has both sides in a row; these have each in its own shape."""

    left: Array
    right: Array


class Bidirectional(Hopfield):
    """Two groups, "left" and "right". The rule is "perceptron" until another is given.

    >>> memory = Bidirectional(4, 2)
    >>> memory.store_pairs([[1, 1, 0, 0], [1, 0, 1, 0]], [[1, 0], [1, 1]])
    >>> memory.associate(right=[1, 0], seed=0).left
    array([ 1.,  1., -1., -1.])
    """

    def __init__(self, left: Shape, right: Shape, dtype: DTypeLike = "float64") -> None:
        Network.__init__(self, "settling", dtype)
        self.connect(
            self.add_group("left", left, "sign"),
            self.add_group("right", right, "sign"),
            weight=0,
            symmetric=True,
        )
        self._begin(self.neurons.ids)
        self.rule = "perceptron"

    def store_pairs(
        self,
        left: ArrayLike,
        right: ArrayLike,
        rule: StorageRule | None = None,
        *,
        names: Iterable[str] | None = None,
        warn: bool = True,
    ) -> None:
        """Add pairs. Kosko's own rule is "hebb"."""
        lefts, rights = self._side("left", as_bipolar(left)), self._side("right", as_bipolar(right))
        if len(lefts) != len(rights):
            raise NeurosimError(
                f"There are {len(lefts)} patterns on the left but {len(rights)} on the right."
            )
        self.store(
            np.hstack([lefts, rights]),
            rule,
            names=getattr(left, "names", None) if names is None else names,
            warn=warn,
        )

    def associate(
        self,
        left: ArrayLike | None = None,
        right: ArrayLike | None = None,
        seed: Seed = None,
        *,
        limit: int = 100,
    ) -> PairRecall:
        """Recall a pair from one side, which is held for the first sweep and then mended too."""
        if (left is None) == (right is None):
            raise NeurosimError("associate needs a cue for either left= or right=.")
        name, given = ("left", left) if right is None else ("right", right)
        rows, side, cue = self._side(name, as_cue(given)), self.groups[name], np.zeros(self.shape)  # type: ignore[arg-type]
        if len(rows) != 1:
            raise NeurosimError(f"associate takes one cue, not {len(rows)}.")
        cue[side.layout.ravel()] = rows[0]
        pixels, held = self.groups["pixels"], side[~side.clamped]
        pixels.state = np.where(pixels.clamped, pixels.state, cue[pixels.ids])
        simulation = Simulation(self, seed)

        def hold() -> Generator[Any, None, None]:
            held.clamp()
            yield simulation.env.timeout(1)
            held.release()

        simulation.env.process(hold())
        try:
            run = run_of(simulation, 1 + check_count("limit", limit))
        finally:
            held.release()
        lefts, rights = (run.state[self.tables.groups[name]] for name in ("left", "right"))
        return PairRecall(cue, run.state[: cue.size], self._stored()[0], run, lefts, rights)

    def _side(self, name: str, values: Array) -> Array:
        return self._rows(f"{name} patterns", values, self.groups[name].shape)
