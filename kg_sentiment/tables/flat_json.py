"""Tell whether Polars, which is far faster, would read a JSON Lines file just as Python's parser does."""

import json
import re
from collections.abc import Mapping

import polars as pl

from kg_sentiment.tables.reader import matched_length
from kg_sentiment.tables.source import Source

_HEX = "[0-9a-fA-F]"
_WHOLE_CHARACTER = (
    rf"\\u(?:[0-9a-cA-CefEF]{_HEX}{{3}}|[dD][0-7]{_HEX}{{2}}|[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}})"
)
_VALUES: dict[type[pl.DataType], str] = {
    pl.String: rf'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|{_WHOLE_CHARACTER})*"',
    pl.Int64: r"0|-?(?:[1-9][0-9]{0,17}|[1-8][0-9]{18})",
    pl.Float64: r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][+\-]?[0-9]{1,2})?",
    pl.Boolean: "true|false",
}
_MOST_KEYS = 100


def is_flat(source: Source, schema: Mapping[str, type[pl.DataType]]) -> bool:
    """Whether every line is an object of these keys alone, with plain values of these types."""
    if not 0 < len(schema) <= _MOST_KEYS or not all(re.fullmatch(r"[\w .\-]+", key) for key in schema):
        return False
    pairs = (rf"{pl.escape_regex(json.dumps(key))}: ?(?:null|{_VALUES[dtype]})" for key, dtype in schema.items())
    pair = f"(?:{'|'.join(pairs)})"
    lines = rf"\A(?:(?:\{{{pair}(?:, ?{pair})*\}}\r?)?\n)*"
    return all(matched_length(block, lines) == len(block) for block in source.blocks())
