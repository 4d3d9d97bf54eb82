"""A random sample of the posts, from which a report takes its quotations. It is the same however they are chunked."""

from dataclasses import dataclass

import numpy as np

from kg_sentiment.arrays import sample_keys
from kg_sentiment.text import Corpus

EXPECTED_POSTS = 30_000


@dataclass(frozen=True)
class PostSample:
    """Samples of chunks merge with `+`. Until `among` knows how many posts there are, they hold more than is needed."""

    rows: list[int]  # in the input, from 0
    texts: list[str | None]

    @classmethod
    def of(cls, corpus: Corpus) -> "PostSample":
        places = np.flatnonzero(_is_drawn(corpus.rows, corpus.rows + 1))
        return cls(corpus.rows[places].tolist(), [corpus.texts[place] for place in places.tolist()])

    def __add__(self, other: "PostSample") -> "PostSample":
        return PostSample(self.rows + other.rows, self.texts + other.texts)

    def among(self, posts: int) -> "PostSample":
        """The sample of a corpus of so many posts."""
        kept = np.flatnonzero(_is_drawn(np.array(self.rows, np.int64), posts)).tolist()
        return PostSample([self.rows[place] for place in kept], [self.texts[place] for place in kept])


def _is_drawn(rows: np.ndarray, posts: np.ndarray | int) -> np.ndarray:
    return sample_keys(rows) / 2.0**64 <= EXPECTED_POSTS / np.maximum(posts, 1)
