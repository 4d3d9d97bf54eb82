"""Samples of a stream. They do not depend on how its posts are cut into chunks."""

from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import polars as pl

from kg_sentiment.stream.chunks import Chunk, Stream
from kg_sentiment.text import Corpus, tokenize

SAMPLE_POSTS = 60_000  # of a larger corpus, so many distinct posts show its names and its words' contexts


def fingerprints(stream: Stream) -> np.ndarray:
    """Each post's fingerprint, as `Corpus.fingerprints` gives it."""
    parts = stream.map(_fingerprints, "Reading")
    return stream.remembered("fingerprints", lambda: np.concatenate([np.zeros(0, np.uint64), *parts]))


def distinct_sample(stream: Stream, most: int = SAMPLE_POSTS, is_eligible: np.ndarray | None = None) -> Corpus:
    """The first copy of each distinct post, in order, with its number of `repeats`.

    Beyond `most` posts, those with the lowest fingerprints are kept (bottom-k sampling), which is a random sample.
    """

    def draw() -> Corpus:
        posts = pl.DataFrame({"fingerprint": fingerprints(stream)}).with_row_index("row")
        posts = posts if is_eligible is None else posts.filter(is_eligible)
        lowest = posts["fingerprint"].unique().bottom_k(most).max() or 0
        kept = posts.filter(pl.col("fingerprint") <= lowest).group_by("fingerprint").agg(pl.min("row"), pl.len())
        rows, repeats = (column.to_numpy() for column in kept.sort("row")["row", "len"].cast(pl.Int64))
        return replace(tokenize(texts_at(stream, rows), stream.language), rows=rows, repeats=repeats)

    return stream.remembered(("sample", most), draw) if is_eligible is None else draw()


def texts_at(stream: Stream, rows: np.ndarray) -> list[str | None]:
    """The posts in these rows, which are sorted and count from 0."""
    return list(chain.from_iterable(stream.map(partial(_texts_at, rows), "Drawing a sample")))


def rows_within(rows: np.ndarray, chunk: Chunk) -> slice:
    """Which of these sorted rows are in the chunk."""
    return slice(*np.searchsorted(rows, (chunk.first_row, chunk.first_row + len(chunk.texts))).tolist())


def _fingerprints(chunk: Chunk) -> np.ndarray:
    return chunk.corpus.fingerprints()


def _texts_at(rows: np.ndarray, chunk: Chunk) -> list[str | None]:
    places, texts = rows[rows_within(rows, chunk)] - chunk.first_row, chunk.texts
    return texts.gather(places).to_list() if isinstance(texts, pl.Series) else [texts[at] for at in places.tolist()]
