"""Read CSV, TSV and their kin. Polars takes the regular rows; the lenient splitter takes the others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.dialect import Dialect
from kg_sentiment.tables.guard import unguard
from kg_sentiment.tables.layout import SAMPLE_ROWS, IsKnownName, Layout, Row, find_layout, is_figure
from kg_sentiment.tables.reader import Reader, matched_length
from kg_sentiment.tables.source import Source

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
# Commas come last: they also turn up in text and as the decimal mark.
_SEPARATORS = "\t;|,"
# A quote that has not closed after so many characters is a stray one.
_LONGEST_QUOTED_CELL = 64 << 20
_WIDEST_FOR_PATTERN = 500


class DelimitedReader(Reader):
    def __init__(self, source: Source, dialect: Dialect, layout: Layout) -> None:
        self._source, self._dialect, self._first_line = source, dialect, layout.first_line
        self.columns = unguard(pl.DataFrame({"name": layout.columns}, {"name": pl.String})).to_series().to_list()
        self.has_header = layout.header is not None
        self._is_empty = not layout.body

    def frames(self) -> Iterator[pl.DataFrame]:
        return (frame for frame, _ in self._read(use_polars=not self._dialect.is_padded))

    def numbered(self) -> tuple[pl.DataFrame, list[int]]:
        parts = [(self._frame([]), []), *self._read(use_polars=False)]
        return pl.concat(frame for frame, _ in parts), [line for _, lines in parts for line in lines]

    def _read(self, use_polars: bool) -> Iterator[tuple[pl.DataFrame, list[int]]]:
        if self._is_empty:
            return
        use_polars &= len(self.columns) <= _WIDEST_FOR_PATTERN
        line, pending = self._first_line, b""
        for block in self._source.blocks_from(line):
            pending += block
            if use_polars and (length := matched_length(pending, self._dialect.regular_rows(len(self.columns)))):
                yield self._parse_regular(pending[:length]), []
                line += pending.count(b"\n", 0, length)
                pending = pending[length:]
            if pending:
                rows, rest = self._split(pending, line, is_last=len(pending) > _LONGEST_QUOTED_CELL)
                yield self._frame(rows), [row.line for row in rows]
                line += pending.count(b"\n") - rest.count(b"\n")
                pending = rest
        if pending:
            rows, _ = self._split(pending, line, is_last=True)
            yield self._frame(rows), [row.line for row in rows]

    def _parse_regular(self, data: bytes) -> pl.DataFrame:
        frame = pl.read_csv(
            data,
            has_header=False,
            schema={str(position): pl.String for position in range(len(self.columns))},
            separator=self._dialect.separator or ",",
            quote_char=None if self._dialect.keeps_quotes else '"',
            null_values="",
            truncate_ragged_lines=True,
            extra_columns="ignore",
        )
        if len(self.columns) > 1:
            frame = _without_blank_rows(frame)
        frame.columns = self.columns
        return unguard(frame)

    def _split(self, data: bytes, line: int, is_last: bool) -> tuple[list[Row], bytes]:
        with self._source.decoding():
            text = data.decode()
        width, rows, end = len(self.columns), [], 0
        for row, end in self._dialect.split(text, line, width, is_last):  # noqa: B007
            if len(row.cells) > width and row.extent > width:
                raise InputError(
                    f"{self._source.name}, line {row.line}: the row has {row.extent} cells, and the table has "
                    f"{width} columns. If a cell holds {self._dialect.separator!r}, put it in double quotes, "
                    "and double any quote inside it."
                )
            if row.cells:
                rows.append(row)
        return rows, text[end:].encode()

    def _frame(self, rows: Sequence[Row]) -> pl.DataFrame:
        cells = [row.cells for row in rows]
        return unguard(
            pl.DataFrame(
                pl.Series(name, [row[i] or None if i < len(row) else None for row in cells], pl.String)
                for i, name in enumerate(self.columns)
            )
        )


def _without_blank_rows(frame: pl.DataFrame) -> pl.DataFrame:
    def is_blank(text: pl.Expr) -> pl.Expr:
        return text.str.strip_chars().fill_null("") == ""

    if not frame.select(is_blank(pl.first()).any()).item():
        return frame
    return frame.filter(~pl.all_horizontal(is_blank(pl.all())))


def sample_rows(head: str, dialect: Dialect) -> list[Row]:
    """The first rows that are not blank."""
    width = Counter(line.count("\t") + 1 for line in head.split("\n") if "\t" in line).most_common(1)
    rows = (row for row, _ in dialect.split(head, 1, width[0][0] if width else 0) if row.cells)
    return list(islice(rows, SAMPLE_ROWS))


def find_table(head: str, is_known_name: IsKnownName, expect_table: bool) -> tuple[Dialect, Layout] | None:
    """The separator and layout under which the first lines are a table of several columns, if there is one."""
    tables = []
    for separator in _SEPARATORS:
        if separator in head:
            dialect = _dialect_of(head, separator)
            layout = find_layout(sample_rows(head, dialect), is_known_name)
            if _is_table(dialect, layout, expect_table):
                tables.append((dialect, layout))
    return max(tables, key=lambda table: _merit(table[1]), default=None)


def _dialect_of(head: str, separator: str) -> Dialect:
    lines = [line.rstrip("\r") for line in head.split("\n") if separator in line]
    if separator == "\t":
        cells = [cell for line in lines if '"' in line for cell in line.split("\t") if '"' in cell]
        strays = sum(cell[0] != '"' and '"' in cell.replace('""', "").rstrip('"') for cell in cells)
        escaped = sum(cell[0] == '"' and '""' in cell for cell in cells)
        return Dialect(separator, keeps_quotes=strays > 10 * escaped)
    outside_quotes = re.sub(r'"[^"]*"', '""', "\n".join(lines[:20]))
    following = re.findall(rf'{re.escape(separator)}([^"\n{separator}])', outside_quotes)
    return Dialect(separator, is_padded=set(following) == {" "})


def _merit(layout: Layout) -> tuple[bool, float, int]:
    """The wrong separator leaves uneven rows, and quotes that should have enclosed a cell."""
    quotes = sum(cell.count('"') for row in layout.body for cell in row.cells)
    return layout.is_named, _evenness(layout), -quotes


def _evenness(layout: Layout) -> float:
    """The share of rows that have the usual number of cells, of at least two."""
    widths = Counter(len(row.cells) for row in layout.body if len(row.cells) > 1)
    if layout.header:
        widths[len(layout.header.cells)] += 1
    return max(widths.values(), default=0) / (len(layout.body) + bool(layout.header))


def _is_table(dialect: Dialect, layout: Layout, expect_table: bool) -> bool:
    """Whether the separator sets cells apart, or merely occurs in lines of text."""
    if not layout.columns or (len(layout.columns) < 2 and not layout.is_named):
        return False
    share_split = sum(len(row.cells) > 1 for row in layout.body) / len(layout.body) if layout.body else 1
    if layout.header and layout.is_named:
        if len(layout.header.cells) < 2:
            return False
        # "Nice review, text me" is a post; "id, text" is a header.
        is_prose = any(name.count(" ") >= (1 if dialect.is_padded else 2) for name in layout.columns)
        return share_split >= 0.5 and (expect_table or not is_prose or (_evenness(layout) > 0.9 and bool(layout.body)))
    if dialect.separator == "\t":
        return share_split >= (0.5 if expect_table else 0.9)
    has_figures = any(all(is_figure(row.cell(i)) for row in layout.body) for i in range(len(layout.columns)))
    if expect_table:
        return _evenness(layout) >= 0.5 and (has_figures or (not dialect.is_padded and _evenness(layout) >= 0.8))
    rows = len(layout.body) + bool(layout.header)
    return _evenness(layout) >= 0.95 and rows >= (2 if has_figures else 10) and not dialect.is_padded
