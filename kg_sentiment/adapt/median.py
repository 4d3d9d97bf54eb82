"""The geometric median of points in the plane."""

import numpy as np
from numba import njit

from kg_sentiment.text.compiled import kernel

_COINCIDENT = 1e-12
_TOLERANCE = 1e-7
_MOST_STEPS = 500
_STEPS_BETWEEN_CHECKS = 6


@njit(fastmath=True)
def _pull(xs: np.ndarray, ys: np.ndarray, x: float, y: float) -> tuple[float, float, float, float]:
    """The sum of unit vectors from (x, y) to the points, the sum of inverse distances, and how many lie on it."""
    along = across = closeness = coincident = 0.0
    for point in range(len(xs)):
        dx, dy = xs[point] - x, ys[point] - y
        distance = np.sqrt(dx * dx + dy * dy)
        weight = (distance > _COINCIDENT) / max(distance, _COINCIDENT)
        along += weight * dx
        across += weight * dy
        closeness += weight
        coincident += distance <= _COINCIDENT
    return along, across, closeness, coincident


@kernel
def _median(xs: np.ndarray, ys: np.ndarray) -> tuple[float, float]:
    x = y = 0.0
    for point in range(len(xs)):
        x += xs[point] / len(xs)
        y += ys[point] / len(xs)
    for step in range(1, _MOST_STEPS + 1):
        along, across, closeness, coincident = _pull(xs, ys, x, y)
        force = np.hypot(along, across)
        if force <= coincident + _TOLERANCE:
            break
        stride = (1 - coincident / force) / closeness
        x, y = x + stride * along, y + stride * across
        if step % _STEPS_BETWEEN_CHECKS == 0:
            # The steps only creep towards a median that is one of the points, so try the nearest one.
            nearest, least = 0, np.inf
            for point in range(len(xs)):
                squared = (xs[point] - x) ** 2 + (ys[point] - y) ** 2
                if squared < least:
                    nearest, least = point, squared
            along, across, _, coincident = _pull(xs, ys, xs[nearest], ys[nearest])
            if np.hypot(along, across) < coincident - _TOLERANCE:
                return xs[nearest], ys[nearest]
        if stride * force < _TOLERANCE:
            break
    return x, y


@kernel
def geometric_medians(xs: np.ndarray, ys: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """For each circle of points, the point with the least sum of distances to them; the origin for an empty circle.

    Group i holds the points from `bounds[i]` up to `bounds[i + 1]`. This is Weiszfeld's iteration with Vardi and
    Zhang's (2000) step for an estimate that lands on a point. Each step is linear in the points.

    >>> geometric_medians(np.array([0.0, 1.0, 9.0]), np.zeros(3), np.array([0, 3])).tolist()
    [[1.0, 0.0]]
    """
    medians = np.empty((len(bounds) - 1, 2))
    for circle in range(len(medians)):
        start, end = bounds[circle], bounds[circle + 1]
        medians[circle, 0], medians[circle, 1] = _median(xs[start:end], ys[start:end])
    return medians
