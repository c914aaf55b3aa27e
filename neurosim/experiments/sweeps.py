"""`sweep`: a trial for every combination of parameters, here, on cores, or on a cluster."""

import functools
import itertools
import math
import os
import pickle
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np

from neurosim.checks import Array, Seed, check_count, generator
from neurosim.errors import NeurosimError, TooLargeError, TrialError
from neurosim.experiments.trial_cache import Reads, TrialCache, noting_reads
from neurosim.experiments.trial_copies import Copier
from neurosim.graph import Network
from neurosim.progress import progress_bar

Row: TypeAlias = dict[str, Any]
MAX_TRIALS = 10_000_000
PLAIN = (bool, int, float, str, type(None), np.int64, np.float64)


def sweep(
    function: Callable[..., Mapping[str, Any]],
    grid: Mapping[str, Any],
    repeats: int = 1,
    seed: Seed = 0,
    n_jobs: int | None = None,
    *,
    cache: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
) -> list[Row]:
    """Run a trial for every combination of parameters, here, on several cores or on a cluster.

    A trial's seed follows from the sweep's seed and the trial's place, and it works on its own copy
    of all that it reads. So the rows are the same on any number of workers, and adding values or
    repeats at the end changes no earlier trial. What a trial wants to keep, it must return.

    Parameters
    ----------
    function : callable
        The trial. It is called as `function(**parameters, seed=...)` with an integer seed, and
        returns a dictionary of its measures.
    grid : dict
        From each parameter's name to its values. A string, a network or a lone number is one value.
    repeats : int, default 1
        The trials for each combination. A sweep has up to 10,000,000 in all.
    seed : int, numpy.random.Generator or None, default 0
        The source of the trials' seeds. With None, each sweep differs.
    n_jobs : int, optional
        The number of workers, or -1 for all cores. By default it is 1, or what
        `joblib.parallel_config` says, which can also choose a Dask cluster.
    cache : str or path, optional
        A folder for finished trials. They are not run again, unless the code, values or files that
        they read have changed. It holds pickles, so use only one that you made.
    progress : bool, optional
        Whether to show a bar. By default one appears after 2 s, in a terminal or a notebook.

    Returns
    -------
    list of dict
        A row for each trial, with its parameters, its "seed" and its measures.

    Raises
    ------
    TrialError
        If a trial fails. The message gives its parameters.

    Examples
    --------
    >>> import neurosim as ns
    >>> ns.sweep(lambda x, seed: {"square": x * x}, {"x": [2, 3]})[1]["square"]
    9
    """
    from joblib import Parallel, delayed

    trials = _trials(grid, check_count("repeats", repeats), seed)
    kept, answers, keys = None if cache is None else TrialCache(cache), dict[int, Row](), []
    with (
        _random_states_kept(),
        Copier() as copier,
        progress_bar(len(trials), "trial", progress) as bar,
    ):
        if kept:
            prints = _for_each(copier.fingerprint, function, trials)
            keys = [(mark, _plain(trial)) for mark, trial in zip(prints, trials, strict=True)]
            answers = {
                k: found for k, key in enumerate(keys) if (found := kept.get(key)) is not None
            }
            bar.update(len(answers))
        missing = [index for index in range(len(trials)) if index not in answers]
        # As an array, a large package reaches all local workers through one file.
        pack = lambda thing: np.frombuffer(copier.pack(thing), np.uint8)  # noqa: E731
        packages = _for_each(pack, function, [trials[index] for index in missing])
        for index, answer, reads in Parallel(n_jobs, return_as="generator_unordered")(
            delayed(_run)(index, package, _plain(trials[index]), {} if kept else None)
            for index, package in zip(missing, packages, strict=True)
        ):
            answers[index] = answer
            if kept:
                kept.put(keys[index], answer, reads)
            bar.update()
    return [arguments | answers[index] for index, arguments in enumerate(trials)]


def _trials(grid: Mapping[str, Any], repeats: int, seed: Seed) -> list[Row]:
    if not isinstance(grid, Mapping) or "seed" in grid:
        raise NeurosimError('grid must map parameters to their values; "seed" is set by the sweep.')
    lists: list[Any] = []
    for values in grid.values():
        if isinstance(values, str | Network) or not isinstance(values, Iterable):
            values = [values]
        elif not isinstance(values, range | np.ndarray):  # it may never end
            values = list(itertools.islice(values, MAX_TRIALS + 1))
        lists.append(values[: MAX_TRIALS + 1])
    if repeats * math.prod(map(len, lists)) > MAX_TRIALS:
        raise TooLargeError(f"The sweep has too many trials; the limit is {MAX_TRIALS:,}.")
    lists, root, trials = list(map(list, lists)), int(generator(seed).integers(2**63)), []
    for place in itertools.product(*(range(len(values)) for values in lists)):
        parameters = {name: values[k] for name, values, k in zip(grid, lists, place, strict=True)}
        seeds = np.random.SeedSequence(root, spawn_key=place).generate_state(repeats)
        trials += [parameters | {"seed": own} for own in seeds.tolist()]
    return trials


def _plain(arguments: Row) -> Row:
    """The arguments that no trial can change, and whose `repr` says all about them."""
    return {name: value for name, value in arguments.items() if type(value) in PLAIN}


def _for_each(job: Callable[[Any], Any], function: Any, trials: list[Row]) -> Iterator[Any]:
    """For each trial, `job((function, its arguments that are not plain))`.

    They go together because they may share parts. The result is reused while they stay the same.
    """
    last, done = None, None
    for trial in trials:
        others = {name: value for name, value in trial.items() if type(value) not in PLAIN}
        if last != (last := [(name, id(value)) for name, value in others.items()]):
            done = job((function, others))
        yield done


def _run(index: int, package: Array, plain: Row, reads: Reads | None) -> tuple[int, Row, Any]:
    others = {}
    try:
        function, others = pickle.loads(package.data)
        random.seed(plain["seed"])
        np.random.seed(plain["seed"])  # noqa: NPY002
        # BLAS rounds differently with more threads, and a worker has only one.
        with _thread_pools().limit(limits=1), noting_reads(reads):
            answer = function(**(arguments := others | plain))
        if not isinstance(answer, Mapping):
            raise TypeError(f"it must return a dictionary, not {answer!r}")
        if clashes := [
            key for key in answer if key in arguments and answer[key] is not arguments[key]
        ]:
            raise TypeError(f"its answer {clashes[0]!r} would hide the argument of that name")
    except Exception as error:
        given = ", ".join(f"{name}={value!r}" for name, value in (others | plain).items())
        raise TrialError(
            f"The trial with {given} failed: {type(error).__name__}: {error}"
        ) from error
    return index, {key: answer[key] for key in answer if key not in arguments}, reads


@contextmanager
def _random_states_kept() -> Iterator[None]:
    """Each trial seeds Python's and NumPy's global random numbers, so they are put back after."""
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002


@functools.cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
