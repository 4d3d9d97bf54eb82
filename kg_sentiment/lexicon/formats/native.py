"""Our own `lexicon.tsv`: `# key: value` lines, then a table of `term`, `score`, `kind` and any other columns."""

import csv
import difflib
import re
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from kg_sentiment.atomic import replacing_file
from kg_sentiment.errors import InputError
from kg_sentiment.lexicon.entries import Entry, Settings
from kg_sentiment.lexicon.formats.cells import bad_row, guarded, number_in, truth_in
from kg_sentiment.lexicon.formats.grid import Grid

FORMAT_VERSION = 2  # adds the column `opinion`
VERSION_KEY = "format_version"
# A score this many times the stated scale is a date or has lost its decimal mark.
BEYOND_EDITING = 100
_COLUMNS = ["term", "score", "kind", "pinned"]
_TYPES = {VERSION_KEY: int, **{field.name: field.type for field in fields(Settings)}}
_SETTING = re.compile(r"#\s*([A-Za-z][\w ]*?)\s*:(.*)")
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "a word"}


def write_native(entries: Sequence[Entry], settings: Settings, path: Path) -> None:
    """Write the oldest version of the format that holds the lexicon, so that as many programs as possible read it."""
    has_opinions = any(entry.opinion for entry in entries)
    version = FORMAT_VERSION if has_opinions or settings.labelled_posts else 1
    columns = [*_COLUMNS, *["opinion"] * (version > 1)]
    details = list(dict.fromkeys(name for entry in entries for name in entry.details))
    with replacing_file(path) as staged, staged.open("w", encoding="utf-8", newline="") as file:
        file.write(f"# format version: {version}\n")
        for field in fields(Settings):
            if value := str(getattr(settings, field.name)).lower():
                file.write(f"# {field.name.replace('_', ' ')}: {value}\n")
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow([*columns, *map(guarded, details)])
        for entry in entries:
            own = guarded(entry.term), _number(entry.score), entry.kind, "yes" * entry.pinned
            opinion = [_number(entry.opinion) if entry.opinion else ""] * (version > 1)
            cells = (_detail_cell(str(entry.details.get(name, ""))) for name in details)
            writer.writerow([*own, *opinion, *cells])


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _detail_cell(detail: str) -> str:
    return detail if not detail or number_in(detail) is not None else guarded(detail)


def read_settings(grid: Grid) -> dict[str, Any]:
    """What the `# key: value` lines state, wherever sorting in a spreadsheet has left them."""
    stated: dict[str, Any] = {}
    unknown = []
    for row in grid.rows:
        if "#" not in row.cells[0] or not (match := _SETTING.match(row.cells[0])):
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
    if VERSION_KEY in stated and stated.get("language", "en") != "en":
        stated.setdefault("spelling_repairs", "en")  # a file without this line was scored with English repairs
    try:
        Settings(**{key: value for key, value in stated.items() if key != VERSION_KEY})
    except InputError as error:
        raise InputError(f"{grid.name}: {error}") from None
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
