"""Choose a file's reader by its content. The extension only settles what the content leaves open."""

from dataclasses import replace

from kg_sentiment.errors import InputError
from kg_sentiment.tables.delimited import TABLE_SUFFIXES, DelimitedReader, find_table, sample_rows
from kg_sentiment.tables.dialect import Dialect
from kg_sentiment.tables.json_records import JsonReader, is_json
from kg_sentiment.tables.layout import IsKnownName, find_layout
from kg_sentiment.tables.lines import LinesReader
from kg_sentiment.tables.parquet import ParquetReader
from kg_sentiment.tables.reader import Reader
from kg_sentiment.tables.source import Source

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_STARTS = (
    b"%PDF-",
    b"BZh9",
    b"\xfd7zXZ",
    b"\x28\xb5\x2f\xfd",
    b"7z\xbc\xaf",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"{\\rtf",
)


def is_text(source: Source) -> bool:
    return not source.first_bytes(8).startswith((*_WORKBOOK_STARTS, *_OTHER_STARTS, b"PAR1\x15"))


def open_reader(source: Source, is_known_name: IsKnownName, expect_table: bool = False) -> Reader:
    """`is_known_name` says which cells mark a header. Unless `expect_table`, the file may be plain lines of text."""
    start = source.first_bytes(8)
    if start.startswith(_WORKBOOK_STARTS):
        from kg_sentiment.tables.workbook import WorkbookReader

        return WorkbookReader(source, is_known_name)
    if start.startswith(b"PAR1") and (not is_text(source) or source.suffix == ".parquet"):
        return ParquetReader(source)
    head = source.head() if is_text(source) else None
    if head is None or head.count("\0") > max(8, len(head) // 4):
        raise InputError(
            f"{source.name} is not in a format that can be read. Use CSV, TSV, xlsx, JSON Lines, JSON, Parquet "
            "or plain text, as it is or gzipped."
        )
    if is_json(head, source.suffix):
        return JsonReader(source, is_known_name)
    expect_table |= source.suffix in TABLE_SUFFIXES
    table = find_table(head, is_known_name, expect_table)
    layout = find_layout(sample_rows(head, Dialect()), is_known_name)
    if table and (table[1].is_named or not layout.is_named or len(table[1].body) < len(layout.body)):
        return DelimitedReader(source, *table)
    if source.suffix == ".txt" and not expect_table:
        return LinesReader(source, layout.header)
    if layout.is_named:
        return DelimitedReader(source, Dialect(), layout)
    if expect_table:
        return DelimitedReader(source, Dialect(), replace(layout, columns=["text"]))
    return LinesReader(source)
