"""Values within nested records, and the plain text that they hold."""

import json
import re
from collections.abc import Callable, Sequence
from html import unescape
from typing import Any, NamedTuple

import polars as pl

from kg_sentiment.tables.columns import name_key

Record = dict[str, Any]
PLACEHOLDER = r"(?i)^\[ ?(?:deleted|removed)(?: (?:by|in) [^\]]*)? ?\]$"  # what Reddit leaves of a post
_TYPES = {(): pl.Null, (bool,): pl.Boolean, (int,): pl.Int64, (float,): pl.Float64, (float, int): pl.Float64}


class Field(NamedTuple):
    """A column or a dotted path, and how its value becomes text."""

    path: str
    as_text: Callable[[Any], str] = str


def value_at(value: Any, path: str) -> Any:
    """The value at a dotted path, or None. The path may lead into JSON text.

    >>> value_at({"a": '{"b": [{"c": 1}]}'}, "a.b.0.c")
    1
    """
    head, dot, rest = path.partition(".")
    if isinstance(value, str) and value.startswith(("{", "[")):
        value = _parsed(value)
    if isinstance(value, dict):
        if path in value or head not in value:
            return value.get(path, value.get(name_key(path)))
        return value_at(value[head], rest)
    if isinstance(value, list) and head.isdecimal() and int(head) < len(value):
        return value_at(value[int(head)], rest) if dot else value[int(head)]
    return None


def paths_in(value: Any, start: str) -> list[str]:
    """The dotted path to each string within an object, or within the JSON text of one."""
    if isinstance(value, str) and not isinstance(value := _parsed(value), dict | list):
        return [start]
    return [path for key in value for path in paths_in(value[key], f"{start}.{key}")] if isinstance(value, dict) else []


def joined_text(parts: Sequence[Sequence[Field]], record: Record) -> str | None:
    """The parts as paragraphs. Each is the first of its fields that holds text."""
    texts = []
    for fields in parts:
        for path, as_text in fields:
            if (value := value_at(record, path)) not in (None, "") and not isinstance(value, dict):
                texts.append(as_text(value))
                break
    return "\n\n".join(text for text in texts if text and not re.match(PLACEHOLDER, text)) or None


def html_text(html: Any) -> str:
    """The text that a browser shows. Without a closing tag or a break, any < is text."""
    from selectolax.lexbor import LexborHTMLParser

    if not re.search(r"(?i)</\w|<(br|p|img)\b", html := str(html)):
        return unescape(html)
    tree = LexborHTMLParser(re.sub(r"(?i)<(br|/p|/div|/li|/h\d|/td|/blockquote)\b", r"\n\g<0>", html))
    tree.strip_tags(["script", "style"])
    return tree.text().strip()


def segments_text(value: Any) -> str:
    """Text that is held in segments, each a string or an object with a `text`."""
    if isinstance(value, dict):
        return segments_text(value.get("text") or value.get("takeoutSegments") or "")
    if isinstance(value, str) and value.startswith('{"') and isinstance(segments := _parsed(f"[{value}]"), list):
        value = segments
    return "".join(map(segments_text, value)) if isinstance(value, list) else str(value)


def json_column(name: str, cells: list[Any]) -> pl.Series:
    """Numbers and truth values keep their type. Nested values, and columns of mixed types, become JSON text."""
    types = tuple(sorted(set(map(type, cells)) - {type(None)}, key=str))
    limit = 1 << (53 if float in types else 63)  # beyond it, a whole number would be rounded
    if types in _TYPES and not (int in types and max(map(abs, filter(None, cells)), default=0) >= limit):
        return pl.Series(name, cells, _TYPES[types], strict=False)
    if types != (str,):
        cells = [cell if cell is None or type(cell) is str else json.dumps(cell, ensure_ascii=False) for cell in cells]
    try:
        return pl.Series(name, cells, pl.String)
    except UnicodeEncodeError:  # X cuts posts in the middle of an emoji, and half of one has no UTF-8 form
        return pl.Series(name, [cell and re.sub("[\ud800-\udfff]", "\ufffd", cell) for cell in cells], pl.String)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
