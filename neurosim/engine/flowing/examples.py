"""Users' inputs and targets, brought to the kernel's form: (example, time, neuron)."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import Array, as_finite, as_numbers, check_option
from neurosim.engine.flowing.plan import Plan, plan
from neurosim.engine.flowing.steps import CROSS_ENTROPY, MSE, NO_LOSS
from neurosim.errors import NeurosimError
from neurosim.graph.storage.models import pools
from neurosim.graph.storage.tables import Tables
from neurosim.neurons.graded import Linear, Logistic
from neurosim.neurons.softmax import Softmax

Loss: TypeAlias = Literal["mse", "cross_entropy"]
Form: TypeAlias = Literal["one", "rows", "sequences", "ragged"]


class Data(NamedTuple):
    X: Array
    Y: Array  # NaN where nothing is wanted
    lengths: Array
    loss: int


def as_inputs(tables: Tables, X: ArrayLike) -> tuple[Data, Form]:
    """The inputs, and the form that they came in."""
    steps, dtype = tables.from_structure(plan), tables.dtype
    size, form = len(steps.inputs), "sequences"
    if (lengths := _ragged(X)) is not None:
        given, form = _padded("X", X, lengths, dtype), "ragged"
    else:
        given = as_numbers("X", X, dtype)
    array = given
    if form == "ragged" and given.ndim == 2 and size > 1:
        odd = np.flatnonzero(lengths != size)[0]
        raise NeurosimError(f"The network has {size} inputs, but row {odd} of X has {len(X[odd])}.")  # type: ignore
    if (
        given.ndim == 2
        and size == 1
        and (form == "ragged" or (steps.memory and given.shape[1] > 1))
    ):
        array = given[:, :, None]
    elif given.ndim == 1 and not steps.memory:
        array, form = (given[:, None, None], "rows") if size == 1 else (given[None, None], "one")
    elif given.ndim == 2 and not steps.memory:
        array, form = given[:, None], "rows"
    elif given.ndim > 2 and given.shape[1:] == _input_shape(tables, steps):
        array, form = given.reshape(len(given), 1, size), "rows"
    if array.ndim != 3 or array.shape[2] != size:
        needed = (
            f"(examples, time, {size}), since the network has delays"
            if steps.memory
            else f"(examples, {size})"
        )
        raise NeurosimError(
            f"The network has {size} inputs, so X must have the shape {needed}; got {given.shape}."
        )
    array = for_kernel(as_finite("X", array, dtype))
    lengths = np.array(array.shape[1:2]).repeat(len(array)) if lengths is None else lengths
    return Data(array, array, lengths, NO_LOSS), form  # type: ignore[return-value]


def as_data(tables: Tables, X: ArrayLike, Y: ArrayLike, loss: Loss | None) -> tuple[Data, Form]:
    """Inputs with their targets, and the loss that compares them."""
    data, form = as_inputs(tables, X)
    outputs, (count, times, _) = tables.from_structure(plan).outputs, data.X.shape
    if not len(outputs):
        raise NeurosimError("The network has no outputs: add a neuron with output=True.")
    if not count or not data.lengths.all():
        raise NeurosimError(
            "X has no examples." if not count else "X has a sequence with no steps."
        )
    wanted, skipped = _targets(Y, data, form)
    every_step = form in ("sequences", "ragged") and _has_time(wanted, data, len(outputs))
    leading = (count, times) if every_step else (count,)
    labelled = wanted.shape == leading and len(outputs) > 1
    if labelled:
        wanted = _one_hot(wanted, len(outputs))
    elif wanted.shape not in (leading, (*leading, len(outputs))):
        raise NeurosimError(
            f"For {count} examples and {len(outputs)} outputs, Y must have the shape "
            f"{(*leading, len(outputs))}, or be class labels; got {wanted.shape}."
        )
    wanted = wanted.reshape(*leading, len(outputs))
    if skipped is not None:
        wanted = np.where(skipped.reshape(*leading, -1), np.nan, wanted)
    if not every_step:  # only the last step of each counts
        last, wanted = wanted, np.full((count, times, len(outputs)), np.nan, wanted.dtype)
        wanted[np.arange(count), data.lengths - 1] = last
    if np.isnan(wanted).all():
        raise NeurosimError("Every target in Y is masked, so there is nothing to compare with.")

    kinds = {type(tables.models[k]) for k in set(tables.neurons["activation"][outputs].tolist())}
    if loss is None:
        loss = "cross_entropy" if kinds == {Softmax} or (labelled and kinds == {Linear}) else "mse"
    check_option("loss", loss, get_args(Loss))
    if loss == "cross_entropy":
        _check_cross_entropy(tables, outputs, kinds, wanted)
    return data._replace(Y=for_kernel(wanted), loss=MSE if loss == "mse" else CROSS_ENTROPY), form


def in_form(array: Array, lengths: Array, form: Form) -> Any:
    """A result of shape (example, time, ...), in the form that the inputs came in."""
    if form == "ragged":
        return [row[:length] for row, length in zip(array, lengths, strict=True)]
    return array if form == "sequences" else array[:, 0] if form == "rows" else array[0, 0]


def for_kernel(array: Array) -> Array:
    """One layout and one set of flags, or numba would compile again for each."""
    array = np.ascontiguousarray(array).view()
    array.flags.writeable = False
    return array


def _input_shape(tables: Tables, steps: Plan) -> tuple[int, ...] | None:
    """The shape of the inputs if they are one grid, as a picture's are."""
    grids = (layout for layout in tables.groups.values() if layout.ndim > 1)
    return next((g.shape for g in grids if np.array_equal(g.ravel(), steps.inputs)), None)


