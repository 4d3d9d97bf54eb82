"""A linear model that imitates the teacher's judgement of targets, a thousand times faster."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from kg_sentiment.arrays import bounds_from
from kg_sentiment.lexicon import Reading
from kg_sentiment.lexicon.scoring import NEGATED, OPENS_CLAUSE
from kg_sentiment.text.compiled import extend_key, kernel

if TYPE_CHECKING:
    from scipy import sparse

_REACH = 60  # Tokens to each side of a target, so that time stays linear in a post that lists many.
_HALF_DISTANCE = 2.5  # So many tokens further from the target, a word counts half as near.
_NEARNESS = 0.5 ** (np.arange(_REACH + 1) / _HALF_DISTANCE)
_HASHED_COLUMNS, _SUMS = 1 << 17, 8
_SUM_WEIGHT = 0.5  # Of the lexicon's sums, beside blocks of words of about unit length.
_RIDGE_ALPHA, _RIDGE_TOLERANCE, _INTERCEPT_SCALE = 2.0, 1e-3, 3.0
_FOLDS = 4
_CALIBRATION_RIDGE = 0.1


@dataclass(frozen=True)
class TargetFeatures:
    """A row for each target."""

    sums: np.ndarray  # what the lexicon finds around it and in its post, and a constant
    words: "sparse.csr_array"  # hashed: anywhere in the post, and by side and distance

    @classmethod
    def of(cls, reading: Reading, posts: np.ndarray, starts: np.ndarray, ends: np.ndarray, scores: np.ndarray) -> Self:
        """`posts` are places in the reading's corpus. `starts` and `ends` are offsets, and `scores` the lexicon's."""
        from scipy import sparse

        corpus = reading.corpus
        token_keys, target_keys = corpus.posts.astype(np.int64) << 32, posts.astype(np.int64) << 32
        # The parts of a hashtag lie within it, so only a running maximum of the tokens' ends is sorted.
        firsts = np.searchsorted(np.maximum.accumulate(token_keys | corpus.ends), target_keys | starts, "right")
        stops = np.searchsorted(token_keys | corpus.starts, target_keys | ends)
        lows = np.maximum(corpus.bounds[posts], firsts - _REACH)
        bounds = bounds_from(2 * (np.minimum(corpus.bounds[posts + 1], stops + _REACH) - lows))
        clauses = np.append(np.cumsum(reading.effects & OPENS_CLAUSE > 0), -1)
        words = corpus.vocabulary.keys[corpus.ids] + (reading.effects & NEGATED)
        sums, values, columns = _surroundings(words, reading.contributions, clauses, lows, firsts, stops, bounds)
        classes = reading.classes[posts]
        sums = _SUM_WEIGHT * np.arcsinh(np.column_stack([sums, scores, reading.scores[posts], classes]))
        return cls(
            np.column_stack([sums, abs(classes), np.full(len(posts), _INTERCEPT_SCALE)]),
            sparse.csr_array((values, columns, bounds.astype(np.int32)), (len(posts), _HASHED_COLUMNS)),
        )


@kernel
def _surroundings(
    words: np.ndarray, contributions: np.ndarray, clauses: np.ndarray, lows: np.ndarray, firsts: np.ndarray,
    stops: np.ndarray, bounds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:  # fmt: skip
    """Each sign's sums (all, in the clause, near before, near after), and two cells for each word around a target."""
    sums = np.zeros((len(lows), _SUMS))
    values, columns = np.empty(bounds[-1]), np.empty(bounds[-1], np.int32)
    for target in range(len(lows)):
        size = (bounds[target + 1] - bounds[target]) // 2
        anywhere = 1 / np.sqrt(max(size, 1))
        for offset in range(size):
            token, cell = lows[target] + offset, bounds[target] + 2 * offset
            side = 1 if token >= stops[target] else -1 if token < firsts[target] else 0
            nearness = _NEARNESS[max(firsts[target] - 1 - token, token - stops[target], 0)]
            values[cell], values[cell + 1] = anywhere, nearness / _HALF_DISTANCE
            columns[cell] = extend_key(words[token], 0) % np.uint64(_HASHED_COLUMNS)
            columns[cell + 1] = extend_key(words[token], 4 * (side + 2)) % np.uint64(_HASHED_COLUMNS)
            value = contributions[token]
            if side != 0 and value != 0:
                first = _SUMS // 2 if value < 0 else 0
                sums[target, first] += value
                sums[target, first + 1] += value * (clauses[token] == clauses[firsts[target]])
                sums[target, first + 2 + (side > 0)] += value * nearness
    return sums, values, columns


