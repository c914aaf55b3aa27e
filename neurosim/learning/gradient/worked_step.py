"""`backprop_table`: one step of backprop, laid out as one would work it on paper."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neurosim.checks import check_number
from neurosim.engine.flowing.examples import Loss
from neurosim.engine.ordering import depths
from neurosim.errors import NeurosimError, TooLargeError
from neurosim.graph import Network, Neuron
from neurosim.learning.gradient.gradients import Gradients, gradients

MAX_ROWS = 2000


@dataclass(frozen=True)
class Table:
    text: str

    def __repr__(self) -> str:
        return self.text


def backprop_table(
    network: Network, X: ArrayLike, Y: ArrayLike, rate: float = 0.1, loss: Loss | None = None
) -> Table:
    """The sums and deltas for each example, and then each weight's change. Nothing is changed."""
    rate, g = check_number("rate", rate, least=0), gradients(network, X, Y, loss)
    if g.delta.form not in ("one", "rows"):
        raise NeurosimError("A table is for single steps. For sequences, read ns.gradients.")
    count = len(g.delta.lengths)
    if (rows := count * len(network.neurons) + len(network.synapses)) > MAX_ROWS:
        raise TooLargeError(f"The table would have {rows:,} rows; the limit is {MAX_ROWS:,}.")
    depth = network.tables.from_structure(depths)
    neurons = sorted((n for n in network.neurons if not n.is_input), key=lambda n: depth[n.id])

    sections = []
    for example in range(count):
        given = ", ".join(f"{n} = {g.output.values[0, n.id, example]:.4g}" for n in network.inputs)
        header = ["neuron", "sum", "input", "output", "delta"]
        worked = [_neuron_row(g, neuron, example) for neuron in neurons]
        sections.append(f"Example {example}: {given}\n{_columns([header, *worked], left=2)}")

    changes = [["weight", "now", "gradient", f"after a step of {rate:g}"]]
    for neuron in neurons:
        parts = [(f"{s.source} → {neuron}", s.weight, g[s], s.frozen) for s in neuron.incoming]
        for name, now, slope, frozen in [
            *parts,
            (f"bias {neuron}", neuron.bias, g[neuron], neuron.frozen),
        ]:
            changes.append(
                [
                    name,
                    f"{now:.6f}",
                    f"{slope:.9f}",
                    "frozen" if frozen else f"{now - rate * slope:.6f}",
                ]
            )
    sections.append(
        f"Mean loss {g.loss:.9f}. A delta is ∂loss/∂input. A bias's gradient is Σ delta over the\n"
        "examples, and that of a synapse onto a summing neuron is Σ signal × delta.\n"
        + _columns(changes, left=1)
    )
    return Table("\n\n".join(sections))


def _neuron_row(g: Gradients, neuron: Neuron, example: int) -> list[str]:
    signals = g.output.values[0, :, example]
    terms = [f"{s.weight:.4g}×{signals[s.source.id]:.4g}" for s in neuron.incoming]
    joined = (" × " if neuron.activation == "product" else " + ").join(terms)
    worked = " + ".join(filter(None, [joined, f"{neuron.bias:.4g}"])).replace("+ -", "− ")
    values = (np.ravel(reading[neuron])[example] for reading in (g.input, g.output, g.delta))
    return [neuron.name, worked, *(f"{value:.6f}" for value in values)]


def _columns(rows: list[list[str]], left: int) -> str:
    """Aligned text: the first `left` columns to the left, and numbers to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "".join(f"  {cell:{'<' if k < left else '>'}{widths[k]}}" for k, cell in enumerate(row))
        for row in rows
    )
