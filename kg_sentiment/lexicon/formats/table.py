"""Any table of terms and scores: our own, VADER's, AFINN's, NileULex, polarity shares, or one that a user made."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon.entries import SCORED_KINDS, Entry, Kind, kind_of
from kg_sentiment.lexicon.formats.cells import (
    KINDS,
    SPREADSHEET_ERRORS,
    bad_row,
    keyword_in,
    number_in,
    score_in,
    score_of_shares,
    truth_in,
    unguarded,
)
from kg_sentiment.tables.columns import distinct_names, list_columns, name_key
from kg_sentiment.tables.detect import is_text
from kg_sentiment.tables.grid import Grid, read_grid
from kg_sentiment.tables.json_records import is_json
from kg_sentiment.tables.layout import Row
from kg_sentiment.tables.source import Source

# Where a header has several of these names, the earliest counts.
_TERM_NAMES = ("term", "word", "token", "phrase", "lemma", "keyword", "entry", "emoji", "terms", "words", "text", "key")
_SCORE_NAMES = (
    *("score", "sentimentscore", "polarityscore", "valence", "value", "weight", "polarity", "sentiment"),
    *("scores", "strength", "rating", "label"),
)
_SHARE_NAMES = (("positive", "negative"), ("pos", "neg"), ("posscore", "negscore"))
_EXPECTED = "a term and its score in two cells, such as 'laggy' and '-2'"
_TERM_AND_SCORE = re.compile(r"(\S.*?)[\s,;:=]+([+\-−]?\d?[.,]?\d+)")


@dataclass
class Columns:
    """Which cell of a row holds what."""

    term: int
    score: Callable[[Row], float | None]
    kind: int | None = None
    pinned: int | None = None
    details: dict[str, int] = field(default_factory=dict)
    width: int | None = None


def read_rows(source: Source) -> Grid:
    """The rows of a table, of a JSON object of scores, or of lines with a space before the score."""
    if rows := _json_pairs(source):
        return Grid(source.name, rows)
    grid = read_grid(source, lambda cell: name_key(cell) in _TERM_NAMES)
    if any(row.filled > 1 for row in grid.rows):
        return grid
    matches = [(row, None if is_comment(row) else _TERM_AND_SCORE.fullmatch(row.cell(0))) for row in grid.rows]
    return Grid(grid.name, [Row(row.line, list(match.groups())) if match else row for row, match in matches], grid.unit)


def _json_pairs(source: Source) -> list[Row]:
    if not is_text(source) or not is_json(source.head(), source.suffix):
        return []
    text = source.text()
    try:
        scores = json.loads(re.sub(r"(?m)^(```|//).*", "", text))
    except ValueError:
        return []  # JSON Lines, or a fault that the table reader names
    if not isinstance(scores, dict) or any(isinstance(score, dict | list) for score in scores.values()):
        return []
    keys = re.finditer(r'("(?:[^"\\]|\\.)*")\s*:\s*("(?:[^"\\]|\\.)*"|[^,}\s]+)', text)
    rows, line, counted = [], 1, 0
    for key in keys:
        line, counted = line + text.count("\n", counted, key.start()), key.start()
        rows.append(Row(line, [json.loads(key[1]), key[2].strip('"')]))
    return rows


def is_comment(row: Row) -> bool:
    """A row that opens with "#" is a comment, unless it gives a hashtag or an emoticon its score."""
    first = row.cells[0].lstrip()
    if not first.startswith("#"):
        return False
    return first.startswith("# ") or (
        row.filled == 1 and not _TERM_AND_SCORE.fullmatch(first) and not first[1:2].isalnum()
    )


def read_entries(grid: Grid, largest: float = float("inf")) -> list[Entry]:
    """The entries of a table, with or without a header. A score beyond `largest` is taken for damage."""
    rows = [row for row in grid.rows if not is_comment(row)]
    columns, body = _find_columns(grid, rows)
    entries = [_entry(grid, row, columns, largest) for row in body]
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
    return has_kind and columns.score(row) is not None


def _is_title_or_header(row: Row) -> bool:
    """Whether a row above the first score is plainly no term whose score was mistyped or left out."""
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    if len(cells) == 1:
        match = _TERM_AND_SCORE.fullmatch(cells[0])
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
    return Columns(term, _score_at(*scores), kind, pinned, details, len(row.cells))


def _unnamed_columns(grid: Grid, header: Row | None, body: Sequence[Row]) -> Columns:
    sample = body[:200]
    used = [position for position in range(max(row.extent for row in sample)) if any(r.cell(position) for r in sample)]
    if header and len(used) > 2 and not header.cell(used[0]):
        used = used[1:]  # row numbers
    scored = [position for position in used if sum(_is_score(row.cell(position)) for row in sample) * 2 > len(sample)]
    if len(used) == 4 and all(score_of_shares(row.cells[used[1] : used[3] + 1]) is not None for row in sample):
        return Columns(used[0], lambda row: score_of_shares(row.cells[used[1] : used[3] + 1]))
    if header and len(scored) > 1 and len(used) > 2:
        raise InputError(
            f"{grid.name} has several columns that could hold the score: "
            f"{list_columns(header.cell(position) for position in scored)}. Name one 'score', and the terms' 'term'."
        )
    if header and any(name_key(cell) == "kind" for cell in header.cells):
        raise bad_row(grid.where(header), "\t".join(header.cells), "a header that names 'term' and 'score'")
    if scored == used[:1]:
        return Columns(used[1], _score_at(used[0]))
    if grid.separator == "," and (split := next((row for row in body if row.cell(used[1] + 1).isdecimal()), None)):
        raise bad_row(grid.where(split), ",".join(split.cells), "a decimal point, or quotes around a decimal comma")
    return Columns(used[0], _score_at(scored[0] if header and scored and scored[0] != used[0] else used[1]))


def _score_at(position: int, negative_position: int | None = None) -> Callable[[Row], float | None]:
    if negative_position is None:
        return lambda row: score_in(row.cell(position))

    def difference(row: Row) -> float | None:
        positive, negative = number_in(row.cell(position)), number_in(row.cell(negative_position))
        return None if positive is None or negative is None else round(positive - abs(negative), 6)

    return difference


def _entry(grid: Grid, row: Row, columns: Columns, largest: float) -> Entry:
    term, score = unguarded(row.cell(columns.term)), columns.score(row)
    if "\xa0" in term:
        term = term.replace("\xa0", " ")
    stated_kind = "" if columns.kind is None else row.cell(columns.kind)
    kind = (KINDS.get(stated_kind) or KINDS.get(keyword_in(stated_kind))) if stated_kind else kind_of(term)
    if kind is None:
        raise bad_row(grid.where(row), stated_kind, f"a kind, which is one of {', '.join(KINDS)}")
    if score is None and kind not in (*SCORED_KINDS, Kind.BOOSTER) and row.filled == 2:
        score = 0.0  # "never, , negator"
    is_too_wide = columns.width is not None and len(row.cells) > columns.width and row.extent > columns.width
    if not term or score is None or is_too_wide or term in SPREADSHEET_ERRORS:
        raise bad_row(grid.where(row), (grid.separator or "\t").join(row.cells).strip(), _EXPECTED)
    if abs(score) > largest:
        raise bad_row(grid.where(row), f"{score:g}", "a score within the lexicon's scale (was it turned into a date?)")
    mark = "" if columns.pinned is None else row.cell(columns.pinned)
    pinned = truth_in(mark) if mark else False
    if pinned is None:
        raise bad_row(grid.where(row), mark, "'yes' or nothing in the column 'pinned'")
    details = {name: unguarded(cell) for name, position in columns.details.items() if (cell := row.cell(position))}
    return Entry(term, score, kind, pinned, details) if details else Entry(term, score, kind, pinned)
