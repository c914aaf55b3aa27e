"""The layers of a large network as boxes that open on a click, and the bundles between them."""

import numpy as np

from neurosim.graph import Network
from neurosim.viz.scene.layouts import MAX_COLUMN, Layout, choose, grids, layer_numbers
from neurosim.viz.scene.scene import Scene, legible
from neurosim.viz.web.plain import Data, points

MAX_UNFOLDED = 200  # neurons


def folds(net: Network, scene: Scene, layout: Layout | None) -> Data:
    """Small layers stay open, and an input that is a picture starts so."""
    is_layered = len(scene.ids) > MAX_UNFOLDED and (layout or choose(net)) == "layers"
    if (
        not (is_layered and net.tables.schedule.is_ordered)
        or (numbers := layer_numbers(net)) is None
    ):
        return {"folds": [], "bundles": []}
    _, sources, targets = net.synapses.listing()
    is_fed = scene.is_input | net.tables.mask(targets)[scene.ids]  # unlike a filter's constant 1
    layer_of = np.full(net.tables.neurons.count, -1)
    layer_of[scene.ids[is_fed]] = np.unique(numbers[is_fed], return_inverse=True)[1]
    numbers, counted = layer_of[scene.ids], layer_of[sources] >= 0
    boxes = []
    for layer in range(numbers.max() + 1):
        ids, places = scene.ids[numbers == layer], scene.places[numbers == layer]
        names = [
            name
            for name, group in net.groups.items()
            if len(group) and (layer_of[group.ids] == layer).all()
        ]
        x, y = places.real, places.imag
        corners = [complex(x.min() - 0.7, y.max() + 0.7), complex(x.max() + 0.7, y.min() - 0.7)]
        is_small, is_picture = len(ids) <= MAX_COLUMN, not layer and set(names) & set(grids(net))
        boxes.append(
            {
                "name": legible(", ".join(names) or f"layer {layer}"),
                "ids": ids.tolist(),
                "corners": points(corners),
                "foldable": not is_small,
                "open": bool(is_small or is_picture),
            }
        )
    counts = np.bincount((layer_of[sources] * len(boxes) + layer_of[targets])[counted])
    bundles = [
        [*divmod(pair, len(boxes)), counts.item(pair)] for pair in counts.nonzero()[0].tolist()
    ]
    return {"folds": boxes, "bundles": bundles}
