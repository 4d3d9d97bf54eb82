"""Lexicon files, in our format and in others'."""

from kg_sentiment.lexicon.formats.detect import read_lexicon

__all__ = ["read_lexicon"]
