"""Qualtrics' tables: below the header stand the questions and, mostly, a row of ids."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from kg_sentiment.tables.columns import name_key
from kg_sentiment.tables.platforms import Platform
from kg_sentiment.tables.reader import Batch, Reader
from kg_sentiment.tables.text_column import open_answers

QUALTRICS = Platform("an export of Qualtrics", "", "", date="RecordedDate | StartDate | V8", author="ResponseId | V1")
HEADER_NAMES = ("StartDate", "RecordedDate", "ResponseId", "V1")  # the older layout numbers its columns


def without_questions(reader: Reader, sample: pl.DataFrame) -> Reader | None:
    """The responses alone, with the open answers as their text. None for any other table."""
    top = [dict(zip(reader.columns, map(str, row), strict=True)) for row in sample.head(3).rows()]
    ids = next((row for row in top if any(cell[2:].startswith("ImportId") for cell in row.values())), {})
    labels = set(map(name_key, HEADER_NAMES))
    if not ids and not any({name_key(name), name_key(cell)} <= labels for name, cell in top[0].items()):
        return None
    header_rows = top.index(ids) + 1 if ids else 1
    typed = [name for name, cell in ids.items() if "TEXT" in cell]
    answers = open_answers(sample[header_rows:, typed or reader.columns], are_typed=bool(typed))
    return replace(reader, batches=partial(_after, reader.batches, header_rows), text_columns=answers, division=None)


def _after(batches: Callable[[], Iterable[Batch]], rows: int) -> Iterator[Batch]:
    for frame, numbers in batches():
        yield frame[rows:], numbers[rows:]
        rows = max(rows - frame.height, 0)
