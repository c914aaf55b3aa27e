"""`backprop_table`: one step of backprop, laid out as one would work it on paper."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import check_number
from neurosim.engine.flowing.examples import Loss, as_data
from neurosim.engine.flowing.propagation import summed_loss
from neurosim.engine.flowing.steps import MSE
from neurosim.engine.ordering import depths
from neurosim.engine.sharing import sharing
from neurosim.errors import NeurosimError, TooLargeError
from neurosim.graph import Network, Neuron
from neurosim.graph.storage.changes import exclusive
from neurosim.learning.gradient.backprop import Values, backward, forward
from neurosim.learning.gradient.gradients import check_differentiable

MAX_ROWS = 2000


@dataclass(frozen=True)
class Table:
    """The text that `backprop_table` gives. It shows as it is when printed or echoed.

    Attributes
    ----------
    text : str
        The whole table, in aligned columns.
    """

    text: str

    def __repr__(self) -> str:
        return self.text


@exclusive
def backprop_table(
    network: Network, X: ArrayLike, Y: ArrayLike, rate: float = 0.1, loss: Loss | None = None
) -> Table:
    """Write out one step of backprop as one would work it on paper. Nothing is changed.

    The table has the sums and deltas for each example, and then each weight's change. It may have
    up to 2,000 rows.

    Parameters
    ----------
    network : Network
        A flowing network with no delays.
    X, Y : array_like
        One example, or a row for each, as for `train`. For sequences, use `gradients`.
    rate : float, default 0.1
        The step size: each weight changes by −rate × its gradient.
    loss : {"mse", "cross_entropy"}, optional
        As for `train`: by default cross-entropy for softmax outputs, and for linear ones that are
        given class labels; otherwise mse.

    Returns
    -------
    Table
        Print it, or read its `text`.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network()
    >>> x, y = net.add_input("x"), net.add_neuron("y", "linear", output=True)
    >>> synapse = net.connect(x, y, weight=0.5)
    >>> print(ns.backprop_table(net, [2], [3]))  # doctest: +ELLIPSIS
    Example 0: x = 2
      neuron  sum           input    output      delta
      y       0.5×2 + 0  1.000000  1.000000  -4.000000
    ...
      weight       now      gradient  after a step of 0.1
      x → y   0.500000  -8.000000000             1.300000
      bias y  0.000000  -4.000000000             0.400000
    """
    tables, rate = network.tables, check_number("rate", rate, least=0)
    data, form = as_data(tables, X, Y, loss)
    if form not in ("one", "rows"):
        raise NeurosimError("A table is for single steps. For sequences, read ns.gradients.")
    if (rows := len(data.X) * len(network.neurons) + len(network.synapses)) > MAX_ROWS:
        raise TooLargeError(f"The table would have {rows:,} rows; the limit is {MAX_ROWS:,}.")
    tables.from_structure(check_differentiable)
    depth, (total, count) = tables.from_structure(depths), summed_loss(tables, data)
    neurons = sorted((n for n in network.neurons if not n.is_input), key=lambda n: depth[n.id])

    sections, weights, biases = [], np.zeros(tables.synapses.count), np.zeros(len(depth))
    for example, (x, y) in enumerate(
        zip(data.X[:, 0].tolist(), data.Y[:, 0].tolist(), strict=True)
    ):
        input, output = forward(network, x)
        wanted = {
            n: value for n, value in zip(network.outputs, y, strict=True) if np.isfinite(value)
        }
        gradient = backward(
            network, input, output, wanted, "mse" if data.loss == MSE else "cross_entropy"
        )
        for part, slope in gradient.items():
            (biases if isinstance(part, Neuron) else weights)[part.id] += slope / count
        worked = [["neuron", "sum", "input", "output", "delta"]]
        for n in neurons:
            values = input[n], output[n], gradient[n] / count
            worked.append(
                [n.name, _working(n, output), *(f"{value + 0.0:.6f}" for value in values)]
            )
        given = ", ".join(f"{n} = {output[n]:.4g}" for n in network.inputs)
        sections.append(f"Example {example}: {given}\n{_columns(worked, left=2)}")
    tables.from_structure(sharing).pool(weights)

    changes = [["weight", "now", "gradient", f"after a step of {rate:g}"]]
    for n in neurons:
        parts = [(f"{s.source} → {n}", s.weight, weights[s.id], s.frozen) for s in n.incoming]
        for name, now, slope, frozen in [*parts, (f"bias {n}", n.bias, biases[n.id], n.frozen)]:
            after = "frozen" if frozen else f"{now - rate * slope:.6f}"
            changes.append([name, f"{now:.6f}", f"{slope:.9f}", after])
    sections.append(
        f"Mean loss {total / count:.9f}. A delta is ∂loss/∂input. A bias's gradient is Σ delta "
        "over the\nexamples, and that of a synapse onto a summing neuron is Σ signal × delta.\n"
        + _columns(changes, left=1)
    )
    return Table("\n\n".join(sections))


def _working(neuron: Neuron, output: Values) -> str:
    terms = [f"{s.weight:.4g}×{output[s.source]:.4g}" for s in neuron.incoming]
    joined = f" {neuron.model.inscription or '+'} ".join(terms)
    return " + ".join(filter(None, [joined, f"{neuron.bias:.4g}"])).replace("+ -", "− ")


def _columns(rows: list[list[str]], left: int) -> str:
    """Aligned text: the first `left` columns to the left, and numbers to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "".join(f"  {cell:{'<' if k < left else '>'}{widths[k]}}" for k, cell in enumerate(row))
        for row in rows
    )
