"""A random sample of the posts, from which a report takes its quotations. It is the same however they are chunked."""

from dataclasses import dataclass

import numpy as np

from kg_sentiment.text import Corpus

MOST_POSTS = 50_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class PostSample:
    """Samples of chunks merge with `+`, which keeps the posts with the lowest keys, in their order."""

    rows: np.ndarray  # in the input, from 0
    texts: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus) -> "PostSample":
        return cls(corpus.rows, np.array(corpus.texts, dtype=object))

    def __add__(self, other: "PostSample") -> "PostSample":
        rows, texts = np.append(self.rows, other.rows), np.append(self.texts, other.texts)
        if len(rows) <= MOST_POSTS:
            return PostSample(rows, texts)
        kept = np.sort(np.argpartition(sample_keys(rows), MOST_POSTS)[:MOST_POSTS])
        return PostSample(rows[kept], texts[kept])


def sample_keys(numbers: np.ndarray) -> np.ndarray:
    """A key for each number that looks random, and differs for different numbers."""
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * _MIXER
    return (mixed ^ mixed >> np.uint64(32)) * _MIXER
