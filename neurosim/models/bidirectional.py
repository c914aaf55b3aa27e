"""`Bidirectional`: a memory for pairs, in which either one recalls the other (Kosko 1988).

It is a Hopfield network over both patterns, with synapses only from one side to the other.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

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
    """A `Recall` of a pair, from `Bidirectional.associate`.

    Attributes
    ----------
    left, right : ndarray
        The final state of each side, as ±1 in its own shape.
    cue, state : ndarray
        The first and the final state, flat, with both sides in a row. 0 is unknown, or removed.
    stored, run
        As for `Recall`.
    """

    left: Array
    right: Array


class Bidirectional(Hopfield):
    """A memory for pairs of patterns, in which either one recalls the other (Kosko 1988).

    It is a `Hopfield` network with synapses only between two groups, "left" and "right". Use
    `store_pairs` and `associate`. The inherited `store` and `recall` take both sides in one flat
    row. The rule is "margin" until another is given.

    Parameters
    ----------
    left, right : int or tuple of int
        The shape of each side's patterns: (rows, columns), or a number of neurons.
    dtype : {"float64", "float32"}, default "float64"
        The precision of the weights and biases.

    Examples
    --------
    >>> import neurosim as ns
    >>> memory = ns.Bidirectional(4, 2)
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
        self.rule = "margin"

    @classmethod
    def from_graph(cls, *arguments: Any, **options: Any) -> NoReturn:
        """Refuse, since a graph has no sides. `Hopfield.from_graph` takes any wiring.

        Parameters
        ----------
        arguments, options
            Not used.

        Returns
        -------
        NoReturn
            It always raises.
        """
        raise NeurosimError("A graph has no left and right. Use ns.Hopfield.from_graph.")

    def _advice(self) -> str:
        cure = "Store fewer, or make the smaller side larger. Each pattern may have one partner."
        return cure if self.rule == "margin" else 'Try rule="margin".'

    def store_pairs(
        self,
        left: ArrayLike,
        right: ArrayLike,
        rule: StorageRule | None = None,
        *,
        names: Iterable[str] | None = None,
        warn: bool = True,
    ) -> None:
        """Add one pair or several, and work out the weights anew from all that are stored.

        Parameters
        ----------
        left, right : array_like or Patterns
            Equally many patterns for each side. Any two levels are off and on.
        rule : str or callable, optional
            As for `store`. By default the last one given, and at first "margin". Kosko's own
            rule is "hebb".
        names : iterable of str, optional
            One for each pair. By default, those of `left`, or of `right`, or else the indices.
        warn : bool, default True
            Give a `NeurosimWarning` if the weights do not hold every pair.
        """
        lefts, rights = self._side("left", as_bipolar(left)), self._side("right", as_bipolar(right))
        if len(lefts) != len(rights):
            raise NeurosimError(
                f"There are {len(lefts)} patterns on the left but {len(rights)} on the right."
            )
        if names is None:
            numbers = tuple(map(str, range(len(lefts))))
            given = (getattr(side, "names", numbers) for side in (left, right))
            names = next((own for own in given if own != numbers), None)
        self.store(np.hstack([lefts, rights]), rule, names=names, warn=warn)

    def associate(
        self,
        left: ArrayLike | None = None,
        right: ArrayLike | None = None,
        seed: Seed = None,
        *,
        limit: int = 100,
    ) -> PairRecall:
        """Recall a pair from one side, which is held for the first sweep and then mended too.

        The network is left in the final state.

        Parameters
        ----------
        left, right : array_like, optional
            The cue: give exactly one of them. Any two levels are off and on. NaN, masked entries
            and zeros beside −1 are unknown.
        seed : int or numpy.random.Generator, optional
            Fixes the order of updates. By default, each call differs.
        limit : int, default 100
            The most sweeps to run after the first.

        Returns
        -------
        PairRecall
            A `Recall` that also has the final `left` and `right`.
        """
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
        return PairRecall(cue, run.state[: cue.size], self._stored(), run, lefts, rights)

    def _side(self, name: str, values: Array) -> Array:
        return self._rows(f"{name} patterns", values, self.groups[name].shape)
