"""Sentiment shares, corrected for the lexicon's bias by a random sample of labels.

This is prediction-powered inference (Angelopoulos, Bates, Fannjiang, Jordan and Zrnic). A small regression predicts
each post's label from the lexicon's verdict. A group's estimate is its known labels, plus the predictions for its
other posts, plus the mean error of the predictions on its labelled ones. So a poor lexicon widens the interval, and
does not move it off the truth.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from kg_sentiment.evaluate.measures import Verdicts
from kg_sentiment.intervals import score_interval

SHARES = ("positive", "neutral", "negative", "net")
FEWEST_LABELS = 5  # of a group, for an estimate from labels, unless all its posts have one
_RIDGE = 1.0


class Estimates(NamedTuple):
    """Each is groups by `SHARES`, and NaN where a group has too few labels. Net is positive less negative."""

    values: np.ndarray
    lows: np.ndarray
    highs: np.ndarray


def counted_shares(figures: pl.DataFrame) -> Estimates:
    """The shares in the rows of `sentiment_by`. The intervals cover sampling noise only."""
    shares = figures.select(pl.col(SHARES[:3]) / pl.col("posts")).to_numpy()
    sizes = figures.select("effective_posts").to_numpy()
    bounds = score_interval(shares, sizes, sizes * shares * (1 - shares))
    nets = (shares[:, 0] - shares[:, 2], figures["net_low"], figures["net_high"])
    return Estimates(*(np.column_stack(columns) for columns in zip((shares, *bounds), nets, strict=True)))


def estimated_shares(gold: np.ndarray, groups: sparse.csr_array, verdicts: Verdicts | None = None) -> Estimates:
    """The shares that labelling every post would give, from the labels in `gold` (NaN for none) and the verdicts.

    Without verdicts, it is the estimate from the labels alone. The cost is linear in the posts.
    """
    labelled = np.flatnonzero(~np.isnan(gold))
    outcomes, sample = _outcomes(gold[labelled]), groups[:, labelled]
    filled = np.zeros((len(gold), len(SHARES))) if verdicts is None else _predictions(verdicts, labelled, outcomes)
    errors = outcomes - filled[labelled]
    filled[labelled] = outcomes

    posts, labels = groups.sum(axis=1)[:, None], sample.sum(axis=1)[:, None]
    labels = np.where(labels >= np.minimum(posts, FEWEST_LABELS), labels, np.nan)
    bias, unseen = sample @ errors / labels, 1 - labels / posts
    least = sample @ outcomes / posts  # whatever the unlabelled posts are
    values = (groups @ filled / posts + unseen * bias).clip(least, least + unseen)
    # A clipped share leaves the three no longer adding up.
    known, rest = least[:, :3], values[:, :3] - least[:, :3]
    values[:, :3] = known + rest * unseen / np.maximum(rest.sum(axis=1, keepdims=True), 1e-12)
    values[:, 3] = values[:, 0] + values[:, 1] / 2
    values = values.clip(0, 1)
    squares = (sample @ errors**2 - labels * bias**2) * labels / np.maximum(labels - 1, 1)
    lows, highs = score_interval(values, labels, squares, unseen)
    columns = (values, lows.clip(least, values), highs.clip(values, least + unseen))
    return Estimates(*(np.column_stack([column[:, :3], 2 * column[:, 3] - 1]) for column in columns))


def _outcomes(classes: np.ndarray) -> np.ndarray:
    """What each post adds to the `SHARES`, with net sentiment moved into 0 to 1."""
    return np.column_stack([classes > 0, classes == 0, classes < 0, (classes + 1) / 2])


def _predictions(verdicts: Verdicts, labelled: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """A ridge regression's outcomes for every post. That for a labelled post is made without its own label."""
    leaning = np.tanh(verdicts.scores / (np.sqrt((verdicts.scores**2).mean()) or 1.0))
    features = np.column_stack([_outcomes(verdicts.classes)[:, :3], leaning, abs(leaning), np.ones(len(leaning))])
    known = features[labelled]
    inverse = np.linalg.inv(known.T @ known + np.diag([*[_RIDGE] * (known.shape[1] - 1), 1e-6]))
    predictions = features @ (inverse @ known.T @ outcomes)
    leverages = (known @ inverse * known).sum(axis=1, keepdims=True)
    predictions[labelled] = outcomes - (outcomes - predictions[labelled]) / (1 - leverages)
    return predictions
