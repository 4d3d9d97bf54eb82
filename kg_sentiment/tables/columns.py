"""Column names: comparing them, keeping them apart, and finding the one that is meant."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count

import polars as pl

from kg_sentiment.errors import InputError


@lru_cache(1024)
def name_key(name: str) -> str:
    """A name without its letter case, spaces and joining marks.

    >>> name_key(" Tweet Text") == name_key("tweet_text")
    True
    """
    return re.sub(r"[\s_.\-]+", "", unicodedata.normalize("NFKC", name).casefold())


def find_column(columns: Sequence[str], wanted: str | int, file_name: str = "the table") -> str:
    """The column that a user means by a name in any letter case, or by a number that counts from 1.

    >>> find_column(["id", "Label"], "label"), find_column(["id", "Label"], "1")
    ('Label', 'id')
    """
    wanted = str(wanted)
    matches = [wanted] if wanted in columns else [column for column in columns if name_key(column) == name_key(wanted)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{wanted!r} could be any of {list_columns(matches)} in {file_name}. Type one exactly.")
    if wanted.isdecimal() and 1 <= int(wanted) <= len(columns):
        return columns[int(wanted) - 1]
    raise InputError(f"There is no column {wanted!r} in {file_name}. Its columns are {list_columns(columns)}.")


def list_columns(columns: Iterable[str]) -> str:
    return ", ".join(repr(column if len(column) <= 60 else column[:59] + "…") for column in columns)


def distinct_names(header: Iterable[str]) -> list[str]:
    """Name the blank cells of a header by their position, and number the repeats.

    >>> distinct_names(["", "text ", "text"])
    ['column_1', 'text', 'text_2']
    """
    names = [cell.strip() or f"column_{position}" for position, cell in enumerate(header, 1)]
    taken, firsts = set(names), {name: position for position, name in reversed(list(enumerate(names)))}
    return [name if firsts[name] == position else _free_name(name, taken) for position, name in enumerate(names)]


def append_columns(frame: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Put the columns of `new` after those of `frame`. One of `frame` that has the same name becomes `input_NAME`.

    >>> append_columns(pl.DataFrame({"score": [1]}), pl.DataFrame({"score": [2]})).columns
    ['input_score', 'score']
    """
    taken = {*frame.columns, *new.columns}
    # Spreadsheets and databases ignore letter case, so "Score" would clash too.
    clashing = {name.casefold() for name in new.columns}
    renamed = {name: _free_name(f"input_{name}", taken) for name in frame.columns if name.casefold() in clashing}
    return pl.DataFrame([*(column.alias(renamed.get(column.name, column.name)) for column in frame), *new])


def _free_name(name: str, taken: set[str]) -> str:
    free = next(free for free in chain([name], (f"{name}_{n}" for n in count(2))) if free not in taken)
    taken.add(free)
    return free
