"""Accuracy, precision, recall, F1, AUC and coverage, with intervals, and the gain of one system over another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from kg_sentiment.intervals import score_interval
from kg_sentiment.lexicon import Reading
from kg_sentiment.tables.labels import CLASS_NAMES

TWO_CLASSES, THREE_CLASSES = "two classes", "three classes"
TIE_RULE = "With two classes, a score above 0 is positive and any other is negative, also that of a post with no match."


class Verdicts(NamedTuple):
    """What a lexicon says of each post."""

    scores: np.ndarray
    classes: np.ndarray
    matches: np.ndarray

    @classmethod
    def of(cls, readings: Sequence[Reading]) -> "Verdicts":
        return cls(*(np.concatenate([getattr(reading, field) for reading in readings]) for field in cls._fields))

    def take(self, posts: np.ndarray) -> "Verdicts":
        return Verdicts(*(column[posts] for column in self))


class Measure(NamedTuple):
    """A figure, and how far each post moves it (its influence), from which its variance follows by the delta method."""

    value: float
    influences: np.ndarray
    size: float  # the posts that it rests on

    def interval(self) -> tuple[float, float]:
        low, high = score_interval(self.value, self.size, self.size**2 * (self.influences**2).sum())
        return float(low), float(high)

    def gain_over(self, other: "Measure") -> tuple[float, float, float]:
        """The difference on the same posts, and its 95% interval."""
        gain, size = self.value - other.value, min(self.size, other.size)
        # As if one more post told the systems apart, so that a handful of labels proves nothing.
        variance = ((self.influences - other.influences) ** 2).sum() + 1 / size**2
        margin = float(stats.t.ppf(0.975, max(size - 1, 1)) * np.sqrt(variance))
        return gain, max(gain - margin, -1.0), min(gain + margin, 1.0)


Measures = dict[tuple[str, str], Measure]  # by task and name; one that the labels leave undefined is absent


def measure(gold: np.ndarray, verdicts: Verdicts) -> Measures:
    """Measure the positive and negative posts as two classes and, if some are neutral, all posts as three."""
    found: Measures = {}
    tasks = {TWO_CLASSES: (gold != 0, np.where(verdicts.scores > 0, 1, -1), (1, -1))}
    if (gold == 0).any():
        tasks[THREE_CLASSES] = (np.ones(len(gold), bool), verdicts.classes, (1, -1, 0))  # type: ignore[assignment]
    for task, (is_counted, predicted, sides) in tasks.items():
        figures = dict(_classification(gold[is_counted], predicted[is_counted], sides))
        if task == TWO_CLASSES:
            figures["AUC"] = _auc(gold[is_counted] > 0, verdicts.scores[is_counted])
        figures["coverage"] = _ratio(verdicts.matches[is_counted] > 0, is_counted[is_counted])
        order = dict.fromkeys(name for name in ("accuracy", "macro-F1", "AUC", "coverage", *figures) if name in figures)
        found |= {(task, name): figure for name in order if (figure := figures[name]) is not None}
    return found


def mean_of(measures: Sequence[Measure]) -> Measure:
    """The mean of several figures that were taken on the same posts."""
    values, influences, sizes = zip(*measures, strict=True)
    return Measure(float(np.mean(values)), np.mean(influences, axis=0), float(np.mean(sizes)))


def _classification(
    gold: np.ndarray, predicted: np.ndarray, sides: Sequence[int]
) -> Iterator[tuple[str, Measure | None]]:
    yield "accuracy", _ratio(gold == predicted, np.ones(len(gold)))
    f1s = []
    for side in sides:
        is_true, is_found = gold == side, predicted == side
        f1 = _ratio(is_true & is_found, (is_true * 1.0 + is_found) / 2)
        f1s += [f1] if f1 else []
        yield f"{CLASS_NAMES[side]} precision", _ratio(is_true & is_found, is_found)
        yield f"{CLASS_NAMES[side]} recall", _ratio(is_true & is_found, is_true)
        yield f"{CLASS_NAMES[side]} F1", f1
    yield "macro-F1", mean_of(f1s)._replace(size=len(f1s) * stats.hmean([f1.size for f1 in f1s])) if f1s else None


def _ratio(parts: np.ndarray, wholes: np.ndarray) -> Measure | None:
    if not (size := float(wholes.sum())):
        return None
    value = float(parts.sum()) / size
    return Measure(value, (parts - value * wholes) / size, size)


def _auc(is_positive: np.ndarray, scores: np.ndarray) -> Measure | None:
    """The chance that a positive post outscores a negative one, a tie counting half, with DeLong's variance."""
    positives, negatives = scores[is_positive], scores[~is_positive]
    if not len(positives) or not len(negatives):
        return None
    ranks = stats.rankdata(scores)
    beats = (ranks[is_positive] - stats.rankdata(positives)) / len(negatives)
    is_beaten = 1 - (ranks[~is_positive] - stats.rankdata(negatives)) / len(positives)
    value, influences = float(beats.mean()), np.empty(len(scores))
    influences[is_positive], influences[~is_positive] = (
        (beats - value) / len(beats),
        (is_beaten - value) / len(is_beaten),
    )
    return Measure(value, influences, 4 * len(positives) * len(negatives) / len(scores))
