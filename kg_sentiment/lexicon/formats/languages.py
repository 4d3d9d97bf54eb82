"""The negators that published lexicons of other languages leave out."""

import re
from collections.abc import Iterable

from kg_sentiment.lexicon.entries import Entry, Kind

_NEGATORS = {
    "it": "non mai senza né nessun nessuno nessuna niente nulla neanche nemmeno neppure mica",
    "ar": "لا لم لن ليس ليست لست مش مو غير بدون مفيش",
}


def language_of(entries: list[Entry]) -> str:
    """Arabic shows in the script. Any other table is taken for English, unless it states its language."""
    sample = entries[:: len(entries) // 200 + 1]
    return "ar" if sum(bool(re.search("[\u0621-\u064a]", entry.term)) for entry in sample) * 2 > len(sample) else "en"


def with_negators(language: str, entries: Iterable[Entry]) -> list[Entry]:
    """The entries and the negators of the language, unless they bring their own."""
    entries = list(entries)
    if language in _NEGATORS and not any(entry.kind is Kind.NEGATOR for entry in entries):
        negators = dict.fromkeys(_NEGATORS[language].split())
        entries = [entry for entry in entries if entry.term not in negators]
        entries += [Entry(word, 0.0, Kind.NEGATOR) for word in negators]
    return entries
