"""`Willshaw`: a memory for sparse patterns whose synapses are only ever 0 or 1."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array
from neurosim.engine.flowing.propagation import predict
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.graph.network import Shape
from neurosim.models.memory import as_rows
from neurosim.patterns import as_bipolar, as_cue


class Willshaw(Network):
    """A memory for pairs of sparse patterns (Willshaw, Buneman and Longuet-Higgins 1969).

    A synapse from the group "cue" to the group "answer" is set to 1 once its two ends have been on
    together. The neuron "count" inhibits every answer by the number of cue neurons that are on. So
    an answer fires only if all of those have set their synapses onto it.

    Parameters
    ----------
    cue : int or tuple of int
        The shape of a cue.
    answer : int or tuple of int, optional
        The shape of an answer. By default, the same.

    Examples
    --------
    >>> import neurosim as ns
    >>> memory = ns.Willshaw(4, 3)
    >>> memory.store([[1, 1, 0, 0], [0, 1, 1, 0]], [[1, 0, 0], [0, 1, 1]])
    >>> memory.recall([0, 0, 1, 0])
    array([-1.,  1.,  1.])
    """

    def __init__(self, cue: Shape, answer: Shape | None = None) -> None:
        super().__init__("flowing")
        cues = self.add_group("cue", cue, input=True)
        answers = self.add_group(
            "answer", cue if answer is None else answer, "step", 0.5, output=True
        )
        self.connect(cues, answers, weight=0)
        self.connect(cues, [count := self.add_neuron("count")], weight=1, frozen=True)
        self.connect([count], answers, weight=-1, frozen=True)

    @property
    def filled(self) -> float:
        """The share of synapses set: near 1 − (1 − k²/n²)^M, for M pairs with k of n on."""
        return float(np.mean(self.between("cue", "answer").weight > 0))

    def store(self, cues: ArrayLike, answers: ArrayLike | None = None) -> None:
        """Add one pair or several. Frozen synapses stay as they are.

        Parameters
        ----------
        cues : array_like or Patterns
            Any two levels are off and on. About log₂ n of the n should be on.
        answers : array_like or Patterns, optional
            One for each cue. By default the cues themselves, so that a part recalls the whole.
        """
        sides = [self.groups[name].layout for name in ("cue", "answer")]
        x = as_rows("cues", as_bipolar(cues), sides[0].shape) > 0
        y = as_rows("answers", as_bipolar(cues if answers is None else answers), sides[1].shape) > 0
        if len(x) != len(y):
            raise NeurosimError(f"There are {len(x)} cues but {len(y)} answers.")
        synapses = self.between("cue", "answer")
        _, sources, targets = synapses.listing()
        together = x.T.astype(np.float32) @ y.astype(np.float32) > 0
        is_set = together[sources - sides[0].flat[0], targets - sides[1].flat[0]]
        synapses.weight = np.where(is_set & ~synapses.frozen, 1, synapses.weight)

    def recall(self, cues: ArrayLike) -> Array:
        """The answer to a cue, or to each of several, in one step.

        Parameters
        ----------
        cues : array_like or Patterns
            Any two levels are off and on, and NaN is off. A part of a stored cue will do.

        Returns
        -------
        ndarray
            ±1 in the answer's shape, with a first axis if there are several. It has every pixel of
            the stored answer, and others too once the memory is too full. A blank cue gets a blank.
        """
        cue, answer, given = self.groups["cue"], self.groups["answer"], as_cue(cues)
        on = as_rows("cues", given, cue.shape)[:, np.isin(cue.layout.ravel(), cue.ids)] > 0
        found = np.zeros((len(on), math.prod(answer.shape)))
        fired = (predict(self, on) > 0) & on.any(axis=1, keepdims=True)
        found[:, np.isin(answer.layout.ravel(), answer.ids)] = np.where(fired, 1, -1)
        is_one = given.shape in (cue.shape, (math.prod(cue.shape),))
        return found.reshape(answer.shape if is_one else (-1, *answer.shape))

    def _facts(self) -> list[str]:
        return [f"{self.filled:.0%} of them set"] if len(self.between("cue", "answer")) else []
