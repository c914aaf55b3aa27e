"""`show`: a network as a live widget in a notebook."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from neurosim.checks import Seed, generator
from neurosim.engine import Simulation
from neurosim.errors import NeurosimError
from neurosim.graph import Network
from neurosim.models import Hopfield
from neurosim.patterns import add_noise
from neurosim.viz.scene.layouts import Layout
from neurosim.viz.web.live import Buttons, Live
from neurosim.viz.web.player_data import player_data

if TYPE_CHECKING:
    from neurosim.viz.web.widget import Widget


def show(
    subject: object,
    *,
    layout: Layout | None = None,
    buttons: Buttons | None = None,
    seed: Seed = None,
) -> Widget:
    """A widget for Jupyter, Colab or marimo. A network or simulation is live; a result replays.

    buttons: functions to offer, by label. What one returns is shown: a result as a replay, and
        anything else as a line of text.
    seed: for the simulation of a network, and for the noise that a memory's button adds.
    """
    from neurosim.viz.web.widget import Widget  # anywidget is optional

    if not isinstance(subject, Network | Simulation):
        if buttons:
            raise NeurosimError("Only a network or a simulation can have buttons, not a replay.")
        return Widget(player_data(subject, layout))
    for label, function in (buttons or {}).items():
        if not isinstance(label, str) or not callable(function):
            raise NeurosimError(f"buttons must lead from text to functions, unlike {label!r}.")
    simulation = Simulation(subject, seed) if isinstance(subject, Network) else subject
    net = simulation.network
    usual = _memory_buttons(net, generator(seed)) if isinstance(net, Hopfield) else {}
    return Widget(Live(simulation, layout, {**(buttons or {}), **usual}))


def _memory_buttons(memory: Hopfield, rng: np.random.Generator) -> Buttons:
    pixels = memory.groups["pixels"]

    def picture() -> np.ndarray:
        return np.where(memory.tables.neurons["state"][pixels.layout] > 0, 1, -1)

    def blank() -> None:
        pixels.state = -1

    def damage() -> None:
        pixels.state = add_noise(picture(), 0.1, rng).ravel()[pixels.ids]

    def store() -> str:
        name = f"drawing {len(memory.patterns) + 1}"
        memory.store(picture(), names=[name], warn=False)
        shaky = len(memory.unstable())
        return f"Stored as {name!r}." + f" Patterns that are not stable: {shaky}." * bool(shaky)

    return {"Blank": blank, "Add noise": damage, "Store": store}
