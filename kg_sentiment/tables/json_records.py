"""Read JSON and JSON Lines, with the envelopes that Twitter's API and pandas put around their records."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import name_key
from kg_sentiment.tables.flat_json import is_flat
from kg_sentiment.tables.layout import IsKnownName
from kg_sentiment.tables.reader import Reader
from kg_sentiment.tables.source import Source

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".js")
# The archive that Twitter hands to its users is JavaScript.
_ARCHIVE_PREFIX = re.compile(r"\s*window\.YTD\.[\w.]+ *= *")
_START = re.compile(
    r'\s*(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*(,\s*"|\]\s*\Z)|\s*\[\s*\[\s*"'
)
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]+|```\w*|(?://|# ).*|/\*[\s\S]*?\*/)*")
_ENVELOPE_KEYS = ("data", "statuses", "results", "tweets")
_TYPES = {str: pl.String, bool: pl.Boolean, int: pl.Int64, float: pl.Float64}
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

Record = dict[str, Any]


def is_json(head: str, suffix: str) -> bool:
    head = head[_skip(head, 0) :]
    if suffix in JSON_SUFFIXES and head.startswith(("{", "[", '"')) and not re.match(r'"[^"\n]*"[,;\t]', head):
        return True
    return bool(_ARCHIVE_PREFIX.match(head) or _START.match(head))


class JsonReader(Reader):
    """Numbers and truth values keep their type. Nested values, and columns of mixed types, become JSON text."""

    def __init__(self, source: Source, is_known_name: IsKnownName) -> None:
        self._source, self._is_known_name = source, is_known_name
        self._is_lines = _is_one_value_a_line(source.head())
        self.unit = "line" if self._is_lines else "record"
        # Any record may bring a new key or type, so all of them are seen before the first frame is made.
        self._is_flat = False
        if self._is_lines:
            self._survey(islice(self._batches(), 1))
            self._is_flat = is_flat(source, self._schema)
        self._document: tuple[pl.DataFrame, list[int]] | None = None
        if not self._is_lines:  # it has to be parsed whole, so that is done once
            ((records, numbers),) = self._batches()
            self._survey([(records, numbers)])
            self._document = self._frame(records), numbers
        elif not self._is_flat:
            self._survey(self._batches())
        self.columns = list(self._schema)

    def frames(self) -> Iterator[pl.DataFrame]:
        if self._document:
            return iter(self._document[:1])
        if self._is_flat:
            return (
                pl.read_ndjson(block, schema=self._schema) for block in self._source.blocks() if not block.isspace()
            )
        return (self._frame(records) for records, _ in self._batches())

    def numbered(self) -> tuple[pl.DataFrame, list[int]]:
        batches = list(self._batches())
        frame = self._frame([record for records, _ in batches for record in records])
        return frame, [number for _, numbers in batches for number in numbers]

    def _batches(self) -> Iterator[tuple[list[Record], list[int]]]:
        if not self._is_lines:
            text = self._source.text()
            prefix = _ARCHIVE_PREFIX.match(text)
            values = self._values(text[prefix.end() :] if prefix else text, 1)
            records = [record for value, _ in values for record in self._records_in(value)]
            yield records, list(range(1, len(records) + 1))
            return
        first_line = 1
        for block in self._source.blocks():
            with self._source.decoding():
                values = self._values(block.decode(), first_line)
            found = [(record, line) for value, line in values for record in self._records_in(value)]
            yield [record for record, _ in found], [line for _, line in found]
            first_line += block.count(b"\n")

    def _values(self, text: str, first_line: int) -> Iterator[tuple[Any, int]]:
        position, counted, line = _skip(text, 0), 0, first_line
        while position < len(text):
            line += text.count("\n", counted, position)
            counted = position
            try:
                value, end = _DECODER.raw_decode(text, position)
            except (ValueError, RecursionError) as error:
                if isinstance(error, json.JSONDecodeError) and not self._is_lines:
                    line = error.lineno
                raise InputError(
                    f"{self._source.name}, line {line}: this is not valid JSON ({getattr(error, 'msg', error)}). "
                    "Correct it, or export the file again if it was cut off."
                ) from None
            yield value, line
            position = _skip(text, end)

    def _records_in(self, value: Any) -> list[Record]:
        if isinstance(value, list):
            return [record for item in value for record in self._records_in_item(item)]
        return self._records_in_item(value, is_top=True)

    def _records_in_item(self, value: Any, is_top: bool = False) -> list[Record]:
        if isinstance(value, list):
            return [{f"column_{position}": cell for position, cell in enumerate(value, 1)}]
        if not isinstance(value, dict):
            return [{"text": value}]
        if len(value) == 1 and isinstance(value.get("tweet"), dict):
            value = value["tweet"]
        if isinstance(value.get("text"), str) or "full_text" in value:
            return [_with_whole_text(value)]
        inner = self._unwrap(value, is_top)
        return [value] if inner is None else self._records_in(inner)

    def _unwrap(self, value: Record, is_top: bool) -> list[Any] | None:
        """The records that an object holds, or None if it is a record itself."""
        if any(self._is_known_name(key) and not isinstance(inner, dict | list) for key, inner in value.items()):
            return None
        if self._is_lines and any(isinstance(inner, str) and " " in inner for inner in value.values()):
            return None  # a post under some other name
        if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
            return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
        for key in _ENVELOPE_KEYS:
            if isinstance(value.get(key), list) or (key == "data" and isinstance(value.get(key), dict)):
                return value[key] if isinstance(value[key], list) else [value[key]]
        if isinstance(value.get("meta"), dict) and value["meta"].get("result_count") == 0:
            return []
        return self._unwrap_document(value) if is_top and not self._is_lines else None

    def _unwrap_document(self, value: Record) -> list[Any] | None:
        inners = list(value.values())
        are_lists, are_objects = (all(isinstance(inner, kind) for inner in inners) for kind in (list, dict))
        if are_objects and not any(map(self._is_known_name, value)):  # records under their ids
            return [{"key": key, **inner} for key, inner in value.items()]
        if are_objects:  # columns, each with its cells under the row's label
            labels = dict.fromkeys(label for inner in inners for label in inner)
            return [{key: inner.get(label) for key, inner in value.items()} for label in labels]
        lists = [inner for inner in inners if isinstance(inner, list) and inner]
        tables = [inner for inner in lists if isinstance(inner[0], dict)] or lists
        if are_lists and len(value) > 1 and len(set(map(len, inners))) == 1 and len(tables) > 1:
            return [dict(zip(value, row, strict=True)) for row in zip(*inners, strict=True)]
        if len(tables) == 1:
            return tables[0]
        return None

    def _survey(self, batches: Iterable[tuple[list[Record], list[int]]]) -> None:
        self._spellings: dict[str, list[str]] = {}
        types: dict[str, set[type]] = {}
        shapes: dict[tuple[str, ...], None] = {}
        for records, _ in batches:
            new_shapes = dict.fromkeys(map(tuple, records))
            shapes |= new_shapes
            for key in dict.fromkeys(key for shape in new_shapes for key in shape):
                types.setdefault(key, set()).update(_types_of([record.get(key) for record in records]))
        for key in types:
            # "Text" in one record and "text" in another are one column, unless some record has both.
            twins = (name for name in self._spellings if name_key(name) == name_key(key))
            name = next((name for name in twins if not any(name in s and key in s for s in shapes)), key)
            self._spellings.setdefault(name, []).append(key)
        self._schema = {
            name: _common_type(set().union(*map(types.__getitem__, keys))) for name, keys in self._spellings.items()
        }

    def _frame(self, records: list[Record]) -> pl.DataFrame:
        columns = []
        for name, dtype in self._schema.items():
            cells = [record.get(name) for record in records]
            for key in self._spellings[name][1:]:
                cells = [record.get(key, cell) for record, cell in zip(records, cells, strict=True)]
            columns.append(
                _text_series(name, cells) if dtype is pl.String else pl.Series(name, cells, dtype, strict=False)
            )
        return pl.DataFrame(columns)


def _skip(text: str, position: int) -> int:
    match = _BETWEEN_VALUES.match(text, position)
    return match.end() if match else position


def _is_one_value_a_line(head: str) -> bool:
    start = _skip(head, 0)
    try:
        _, end = _DECODER.raw_decode(head, start)
    except (ValueError, RecursionError):
        return False
    return "\n" not in head[start:end] and _skip(head, end) < len(head)


def _with_whole_text(tweet: Record) -> Record:
    """Twitter cuts `text` short, and keeps the whole of a long post elsewhere."""
    for holder, key in (("extended_tweet", "full_text"), ("note_tweet", "text")):
        if isinstance(tweet.get(holder), dict) and key in tweet[holder]:
            return tweet | {"text": tweet[holder][key]}
    return tweet


def _types_of(cells: list[Any]) -> set[type]:
    types = set(map(type, cells)) - {type(None)}
    if int in types:
        largest = max(abs(cell) for cell in cells if type(cell) is int)
        if largest >= 1 << 53:
            types.add(str if largest >= 1 << 63 else _LongId)
    return types


class _LongId:
    """Stands for whole numbers that a float would round."""


def _common_type(types: set[type]) -> type[pl.DataType]:
    if types == {int, _LongId}:
        return pl.Int64
    if types == {int, float}:
        return pl.Float64
    return _TYPES.get(types.pop(), pl.String) if len(types) == 1 else pl.String


def _text_series(name: str, cells: list[Any]) -> pl.Series:
    cells = [cell if cell is None or type(cell) is str else json.dumps(cell, ensure_ascii=False) for cell in cells]
    # Twitter cuts posts in the middle of an emoji, and half of one has no UTF-8 form.
    cells = [cell if cell is None or cell.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", cell) for cell in cells]
    return pl.Series(name, cells, pl.String)
