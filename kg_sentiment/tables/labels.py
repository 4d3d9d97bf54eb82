"""Sentiment labels as people write them: finding their column, and reading them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.tables.columns import list_columns, name_key

LabelMap: TypeAlias = Mapping[Any, str | None] | str

CLASS_NAMES = {-1: "negative", 0: "neutral", 1: "positive"}
_SPELLINGS = {
    1.0: "positive, pos, very positive, extremely positive, somewhat positive, positivo, positiva, positif, positiv",
    -1.0: "negative, neg, very negative, extremely negative, somewhat negative, negativo, negativa, négatif, negativ",
    0.0: "neutral, neu, neut, objective, obj, objective or neutral, neutro, neutra, neutrale, neutre",
    np.nan: ", skip, ?, na, n/a, #n/a, nan, null, <na>, nat, mixed, unsure, unknown, irrelevant",
}
_WORDS = {word: side for side, words in _SPELLINGS.items() for word in words.split(", ")}
_SENTIMENT140 = {"0": -1.0, "2": 0.0, "4": 1.0}
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?(e\+?\d{1,2})?")
_LABEL_NAME = re.compile(r"label|sentiment|polarity|^(class|gold|target|rating|stars)$")
_MOST_SHOWN = 8


class UnclearLabelsError(InputError):
    """The labels could mean several things. A label map settles it."""


def read_labels(labels: Iterable[Any], label_map: LabelMap | None = None) -> np.ndarray:
    """Each label as 1, 0 or -1, and NaN where there is none.

    Words are read in any letter case. Numbers are read where they can mean one thing only: -1/0/1, or 0/2/4.
    `label_map` gives the meaning of others, as a mapping or as text such as "1=negative,2=skip,3=positive".

    >>> read_labels(["POS", " neutral", None]).tolist(), read_labels([0, 4]).tolist()
    ([1.0, 0.0, nan], [-1.0, 1.0])
    >>> read_labels([0, 1], "0=neg,1=pos").tolist()
    [-1.0, 1.0]
    """
    shape = getattr(labels, "shape", ())
    if isinstance(labels, str | Mapping) or not isinstance(labels, Iterable) or len(shape) > 1:
        raise InputError(f"Labels are a list or Series with one for each post, not a {type(labels).__name__}.")
    cells = [str(label) for label in (labels.to_list() if hasattr(labels, "to_list") else labels)]
    keys = {cell: _key(cell) for cell in set(cells)}
    meanings = _WORDS | _parse_map(label_map or {})
    unclear = set(keys.values()) - set(meanings)
    # A map that covers some of the numbers shows that they follow no usual scheme.
    if not any(_NUMBER.fullmatch(key) for key, side in meanings.items() if not np.isnan(side)):
        meanings |= _usual_scheme(unclear)
    if unclear := unclear - set(meanings):
        raise UnclearLabelsError(_question(Counter(keys[cell] for cell in cells if keys[cell] in unclear)))
    return np.array([meanings[keys[cell]] for cell in cells], float)


def find_label_column(table: pl.DataFrame, file_name: str, label_map: LabelMap | None = None) -> str | None:
    """The one column that is named like, or reads like, labels. None if there is no such column."""
    columns = [column for column in table if not column.dtype.is_nested()]
    named = [column.name for column in columns if _LABEL_NAME.search(name_key(column.name))]
    readable = [column.name for column in columns if _holds_labels(column, label_map)]
    plain = [name for name in named if name_key(name) in ("label", "labels")]
    candidates = plain or [name for name in named if name in readable] or named + readable
    if len(candidates) > 1:
        raise InputError(
            f"The labels of {file_name} could be in {list_columns(candidates)}. Name the column with --label-column."
        )
    return candidates[0] if candidates else None


def _holds_labels(column: pl.Series, label_map: LabelMap | None) -> bool:
    """Whether it reads as labels, or would but for a few slips of the pen."""
    cells = column.drop_nulls().cast(pl.String).head(2000)
    if 2 * sum(not np.isnan(_WORDS.get(_key(cell), np.nan)) for cell in cells.head(100)) > len(cells.head(100)):
        return True
    try:
        return {-1, 1} <= set(read_labels(cells.unique(), label_map))
    except UnclearLabelsError:
        return False


def _key(cell: str) -> str:
    plain = unicodedata.normalize("NFKC", cell).replace("−", "-").casefold()
    key = " ".join(re.sub(r"_|(?<=\w)-(?=\w)", " ", plain).split()).removesuffix(".")
    if _NUMBER.fullmatch(key):
        return f"{float(key.replace(',', '.')) + 0.0:g}"
    return "" if key == "none" else key


def _usual_scheme(keys: set[str]) -> dict[str, float]:
    if {"+", "-"} <= keys:  # a dash alone may stand for no label
        return {"+": 1.0, "0": 0.0, "-": -1.0}
    numbers = {key for key in keys if _NUMBER.fullmatch(key)}
    if {"-1", "1"} <= numbers <= {"-1", "0", "1"} or {"-2", "-1", "1", "2"} <= numbers <= {"-2", "-1", "0", "1", "2"}:
        return {key: float(np.sign(float(key))) for key in numbers}
    return _SENTIMENT140 if {"0", "4"} <= numbers <= set(_SENTIMENT140) else {}


def _parse_map(label_map: LabelMap) -> dict[str, float]:
    if isinstance(label_map, str):
        label_map = dict(part.rpartition("=")[::2] for part in re.split("[,;]", label_map) if part.strip())
    meanings = {}
    for label, meaning in label_map.items():
        name = CLASS_NAMES.get(meaning, meaning) if isinstance(meaning, Real) else meaning  # type: ignore[call-overload]
        if _key(str(name)) not in _WORDS or "" in (str(label).strip(), str(name).strip()):
            raise SettingError(
                f"The label map has {label}={meaning}. Write LABEL=CLASS, as in 0=negative,1=positive, "
                "where a class is positive, negative, neutral or skip."
            )
        meanings[_key(str(label))] = _WORDS[_key(str(name))]
    return meanings


def _question(counts: Counter[str]) -> str:
    shown = sorted(key for key, _ in counts.most_common(_MOST_SHOWN))
    listed = ", ".join(f"{key[:40]!r} ({counts[key]:,} {'row' if counts[key] == 1 else 'rows'})" for key in shown)
    more = f" and {len(counts) - len(shown):,} more" if len(counts) > len(shown) else ""
    usual = {2: ("negative", "positive"), 3: ("negative", "neutral", "positive")}
    usual[5] = ("negative", *usual[3], "positive")
    is_scale = len(counts) in usual and all(_NUMBER.fullmatch(key) or key in ("false", "true") for key in counts)
    guesses = usual[len(counts)] if is_scale else ("CLASS",) * len(shown)
    example = ",".join(f"{key[:40]}={guess}" for key, guess in zip(shown, guesses, strict=True))
    return (
        f"The meaning of these labels is ambiguous: {listed}{more}. Say which are positive, negative, neutral or "
        f'to skip, such as with --label-map "{example}" (in Python, label_map).'
    )
