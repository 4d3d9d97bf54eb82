"""A linear model that imitates the teacher's judgement of targets, some hundred times faster."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from kg_sentiment.arrays import expand_ranges
from kg_sentiment.lexicon import Reading
from kg_sentiment.lexicon.scoring import NEGATED, OPENS_CLAUSE

if TYPE_CHECKING:
    from scipy import sparse

_REACH = 60  # Tokens to each side of a target, so that time stays linear in a post that lists many.
_HALF_DISTANCE = 2.5  # So many tokens further from the target, a word counts half as near.
_HASH_BITS, _HASH_MULTIPLIER = 17, np.uint64(0x9E3779B97F4A7C15)
_SUM_WEIGHT = 0.5  # Of the lexicon's sums, beside blocks of words of about unit length.
_RIDGE_ALPHA, _RIDGE_TOLERANCE = 2.0, 1e-3
_FOLDS = 4
_CALIBRATION_C = 10.0


def target_features(reading: Reading, posts: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> "sparse.csr_array":
    """Return a row for each target: the lexicon's sums around it, and hashed words, by side and distance.

    `posts` are places in the reading's corpus, and `starts` and `ends` are character offsets.
    """
    from scipy import sparse

    corpus, count = reading.corpus, len(posts)
    token_keys, target_keys = corpus.posts.astype(np.int64) << 32, posts.astype(np.int64) << 32
    # The parts of a hashtag lie within it, so only a running maximum of the tokens' ends is sorted.
    firsts = np.searchsorted(np.maximum.accumulate(token_keys | corpus.ends), target_keys | starts, "right")
    stops = np.searchsorted(token_keys | corpus.starts, target_keys | ends)
    owners, tokens = expand_ranges(
        np.maximum(corpus.bounds[posts], firsts - _REACH), np.minimum(corpus.bounds[posts + 1], stops + _REACH)
    )
    sides = (tokens >= stops[owners]).astype(int) - (tokens < firsts[owners])
    distances = np.maximum(firsts[owners] - 1 - tokens, tokens - stops[owners]).clip(min=0)
    nearness = 0.5 ** (distances / _HALF_DISTANCE)
    clauses = np.cumsum(reading.effects & OPENS_CLAUSE > 0)
    is_in_clause = clauses[tokens] == clauses[np.minimum(firsts[owners], len(clauses) - 1)]

    contributions = reading.contributions[tokens] * (sides != 0)
    scopes = (1, is_in_clause, nearness * (sides < 0), nearness * (sides > 0))
    sums = [
        np.bincount(owners, part * scope, count)
        for part in (contributions.clip(min=0), contributions.clip(max=0))
        for scope in scopes
    ]
    dense = _SUM_WEIGHT * np.arcsinh(np.column_stack([*sums, reading.scores[posts], reading.classes[posts]]))
    dense = np.column_stack([dense, abs(reading.classes[posts])])

    words = corpus.vocabulary.keys[corpus.ids[tokens]] + (reading.effects[tokens] & NEGATED).astype(np.uint64)
    anywhere = 1 / np.sqrt(np.bincount(owners, minlength=count)[owners])
    keys = np.concatenate([words, words + (2 * sides + 4).astype(np.uint64)])
    columns = ((keys * _HASH_MULTIPLIER) >> np.uint64(64 - _HASH_BITS)).astype(np.int32)
    values = np.concatenate([anywhere, nearness / _HALF_DISTANCE])
    hashed = sparse.csr_array((values, (np.tile(owners, 2), columns)), (count, 1 << _HASH_BITS))
    return sparse.hstack([sparse.csr_array(dense), hashed], format="csr")


@dataclass(frozen=True)
class TargetStudent:
    """Ridge regression of the teacher's centred log-probabilities, then a softmax that gives the odds of its labels.

    The softmax is fitted on out-of-fold predictions, so it is as sure as the regression deserves on new targets.
    """

    coefficients: np.ndarray  # (features, 3)
    intercepts: np.ndarray

    @classmethod
    def fit(cls, features: "sparse.csr_array", taught: np.ndarray, posts: np.ndarray) -> tuple[Self, np.ndarray]:
        """Return the student, and its out-of-fold probabilities for these targets. A post stays within one fold."""
        from scipy.special import softmax
        from sklearn.linear_model import LogisticRegression, Ridge

        used = np.unique(features.indices)
        rows, centred = features[:, used], taught - taught.mean(axis=1, keepdims=True)
        groups = np.unique(posts, return_inverse=True)[1]
        folds = (groups if groups.max() + 1 >= _FOLDS else np.arange(len(posts))) % _FOLDS  # a few very long posts
        predicted, coefficients, intercepts = np.zeros(taught.shape), np.zeros((features.shape[1], 3)), np.zeros(3)
        for fold in range(_FOLDS):
            is_held = folds == fold
            ridge = Ridge(_RIDGE_ALPHA, solver="lsqr", tol=_RIDGE_TOLERANCE).fit(rows[~is_held], centred[~is_held])
            predicted[is_held] = ridge.predict(rows[is_held])
            coefficients[used] += ridge.coef_.T / _FOLDS
            intercepts += ridge.intercept_ / _FOLDS
        # One plain example of each class is added, since the teacher may have given a class to no target.
        inputs, labels = np.vstack([predicted, np.eye(3)]), np.append(taught.argmax(axis=1), range(3))
        odds = LogisticRegression(C=_CALIBRATION_C).fit(inputs, labels)
        student = cls(coefficients @ odds.coef_.T, intercepts @ odds.coef_.T + odds.intercept_)
        return student, softmax(odds.decision_function(predicted), axis=1)

    def probabilities(self, features: "sparse.csr_array") -> np.ndarray:
        """Return the probability that the teacher would call each target negative, neutral or positive."""
        from scipy.special import softmax

        return softmax(features @ self.coefficients + self.intercepts, axis=1)
