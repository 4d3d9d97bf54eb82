"""Read JSON and JSON Lines, and open the envelopes around their records."""

import json
import re
from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import name_key
from kg_sentiment.tables.fields import Record, json_column
from kg_sentiment.tables.layout import IsKnownName
from kg_sentiment.tables.platforms import find_platform
from kg_sentiment.tables.reader import Batch, Reader
from kg_sentiment.tables.source import Source

_BLOCK_CHARACTERS = 2 << 20
# Space, comments, code fences, and the assignment that makes X's archive a script.
_BETWEEN_VALUES = re.compile(r"(?:[\s,;\ufeff]+|```\w*|(?://|# ).*|/\*[\s\S]*?\*/|window\.YTD\.[\w.]+ *=)*")
_START = re.compile(r'(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*+"\s*:|\[\s*"(?:[^"\\\n]|\\.)*+"\s*(,\s*"|\]\s*\Z)|\[\s*\[\s*"')
_FIRST_LINE_WHOLE = re.compile(r'[{\["].*[}\]"][ \t\r]*\n\s*[{\["]')
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def is_json(source: Source) -> bool:
    start = source.head[_skip(source.head, 0) :]
    is_named = source.suffix in (".json", ".jsonl", ".ndjson", ".js")
    return bool(_START.match(start) or (is_named and re.match(r'[{\[]|"(?![^"\n]*"[,;\t])', start)))


def json_values(text: str, name: str, line: int = 1) -> tuple[list[Any], list[int]]:
    """The values of the text, and the line on which each starts."""
    values, lines, counted, position = [], [], 0, _skip(text, 0)
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, end = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            line += text.count("\n", position, min(getattr(error, "pos", 0), len(text.rstrip())))
            raise InputError(
                f"{name}, line {line}: this is not valid JSON ({getattr(error, 'msg', error)}). "
                "Correct it, or export the file again if it was cut off."
            ) from None
        values.append(value)
        lines.append(line)
        position = end + 1 if text.startswith("\n{", end) else _skip(text, end)
    return values, lines


def open_json(source: Source, is_known_name: IsKnownName) -> Reader:
    """Any record may bring a new key or type, so all are parsed at once. All but the first batch wait on disk."""
    is_lines = _FIRST_LINE_WHOLE.match(source.head, _skip(source.head, 0))
    parts: list[tuple[pl.DataFrame | Path, Sequence[int]]] = []
    platform, schema, spellings, line, left_out = None, pl.DataFrame(), dict[str, str](), 1, list[int]()
    for block in source.blocks(size=_BLOCK_CHARACTERS) if is_lines else [source.text()]:
        values, lines = json_values(block, source.name, line)
        platform = platform if parts else find_platform(values, is_known_name)
        read = partial(_records_in, is_known_name, not is_lines and len(values) == 1)
        records = platform.posts_in(values, left_out) if platform else list(chain.from_iterable(map(read, values)))
        frame = platform.extend(_frame(records, spellings), records) if platform else _frame(records, spellings)
        schema = pl.concat([schema, frame.clear()], how="diagonal_relaxed")
        if parts:
            frame.write_ipc(path := source.scratch_file(), compression="lz4")
        unit = "line" if len(lines) == len(records) else "record"
        parts.append((path if parts else frame, array("q", lines) if unit == "line" else range(1, len(records) + 1)))
        line += block.count("\n")
    kind = platform.name if platform else "JSON Lines" if is_lines else "JSON"
    notes = [f"records that are no posts left out: {sum(left_out):,}"] if left_out else []
    batches = partial(_batches, source, parts, schema.cast({pl.Null: pl.String}))
    return Reader(kind, schema.columns, batches, unit, text_columns=["text"] if platform else (), notes=notes)


def _batches(owner: Source, parts: list[tuple[Any, Sequence[int]]], schema: pl.DataFrame) -> Iterator[Batch]:
    """The temporary files last as long as their `owner`."""
    for part, numbers in parts:
        frame = pl.read_ipc(part.read_bytes()) if isinstance(part, Path) else part
        yield pl.concat([schema, frame], how="diagonal_relaxed"), numbers


def _skip(text: str, position: int) -> int:
    match = _BETWEEN_VALUES.match(text, position)
    return match.end() if match else position


def _records_in(is_known_name: IsKnownName, is_document: bool, value: Any) -> list[Record]:
    if isinstance(value, dict):
        inner = None if isinstance(value.get("text"), str) else _unwrap(value, is_known_name, is_document)
        return [value] if inner is None else _records_in(is_known_name, False, inner)
    if not isinstance(value, list):
        return [{"text": value}]
    rows = ({f"column_{n}": cell for n, cell in enumerate(row, 1)} if type(row) is list else row for row in value)
    return [record for row in rows for record in _records_in(is_known_name, False, row)]


def _unwrap(value: Record, is_known_name: IsKnownName, is_document: bool) -> Any:
    """The records that an object holds, or None if it is a record itself."""
    for key, inner in value.items():
        if not isinstance(inner, dict | list) and (is_known_name(key) or (not is_document and " " in str(inner))):
            return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    for key in ("data", "statuses", "results", "tweets"):
        if isinstance(value.get(key), list) or (key == "data" and isinstance(value.get(key), dict)):
            return value[key]
    if isinstance(value.get("meta"), dict) and value["meta"].get("result_count") == 0:
        return []
    if not is_document:
        return None
    if all(isinstance(inner, dict) for inner in value.values()):
        if not any(map(is_known_name, value)):  # records under their ids
            return [{"key": key, **inner} for key, inner in value.items()]
        labels = dict.fromkeys(chain.from_iterable(value.values()))  # columns, each with its cells by the row's label
        return [{key: inner.get(label) for key, inner in value.items()} for label in labels]
    lists = [inner for inner in value.values() if isinstance(inner, list) and inner]
    tables = [inner for inner in lists if isinstance(inner[0], dict)] or lists
    if len(lists) == len(value) and len(tables) > 1 and len(set(map(len, lists))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    return tables[0] if len(tables) == 1 else None


def _frame(records: list[Record], spellings: dict[str, str]) -> pl.DataFrame:
    """ "Text" in one record and "text" in another are one column, unless some record has both."""
    columns: dict[str, list[Any]] = {}
    for key in dict.fromkeys(chain.from_iterable(records)):
        name = spellings.setdefault(name_key(key), key)
        if name != key and any(name in record and key in record for record in records):
            name = key
        if name in columns:
            columns[name] = [record.get(key, cell) for record, cell in zip(records, columns[name], strict=True)]
        else:
            columns[name] = [record.get(key) for record in records]
    return pl.DataFrame([json_column(name, cells) for name, cells in columns.items()])
