"""`draw_cell`: one LSTM or GRU cell as textbooks lay it out, with the synapses that it really has.

Time is unrolled by one step: a delayed synapse starts from a box that stands for its source's past.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch, Patch

from neurosim.checks import check_count
from neurosim.errors import NeurosimError
from neurosim.graph import Network, Neuron, Synapse
from neurosim.viz.canvas import LITERAL, axes, inches
from neurosim.viz.colours import CLAMPED, FAINT, GREY, INK, NEGATIVE, PAPER, POSITIVE, UNKNOWN
from neurosim.viz.scene.scene import legible, number

Places: TypeAlias = dict[str, complex]

LSTM: Places = {
    "kept": 1.9 + 3.4j, "cell": 4.9 + 3.4j, "squashed": 7.9 + 3.4j, "written": 4.9 + 2.3j,
    "keep": 1.9 + 1.2j, "write": 3.4 + 1.2j, "candidate": 4.9 + 1.2j, "read": 6.4 + 1.2j,
    "hidden": 7.9 + 1.2j,
}  # fmt: skip
GRU: Places = {
    "admitted": 3.4 + 3.4j, "candidate": 4.8 + 3.4j, "kept": 7.6 + 2.3j, "hidden": 7.6 + 3.4j,
    "reset": 1.9 + 1.2j, "recalled": 3.4 + 1.2j, "difference": 6.2 + 2.3j, "keep": 7.6 + 1.2j,
}  # fmt: skip
# Each of these runs along the bottom, and turns up this far beside the middle of its target.
BUSES = {"hidden(t − 1)": (0.1j, -0.13), "input": (-0.5j, 0.13)}
NAME_SIDES = {  # for the names that lines would cross if they stood above and to the right
    "write": ("center", -0.05), "reset": ("center", -0.05), "squashed": ("center", 0),
    "written": ("right", -0.12), "difference": ("left", -0.2),
    "admitted": ("center", 0),
}  # fmt: skip
SIGNS = {"logistic": "σ", "product": "×", "linear": "+"}
RADIUS, WIDTH, HEIGHT = 0.3, 11.6, 6.0
KEY = "Yellow neurons learn. Numbers are weights other than 1, and [n] is a bundle of n synapses."


def draw_cell(net: Network, index: int = 0, ax: Axes | None = None) -> Axes:
    """Draw one LSTM or GRU cell as textbooks lay it out, with the synapses that it has now.

    Yellow neurons learn, and clamped ones are ringed in green. Numbers are weights other than 1,
    and [n] is a bundle of n synapses. "onward" is whatever the cell feeds.

    Parameters
    ----------
    net : Network
        A network from `lstm` or `gru`.
    index : int, default 0
        Which cell. In a stack, it counts on through the layers.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, in a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import neurosim as ns
    >>> import matplotlib.pyplot as plt
    >>> plt.close(ns.draw_cell(ns.lstm(2, 3, 1, seed=0)).figure)
    """
    layout = LSTM if "cell" in net.groups else GRU
    roles = {Neuron(net, id): role for role, id in cell_ids(net, layout, index).items()}
    roles = {neuron: role for neuron, role in roles.items() if neuron.exists}
    bundles: dict[tuple[str, str], list[Synapse]] = defaultdict(list)
    for neuron, role in roles.items():
        for synapse in neuron.incoming:
            bundles[_origin(synapse, roles), role].append(synapse)
        for synapse in neuron.outgoing:
            if synapse.target not in roles and not synapse.delay:
                bundles[role, "onward"].append(synapse)

    places = layout | {name: place for name, (place, _) in BUSES.items()}
    places |= {"cell(t − 1)": 3.4j, "onward": 9.8 + layout["hidden"].imag * 1j}
    ends = dict.fromkeys([*roles.values(), *(end for pair in bundles for end in pair)])
    strangers = [end for end in ends if end not in places]
    places |= {
        name: 8.5 * (k + 1) / (len(strangers) + 1) + 4.5j for k, name in enumerate(strangers)
    }

    sheet = Sheet(axes(ax, 10, 10 * HEIGHT / WIDTH), places)
    for neuron, role in roles.items():
        sheet.neuron(role, neuron)
    for name in (end for end in ends if end not in roles.values()):
        sheet.box(name)
    for (source, target), synapses in bundles.items():
        sheet.arrow(source, target, synapses)
    sheet.write(KEY, 4.7 - 1j, 9, color=GREY)
    return sheet.ax


def cell_ids(net: Network, roles: Iterable[str], index: int) -> dict[str, int]:
    """The id of one cell's neuron in each of these groups that the network has."""
    if "hidden" not in net.groups or not ({"cell", "keep"} & set(net.groups)):
        raise NeurosimError("This takes a network from ns.lstm or ns.gru. For others, use draw.")
    if check_count("index", index, least=0) >= (cells := net.groups["hidden"].layout.size):
        raise NeurosimError(f"index must be below {cells}, the number of cells, not {index}.")
    return {role: net.groups[role].layout.item(index) for role in roles if role in net.groups}


