"""`polarity_scores` as a function, for code that was written for VADER."""

import os
from functools import lru_cache

from kg_sentiment.lexicon import Lexicon, LexiconSource
from kg_sentiment.lexicon.builtin import BUILT_IN


def polarity_scores(text: str | None, lexicon: LexiconSource = "default") -> dict[str, float]:
    """`Lexicon.polarity_scores`, by any lexicon that `Lexicon.load` takes.

    >>> polarity_scores("a smooth flight", {"smooth": 2, "awful": -4})
    {'neg': 0.0, 'neu': 0.4, 'pos': 0.6, 'compound': 0.4859}
    """
    return (lexicon if isinstance(lexicon, Lexicon) else _loaded(lexicon)).polarity_scores(text)


def _loaded(source: LexiconSource) -> Lexicon:
    if not isinstance(source, str | os.PathLike):
        return Lexicon.load(source)
    if isinstance(source, str) and source in BUILT_IN:
        return Lexicon.load(source)
    # This is called for every post, so a file is read again only when it has changed.
    path = os.fspath(source)
    return _read(path, _version_of(f"{path}/lexicon.tsv") or _version_of(path))


def _version_of(path: str) -> tuple[int, ...]:
    try:
        facts = os.stat(path)  # noqa: PTH116 - a Path costs a third as much as scoring the post
    except OSError:
        return ()
    return facts.st_ino, facts.st_mtime_ns, facts.st_size


@lru_cache(maxsize=8)
def _read(path: str, version: tuple[int, ...]) -> Lexicon:
    return Lexicon.load(path)
