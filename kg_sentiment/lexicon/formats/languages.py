"""The language of a published lexicon that does not state it."""

import re

from kg_sentiment.lexicon.entries import Entry


def language_of(entries: list[Entry]) -> str:
    """Arabic shows in the script. Any other table is taken for English, unless it states its language."""
    sample = entries[:: len(entries) // 200 + 1]
    return "ar" if sum(bool(re.search("[\u0621-\u064a]", entry.term)) for entry in sample) * 2 > len(sample) else "en"
