"""Any table of terms and scores: our own, VADER's, AFINN's, NileULex, polarity shares, or one that a user made."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, count, repeat, zip_longest
from operator import is_
from typing import Any

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon.entries import NO_DETAILS, SCORED_KINDS, Entry, Kind, kind_of
from kg_sentiment.lexicon.formats.cells import (
    KINDS,
    bad_row,
    keyword_in,
    number_in,
    score_in,
    score_of_shares,
    truth_in,
    unguarded,
)
from kg_sentiment.lexicon.formats.grid import TERM_AND_SCORE, Grid, is_comment, read_grid
from kg_sentiment.tables.columns import distinct_names, list_columns, name_key
from kg_sentiment.tables.layout import Row
from kg_sentiment.tables.source import Source

# Where a header has several of these names, the earliest counts.
_TERM_NAMES = ("term", "word", "token", "phrase", "lemma", "keyword", "entry", "emoji", "terms", "words", "text", "key")
_SCORE_NAMES = (
    *("score", "sentimentscore", "polarityscore", "valence", "value", "weight", "polarity", "sentiment"),
    *("scores", "strength", "rating", "label"),
)
_SHARE_NAMES = (("positive", "negative"), ("pos", "neg"), ("posscore", "negscore"))
_NO_TERMS = {"", "#NAME?", "#VALUE!", "#REF!", "#N/A"}  # what a spreadsheet leaves of one
_EXPECTED = "a term and its score in two cells, such as 'laggy' and '-2'"


@dataclass
class Columns:
    """Which cell of a row holds what."""

    term: int
    scores: Sequence[int]
    kind: int | None = None
    pinned: int | None = None
    details: dict[str, int] = field(default_factory=dict)
    width: int | None = None
    opinion: int | None = None


def read_rows(source: Source) -> Grid:
    return read_grid(source, lambda cell: name_key(cell) in _TERM_NAMES)


def read_entries(grid: Grid, largest: float = float("inf"), has_opinions: bool = False) -> list[Entry]:
    """The entries of a table, with or without a header. A score beyond `largest` is taken for damage."""
    rows = [row for row in grid.rows if "#" not in row.cells[0] or not is_comment(row)]
    columns, body = _find_columns(grid, rows)
    if has_opinions and (name := next((name for name in columns.details if name_key(name) == "opinion"), None)):
        columns.opinion = columns.details.pop(name)  # in any other file, such a column is the user's own
    entries = _entries(grid, body, columns, largest)
    if not any(entry.score < 0 for entry in entries):
        _check_no_sign_is_missing(grid, body, entries)
    if len(entries) > 2 and re.fullmatch(r"(?i)(grand )?total:?|sum", entries[-1].term):
        is_sum = abs(entries[-1].score - sum(entry.score for entry in entries[:-1])) < 1e-6
        del entries[len(entries) - is_sum :]
    return entries


def _check_no_sign_is_missing(grid: Grid, body: list[Row], entries: list[Entry]) -> None:
    for row, entry in zip(body, entries, strict=True):
        labels = [keyword_in(cell) for name, cell in entry.details.items() if name_key(name) in _SCORE_NAMES]
        if entry.score > 0 and "negative" in labels:
            raise bad_row(grid.where(row), f"{entry.score:g}", "a minus sign on the score of a negative term")


def _find_columns(grid: Grid, rows: list[Row]) -> tuple[Columns, list[Row]]:
    if not rows:
        raise InputError(f"{grid.name} holds no terms. It should have, on each row, {_EXPECTED}.")
    for index, row in enumerate(rows[:50]):
        if columns := _named_columns(row):
            # Sorting in a spreadsheet can move terms above the header, where titles stand.
            return columns, [row for row in rows[:index] if _is_complete(row, columns)] + rows[index + 1 :]
    start = next((i for i, row in enumerate(rows) if row.filled > 1 and any(map(_is_score, row.cells))), None)
    if start is None:
        raise bad_row(grid.where(rows[0]), "\t".join(rows[0].cells), _EXPECTED)
    for row in rows[:start]:
        if not _is_title_or_header(row):
            raise bad_row(grid.where(row), "\t".join(row.cells), _EXPECTED)
    header = rows[start - 1] if start and rows[start - 1].filled > 1 else None
    return _unnamed_columns(grid, header, rows[start:]), rows[start:]


def _is_score(cell: str) -> bool:
    return score_in(cell) is not None


def _is_complete(row: Row, columns: Columns) -> bool:
    has_kind = columns.kind is not None and row.cell(columns.kind) in KINDS
    return has_kind and _score(*map(row.cell, columns.scores)) is not None


def _is_title_or_header(row: Row) -> bool:
    """Whether a row above the first score is plainly no term whose score was mistyped or left out."""
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    if len(cells) == 1:
        match = TERM_AND_SCORE.fullmatch(cells[0])
        return abs(number_in(match[2]) or 0) > 100 if match else not re.fullmatch("[a-z]+", cells[0])
    return not re.fullmatch(r"(?i)n/?a|nan|null|none|true|false|-?inf\w*|#.*|.{0,10}(?<!\w)[\d(].{0,4}", cells[1])


def _named_columns(row: Row) -> Columns | None:
    names = distinct_names(unguarded(cell) for cell in row.cells[: row.extent])
    positions = {name_key(name): position for position, name in reversed(list(enumerate(names)))}
    term = next((positions[name] for name in _TERM_NAMES if name in positions), None)
    score = next(((positions[name],) for name in _SCORE_NAMES if name in positions), None)
    scores = score or next(((positions[p], positions[n]) for p, n in _SHARE_NAMES if {p, n} <= set(positions)), None)
    if term is None or scores is None:
        return None
    kind, pinned = positions.get("kind"), positions.get("pinned", positions.get("pin"))
    details = {
        "iri" if name_key(name) == "iri" else name: position
        for position, name in enumerate(names)
        if position not in (term, *scores, kind, pinned) and row.cell(position)
    }
    return Columns(term, scores, kind, pinned, details, len(row.cells))


def _unnamed_columns(grid: Grid, header: Row | None, body: Sequence[Row]) -> Columns:
    sample = body[:200]
    used = [position for position in range(max(row.extent for row in sample)) if any(r.cell(position) for r in sample)]
    if header and len(used) > 2 and not header.cell(used[0]):
        used = used[1:]  # row numbers
    scored = [position for position in used if sum(_is_score(row.cell(position)) for row in sample) * 2 > len(sample)]
    if len(used) == 4 and all(score_of_shares(row.cells[used[1] : used[3] + 1]) is not None for row in sample):
        return Columns(used[0], used[1:])
    if header and len(scored) > 1 and len(used) > 2:
        raise InputError(
            f"{grid.name} has several columns that could hold the score: "
            f"{list_columns(header.cell(position) for position in scored)}. Name one 'score', and the terms' 'term'."
        )
    if header and any(name_key(cell) == "kind" for cell in header.cells):
        raise bad_row(grid.where(header), "\t".join(header.cells), "a header that names 'term' and 'score'")
    if scored == used[:1]:
        return Columns(used[1], used[:1])
    if grid.separator == "," and (split := next((row for row in body if row.cell(used[1] + 1).isdecimal()), None)):
        raise bad_row(grid.where(split), ",".join(split.cells), "a decimal point, or quotes around a decimal comma")
    return Columns(used[0], scored[:1] if header and scored and scored[0] != used[0] else used[1:2])


def _score(*cells: str) -> float | None:
    """The score in one cell, the difference of two, or that of the first two of three shares."""
    if len(cells) != 2:
        return score_in(cells[0].strip()) if len(cells) == 1 else score_of_shares(cells)
    positive, negative = map(number_in, cells)
    return None if positive is None or negative is None else round(positive - abs(negative), 6)


def _entries(grid: Grid, rows: list[Row], columns: Columns, largest: float) -> list[Entry]:
    """Every run loads a lexicon, so this works by column, and reads each distinct cell once."""
    cells = list(zip_longest(*(row.cells for row in rows), fillvalue=""))

    def column(position: int | None) -> Sequence[str]:
        return cells[position] if position is not None and position < len(cells) else [""] * len(rows)

    def refuse(faults: Iterable[object], expected: str, position: int | None = None) -> None:
        for row in compress(rows, faults):
            found = (grid.separator or "\t").join(row.cells).strip() if position is None else row.cell(position)
            raise bad_row(grid.where(row), found, expected)

    def parsed(position: int | None, parse: Callable[[str], Any], empty: object, expected: str) -> list[Any]:
        meanings = {cell: parse(cell) if cell.strip() else empty for cell in set(column(position))}
        if None in meanings.values():
            refuse((meanings[cell] is None for cell in column(position)), expected, position)
        return list(map(meanings.get, column(position)))

    def opinion_in(cell: str) -> float | None:
        return number if (number := number_in(cell)) is not None and abs(number) <= largest else None

    terms = [unguarded(term) if "'" in term else term for term in map(str.strip, column(columns.term))]
    terms = [term.replace("\xa0", " ") for term in terms]
    kinds = parsed(columns.kind, lambda cell: KINDS.get(keyword_in(cell)), "", f"a kind, one of {', '.join(KINDS)}")
    if "" in kinds:
        kinds = [kind or kind_of(term) for kind, term in zip(kinds, terms, strict=True)]
    scores: list[Any] = list(map(cache(_score), *map(column, columns.scores)))
    for index in compress(count(), map(is_, scores, repeat(None))):
        if kinds[index] not in (*SCORED_KINDS, Kind.BOOSTER) and rows[index].filled == 2:
            scores[index] = 0.0  # "never, , negator"
    if None in set(scores) or not _NO_TERMS.isdisjoint(terms):
        refuse((score is None or term in _NO_TERMS for term, score in zip(terms, scores, strict=True)), _EXPECTED)
    for surplus in cells[columns.width or len(cells) :]:
        refuse(map(str.strip, surplus), _EXPECTED)
    too_large = {score for score in set(scores) if abs(score) > largest}
    refuse(map(too_large.__contains__, scores), "a score within the scale (is it a date?)", columns.scores[0])
    pins = parsed(columns.pinned, truth_in, False, "'yes' or nothing in the column 'pinned'")
    opinions = parsed(columns.opinion, opinion_in, 0.0, "a number as the opinion")
    details = [
        {name: unguarded(cell.strip()) for name, cell in zip(columns.details, row, strict=True) if cell.strip()}
        for row in zip(*map(column, columns.details.values()), strict=True)
    ]
    return list(map(Entry, terms, scores, kinds, pins, details or repeat(NO_DETAILS), opinions))
