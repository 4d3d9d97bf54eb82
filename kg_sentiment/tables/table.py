"""Small tables that users write by hand, such as entity pairs, targets and lexicons."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import find_column, list_columns, name_key
from kg_sentiment.tables.detect import open_reader
from kg_sentiment.tables.source import Source


@dataclass(frozen=True)
class Table:
    """A table read whole. `lines` holds the file's line (or a sheet's row) for each row of `frame`."""

    frame: pl.DataFrame
    name: str
    lines: Sequence[int]
    unit: str = "line"

    def where(self, row: int) -> str:
        """The place of a row, counted from 0, as the start of a message: "pairs.tsv, line 7"."""
        return f"{self.name}, {self.unit} {self.lines[row]}"


def read_table(path: str | os.PathLike[str], required: Sequence[str] = (), optional: Sequence[str] = ()) -> Table:
    """Read a table in any of the formats of posts.

    Columns in `required` and `optional` are matched in any letter case, take the spelling given here, and hold text
    without surrounding spaces, or null. A file with no header serves if it has just the required columns.
    """
    source, keys = Source(path), {name_key(name) for name in (*required, *optional)}
    reader = open_reader(source, lambda cell: name_key(cell) in keys, is_table=True)
    frame, lines = reader.read()
    if not reader.has_header and required and frame.width == len(required):
        frame.columns = list(required)
    wanted = [name for name in (*required, *optional) if name_key(name) in map(name_key, frame.columns)]
    if missing := [name for name in required if name not in wanted]:
        found = f"Its columns are {list_columns(frame.columns)}" if reader.has_header else "It has no header"
        raise InputError(
            f"{source.name} has no column {list_columns(missing)}. {found if frame.height else 'It has no rows'}. "
            f"Give it a first row that names {list_columns(required)}."
        )
    frame = frame.rename({find_column(frame.columns, name, source.name): name for name in wanted})
    frame = frame.with_columns(pl.col(name).cast(pl.String).str.strip_chars().replace("", None) for name in wanted)
    return Table(frame, source.name, lines, reader.unit)
