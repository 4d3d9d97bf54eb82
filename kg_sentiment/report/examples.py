"""Posts to quote, drawn at random, with private details masked."""

import html
import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.arrays import sample_keys
from kg_sentiment.lexicon import LABELS, Reading
from kg_sentiment.text.privacy import mask_private

EXAMPLES_A_TERM = 3
_REACH = 140  # characters shown to each side of the term
_MASK_REACH = 400  # so that an address is masked although it is only partly shown
_ESCAPE = re.compile(r"&(?:amp;)*(#?\w+;)")


class Example(NamedTuple):
    """A post, or a part of a long one, split around a term or a mention."""

    before: str
    match: str
    after: str
    label: str

    @classmethod
    def of(cls, text: str, start: int, end: int, side: int) -> "Example":
        offset = max(start - _MASK_REACH, 0)
        masked, start, end = mask_private(text[offset : end + _MASK_REACH], "•"), start - offset, end - offset
        before = "…" * (start > _REACH) + masked[max(start - _REACH, 0) : start]
        after = masked[end : end + _REACH] + "…" * (len(masked) - end > _REACH)
        match = masked[start : min(end, start + _REACH)]
        return cls(_unescaped(before), _unescaped(match), _unescaped(after), LABELS[side])


def term_examples(reading: Reading, entries: list[int]) -> dict[int, list[Example]]:
    """A few distinct posts for each of the lexicon's entries."""
    corpus = reading.corpus
    tokens = np.flatnonzero(np.isin(reading.entries, entries) & (reading.entries >= 0))
    posts = corpus.posts[tokens]
    uses = {
        "entry": reading.entries[tokens],
        "key": sample_keys(corpus.fingerprints()[posts] + sample_keys(reading.entries[tokens])),
        "post": posts,
        "start": corpus.starts[tokens],
        "end": corpus.ends[tokens + reading.spans[tokens] - 1],
    }
    found = defaultdict(list)
    for entry, _, post, start, end in drawn(pl.DataFrame(uses), EXAMPLES_A_TERM, "entry").iter_rows():
        found[entry].append(Example.of(corpus.texts[post] or "", start, end, reading.classes[post]))
    return found


def drawn(rows: pl.DataFrame, count: int, *groups: str) -> pl.DataFrame:
    """In each group, the first row with each of the lowest `key`s. A post and its repeats share a key."""
    distinct = rows.unique([*groups, "key"], keep="first", maintain_order=True).sort("key", maintain_order=True)
    return distinct.filter(pl.int_range(pl.len()).over(groups) < count)


def _unescaped(text: str) -> str:
    """Platforms store "&" as "&amp;", some of them twice. A bare "&copy" in an address is left alone."""
    return _ESCAPE.sub(lambda found: html.unescape(f"&{found[1]}"), text) if "&" in text else text
