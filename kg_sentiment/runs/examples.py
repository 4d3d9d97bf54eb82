"""A few posts for each term of the lexicon, drawn at random, and the same however the corpus is cut into chunks."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from kg_sentiment.lexicon import LABELS, Reading

EXAMPLES_A_TERM = 3
_REACH = 140  # characters shown to each side of the term
_LONGEST_HELD = 1000  # a longer post is cut at once, so that memory stays bounded
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_NONE = np.iinfo(np.int64).max


class Example(NamedTuple):
    """A post, or a part of a long one, split around the term."""

    before: str
    match: str
    after: str
    label: str


@dataclass(frozen=True)
class Examples:
    """For each entry, the uses with the lowest sample keys: a random sample. A post and its repeats share a key."""

    entries: np.ndarray
    sample_keys: np.ndarray
    texts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    classes: np.ndarray

    @classmethod
    def of(cls, reading: Reading, fingerprints: np.ndarray, is_wanted: np.ndarray) -> "Examples":
        """The examples in one chunk, of the entries that are wanted."""
        corpus = reading.corpus
        tokens = np.flatnonzero(np.append(is_wanted, False)[reading.entries])
        entries = reading.entries[tokens]
        mixed = (fingerprints[corpus.posts[tokens]] ^ entries.astype(np.uint64) * _MIXER) * _MIXER
        sample_keys = (mixed >> np.uint64(34)).astype(np.int64)
        drawn = _lowest(entries, sample_keys)
        tokens = tokens[drawn]
        posts = corpus.posts[tokens]
        texts = np.array(corpus.texts, dtype=object)[posts]
        starts, ends = corpus.starts[tokens], corpus.ends[tokens + reading.spans[tokens] - 1]
        for row in np.flatnonzero(corpus.ends[corpus.bounds[posts + 1] - 1] > _LONGEST_HELD).tolist():
            before, match, after = _excerpt(texts[row], int(starts[row]), int(ends[row]))
            texts[row], starts[row], ends[row] = before + match + after, len(before), len(before + match)
        return cls(entries[drawn], sample_keys[drawn], texts, starts, ends, reading.classes[posts])

    def __add__(self, other: "Examples") -> "Examples":
        columns = [np.concatenate([getattr(self, field.name), getattr(other, field.name)]) for field in fields(self)]
        drawn = _lowest(*columns[:2])
        return Examples(*(column[drawn] for column in columns))

    def by_entry(self, entries: list[int]) -> dict[int, list[Example]]:
        found: dict[int, list[Example]] = {entry: [] for entry in entries}
        rows = np.isin(self.entries, entries)
        columns = (self.entries, self.texts, self.starts, self.ends, LABELS[self.classes])
        for entry, text, start, end, label in zip(*(column[rows].tolist() for column in columns), strict=True):
            found[entry].append(Example(*_excerpt(text, start, end), label))
        return found


def _lowest(entries: np.ndarray, sample_keys: np.ndarray) -> np.ndarray:
    """The rows with each entry's lowest distinct sample keys. Of equal keys, the first row wins."""
    keys, drawn = sample_keys << 32 | np.arange(len(sample_keys)), []
    for _ in range(EXAMPLES_A_TERM):
        best = np.full(entries.max(initial=0) + 1, _NONE)
        np.minimum.at(best, entries, keys)
        drawn.append(best[best != _NONE] & 0xFFFFFFFF)
        keys[sample_keys == (best >> 32)[entries]] = _NONE
    return np.concatenate(drawn)


def _excerpt(text: str, start: int, end: int) -> tuple[str, str, str]:
    before = "…" * (start > _REACH) + text[max(start - _REACH, 0) : start]
    match = text[start : min(end, start + _REACH)]
    after = text[end : end + _REACH] + "…" * (len(text) - end > _REACH)
    return before, match, after
