"""The one way in for posts, which every command uses."""

import os
from collections.abc import Iterator
from functools import partial

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import find_column, name_key
from kg_sentiment.tables.detect import open_reader
from kg_sentiment.tables.lines import LinesReader
from kg_sentiment.tables.source import Source
from kg_sentiment.tables.text_column import check_first_row, find_text_column, is_text_name

_SAMPLE_ROWS = 500
_CHUNK_BYTES = 64 << 20


class PostsFile:
    """A file of posts, which can be read any number of times, and pickled for another process.

    `name` is the path as given, for messages. `columns` lists all columns, and `text_column` is one of them.
    """

    def __init__(self, path: str | os.PathLike[str], text_column: str | int | None = None) -> None:
        source = Source(path)
        self.name = source.name
        self._reader = open_reader(source, partial(_marks_header, text_column))
        self.columns = self._reader.columns
        sample = self._reader.sample(_SAMPLE_ROWS)
        if sample.is_empty():
            raise InputError(f"{self.name} holds no posts. Check that it is the right file, and was saved whole.")
        if text_column is None:
            if sample.width == 1 and not self._reader.has_header and not isinstance(self._reader, LinesReader):
                check_first_row(sample.to_series(), self.name)
            self.text_column = find_text_column(sample, self._reader.has_header, self.name)
        else:
            self.text_column = find_column(self.columns, text_column, self.name)
        if sample.schema[self.text_column].is_nested():
            raise InputError(f"Column {self.text_column!r} of {self.name} holds lists or records. Name one of text.")

    def chunks(self, rows: int = 100_000) -> Iterator[pl.DataFrame]:
        """Yield every row and column in order, at most `rows` at a time. A missing text is null."""
        held = pl.DataFrame()
        for frame in self._reader.frames():
            if frame.schema[self.text_column] != pl.String:
                frame = frame.with_columns(frame.get_column(self.text_column).cast(pl.String))
            held = held.vstack(frame) if held.height else frame
            while held.height >= rows or (held.height and held.estimated_size() > _CHUNK_BYTES):
                yield held.head(rows)
                held = held.slice(rows)
        if held.height:
            yield held

    def read(self) -> pl.DataFrame:
        return pl.concat(self.chunks())


def open_posts(path: str | os.PathLike[str], text_column: str | int | None = None) -> PostsFile:
    """Open CSV, TSV, xlsx, JSON Lines, JSON, Parquet or plain text, also gzipped; "-" is standard input.

    `text_column` is a name in any letter case, or a number that counts from 1. It is needed only where several
    columns could hold the posts.
    """
    return PostsFile(path, text_column)


def _marks_header(text_column: str | int | None, cell: str) -> bool:
    is_given_name = text_column is not None and not str(text_column).isdecimal()
    return is_text_name(cell) or (is_given_name and name_key(cell) == name_key(str(text_column)))
