"""Times lie on a grid of ticks, so that three delays of 0.1 end together with one of 0.3.

These are plain arithmetic, so they serve for one time, for an array, and inside a kernel.
"""

from typing import Any

import numpy as np

TICK = 1e-9
LATEST = 2e12  # no clock runs past this


def ticks_per_unit(time: Any) -> Any:
    """10⁹. Floats thin out as they grow, so from 2 × 10⁶ it is 10⁶, and from 2 × 10⁹ it is 10³."""
    return 1e9 - 999e6 * (abs(time) >= 2e6) - 999e3 * (abs(time) >= 2e9)


def on_tick(time: Any) -> Any:
    """The nearest tick."""
    return np.rint(time * ticks_per_unit(time)) / ticks_per_unit(time)


def next_tick(time: Any) -> Any:
    return on_tick(time + 1 / ticks_per_unit(time))


def arrival(sent: Any, delay: Any) -> Any:
    """When a signal ends its delay. However short that is, it takes a tick."""
    tick = 1 / ticks_per_unit(sent)
    return on_tick(sent + delay * (delay >= tick) + tick * (delay < tick))
