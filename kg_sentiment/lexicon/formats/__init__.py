"""Lexicon files, in our format and in others'."""

from pathlib import Path

from kg_sentiment.lexicon.formats.native import read_native
from kg_sentiment.lexicon.lexicon import Lexicon


def read_lexicon(path: Path) -> Lexicon:
    return read_native(path / "lexicon.tsv" if path.is_dir() else path)
