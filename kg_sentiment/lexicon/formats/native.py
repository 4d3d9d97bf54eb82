"""Our own `lexicon.tsv`: `# key: value` lines, then a table of `term`, `score`, `kind` and any other columns."""

import csv
import difflib
import io
import re
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from kg_sentiment.atomic import replacing_file
from kg_sentiment.errors import InputError
from kg_sentiment.lexicon.entries import Entry, Settings
from kg_sentiment.lexicon.formats.cells import (
    KINDS,
    SPREADSHEET_ERRORS,
    bad_row,
    guarded,
    number_in,
    truth_in,
    unguarded,
)
from kg_sentiment.lexicon.formats.contents import Contents
from kg_sentiment.tables.grid import Grid
from kg_sentiment.tables.layout import Row
from kg_sentiment.tables.source import Source

FORMAT_VERSION = 1
VERSION_KEY = "format_version"
# A score this many times the stated scale is a date or has lost its decimal mark.
BEYOND_EDITING = 100
_COLUMNS = ["term", "score", "kind", "pinned"]
_PINS = {"": False, "yes": True}
_TYPES = {VERSION_KEY: int, **{field.name: field.type for field in fields(Settings)}}
_SETTING = re.compile(r"#\s*([A-Za-z][\w ]*?)\s*:(.*)")
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "a word"}


def write_native(entries: Sequence[Entry], settings: Settings, path: Path) -> None:
    details = list(dict.fromkeys(name for entry in entries for name in entry.details))
    with replacing_file(path) as staged, staged.open("w", encoding="utf-8", newline="") as file:
        file.write(f"# format version: {FORMAT_VERSION}\n")
        for field in fields(Settings):
            file.write(f"# {field.name.replace('_', ' ')}: {str(getattr(settings, field.name)).lower()}\n")
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow([*_COLUMNS, *map(guarded, details)])
        for entry in entries:
            score = repr(float(entry.score)).removesuffix(".0")
            cells = (_detail_cell(str(entry.details.get(name, ""))) for name in details)
            writer.writerow([guarded(entry.term), score, entry.kind, "yes" * entry.pinned, *cells])


def _detail_cell(detail: str) -> str:
    return detail if not detail or number_in(detail) is not None else guarded(detail)


def read_as_written(source: Source) -> Contents | None:
    """Read, several times faster, a file that is still as `write_native` left it. Any other gives None.

    Every run loads such a file, and the reader of tables is there for the edited ones.
    """
    if not source.first_bytes(64).startswith(b"# format version: "):
        return None
    rows = csv.reader(io.StringIO(source.text(), newline=""), delimiter="\t", strict=True)
    try:
        top: list[Row] = []
        while (header := next(rows))[0].startswith("# "):
            top.append(Row(rows.line_num, header))
        if header[:4] != _COLUMNS:
            return None
        names = [unguarded(name) for name in header[4:]]
        entries = [_entry_as_written(row, names) for row in rows]
    except (ValueError, LookupError, StopIteration, csv.Error):
        return None
    stated = read_settings(Grid(source.name, top))
    largest = BEYOND_EDITING * stated.get("scale", 0)
    if not entries or not all(abs(entry.score) < largest for entry in entries):
        return None
    return Contents(entries, vars(settings_of(stated, source.name)), is_complete=True)


def _entry_as_written(row: list[str], names: list[str]) -> Entry:
    if len(row) == len(_COLUMNS) and not names and row[0].isalpha() and "_" not in row[1]:  # nearly every row
        return Entry(row[0], float(row[1]), KINDS[row[2]], _PINS[row[3]])
    term, score, kind, pinned, *cells = row
    if not term or term != term.strip() or len(cells) != len(names) or "_" in score or "\xa0" in term:
        raise ValueError(row)
    if term[0] == "#" and (term.startswith("# ") or term in SPREADSHEET_ERRORS):
        raise ValueError(row)
    entry = Entry(unguarded(term), float(score), KINDS[kind], _PINS[pinned])
    if any(cells):
        return entry._replace(details={name: unguarded(cell) for name, cell in zip(names, cells, strict=True) if cell})
    return entry


def settings_of(stated: dict[str, Any], file_name: str) -> Settings:
    if VERSION_KEY in stated and stated.get("language", "en") != "en":
        stated = {"spelling_repairs": "en", **stated}  # a file without this line was scored with English repairs
    try:
        return Settings(**{key: value for key, value in stated.items() if key != VERSION_KEY})
    except InputError as error:
        raise InputError(f"{file_name}: {error}") from None


def read_settings(grid: Grid) -> dict[str, Any]:
    """What the `# key: value` lines state, wherever sorting in a spreadsheet has left them."""
    stated: dict[str, Any] = {}
    unknown = []
    for row in grid.rows:
        if not row.cells[0].startswith("#") or not (match := _SETTING.match(row.cells[0])):
            continue
        key = match[1].lower().replace(" ", "_")
        if key not in _TYPES:
            unknown.append((row, key))
            continue
        # A spreadsheet may have split the value off, or split it at its decimal comma.
        text = ",".join(cell.strip() for cell in (match[2], *row.cells[1:]) if cell.strip())
        stated[key] = _value(text, _TYPES[key])
        if stated[key] is None:
            raise bad_row(grid.where(row), text, f"{_EXPECTED[_TYPES[key]]} as the {match[1]}")  # type: ignore[index]
        if key == VERSION_KEY and stated[key] > FORMAT_VERSION:
            raise InputError(
                f"{grid.name} has format version {stated[key]}, so a newer kg_sentiment wrote it; this one reads "
                f"version {FORMAT_VERSION}. Upgrade to open it."
            )
    for row, key in unknown:  # a remark, unless it is a slip of the pen
        if meant := difflib.get_close_matches(key, _TYPES, 1, 0.85):
            raise bad_row(grid.where(row), key.replace("_", " "), f"the setting {meant[0].replace('_', ' ')!r}")
    return stated


def _value(text: str, kind: object) -> Any:
    if kind is str:
        return text.lower() or None
    if kind is bool:
        return truth_in(text)
    number = number_in(text)
    if kind is int and number is not None:
        return int(number) if number.is_integer() else None
    return number
