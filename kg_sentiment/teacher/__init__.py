"""Transformers that read a sample of the posts, for a lexicon to learn from, and judge what is said of a target."""

from kg_sentiment.teacher.base import NEGATIVE, NEUTRAL, POSITIVE, Readings, Teacher
from kg_sentiment.teacher.loading import load_teacher

__all__ = ["NEGATIVE", "NEUTRAL", "POSITIVE", "Readings", "Teacher", "load_teacher"]
