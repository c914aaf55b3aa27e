"""The steps of an edit history as scenes in one fixed layout: plain data, for any canvas."""

from typing import NamedTuple

import numpy as np

from neurosim.learning.structure.edit_history import EditHistory, EditStep
from neurosim.viz.scene.layouts import Layout
from neurosim.viz.scene.scene import Scene


class Stage(NamedTuple):
    step: EditStep
    scene: Scene  # the network after that step


def common_scene(history: EditHistory, layout: Layout | None = None) -> Scene:
    """The scene that has a place for every neuron of every step: `places`, in the order of `ids`.

    A history only removes or only adds, so its larger end holds them all, under the same ids.
    """
    return Scene(max(history[0], history[-1], key=lambda step: step.size).network, layout)


def stages(history: EditHistory, count: int, layout: Layout | None = None) -> list[Stage]:
    """Up to `count` steps, spread evenly from the first to the last, in which no neuron moves."""
    whole = common_scene(history, layout)
    chosen = np.linspace(0, len(history) - 1, min(count, len(history))).round().astype(int)
    steps = [history[k] for k in chosen]
    return [Stage(step, Scene(step.network, numbers=False, within=whole)) for step in steps]
