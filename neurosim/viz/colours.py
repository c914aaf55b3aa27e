"""The colours of every picture. The hues are Okabe and Ito's, made for colour-blind readers."""

from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_rgba, to_rgba_array

from neurosim.checks import Array

INK, PAPER, GREY, FAINT = "#1f2a3c", "#f1f0ea", "#6b7280", "#d0d3d9"
POSITIVE, NEGATIVE = "#d55e00", "#0072b2"
UNKNOWN, CLAMPED = "#f3cf7a", "#009e73"
LINES = (POSITIVE, NEGATIVE, CLAMPED, "#cc79a7", "#e69f00", "#56b4e9")

PAPER_TO_INK = LinearSegmentedColormap.from_list("paper to ink", [PAPER, INK])


class Scale(NamedTuple):
    """Turns neurons' values into RGBA colours.

    Call it with an array of values. It returns their colours, from 0 to 1 along a last axis of 4.
    NaN is unknown, and is yellow.

    Parameters
    ----------
    low, high : float, default -1 and 1
        The values at the two ends of the colour map.
    cmap : matplotlib.colors.Colormap, optional
        By default it runs from light to dark.

    Examples
    --------
    >>> import numpy as np
    >>> from neurosim.viz.colours import Scale
    >>> Scale(0, 1)(np.array([0, 0.5, 1])).shape
    (3, 4)
    """

    low: float = -1.0
    high: float = 1.0
    cmap: Colormap = PAPER_TO_INK

    @classmethod
    def of(cls, values: Array, cmap: str | Colormap | None = None) -> "Scale":
        """Fit a scale to some values: from 0 to the largest, or evenly about 0 if any is negative.

        Parameters
        ----------
        values : ndarray
            Those that are not finite are ignored.
        cmap : str or matplotlib.colors.Colormap, optional
            By default it runs from light to dark.

        Returns
        -------
        Scale
        """
        finite = values[np.isfinite(values)]
        high = float(np.abs(finite).max(initial=0)) or 1.0
        return cls(-high * (finite < 0).any() + 0.0, high, colormaps.get_cmap(cmap or PAPER_TO_INK))

    def __call__(self, values: Array) -> Array:
        colours = self.cmap((values - self.low) / (self.high - self.low))
        colours[np.isnan(values)] = to_rgba(UNKNOWN)
        return colours


def synapse_colours(shares: Array) -> Array:
    """For values from −1 to 1: the hue gives the sign, and stronger synapses are more opaque."""
    colours = to_rgba_array([NEGATIVE, GREY, POSITIVE])[np.sign(shares).astype(int) + 1]
    colours[:, 3] = 0.35 + 0.65 * np.abs(shares)
    return colours


def legible_on(colours: Array) -> list[str]:
    """A colour for text on each of these."""
    return [INK if light > 0.55 else "white" for light in colours[:, :3] @ [0.3, 0.59, 0.11]]