def _ragged(values: Any) -> Array | None:
    """The lengths of a list of sequences, if they differ."""
    if isinstance(values, list | tuple) or (
        isinstance(values, np.ndarray) and values.dtype.kind == "O"
    ):
        lengths = [len(row) for row in values if hasattr(row, "__len__")]
        if len(lengths) == len(values) and len(set(lengths)) > 1:
            return np.array(lengths)
    return None


def _padded(name: str, sequences: Any, lengths: Array, dtype: Any) -> Array:
    rows = [as_numbers(name, row, dtype) for row in sequences]
    padded = np.zeros((len(rows), lengths.max(), *rows[0].shape[1:]), dtype)
    for index, row in enumerate(rows):
        if row.shape[1:] != padded.shape[2:]:
            raise NeurosimError(
                f"In {name}, the steps of sequence {index} differ in size from those of sequence 0."
            )
        padded[index, : len(row)] = row
    return padded


def _targets(Y: Any, data: Data, form: Form) -> tuple[Array, Array | None]:
    """The targets as an array, and which of its entries do not count: padding, or masked ones."""
    dtype, skipped = data.X.dtype, None
    if form == "ragged" and (lengths := _ragged(Y)) is not None:
        if not np.array_equal(lengths, data.lengths):
            raise NeurosimError("Each sequence of Y must be as long as its sequence of X.")
        skipped = _padded("Y", [~np.ma.getmaskarray(row) for row in Y], lengths, bool) == 0
        Y = _padded("Y", [np.ma.filled(row, 0) for row in Y], lengths, dtype)
    elif np.ma.isMaskedArray(Y) or (
        isinstance(Y, list | tuple) and any(map(np.ma.isMaskedArray, Y))
    ):
        Y = Y if np.ma.isMaskedArray(Y) else np.ma.stack(Y)
        skipped, Y = np.ma.getmaskarray(Y), Y.filled(0)
    wanted = as_numbers("Y", Y, dtype)
    return as_finite("Y", wanted[None] if form == "one" else wanted, dtype), skipped


def _has_time(wanted: Array, data: Data, outputs: int) -> bool:
    """Whether a sequence's targets are for every step, and not only for the last."""
    if wanted.ndim != 2 or wanted.shape[1] != data.X.shape[1]:
        return wanted.ndim == 3
    if (
        wanted.shape[1] == outputs > 1
        and (wanted % 1 == 0).all()
        and 0 <= wanted.min() <= wanted.max() < outputs
    ):
        raise NeurosimError(
            f"There are {outputs} steps and {outputs} outputs, so Y of shape {wanted.shape} could "
            "be a label for each step or the last step's outputs. Give (examples, time, outputs), "
            "masked where nothing is wanted."
        )
    return wanted.shape[1] != outputs


def _one_hot(labels: Array, classes: int) -> Array:
    if (wrong := (labels % 1 != 0) | (labels < 0) | (labels >= classes)).any():
        raise NeurosimError(
            f"With {classes} outputs, class labels are whole numbers from 0 to {classes - 1}, "
            f"but Y holds {labels[wrong][0]:g} in row {np.argwhere(wrong)[0, 0]}."
        )
    return (labels[..., None] == np.arange(classes)).astype(labels.dtype)


def _check_cross_entropy(tables: Tables, outputs: Array, kinds: set[type], wanted: Array) -> None:
    groups = [np.isin(outputs, pool) for pool in pools(tables)]
    whole = all(
        group.sum() in (0, len(pool)) for group, pool in zip(groups, pools(tables), strict=True)
    )
    if kinds == {Linear} and len(outputs) > 1:
        groups = [np.ones(len(outputs), bool)]
    elif not (kinds <= {Logistic, Softmax} and whole) or tables.held()[outputs].any():
        raise NeurosimError(
            "cross_entropy needs outputs that are logistic, or whole softmax groups, or several "
            'linear ones (class scores), and none clamped. Use loss="mse" for others.'
        )
    if (wanted < 0).any() or (wanted > 1).any():
        raise NeurosimError(
            f"cross_entropy needs targets from 0 to 1, "
            f"not from {np.nanmin(wanted):g} to {np.nanmax(wanted):g}."
        )
    for group in filter(np.any, groups):
        totals, missing = wanted[..., group].sum(axis=-1), np.isnan(wanted[..., group])
        if (
            wrong := (np.abs(totals - 1) > 1e-3) | (missing.any(axis=-1) & ~missing.all(axis=-1))
        ).any():
            raise NeurosimError(
                f"cross_entropy over classes needs targets that sum to 1, but row "
                f"{np.argwhere(wrong)[0, 0]} of Y sums to {totals[wrong][0]:g}. "
                "For labels that may overlap, use logistic outputs."
            )