def _origin(synapse: Synapse, roles: dict[Neuron, str]) -> str:
    """What a synapse is drawn from. Those from the inputs, or from any cell's output, share one."""
    source = synapse.source
    if source in roles:
        name = roles[source]
    elif source in source.network.groups["hidden"]:
        name = "hidden" if synapse.delay else "input"  # which is then the layer below
    else:
        name = "input" if source.is_input else source.name
    return f"{name}(t − {synapse.delay:g})" if synapse.delay else name


class Sheet:
    """Axes to draw a cell on, with words and lines in proportion to their size."""

    def __init__(self, ax: Axes, places: Places) -> None:
        self.ax, self.places = ax, places
        self.shapes: dict[str, Patch] = {}
        self.zoom = min(np.divide(inches(ax), (WIDTH, HEIGHT))) * 1.5
        ax.set(xlim=(-1, WIDTH - 1), ylim=(-1.2, HEIGHT - 1.2), aspect="equal")
        ax.set_axis_off()
        outline = FancyBboxPatch((1.3, -0.55), 7.2, 4.4, "round,pad=0.2", fc=PAPER, ec=FAINT)
        ax.add_patch(outline).set_zorder(0)

    def write(self, words: str, place: complex, size: float, **style: Any) -> None:
        style = {"ha": "center", "va": "center", "color": INK, "zorder": 4, **style, **LITERAL}
        self.ax.text(place.real, place.imag, words, fontsize=size * self.zoom, **style)

    def neuron(self, role: str, neuron: Neuron) -> None:
        place, sign = self.places[role], SIGNS.get(neuron.activation, str(neuron.activation))
        shape = Circle((place.real, place.imag), RADIUS, gid=role, zorder=3)
        shape.set(fc="white" if neuron.frozen else UNKNOWN, ec=INK, lw=1.2)
        if neuron.clamped:
            shape.set(ec=CLAMPED, lw=3.5)
        self.shapes[role] = self.ax.add_patch(shape)
        self.write(sign, place, 17 if len(sign) == 1 else 11)
        side, shift = NAME_SIDES.get(role, ("left", 0.12))
        self.write(role, place + shift + 0.45j, 11, ha=side, fontweight="bold")
        if neuron.bias:
            self.write(f"bias {number(neuron.bias)}", place + 0.3 - 0.26j, 8, ha="left")

    def box(self, name: str) -> None:
        place, half = self.places[name], 0.2 + 0.04 * len(legible(name, 16))
        shape = FancyBboxPatch(
            (place.real - half, place.imag - 0.13), 2 * half, 0.26, "round,pad=0.1"
        )
        shape.set(fc="white", ec=GREY, gid=name, zorder=3)
        self.shapes[name] = self.ax.add_patch(shape)
        self.write(legible(name, 16), place, 11)

    def arrow(self, source: str, target: str, synapses: list[Synapse]) -> None:
        start, end, weight = self.places[source], self.places[target], synapses[0].weight
        words, colour = number(weight), (GREY, POSITIVE, NEGATIVE)[int(np.sign(weight))]
        if len(synapses) > 1:
            words, colour = f"[{len(synapses)}]", GREY
        elif weight == 1:
            words, colour = "", INK
        route, spot = "arc3", start + 0.5 * (end - start)
        if source in BUSES:
            end += BUSES[source][1]
            route = "angle,angleA=0,angleB=90,rad=8"
            spot = complex(end.real, start.imag + 0.33)
            if source == "input" and len(synapses) == 1:
                words = f"{words} {legible(synapses[0].source.name, 10)}".strip()
        elif start.real != end.real and start.imag != end.imag and abs(end - start) > 3.5:
            route, spot = "arc3,rad=-0.08", spot + 0.04j * (end - start)
        arrow = FancyArrowPatch(
            (start.real, start.imag), (end.real, end.imag), arrowstyle="-|>", connectionstyle=route
        )
        arrow.set(patchA=self.shapes[source], patchB=self.shapes[target], gid=f"{source}→{target}")
        colour_of_line = GREY if source in BUSES else colour  # since they share a line
        arrow.set(color=colour_of_line, lw=1.6 * self.zoom, mutation_scale=14 * self.zoom, zorder=2)
        self.ax.add_patch(arrow)
        if words:
            self.write(words, spot, 9, color=colour, bbox={"fc": PAPER, "lw": 0, "pad": 1})
