"""The Boltzmann distribution, P(state) = exp(−E / T) / Z: samples from it, and all of it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, Seed, as_finite, check_count, check_number, generator
from neurosim.engine.settling.circuit import energies_of
from neurosim.engine.thermal.chains import MOST_VALLEYS, NO_VALLEYS, Chains, Valleys
from neurosim.engine.thermal.couplings import couplings, random_states, rms_inputs
from neurosim.errors import NeurosimError, TooLargeError
from neurosim.graph import Network
from neurosim.graph.handle import counted
from neurosim.graph.storage.changes import exclusive
from neurosim.graph.storage.tables import Tables

MAX_ENUMERATED = 20  # neurons
MAX_VALUES = 1_000_000_000  # states × neurons
MOST_TEMPERED = 100  # neurons: with more, chains at different temperatures hardly ever swap
QUENCH = np.zeros(8)  # sweeps at T = 0


@exclusive
def sample(
    network: Network,
    count: int,
    temperature: float = 1.0,
    seed: Seed = None,
    *,
    burn_in: int = 500,
    thin: int = 2,
    tempering: bool | None = None,
) -> Array:
    """Draw states from the Boltzmann distribution, P(state) = exp(−E / T) / Z.

    A run starts at random, goes for `burn_in` sweeps, and then gives a state every `thin` sweeps.
    It would stay in one valley if that were deep. So it is offered jumps between the valleys that
    other runs have found, and it may swap states with hotter runs (parallel tempering). Both leave
    the distribution exact.

    Parameters
    ----------
    network : Network
        A settling network of sign and step neurons, with symmetric weights and no delays or
        synapses from a neuron to itself. Its own state is left alone. Clamped neurons keep theirs.
    count : int
        The number of samples. Samples × neurons may be up to 10⁹.
    temperature : float, default 1
        T, in units of energy.
    seed : int or numpy.random.Generator, optional
        Fixes the samples. By default they vary.
    burn_in : int, default 500
        The sweeps to discard at the start.
    thin : int, default 2
        The sweeps from one sample to the next.
    tempering : bool, optional
        By default it swaps with hotter runs if up to 100 neurons are free. True does so at any
        size. False gives the plain run, with no jumps either.

    Returns
    -------
    ndarray of int, of shape (count, neurons)
        A state in each row.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network("settling")
    >>> _ = net.connect(net.add_neuron("a", "sign"), net.add_neuron("b", "sign"), symmetric=True)
    >>> samples = ns.sample(net, 5000, seed=0)
    >>> samples.shape
    (5000, 2)
    >>> ns.exact(net).compare(samples).distance < 0.05
    True
    """
    tables, rng = network.tables, generator(seed)
    wired = tables.from_values(couplings)
    temperature = check_number("temperature", temperature, least=0)
    _check_size(check_count("count", count, least=0), tables)
    burn_in, thin = check_count("burn_in", burn_in, 0), check_count("thin", thin)
    ladder, valleys = np.array([temperature]), NO_VALLEYS
    hottest = 1.5 * rms_inputs(wired).max(initial=0)
    if tempering is not False and temperature and len(wired.free):
        valleys = find_valleys(tables, temperature, rng)
        if (tempering or len(wired.free) <= MOST_TEMPERED) and temperature < hottest:
            rungs = min(10, 2 + int(np.log(hottest / temperature) / 0.5))
            ladder = np.geomspace(temperature, hottest, rungs)
    chains = Chains.start(tables, random_states(tables, len(ladder), rng), rng)
    samples = chains.temper(tables, ladder, valleys, burn_in, thin, count)
    return samples if tables.neurons["present"].all() else samples[:, network.neurons.ids]


def find_valleys(
    tables: Tables, temperature: float, rng: np.random.Generator, start: Array | None = None
) -> Valleys:
    """Let runs from many states cool and settle. Each low state's opposite is tried as well.

    The neurons that are not 0 in `start`, which has ±1 by id, are held so.
    """
    wired, size = tables.from_values(couplings), tables.neurons.count
    count = int(np.clip(3e7 / (len(wired.weights) + 100 * size), 2, 400))
    held = tables.held() if start is None else tables.held() | (start != 0)
    states = random_states(tables, count, rng)
    # Some start mostly off and some mostly on, since a valley may lie far from an even mixture.
    others = np.where(rng.random(states.shape) < np.linspace(0, 1, count)[:, None], 1, wired.low)
    states[::2, ~held] = others[::2, ~held]
    if start is not None:
        states[:, start != 0] = np.where(start > 0, 1, wired.low)[start != 0]

    def cooled(states: Array, temperatures: Array) -> tuple[Array, Array]:
        chains = Chains.start(tables, states, rng, held)
        return chains.states, chains.follow(tables, np.append(temperatures, QUENCH))[1][-1]

    cooling = np.linspace(max(rms_inputs(wired).mean(), temperature), temperature / 2, 15)
    states[1::2] = cooled(states[1::2], cooling)[0]
    states, energies = cooled(states, cooling[:0])
    found = states[energies.argsort()[:MOST_VALLEYS]]
    opposites = np.where(held, found, 1 + wired.low - found)
    states, energies = cooled(np.vstack([states, opposites]), cooling[:0])
    valleys = Valleys.among(states, energies, temperature)
    return valleys.with_clusters(states) if len(valleys.chances) == MOST_VALLEYS else valleys


@dataclass(frozen=True, repr=False, eq=False)
class Distribution:
    """Every state of a small network with its probability, exp(−E / T) / Z, as `exact` gives it.

    Attributes
    ----------
    states : ndarray of int, of shape (states, neurons)
        Every state, counted in binary over the free neurons.
    energies, probabilities : ndarray
        One for each state.
    log_partition : float
        log Z, or NaN at temperature 0.
    temperature : float
        T, in units of energy.
    free : ndarray of int
        The columns of `states` that vary.
    """

    states: Array  # (states, neurons)
    energies: Array
    probabilities: Array
    log_partition: float  # log Z
    temperature: float
    free: Array  # which columns vary

    @property
    def partition(self) -> float:
        """The partition function, Z = Σ exp(−E / T). If it overflows, use `log_partition`."""
        return float(np.exp(self.log_partition))

    def compare(self, samples: ArrayLike) -> Comparison:
        """Count how often each state comes up in some samples.

        Parameters
        ----------
        samples : array_like of shape (count, neurons)
            As `sample` gives them. Each row must be one of `states`.

        Returns
        -------
        Comparison
            Their `frequencies`, and their `distance` from this distribution.
        """
        rows = as_finite("samples", samples)
        if rows.ndim != 2 or rows.shape[1] != self.states.shape[1] or not len(rows):
            raise NeurosimError(
                f"samples must have the shape (count, {self.states.shape[1]}), not {rows.shape}."
            )
        numbers = (rows[:, self.free] > 0) @ (1 << np.arange(len(self.free)))[::-1]
        if (strays := (self.states[numbers] != rows).any(axis=1)).any():
            raise NeurosimError(
                f"Row {strays.argmax()} of the samples is not a state of this distribution."
            )
        return Comparison(
            self, np.bincount(numbers, minlength=len(self.states)) / len(rows), len(rows)
        )

    def __repr__(self) -> str:
        states = counted(len(self.states), "state")
        return f"<Distribution over {states} at T = {self.temperature:g}>"


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """Samples set against the exact distribution, as `Distribution.compare` gives them.

    Attributes
    ----------
    exact : Distribution
        What they are compared with.
    frequencies : ndarray
        The share of the samples in each of `exact.states`.
    count : int
        The number of samples.
    """

    exact: Distribution
    frequencies: Array
    count: int

    @property
    def distance(self) -> float:
        """The total variation: the share of the samples that are in the wrong state."""
        return float(np.abs(self.frequencies - self.exact.probabilities).sum() / 2)

    def __repr__(self) -> str:
        return f"<Comparison: {counted(self.count, 'sample')} lie {self.distance:.4f} from exact>"


@exclusive
def exact(network: Network, temperature: float = 1.0) -> Distribution:
    """Work out the whole Boltzmann distribution, P(state) = exp(−E / T) / Z, by listing the states.

    Parameters
    ----------
    network : Network
        A settling network of sign and step neurons, with symmetric weights and no delays or
        synapses from a neuron to itself. Up to 20 neurons may be free.
    temperature : float, default 1
        T, in units of energy. At 0 the lowest states share all the probability equally.

    Returns
    -------
    Distribution
        Every state with its energy and probability, given the clamped neurons.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network("settling")
    >>> _ = net.connect(net.add_neuron("a", "sign"), net.add_neuron("b", "sign"), symmetric=True)
    >>> found = ns.exact(net)
    >>> found.states.tolist()
    [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    >>> found.probabilities.round(2)
    array([0.44, 0.06, 0.06, 0.44])
    """
    tables, temperature = network.tables, check_number("temperature", temperature, least=0)
    wired, ids = tables.from_values(couplings), network.neurons.ids
    if len(wired.free) > MAX_ENUMERATED:
        raise TooLargeError(
            f"{len(wired.free):,} free neurons have too many states to list; "
            f"the limit is {MAX_ENUMERATED}. Use sample."
        )
    _check_size(2 ** len(wired.free), tables)
    states = random_states(tables, 1, np.random.default_rng(0), np.int32).repeat(
        2 ** len(wired.free), axis=0
    )
    states[:, wired.free] = every_state(wired.low[wired.free])
    energies = energies_of(tables, states)
    above = energies - energies.min()
    weights = np.exp(-above / temperature) if temperature else 1.0 * (above <= wired.tie.sum())
    log_partition = np.log(weights.sum()) - energies.min() / temperature if temperature else np.nan
    chances, free = weights / weights.sum(), ids.searchsorted(wired.free)
    return Distribution(states[:, ids], energies, chances, float(log_partition), temperature, free)


def every_state(lows: Array) -> Array:
    """All states of some two-level neurons, counting in binary."""
    bits = np.unpackbits(
        np.arange(2 ** len(lows), dtype=">u4").view(np.uint8).reshape(-1, 4), axis=1
    )
    return np.where(bits[:, 32 - len(lows) :], np.int8(1), lows.astype(np.int8))


def _check_size(count: int, tables: Tables) -> None:
    if count * tables.neurons.count > MAX_VALUES:
        raise TooLargeError(
            f"{count:,} states of {tables.neurons.count:,} neurons are past the limit of "
            f"{MAX_VALUES:,} values."
        )
