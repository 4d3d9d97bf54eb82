"""Choose a file's reader by its content. The extension only settles what the content leaves open."""

import re
from functools import partial

from kg_sentiment.errors import InputError
from kg_sentiment.tables.binary import open_workbook, parquet_batches
from kg_sentiment.tables.delimited import open_text
from kg_sentiment.tables.json_records import is_json, open_json
from kg_sentiment.tables.layout import IsKnownName
from kg_sentiment.tables.reader import Reader
from kg_sentiment.tables.source import Source
from kg_sentiment.tables.whatsapp import is_chat, open_chat

_STARTS = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x00-\x15]",
    "other": rb"%PDF-|BZh9|\xfd7zXZ|7z\xbc\xaf|\x89PNG|\xff\xd8\xff|\{\\rtf|\0{8}|(?i:\W*<(!doctype html|html|\?xml))",
}


def format_of(source: Source) -> str:
    """One of "workbook", "parquet", "json" and "text"."""
    start = source.first_bytes(32)
    found = next((name for name, pattern in _STARTS.items() if re.match(pattern, start)), None)
    if found == "other" or (not found and source.head.count("\0") > max(8, len(source.head) // 4)):
        raise InputError(
            f"{source.name} is not in a format that can be read. Export it as JSON, JSON Lines, CSV, TSV, xlsx, "
            "Parquet or plain text."
        )
    return found or ("json" if is_json(source) else "text")


def open_reader(source: Source, is_known_name: IsKnownName, is_table: bool = False) -> Reader:
    """`is_known_name` says which cells mark a header. Unless `is_table`, the file may be a chat or plain lines."""
    if (found := format_of(source)) == "parquet":
        columns = next(parquet_batches(source, 1))[0].columns
        return Reader("Parquet", columns, partial(parquet_batches, source), "row", division="file")
    if found != "text":
        return (open_json if found == "json" else open_workbook)(source, is_known_name)
    reader = open_chat(source) if not is_table and is_chat(source) else open_text(source, is_known_name, is_table)
    reader.notes += [] if source.encoding.lower().startswith("utf") else [f"encoded in {source.encoding}"]
    return reader
