"""Score a stream of posts into a file."""

import os
from functools import partial

import polars as pl

from kg_sentiment.lexicon import Lexicon, Reading, score_columns
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.tables import TableWriter, append_columns


def scored_rows(chunk: Chunk, reading: Reading) -> pl.DataFrame:
    """The chunk's rows, with their score, label and number of matches."""
    rows = pl.DataFrame({"text": pl.Series(chunk.texts, dtype=pl.String)}) if chunk.table is None else chunk.table
    return append_columns(rows, score_columns(reading))


def _score(lexicon: Lexicon, chunk: Chunk) -> pl.DataFrame:
    return scored_rows(chunk, lexicon.read(chunk.corpus))


def write_scores(stream: Stream, lexicon: Lexicon, path: str | os.PathLike[str] | None) -> None:
    """Write every row with its scores, to standard output if there is no path."""
    with TableWriter(path) as writer:
        for rows in stream.in_language(lexicon.language).map(partial(_score, lexicon), "Scoring"):
            writer.write(rows)
