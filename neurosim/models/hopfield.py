"""`Hopfield`: an associative memory of ±1 neurons, each joined to every other (Hopfield 1982).

Storing makes patterns into valleys of the energy, and recall lets a cue roll into the nearest.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from neurosim.checks import Array, Seed, check_count, check_number, check_option, generator
from neurosim.engine.settling.circuit import axons
from neurosim.engine.settling.events import ORDERS, Order
from neurosim.engine.settling.runs import Landmarks, settle
from neurosim.engine.ties import ties
from neurosim.errors import NeurosimError, NeurosimWarning
from neurosim.graph import Network
from neurosim.graph.from_graph import add_graph
from neurosim.graph.handle import counted
from neurosim.graph.matrix import presence, write_matrix
from neurosim.graph.network import Shape, as_shape
from neurosim.graph.storage.changes import exclusive
from neurosim.graph.storage.tables import Tables
from neurosim.learning.storage import RULES, StorageRule, thresholds
from neurosim.models.memory import Memory
from neurosim.models.recall import Recall, Stored
from neurosim.neurons.threshold import Sign, reaches
from neurosim.patterns import as_cue


class Hopfield(Memory):
    """An associative memory of ±1 neurons, each joined to every other (Hopfield 1982).

    A neuron that wakes takes the sign of its input, and +1 on a tie. No such flip raises the
    energy E = −½ Σ w_ij s_i s_j − Σ b_i s_i. `store` makes patterns into valleys of it, and
    `recall` lets a cue roll into one.

    The neurons are the group "pixels", and are named by place: `memory[3, 4]` or `memory[7]`.

    Parameters
    ----------
    shape : int or tuple of int
        The shape of one pattern: (rows, columns), or a number of neurons.
    dtype : {"float64", "float32"}, default "float64"
        The precision of the weights and biases.

    Attributes
    ----------
    rule : str
        The storage rule in use. It is "projection" until `store` is given another.

    Examples
    --------
    >>> import neurosim as ns
    >>> memory = ns.Hopfield(6)
    >>> memory.store([[1, 1, 1, 0, 0, 0], [1, 0, 1, 0, 1, 0]], names=["half", "stripes"])
    >>> memory.recall([1, 1, 1, 0, 0, 1], seed=0)
    <Recall: exact recall of 'half'; a fixed point after 1 sweep>
    """

    def __init__(self, shape: Shape, dtype: DTypeLike = "float64") -> None:
        super().__init__("settling", dtype)
        self.tables.check_room(synapses=math.prod(as_shape(shape)) ** 2)
        self._add_pixels(shape, "sign")
        self.connect(self.neurons, self.neurons, weight=0, symmetric=True)

    @classmethod
    def from_graph(  # type: ignore[override]
        cls, graph: nx.Graph, shape: Shape | None = None, dtype: DTypeLike = "float64"
    ) -> Hopfield:
        """Build a memory with synapses only where a graph has edges.

        Parameters
        ----------
        graph : networkx.Graph
            Its nodes become the pixels, in its order. An edge with no "weight" starts at 0.
        shape : int or tuple of int, optional
            The shape of one pattern, with a pixel for each node. By default, flat.
        dtype : {"float64", "float32"}, default "float64"
            The precision of the weights and biases.

        Returns
        -------
        Hopfield
            Its rule is "perceptron", which learns around missing synapses.
        """
        memory = cls.__new__(cls)
        Network.__init__(memory, "settling", dtype)
        shape = as_shape(len(graph) if shape is None else shape)
        if math.prod(shape) != len(graph):
            raise NeurosimError(f"The shape {shape} does not fit a graph of {len(graph)} nodes.")
        add_graph(memory, graph, "sign", weight=0.0)
        memory._begin(memory.neurons.ids.reshape(shape))
        memory.rule = "perceptron"  # the one rule that learns around missing synapses
        return memory

    def _begin(self, layout: Array) -> None:
        super()._begin(layout)
        self.neurons.state = np.where(self.state == 0, -1, self.state)
        self.rule: StorageRule = "projection"
        self._has_thresholds = False

    # Storing

    @exclusive
    def store(
        self,
        patterns: ArrayLike,
        rule: StorageRule | None = None,
        *,
        names: Iterable[str] | None = None,
        replace: bool = False,
        warn: bool = True,
    ) -> None:
        """Add one pattern or several, and work out the weights anew from all that are stored.

        That replaces weights set by hand. Frozen weights stay as they are, and removed synapses
        stay removed.

        Parameters
        ----------
        patterns : array_like or Patterns
            Each is flat or in the memory's shape. Any two levels are off and on.
        rule : {"projection", "hebb", "storkey", "perceptron", "covariance"}, optional
            By default the memory's `rule`, which is the last one given. A new `Hopfield` has
            "projection". With the patterns ξ as the rows of X, on N neurons:

            - "projection": W = X⁺X. For any patterns, however alike.
            - "hebb": W = XᵀX / N. For up to 0.138 N random patterns.
            - "storkey": Δw_ij = (ξ_i ξ_j − ξ_i h_ji − h_ij ξ_j) / N, with h_ij = Σ w_ik ξ_k over
              k ≠ i, j. It holds more than Hebb's.
            - "perceptron": Hebb's term again for each pixel with ξ_i × input < 1, for up to 1,000
              epochs. For patterns that are alike, and networks with missing synapses.
            - "covariance": w_ij = Σ (ξ_i − m)(ξ_j − m) / (N (1 − m²)), with m the mean pixel. It
              sets the biases too. For sparse patterns.
        names : iterable of str, optional
            One for each pattern. By default, those of a `Patterns`, or else the indices as text.
        replace : bool, default False
            First forget the patterns stored so far.
        warn : bool, default True
            Give a `NeurosimWarning` if the weights do not hold every pattern; see `unstable`.

        Examples
        --------
        >>> import neurosim as ns
        >>> memory = ns.Hopfield(4)
        >>> memory.store([1, 1, 0, 0], rule="hebb")
        >>> memory.weights[0].tolist()
        [0.0, 0.25, -0.25, -0.25]
        """
        check_option("rule", rule := rule or self.rule, RULES)
        self._learn(*self._with(patterns, names, replace), rule)
        if warn and (unstable := self.unstable()):
            warnings.warn(self._describe(unstable), NeurosimWarning, stacklevel=2)

    def _learn(self, patterns: Array, names: list[str], rule: StorageRule | None = None) -> None:
        pixels, rule = self.groups["pixels"], rule or self.rule
        count, left = len(pixels), patterns[:, pixels.ids]  # they come first among the neurons
        present = self.tables.from_structure(presence)[:count, :count]
        weights = RULES[rule](left, present) if names else np.zeros(present.shape)
        has_thresholds = rule == "covariance" and bool(names)
        biases = thresholds(left, weights * present) if has_thresholds else 0
        with self.tables.writing():
            self._write(weights)
            if has_thresholds or self._has_thresholds:
                pixels.bias = np.where(pixels.frozen, pixels.bias, biases)
            self._patterns, self._names, self.rule = patterns, names, rule
            self._has_thresholds = has_thresholds

    def _write(self, weights: Array) -> None:
        """Give the pixels' synapses some symmetric weights, unless they are frozen."""
        whole = weights if len(weights) == len(self.neurons) else self.weights.copy()
        if whole is not weights:
            whole[: len(weights), : len(weights)] = weights
        write_matrix(self.tables, whole, learning=True)

    def unlearn(self, dreams: int, rate: float = 0.01, seed: Seed = None) -> None:
        """Weaken the states that random starts settle in, by Δw_ij = −rate × s_i s_j / N for each.

        Spurious states have wide basins, so they go first (Hopfield, Feinstein and Palmer 1983).
        The next `store` or `forget` undoes it all.

        Parameters
        ----------
        dreams : int
            The number of random starts. A few hundred raise the capacity of Hebb's rule. Too many
            wipe out the memories too.
        rate : float, default 0.01
            The strength of one dream, where a pattern stored by Hebb's rule has 1.
        seed : int or numpy.random.Generator, optional
            Fixes the starts and the order of updates. By default, each call differs.
        """
        rate = check_number("rate", rate, least=0)
        rng = generator(seed)
        ids = self.groups["pixels"].ids
        for done in range(0, check_count("dreams", dreams, least=0), 10):
            starts = rng.choice([-1, 1], (min(10, dreams - done), self._patterns.shape[1]))
            states = np.array(
                [dream.state.ravel()[ids] for dream in Hopfield.recall_many(self, starts, rng)]
            )
            self._write(
                self.weights[: len(ids), : len(ids)] - rate * (states.T @ states) / len(ids)
            )

    @exclusive
    def unstable(self) -> dict[int, int | None]:
        """Find the stored patterns that are not fixed points.

        Returns
        -------
        dict of int to int or None
            For the index of each, that of the pattern that interferes most, or None if there is no
            other. It is empty if all are held.
        """
        tables, (stored, landmarks) = self.tables, self._stored()
        size = stored.patterns.shape[1]
        inputs = landmarks.inputs(tables, np.arange(len(stored.names)))[:, :size]
        turns_on = reaches(inputs, tables.from_values(ties)[:size])
        wrong = np.where(turns_on, 1, -1) * stored.patterns < 0
        found: dict[int, int | None] = {}
        if (shaky := np.flatnonzero(wrong.any(axis=1))).size:
            likeness = np.abs(stored.patterns[shaky] @ stored.patterns.T)
            likeness[likeness == stored.pixels] = -1  # itself, or a copy
            for index, row in zip(shaky.tolist(), likeness, strict=True):
                found[index] = int(row.argmax()) if row.max() >= 0 else None
        return found

    def _describe(self, unstable: dict[int, int | None]) -> str:
        names = self._names
        cases = [
            repr(names[index]) + ("" if rival is None else f" (most like {names[rival]!r})")
            for index, rival in list(unstable.items())[:5]
        ]
        cure = (
            "Store fewer, or use more neurons."
            if self.rule == "projection"
            else 'Try rule="projection", or "perceptron" if synapses are missing.'
        )
        return (
            f"Under the {self.rule} rule, {len(unstable)} of {counted(len(names), 'pattern')} "
            f"cannot be recalled exactly: {', '.join(cases)}{', ...' * (len(unstable) > 5)}. {cure}"
        )

    # Recalling

    def recall(
        self,
        cue: ArrayLike,
        seed: Seed = None,
        *,
        clamp: bool = False,
        order: Order = "shuffled",
        limit: int = 100,
    ) -> Recall:
        """Put the network in the cue's state and let it settle.

        This is what `Simulation(memory, seed).run()` does from that state. The network is left in
        the final state.

        Parameters
        ----------
        cue : array_like
            One pattern, flat or in the memory's shape. Any two levels are off and on. NaN, masked
            entries and zeros beside −1 are unknown, and get filled in.
        seed : int or numpy.random.Generator, optional
            Fixes the order of updates. By default, each call differs.
        clamp : bool, default False
            Hold the known pixels, so that only the unknown ones change.
        order : {"shuffled", "sequential", "poisson", "synchronous"}, default "shuffled"
            How neurons wake in a sweep: once each in a new random order, once each in the order
            they were added, at random times and once on average, or all together.
        limit : int, default 100
            The most sweeps to run.

        Returns
        -------
        Recall
            The final `state`, with its `verdict`, `overlaps` and `trace`.

        Examples
        --------
        >>> import neurosim as ns
        >>> letters = ns.alphabet(16, "HOP")
        >>> memory = ns.Hopfield(letters.shape)
        >>> memory.store(letters)
        >>> result = memory.recall(ns.add_noise(letters["P"], 0.1, seed=0), seed=0)
        >>> result.verdict, result.name, result.overlap
        ('exact', 'P', 1.0)
        """
        rows = self._rows("cue", as_cue(cue))
        if len(rows) != 1:
            raise NeurosimError(
                f"recall takes one cue, not {len(rows)}. For more, use recall_many."
            )
        [result] = self._recall(rows, seed, clamp, order, limit)
        self.tables.forget_past(result.run.state)
        return result

    def recall_many(
        self,
        cues: ArrayLike,
        seed: Seed = None,
        *,
        clamp: bool = False,
        order: Order = "shuffled",
        limit: int = 100,
    ) -> list[Recall]:
        """Do what `recall` does for each cue, but faster, and leave the network's state alone.

        Parameters
        ----------
        cues : array_like or Patterns
            A row or a picture for each cue, with values as for `recall`.
        seed : int or numpy.random.Generator, optional
            An integer gives every cue the same order of updates, as `recall` with that seed would.
            A Generator gives each its own. By default, each cue and each call differs.
        clamp : bool, default False
            Hold each cue's known pixels.
        order : {"shuffled", "sequential", "poisson", "synchronous"}, default "shuffled"
            How neurons wake in a sweep, as for `recall`.
        limit : int, default 100
            The most sweeps to run from each cue.

        Returns
        -------
        list of Recall
            One for each cue.

        Examples
        --------
        >>> import neurosim as ns
        >>> letters = ns.alphabet(16, "HOP")
        >>> memory = ns.Hopfield(letters.shape)
        >>> memory.store(letters)
        >>> [r.name for r in memory.recall_many(ns.add_noise(letters, 0.1, seed=0), seed=0)]
        ['H', 'O', 'P']
        """
        rows = self._rows("cues", as_cue(cues))
        step = max(1, 2**18 // rows.shape[1])  # as many as stay in the processor's cache
        batches = (rows[start : start + step] for start in range(0, len(rows), step))
        return [r for batch in batches for r in self._recall(batch, seed, clamp, order, limit)]

    @exclusive
    def _recall(
        self, cues: Array, seed: Seed, clamp: bool, order: Order, limit: int
    ) -> list[Recall]:
        check_option("order", order, ORDERS)
        limit = check_count("limit", limit)
        tables, shape, size = self.tables, self.shape, cues.shape[1]
        stored, landmarks = self._stored()
        free = tables.from_structure(axons).free[None].repeat(len(cues), axis=0)
        starts = tables.neurons["state"][None].repeat(len(cues), axis=0)
        np.copyto(starts[:, :size], cues, where=free[:, :size])
        if clamp:
            free[:, :size] &= cues == 0
        runs = settle(self, starts, free, seed, order, limit, landmarks)
        return [
            Recall(start[:size].reshape(shape), run.state[:size].reshape(shape), stored, run)
            for start, run in zip(starts, runs, strict=True)
        ]

    # Patterns and states

    def _stored(self) -> tuple[Stored, Landmarks]:
        """The patterns on the pixels that are left. Kept until the network is next edited."""
        return self.tables.from_values(_stored, self._patterns, self._names)

    def _as_state(self, values: ArrayLike) -> ArrayLike:
        """A state is read as a cue is. One in the memory's shape sets only the pixels."""
        if not self.tables.has_model(Sign).all():
            return values
        cue, pixels = as_cue(values), self.groups["pixels"]
        if cue.ndim < 2 and cue.size in (1, len(self.neurons)):
            return cue
        return np.append(self._rows("state", cue)[:, pixels.ids], self.state[len(pixels) :])

    def _facts(self) -> list[str]:
        if not self._names:
            return ["nothing stored"]
        return [f"{counted(len(self._names), 'pattern')} stored by the {self.rule} rule"]


def _stored(tables: Tables, patterns: Array, names: list[str]) -> tuple[Stored, Landmarks]:
    present = tables.neurons["present"][: patterns.shape[1]]
    stored = Stored(patterns * present, tuple(names), int(present.sum()))
    return stored, Landmarks(tables, stored.patterns)
