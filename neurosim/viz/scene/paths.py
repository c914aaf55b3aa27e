"""The path that each synapse takes, as a row of points x + iy, and where words fit among them."""

import numpy as np

from neurosim.checks import Array

GENTLE, WIDE = 0.16, 0.28  # bends, as shares of the length
ALONG = np.linspace(0, 1, 25)
BENDS = np.array([0, GENTLE, -GENTLE, WIDE, -WIDE, 0.42, -0.42, 0.6])
MAX_AVOIDED = 64  # among more neurons than this, synapses do not steer round them


def route(
    starts: Array, ends: Array, least: Array, places: Array, radius: float, head: Array
) -> tuple[Array, Array]:
    """A path from rim to rim for each synapse, and a triangle of length `head` at its end.

    Each takes the smallest bend that clears the other neurons. One whose `least` is above 0 bends
    at least that far to its left, so that two opposite synapses stay apart.
    """
    bends = least
    if 0 < len(places) <= MAX_AVOIDED:
        others = (places != starts[:, None]) & (places != ends[:, None])
        room = np.empty((len(starts), len(BENDS)))
        for k, bend in enumerate(BENDS):
            paths, _ = _paths(starts, ends, bend, radius, head)
            distances = np.abs(paths[..., None] - places).min(axis=1)
            room[:, k] = distances.min(axis=1, where=others, initial=1.3 * radius)
        room[(least[:, None] > 0) & (least[:, None] > BENDS)] = -1
        bends = BENDS[room.argmax(axis=1)]
    paths, inward = _paths(starts, ends, bends, radius, head)
    return paths, paths[:, -1:] + (inward * head)[:, None] * np.array([0.42j, 1, -0.42j])


def _paths(
    starts: Array, ends: Array, bends: Array, radius: float, head: Array
) -> tuple[Array, Array]:
    """Cubic Bézier curves, and the direction in which each arrives. A loop stands on its neuron."""
    span, loop = ends - starts, starts == ends
    outward = np.where(loop, np.exp(2.15j), _unit(span * (1 + 2j * bends)))
    inward = np.where(loop, -np.exp(1j), _unit(span * (1 - 2j * bends)))
    first, last = starts + radius * outward, ends - (1.12 * radius + head) * inward
    reach = np.where(loop, 1.9 * radius, np.abs(last - first) / 3)
    controls = np.column_stack([first, first + reach * outward, last - reach * inward, last])
    t, s = ALONG, 1 - ALONG
    return controls @ np.array([s**3, 3 * s * s * t, 3 * s * t * t, t**3]), inward


def _unit(vectors: Array) -> Array:
    return np.exp(1j * np.angle(vectors))


def roomiest(candidates: Array, obstacles: Array, enough: float) -> int:
    """The first candidate that is far enough from every obstacle, or else the farthest."""
    return int(np.abs(candidates[:, None] - obstacles).min(axis=1, initial=enough).argmax())
