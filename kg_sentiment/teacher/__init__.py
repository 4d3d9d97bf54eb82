"""Transformers that read a sample of the posts, for a lexicon to learn from, and judge what is said of a target."""

from kg_sentiment.teacher.loading import load_teacher
from kg_sentiment.teacher.targets import JUDGED, TOWARDS_CHARACTERS, judge_targets, target_sentiment
from kg_sentiment.teacher.teacher import NEGATIVE, NEUTRAL, POSITIVE, Readings, Teacher

__all__ = [
    "JUDGED",
    "NEGATIVE",
    "NEUTRAL",
    "POSITIVE",
    "TOWARDS_CHARACTERS",
    "Readings",
    "Teacher",
    "judge_targets",
    "load_teacher",
    "target_sentiment",
]
