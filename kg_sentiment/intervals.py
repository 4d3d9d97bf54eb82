"""The one kind of 95% interval, for shares, net sentiment and measures of accuracy."""

import numpy as np
from numpy.typing import ArrayLike

Z = 1.959964
_PRIOR_SQUARES = 1.0  # a few observations do not show that a figure varies less than a proportion does


def score_interval(
    value: ArrayLike, size: ArrayLike, squares: ArrayLike, unseen: ArrayLike = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval, at the sample size for which a proportion would vary as much as this figure does.

    The figure is a mean of `size` terms, whose squared deviations add up to `squares`. `unseen` is the share of a
    finite population that the sample leaves out. For a proportion, the result is Wilson's interval itself.

    >>> [bound.round(3).item() for bound in score_interval(0.8, 10, 10 * 0.8 * 0.2)]
    [0.49, 0.943]
    """
    value, size = np.asarray(value, float), np.asarray(size, float)
    design_effect = (np.asarray(squares) + _PRIOR_SQUARES) / (size * value * (1 - value) + _PRIOR_SQUARES)
    pull = Z**2 * design_effect * np.asarray(unseen) / size
    centre, margin = value + pull / 2, np.sqrt(pull * value * (1 - value) + pull**2 / 4)
    return ((centre - margin) / (1 + pull)).clip(0, value), ((centre + margin) / (1 + pull)).clip(value, 1)


def net_interval(positive: np.ndarray, negative: np.ndarray, size: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """`score_interval` for net sentiment, from the shares of positive and negative posts in a sample of this size.

    >>> [bound.round(2).item() for bound in net_interval(0.1, 0.7, 10)]
    [-0.87, -0.04]
    """
    net = positive - negative
    variance = (positive + negative - net**2) / 4  # of a post's side, moved into 0 to 1
    low, high = score_interval((net + 1) / 2, size, size * variance)
    return 2 * low - 1, 2 * high - 1
