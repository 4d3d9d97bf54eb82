"""What the reader of a lexicon's file returns, and `Lexicon.load` builds a lexicon from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kg_sentiment.lexicon.entries import Entry


@dataclass(frozen=True)
class Contents:
    """Entries, and the fields of `Settings` that the file states or its format implies."""

    entries: Sequence[Entry]
    settings: Mapping[str, Any]
    is_complete: bool = False  # else the lexicon gains its language's function words, and settings from its scores
    drops_duplicates: bool = False  # published lists repeat terms; in a user's table a repeat earns a warning
    synonyms: Mapping[str, str] = field(default_factory=dict)  # each takes the score of the term that it stands for
