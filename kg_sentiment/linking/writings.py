"""Slices of posts as a column of strings, without a Python object for each."""

import numpy as np
import polars as pl

from kg_sentiment.text import Corpus
from kg_sentiment.text.compiled import bounds_of, code_points, kernel

_SEPARATOR = 0x0A  # no name runs over a line break


@kernel
def _gather(points: np.ndarray, starts: np.ndarray, ends: np.ndarray, size: int) -> np.ndarray:
    gathered = np.empty(size + len(starts), np.uint32)
    length = 0
    for piece in range(len(starts)):
        for position in range(starts[piece], ends[piece]):
            gathered[length] = ord(" ") if points[position] == _SEPARATOR else points[position]
            length += 1
        gathered[length] = _SEPARATOR
        length += 1
    return gathered


def writings(corpus: Corpus, posts: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pl.Series:
    """The text of each span, which is given in code points within its post."""
    texts = [text or "" for text in corpus.texts]
    offsets = bounds_of(texts)[posts]
    gathered = _gather(code_points("".join(texts)), offsets + starts, offsets + ends, int((ends - starts).sum()))
    joined = gathered.tobytes().decode("utf-32-le", "replace")
    return pl.Series("written", [joined]).str.split(chr(_SEPARATOR)).explode().head(len(posts))