@dataclass(frozen=True)
class TargetStudent:
    """Ridge regression of the teacher's centred log-probabilities, then a softmax that gives the odds of its labels.

    The softmax is fitted on out-of-fold predictions, so it is as sure as the regression deserves on new targets.
    """

    coefficients: np.ndarray  # (sums and words, 3)

    @classmethod
    def fit(cls, features: TargetFeatures, taught: np.ndarray, posts: np.ndarray) -> tuple[Self, np.ndarray]:
        """Return the student, and its out-of-fold probabilities for these targets. A post stays within one fold."""
        from scipy import sparse
        from scipy.sparse.linalg import lsqr
        from scipy.special import softmax

        matrix = sparse.hstack([sparse.csr_array(features.sums), features.words], format="csr")
        matrix.sum_duplicates()
        used = np.flatnonzero(np.bincount(matrix.indices))
        rows, centred = matrix[:, used], (taught - taught.mean(axis=1, keepdims=True))[:, ::2]  # neutral follows
        groups = np.unique(posts, return_inverse=True)[1]
        folds = (groups if groups.max() + 1 >= _FOLDS else np.arange(len(posts))) % _FOLDS  # a few very long posts
        predicted, coefficients = np.zeros(centred.shape), np.zeros((matrix.shape[1], 2))
        for fold in range(_FOLDS):
            is_held, others = folds == fold, rows[folds != fold]
            for column, values in enumerate(centred[~is_held].T):
                fitted = lsqr(others, values, np.sqrt(_RIDGE_ALPHA), _RIDGE_TOLERANCE, _RIDGE_TOLERANCE)[0]
                predicted[is_held, column] = rows[is_held] @ fitted
                coefficients[used, column] += fitted / _FOLDS
        slopes, intercepts = _calibration(predicted, taught.argmax(axis=1))
        coefficients = coefficients @ slopes
        coefficients[features.sums.shape[1] - 1] += intercepts / _INTERCEPT_SCALE
        return cls(coefficients), softmax(predicted @ slopes + intercepts, axis=1)

    def probabilities(self, features: TargetFeatures) -> np.ndarray:
        """Return the probability that the teacher would call each target negative, neutral or positive."""
        from scipy.special import softmax

        of_sums, of_words = np.split(self.coefficients, [features.sums.shape[1]])
        return softmax(np.einsum("ij,jk->ik", features.sums, of_sums) + features.words @ of_words, axis=1)


def _calibration(predicted: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Multinomial logistic regression. scikit-learn's would take longer to import than the student takes to fit."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    inputs, truth = np.column_stack([predicted, np.ones(len(labels))]), np.eye(3)[labels]

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.einsum("ij,jk->ik", inputs, flat.reshape(3, 3)), axis=1)
        slopes = np.einsum("ij,ik->jk", inputs, np.exp(logs) - truth).ravel()
        return _CALIBRATION_RIDGE * (flat @ flat) / 2 - (truth * logs).sum(), slopes + _CALIBRATION_RIDGE * flat

    weights = minimize(objective, np.zeros(9), jac=True, method="L-BFGS-B").x.reshape(3, 3)
    return weights[:2], weights[2]
