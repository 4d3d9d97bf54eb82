"""Score a stream of posts into a file."""

import os
from functools import partial

import polars as pl

from kg_sentiment.lexicon import Lexicon, Reading, score_columns
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.tables import TableWriter, append_columns
from kg_sentiment.tables.writer import Encoded, Encoder


def scored_rows(chunk: Chunk, reading: Reading, towards: pl.DataFrame | None = None) -> pl.DataFrame:
    """The chunk's rows, with their score, label and number of matches. `towards` has other scores for every post."""
    rows = pl.DataFrame({"text": pl.Series(chunk.texts, dtype=pl.String)}) if chunk.table is None else chunk.table
    columns = score_columns(reading)
    if towards is not None:
        columns = columns.with_columns(towards.slice(chunk.first_row, len(rows))["sentiment_score", "sentiment_label"])
    return append_columns(rows, columns)


def _score(lexicon: Lexicon, towards: pl.DataFrame | None, encode: Encoder, chunk: Chunk) -> Encoded:
    return encode(scored_rows(chunk, lexicon.read(chunk.corpus), towards))


def write_scores(
    stream: Stream, lexicon: Lexicon, path: str | os.PathLike[str] | None, towards: pl.DataFrame | None = None
) -> None:
    """Write every row with its scores, to standard output if there is no path."""
    with TableWriter(path) as writer:
        for rows in stream.in_language(lexicon.language).map(
            partial(_score, lexicon, towards, writer.encode), "Scoring"
        ):
            writer.write_encoded(rows)
