"""The embedded Reber grammar: predict a string's next symbol, which takes a long memory.

A string is B, T or P, a Reber string, the same T or P again, and E. Nothing in between says which.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import ClassVar

import numpy as np

from neurosim.checks import Array, Seed, check_count
from neurosim.engine.flowing.propagation import predict
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.graph.handle import counted

SYMBOLS = "BTPSXVE"
END = 6
REBER = {  # for each state, the symbols that may come next and the states that they lead to
    0: {"T": 1, "P": 2},
    1: {"S": 1, "X": 3},
    2: {"T": 2, "V": 4},
    3: {"X": 2, "S": 5},
    4: {"P": 3, "V": 5},
    5: {"E": END},
}

Step = tuple[str, str]  # a symbol, and all that were legal in its place


@dataclass(frozen=True, repr=False, eq=False)
class Strings:
    """Strings whose next symbol is to be predicted, from `embedded_reber` or `continual_reber`.

    X, Y and `legal` hold a (time, symbol) array of 0 and 1 for each string.

    Attributes
    ----------
    symbols : str
        "BTPSXVE": the symbol of each column.
    text : list of str
        The strings, spelt out.
    X : list of ndarray
        Each symbol but the last.
    Y : list of ndarray
        The symbol that followed.
    legal : list of ndarray
        All the symbols that could have followed.
    """

    symbols: ClassVar[str] = SYMBOLS
    text: list[str]
    X: list[Array]
    Y: list[Array]
    legal: list[Array]

    def mistakes(self, network: Network) -> list[Array]:
        """Find the steps at which an illegal symbol is as active as a legal one.

        Parameters
        ----------
        network : Network
            A network with an input and an output for each of the 7 `symbols`.

        Returns
        -------
        list of ndarray of bool
            For each string, whether each step is a mistake.
        """
        if (outputs := len(network.outputs)) != len(SYMBOLS):
            raise NeurosimError(f"The task needs an output for each of {SYMBOLS}, not {outputs}.")
        answers, legal = np.concatenate(predict(network, self.X)), np.concatenate(self.legal) > 0
        weakest_legal = answers.min(axis=1, where=legal, initial=np.inf)
        strongest_other = answers.max(axis=1, where=~legal, initial=-np.inf)
        return np.split(~(weakest_legal > strongest_other), np.cumsum([*map(len, self.X)])[:-1])

    def solved_by(self, network: Network) -> bool:
        """Apply the test of Hochreiter and Schmidhuber (1997): not one mistake.

        Parameters
        ----------
        network : Network
            A network with an input and an output for each of the 7 `symbols`.

        Returns
        -------
        bool
            Whether the legal symbols are the most active outputs at every step of every string.
        """
        return not np.concatenate(self.mistakes(network)).any()

    def __repr__(self) -> str:
        return f"<Strings: {counted(len(self.text), 'string')}, such as {self.text[0][:40]}>"


def embedded_reber(strings: int, seed: Seed = None, *, exclude: Collection[str] = ()) -> Strings:
    """Make random strings of the embedded Reber grammar, which take a long memory to predict.

    A string is B, T or P, a Reber string, the same T or P again, and E. Nothing in between says
    which of the two it was.

    Parameters
    ----------
    strings : int
        How many to make. Some may be the same.
    seed : int or numpy.random.Generator, optional
        By default each call differs.
    exclude : collection of str, optional
        Strings to leave out. For a test set, give the training set's `text`.

    Returns
    -------
    Strings
        With `X` and `Y` for `train`, and `solved_by` to test a network of 7 inputs and 7 outputs.

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.embedded_reber(1, seed=0).text
    ['BPBPVPXTTTTVVEPE']
    """
    unwanted = set(exclude)
    fresh = (steps for steps in _strings(seed) if _spelt(steps) not in unwanted)
    return _encoded(list(islice(fresh, check_count("strings", strings))))


def continual_reber(streams: int, length: int, seed: Seed = None) -> Strings:
    """Make unbroken streams of embedded Reber strings (Gers, Schmidhuber and Cummins 2000).

    Parameters
    ----------
    streams : int
        How many to make.
    length : int
        The steps to predict in each. Its text has one symbol more.
    seed : int or numpy.random.Generator, optional
        By default each call differs.

    Returns
    -------
    Strings
        With one entry for each stream.

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.continual_reber(1, length=20, seed=0).X[0].shape
    (20, 7)
    """
    source, length = _strings(seed), check_count("length", length)
    streams = check_count("streams", streams)
    return _encoded([list(islice(chain.from_iterable(source), length + 1)) for _ in range(streams)])


def _strings(seed: Seed) -> Iterator[list[Step]]:
    """Endless strings, in which each choice is the toss of a coin."""
    rng = np.random.default_rng(seed)
    while True:
        branch, state = "TP"[rng.integers(2)], 0
        steps = [("B", "B"), (branch, "TP"), ("B", "B")]
        while state != END:
            legal = "".join(REBER[state])
            symbol = legal[rng.integers(len(legal))]
            steps.append((symbol, legal))
            state = REBER[state][symbol]
        yield [*steps, (branch, branch), ("E", "E")]


def _spelt(steps: list[Step]) -> str:
    return "".join(symbol for symbol, _ in steps)


def _encoded(strings: list[list[Step]]) -> Strings:
    codes = [
        np.array([[[s in some for s in SYMBOLS] for some in step] for step in steps], float)
        for steps in strings
    ]
    return Strings(
        text=[_spelt(steps) for steps in strings],
        X=[code[:-1, 0].copy() for code in codes],
        Y=[code[1:, 0] for code in codes],
        legal=[code[1:, 1] for code in codes],
    )
