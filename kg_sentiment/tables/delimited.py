"""Read text as a table, or as one post a line."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import name_key
from kg_sentiment.tables.dialect import Dialect
from kg_sentiment.tables.guard import SCORE_COLUMN, guard
from kg_sentiment.tables.layout import IsKnownName, Layout, find_layout, is_figure
from kg_sentiment.tables.reader import Batch, Reader, text_frame
from kg_sentiment.tables.source import Source

_LAYOUT_CHARACTERS = 300_000
# Commas come last: they also turn up in text and as the decimal mark.
_KINDS = {"\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars", ",": "CSV"}


def open_text(source: Source, is_known_name: IsKnownName, is_table: bool) -> Reader:
    """Unless `is_table` or the extension says otherwise, the text may be plain lines."""
    expect_table = is_table or source.suffix in (".csv", ".tsv", ".tab")
    rows = Dialect().rows(head := source.head[:_LAYOUT_CHARACTERS])
    dialect, layout = Dialect(), find_layout(rows, is_known_name)
    table = find_table(head, is_known_name, expect_table)
    if table and (table[1].is_named or not layout.is_named or len(table[1].body) < len(layout.body)):
        dialect, layout = table
    else:
        # A lone word such as "Feedback" heads a column only at the top. Further down, it is a post.
        above = len(rows) - len(layout.body) - 1
        if not layout.header or (above > expect_table and not (expect_table and name_key(layout.columns[0]) == "text")):
            layout = Layout(["text"], rows[0].line if rows else 1, rows)
        if not expect_table and (source.suffix == ".txt" or not layout.header):
            return Reader("one post a line", layout.columns, partial(_lines, source, layout), division="lines")
    is_guarded = is_table or SCORE_COLUMN in layout.columns  # in another's file, an apostrophe belongs to the post
    columns = guard(text_frame([], layout.columns), undo=True).columns if is_guarded else layout.columns
    kind, batches = _KINDS.get(dialect.separator, "one column"), partial(_batches, source, dialect, layout, is_guarded)
    return Reader(kind, columns, batches, has_header=bool(layout.header), division="rows", notes=layout.notes)


def _lines(source: Source, layout: Layout) -> Iterator[Batch]:
    for block in source.blocks(layout.first_line if layout.header else 1):
        frame = pl.read_lines(block.encode(), name=layout.columns[0]).filter(pl.first().str.contains(r"\S"))
        yield frame, range(frame.height)


def _batches(source: Source, dialect: Dialect, layout: Layout, is_guarded: bool) -> Iterator[Batch]:
    width, first_line = len(layout.columns), layout.first_line
    blocks = source.blocks(first_line) if layout.body else ()
    for lines, rows in dialect.split(blocks, first_line, source.name, source.is_cut):
        if max(map(len, rows), default=0) > width:
            for line, row in zip(lines, rows, strict=True):
                if "".join(row[width:]).strip():
                    raise InputError(
                        f"{source.name}, line {line}: the row has {len(row)} cells, and the table has {width} columns. "
                        f"If a cell holds {dialect.separator!r}, put it in double quotes, and double any quote in it."
                    )
        # A lone "" is how a one-column file holds a missing text.
        kept = [i for i, row in enumerate(rows) if (row and row[0].strip()) or "".join(row).strip() or row == [""]]
        if kept and source.head.startswith("```") and rows[kept[-1]] == ["```"]:
            kept.pop()
        frame = text_frame([rows[i] for i in kept], layout.columns)
        yield guard(frame, undo=True) if is_guarded else frame, [lines[i] for i in kept]


def find_table(head: str, is_known_name: IsKnownName, expect_table: bool) -> tuple[Dialect, Layout] | None:
    """The separator and layout under which the first lines are a table of several columns, if there is one."""
    best, best_merit = None, (False, False, -1.0, 0)
    for dialect in (Dialect.of(head, separator) for separator in _KINDS if separator in head):
        layout = find_layout(dialect.rows(head), is_known_name)
        # The wrong separator leaves uneven rows, and quotes that should have enclosed a cell.
        quotes = sum("".join(row.cells).count('"') for row in layout.body)
        merit = (bool(layout.body), layout.is_named, _evenness(layout), -quotes)
        if merit > best_merit and _is_table(dialect, layout, expect_table):
            best, best_merit = (dialect, layout), merit
            if merit[:3] == (True, True, 1):
                break
    return best


def _evenness(layout: Layout) -> float:
    """The share of rows that have the usual number of cells, of at least two."""
    rows = [*layout.body, layout.header] if layout.header else layout.body
    return max(Counter(len(row.cells) for row in rows if len(row.cells) > 1).values(), default=0) / max(len(rows), 1)


def _is_table(dialect: Dialect, layout: Layout, expect_table: bool) -> bool:
    """Whether the separator sets cells apart, or merely occurs in lines of text."""
    if len(layout.header.cells if layout.header and layout.is_named else layout.columns) < 2:
        return False
    share_split = sum(len(row.cells) > 1 for row in layout.body) / len(layout.body) if layout.body else 1
    if layout.is_named:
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
