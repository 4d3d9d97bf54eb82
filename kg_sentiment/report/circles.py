"""Where the marks of a SentiCircle go, in a drawing whose circle has radius 100 and whose y axis points down."""

from typing import NamedTuple

import numpy as np

from kg_sentiment.adapt.changes import display_names
from kg_sentiment.adapt.circles import angles_of
from kg_sentiment.adapt.median import geometric_medians
from kg_sentiment.adapt.pipeline import Adaptation

_RADIUS = 100
_POINTS, _LABELS = 30, 12
_LINE_HEIGHT = 17
_LONGEST_LABEL = 16


class Circle(NamedTuple):
    points: list[tuple[int, int]]
    labels: list[tuple[int, int, int, str]]  # a point, the height of its label, and the label
    pointer: tuple[int, int]  # the centroid's direction under `auto`, else the geometric median


class Frame(NamedTuple):
    """What all circles of an adaptation share."""

    is_half: bool
    usual: tuple[int, int] | None  # under `auto`, the direction of the whole corpus, from which contexts are measured


def frame_of(adaptation: Adaptation) -> Frame:
    context, revision, settings = adaptation.context, adaptation.revision, adaptation.prior.settings
    if adaptation.options.method != "auto" or context is None or revision is None:
        return Frame(False, None)
    priors = revision.working_priors
    weights = context.support * (abs(priors) > settings.neutral_prior)
    return Frame(True, _direction(weights @ np.exp(1j * _half_angles(priors, settings.scale))))


def circles_of(adaptation: Adaptation, terms: list[str]) -> dict[str, Circle]:
    """The circle of each term that has any opinionated context. SO-PMI uses none."""
    context, revision, settings = adaptation.context, adaptation.revision, adaptation.prior.settings
    if adaptation.options.method == "so-pmi" or context is None or revision is None:
        return {}
    names, asked = display_names(context), set(terms)
    # A word wins over an entity spelt alike, so it comes last.
    places = {names[place]: place for place in np.argsort(context.roles, kind="stable")[::-1] if names[place] in asked}
    priors, is_half = revision.working_priors, adaptation.options.method == "auto"
    angles = _half_angles(priors, settings.scale) if is_half else angles_of(priors, settings)
    relatedness = context.relatedness(adaptation.options.stronger_tie)
    wanted, found = np.array(list(places.values()), int), {}
    for block, shared in context.circles.shared_posts(wanted, abs(priors) > settings.neutral_prior):
        radii = shared.data if is_half else context.circles.radii(block, shared, relatedness)
        for term, start, end in zip(block, shared.indptr, shared.indptr[1:], strict=False):
            if end > start:
                others, lengths = shared.indices[start:end], radii[start:end].astype(float)
                lengths /= lengths.max() if is_half else 1.0
                found[names[term]] = _laid_out(names[others], lengths, angles[others], is_half)
    return found


def _half_angles(priors: np.ndarray, scale: float) -> np.ndarray:
    """The paper's methods spread the priors over the whole circle, and `auto` over its right half."""
    return np.pi / 2 * priors / scale


def _laid_out(names: np.ndarray, radii: np.ndarray, angles: np.ndarray, is_half: bool) -> Circle:
    xs, ys = radii * np.cos(angles), radii * np.sin(angles)
    if is_half:
        pointer = _direction(complex(xs.sum(), ys.sum()))
    else:
        median = complex(*geometric_medians(xs, ys, np.array([0, len(xs)], np.int32))[0])
        pointer = _direction(median, abs(median) ** 0.5)
    leading = np.flatnonzero(abs(ys) >= np.sort(abs(ys))[-_POINTS:][0])
    shown = leading[np.lexsort((names[leading], -abs(ys[leading])))[:_POINTS]]
    # Radii are heavy-tailed: on a plain scale nearly all points would hide each other at the centre.
    lengths = _RADIUS * np.sqrt(radii[shown])
    places = np.stack([lengths * np.cos(angles[shown]), -lengths * np.sin(angles[shown])], 1)
    points = [(x, y) for x, y in places.round().astype(int).tolist()]
    named = sorted((y, x, names[row]) for (x, y), row in zip(points, shown[:_LABELS].tolist(), strict=False))
    top = -_LINE_HEIGHT * (len(named) - 1) // 2
    labels = [
        (x, y, top + line * _LINE_HEIGHT, name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…")
        for line, (y, x, name) in enumerate(named)
    ]
    return Circle(points[_LABELS:], labels, pointer)


def _direction(point: complex, length: float = 1.0) -> tuple[int, int]:
    scaled = _RADIUS * length * point / (abs(point) or 1)
    return round(scaled.real), -round(scaled.imag)
