"""The steps of an edit history as scenes in one fixed layout: plain data, for any canvas."""

from typing import NamedTuple

import numpy as np

from neurosim.learning.structure.edit_history import EditHistory, EditStep
from neurosim.viz.scene.layouts import Layout
from neurosim.viz.scene.scene import Scene


class Stage(NamedTuple):
    """One step of an edit history, ready to paint.

    Attributes
    ----------
    step : EditStep
        What was done.
    scene : Scene
        The network after that step.
    """

    step: EditStep
    scene: Scene  # the network after that step


def common_scene(history: EditHistory, layout: Layout | None = None) -> Scene:
    """Make the scene that has a place for every neuron of every step.

    A history only removes or only adds, so its larger end holds them all, under the same ids.

    Parameters
    ----------
    history : EditHistory
        What `prune` or `grow` returned, or a tiled network's `history`.
    layout : {"grid", "ring", "layers", "force", "pos"} or dict, optional
        Where the neurons go, as for `draw`. By default, whichever suits the network.

    Returns
    -------
    Scene
        Its `places` are in the order of its `ids`.
    """
    return Scene(max(history[0], history[-1], key=lambda step: step.size).network, layout)


def stages(history: EditHistory, count: int, layout: Layout | None = None) -> list[Stage]:
    """Make scenes of an edit history's steps, in which no neuron moves.

    Parameters
    ----------
    history : EditHistory
        What `prune` or `grow` returned, or a tiled network's `history`.
    count : int
        The most steps to take. They are spread evenly from the first to the last.
    layout : {"grid", "ring", "layers", "force", "pos"} or dict, optional
        Where the neurons go, as for `draw`. By default, whichever suits the network.

    Returns
    -------
    list of Stage
        Pairs of a `step` and its `scene`, all with the places and bounds of `common_scene`.
    """
    whole = common_scene(history, layout)
    chosen = np.linspace(0, len(history) - 1, min(count, len(history))).round().astype(int)
    steps = [history[k] for k in chosen]
    return [Stage(step, Scene(step.network, numbers=False, within=whole)) for step in steps]
