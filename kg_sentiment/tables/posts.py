"""The one way in for posts, which every command uses."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeAlias

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import append_columns, list_columns, name_key
from kg_sentiment.tables.detect import open_reader
from kg_sentiment.tables.fields import PLACEHOLDER, Field, joined_text, json_column
from kg_sentiment.tables.guard import SCORE_COLUMN
from kg_sentiment.tables.platforms import Platform, find_platform
from kg_sentiment.tables.qualtrics import HEADER_NAMES, QUALTRICS, without_questions
from kg_sentiment.tables.source import Source
from kg_sentiment.tables.text_column import SURE_NAMES, find_text_column, is_text_name, text_field

TextColumns: TypeAlias = str | int | Sequence[str | int] | None
_SAMPLE_ROWS = 500
_CHUNK_BYTES = 64 << 20


class PostsFile:
    """A file of posts, which can be read any number of times, and pickled for another process.

    `name` is the path as given, and `description` says in one line what the file was taken for. `columns` lists all
    columns, and `text_column` is one of them. `is_export` says that a platform wrote the file.
    """

    def __init__(self, path: str | os.PathLike[str], text_column: TextColumns = None) -> None:
        given = [text_column] if isinstance(text_column, str | int) else text_column or []
        wanted, source = [str(name) for name in given], Source(path)
        self.name, self.source = source.name, source
        self._reader = open_reader(source, partial(_marks_header, wanted))
        self._platform: Platform | None = None
        sample, keys = self._sample(), set(map(name_key, self._reader.columns))
        if survey := without_questions(self._reader, sample):
            self._reader, self._platform = survey, QUALTRICS
        elif not self._reader.text_columns and not keys & {*SURE_NAMES, name_key(SCORE_COLUMN)}:
            self._platform = find_platform(dict.fromkeys(keys, ""), is_text_name)
            self._reader.text_columns = ["text"] if self._platform else []
        sample = self._sample() if self._platform else sample
        names = wanted or self._reader.text_columns or [find_text_column(sample, self._reader.has_header, self.name)]
        self._fields = [text_field(sample, name, self.name) for name in names]
        first = self._fields[0].path
        self._is_as_typed = self._fields == [Field(first)] and first in sample.columns
        self.text_column = first if self._is_as_typed else "text"
        self.schema = self._with_text(sample.head(1)).schema
        self.columns, self.is_export = self.schema.names(), bool(self._reader.text_columns)
        self.division = self._reader.division
        found = f"text from {list_columns(field.path for field in self._fields)}"
        found += " without its HTML" * any(field.as_text is not str for field in self._fields)
        kind = self._platform.name if self._platform else self._reader.kind
        self.description = "; ".join([f"Reading {self.name} as {kind}", found, *self._reader.notes]) + "."

    def chunks(self, rows: int = 100_000) -> Iterator[pl.DataFrame]:
        """Yield every row and column in order, at most `rows` at a time. A missing text is null."""
        held = pl.DataFrame()
        for frame, _ in self._reader.batches():
            held = held.vstack(frame) if held.height else frame
            while held.height >= rows or (held.height and held.estimated_size() > _CHUNK_BYTES):
                yield self._with_text(self._extended(held.head(rows)))
                held = held.slice(rows)
        if held.height:
            yield self._with_text(self._extended(held))

    def read(self) -> pl.DataFrame:
        return pl.concat(self.chunks())

    def _sample(self) -> pl.DataFrame:
        if (sample := self._reader.read(_SAMPLE_ROWS)[0].head(_SAMPLE_ROWS)).is_empty():
            raise InputError(f"{self.name} holds no posts. Check that it is the right file, and was saved whole.")
        return self._extended(sample)

    def _extended(self, frame: pl.DataFrame) -> pl.DataFrame:
        if not self._platform:
            return frame
        keys = [name_key(name) for name in frame.columns]
        return self._platform.extend(frame, [dict(zip(keys, row, strict=True)) for row in frame.iter_rows()])

    def _with_text(self, frame: pl.DataFrame) -> pl.DataFrame:
        if self._is_as_typed:
            texts = frame.get_column(self.text_column).cast(pl.String)
            return frame.with_columns(texts.clone().scatter(texts.str.contains(PLACEHOLDER).arg_true(), None))
        parts = [[field] for field in self._fields]
        texts = json_column("text", [joined_text(parts, row) for row in frame.iter_rows(named=True)])
        return append_columns(frame, texts.cast(pl.String).to_frame())


def open_posts(path: str | os.PathLike[str], text_column: TextColumns = None) -> PostsFile:
    """Open a table, plain text or a platform's export, also packed; "-" is standard input.

    `text_column` is a name in any letter case, a number that counts from 1 or a nested path such as "post.body", or a
    list of those to be joined. It is needed only where several columns could hold the posts.
    """
    return PostsFile(path, text_column)


def _marks_header(wanted: list[str], cell: str) -> bool:
    is_wanted = any(name_key(cell) == name_key(name) for name in wanted if not name.isdecimal())
    return is_wanted or is_text_name(cell) or cell in HEADER_NAMES
