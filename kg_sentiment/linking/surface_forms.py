"""Slices of posts as a column of strings, without a Python object for each."""

import numpy as np
import polars as pl

from kg_sentiment.linking.mentions import Mentions
from kg_sentiment.text import Corpus
from kg_sentiment.text.compiled import bounds_of, code_points, kernel, key_of
from kg_sentiment.text.corpus import text_column


class SurfaceForms:
    """The text of spans, which are given in code points within their posts."""

    def __init__(self, corpus: Corpus, posts: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
        texts = [text or "" for text in corpus.texts]
        offsets = bounds_of(texts)[posts]
        self._points, self._starts, self._ends = code_points("".join(texts)), offsets + starts, offsets + ends

    def keys(self) -> np.ndarray:
        """Equal for equal texts, in any corpus."""
        return _keys(self._points, self._starts, self._ends)

    def texts(self, chosen: np.ndarray | slice = slice(None)) -> pl.Series:
        return text_column(self._points, self._starts[chosen], self._ends[chosen])


def count_surfaces(corpus: Corpus, mentions: Mentions) -> pl.DataFrame:
    """The `count` of each `entity` by its `surface` form in lower case, sorted."""
    texts = SurfaceForms(corpus, mentions.posts, mentions.starts, mentions.ends).texts()
    rows = pl.DataFrame({"entity": mentions.entities, "surface": texts.str.to_lowercase().str.replace_all(r"\s+", " ")})
    return rows.group_by("entity", "surface").len("count").sort("surface", "entity")


@kernel
def _keys(points: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    keys = np.empty(len(starts), np.uint64)
    for piece in range(len(starts)):
        keys[piece] = key_of(points, starts[piece], ends[piece])
    return keys
