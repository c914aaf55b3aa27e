"""Telling ink from paper in a grey picture, and keeping it when the picture is resized."""

from typing import Literal

import numpy as np
import scipy  # loads ndimage on first use
from PIL import Image

from neurosim.checks import Array
from neurosim.patterns import binarize

Ink = Literal["auto", "dark", "light"]

SURVEY = (64, 64)  # lighting varies slowly, so it is measured on a copy of this size


def find_ink(grey: Array, ink: Ink = "auto") -> Array:
    """True where a person would see ink, given brightness from 0 to 1."""
    if np.ptp(grey) <= 0.04 * grey.max():
        return np.zeros(grey.shape, bool)
    dark = binarize(grey) < 0
    paper = grey[dark if _is_ground(dark) else ~dark]
    # A drawing has paper of exactly one shade, and a photograph does not.
    drawn = min(grey.shape) < 24 or np.mean(paper == np.median(paper)) > 0.5
    if ink == "auto":
        on_dark = _is_ground(dark) if drawn else _is_blackboard(grey)
        ink = "light" if on_dark else "dark"
    if drawn:
        return dark if ink == "dark" else ~dark
    return _ink_in_photograph(grey if ink == "dark" else 1 - grey)


def _is_ground(dark: Array) -> bool:
    """Whether the dark part is the background, as it fills most of the picture and of its rim.

    The two shares must add up to more than they do for a tightly cropped, bold letter B.
    """
    rim = np.concatenate([dark[0], dark[-1], dark[1:-1, 0], dark[1:-1, -1]])
    return min(dark.shape) >= 8 and bool(rim.mean() + dark.mean() > 1.42)


def _is_blackboard(grey: Array) -> bool:
    """Whether a photograph's rim is bare, and proves dark once its lighting is taken away."""
    survey = _resample(grey, SURVEY)
    rim = np.ones(SURVEY, bool)
    rim[3:-3, 3:-3] = False
    lighting = _surface(survey, rim)
    is_bare = np.std((survey - lighting)[rim]) < 0.07 * np.ptp(survey)
    return bool(is_bare) and _is_ground(binarize(grey - _smooth(lighting, grey.shape)) < 0)


def _ink_in_photograph(grey: Array) -> Array:
    """Divide out the lighting, then broad shadows, and keep what is darker than the grain."""
    survey = _resample(grey, SURVEY)
    lighting = np.zeros(SURVEY)
    for _ in range(8):  # each round leaves out more of the ink
        lighting = _surface(survey, survey >= lighting - 0.02).clip(0.05)
    # The first follows a gentle slope out to the rim, and the second a shadow's sharp edge.
    lighting = np.minimum(lighting * _without_strokes(survey / lighting), _without_strokes(survey))
    grey = grey / _smooth(lighting, grey.shape)
    grain = np.median(abs(np.diff(grey)))
    paper = 1 - np.clip(5 * grain, 0.12, 0.3)  # anything lighter than this
    return binarize(np.minimum(grey, paper)) < 0


def _without_strokes(survey: Array) -> Array:
    """The paper alone: dark marks under half the picture wide are filled, and black is lifted."""
    return scipy.ndimage.grey_closing(survey, size=SURVEY[0] // 2 + 1).clip(0.35 * survey.max())


def _surface(survey: Array, where: Array) -> Array:
    """The quadratic surface that best fits the brightness in these places."""
    y, x = np.indices(SURVEY) / SURVEY[0]
    terms = np.stack([x**0, x, y, x * x, x * y, y * y], axis=-1)
    return terms @ np.linalg.lstsq(terms[where], survey[where])[0]


def _smooth(survey: Array, shape: tuple[int, ...]) -> Array:
    return _resample(survey, shape, Image.Resampling.BILINEAR)


def resize(pattern: Array, shape: tuple[int, int]) -> Array:
    """A pattern of ±1 and NaN stretched to a new shape. A pixel is what most of its area was.

    A stroke thinner than the new pixels would vanish so. It is kept wherever it covers at least
    half as much as it does in any pixel nearby.
    """
    if pattern.shape == shape:
        return pattern
    ink = pattern > 0
    cover, unknown = _resample(ink, shape), _resample(np.isnan(pattern), shape)
    keep = cover >= (1 - unknown) / 2
    shrink = np.sqrt(ink.size / cover.size)
    if shrink > 1 and not _is_speckled(ink):
        nearby = scipy.ndimage.maximum_filter(cover, size=3)
        keep |= (cover >= nearby / 2) & (nearby * shrink >= 0.7)  # a thin line, not a speck
    return np.where(unknown > 0.5, np.nan, np.where(keep, 1.0, -1.0))


def _is_speckled(ink: Array) -> bool:
    """Whether lone pixels of ink are common. They are noise then, and not thin strokes."""
    neighbourhood = scipy.ndimage.convolve(ink.astype(np.uint8), np.ones((3, 3)), mode="constant")
    return bool(np.mean(ink & (neighbourhood == 1)) > 0.002)


def _resample(
    values: Array, shape: tuple[int, ...], method: Image.Resampling = Image.Resampling.BOX
) -> Array:
    picture = Image.fromarray(values.astype(np.float32))
    return np.asarray(picture.resize((shape[1], shape[0]), method))
