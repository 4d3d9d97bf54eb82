"""Entries, their file formats, and scoring."""

from kg_sentiment.lexicon.entries import SCORED_KINDS, Entry, Kind, Settings, kind_of
from kg_sentiment.lexicon.lexicon import SCORE_COLUMNS, Lexicon, LexiconSource, score_columns
from kg_sentiment.lexicon.scoring import LABELS, Reading

__all__ = [
    "LABELS",
    "SCORED_KINDS",
    "SCORE_COLUMNS",
    "Entry",
    "Kind",
    "Lexicon",
    "LexiconSource",
    "Reading",
    "Settings",
    "kind_of",
    "score_columns",
]
