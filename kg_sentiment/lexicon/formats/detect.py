"""Tell which format a lexicon's file or folder is in, and read it."""

import logging
import re
from pathlib import Path
from typing import Any

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon.entries import Entry, kind_of
from kg_sentiment.lexicon.formats import published
from kg_sentiment.lexicon.formats.cells import mean_by_term, score_of_shares
from kg_sentiment.lexicon.formats.contents import Contents
from kg_sentiment.lexicon.formats.grid import Grid
from kg_sentiment.lexicon.formats.native import BEYOND_EDITING, VERSION_KEY, read_settings
from kg_sentiment.lexicon.formats.sentistrength import is_sentistrength, read_sentistrength
from kg_sentiment.lexicon.formats.table import read_entries, read_rows
from kg_sentiment.tables.columns import list_columns
from kg_sentiment.tables.detect import format_of
from kg_sentiment.tables.source import Source

logger = logging.getLogger(__name__)

_NO_LEXICON = re.compile(r"(?i)\.|~\$|_|readme|licen[sc]e|copying|citation|.*\.(md|pdf|py|html)$")
_MAL = re.compile(r"(?i)mal(\.tsv)?(\.gz)?")  # Sentix's inflected forms: a plain table, which only its name sets apart
_PART_OF_SPEECH = re.compile(r"(?<=.)::[a-z]+$")


def read_lexicon(path: Path) -> Contents:
    """Read a lexicon in any known format. One file of a lexicon that has several stands for them all."""
    if (path / "lexicon.tsv").is_file():
        return _read_file(path / "lexicon.tsv")
    if is_sentistrength(path):
        return read_sentistrength(path)
    if path.is_dir():
        return _read_folder(path)
    if published.word_list_sign(path) and _is_word_list(path):
        return published.read_word_lists(_word_lists_in(path.parent))
    return _read_file(path)


def _read_folder(folder: Path) -> Contents:
    if word_lists := _word_lists_in(folder):
        return published.read_word_lists(word_lists)
    files = sorted(path for path in folder.iterdir() if path.is_file() and not _NO_LEXICON.match(path.name))
    if len(files) == 1:
        return _read_file(files[0])
    forms = [path for path in files if _MAL.fullmatch(path.name)]
    lemmas = [path for path in files if path.name.lower().startswith("sentix")]
    if len(forms) == len(lemmas) == 1:
        return published.wordnet_lexicon(published.sentix_scores(Source(lemmas[0])) | _mal_scores(forms[0]), "it")
    raise InputError(
        f"The folder {folder} has no lexicon.tsv, and "
        + (f"several other files: {list_columns(path.name for path in files[:12])}." if files else "no other lexicon.")
        + " Name the lexicon's file."
    )


def _word_lists_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if published.word_list_sign(path) and _is_word_list(path))


def _is_word_list(path: Path) -> bool:
    return not re.search(r"(?m)^[^;\n].*[\t,; ][+\-]?[\d.]+\s*$", Source(path).head)


def _mal_scores(path: Path) -> dict[str, float]:
    return mean_by_term((entry.term.lower(), entry.score, 1) for entry in read_entries(read_rows(Source(path))))


def _read_file(path: Path) -> Contents:
    source = Source(path)
    head = source.head if format_of(source) == "text" else ""
    if published.MPQA_ROW.search(head):
        return published.read_mpqa(source)
    if published.SENTIWORDNET_ROW.search(head):
        return published.read_sentiwordnet(source)
    if published.SENTIX_ROW.match(head):
        return published.wordnet_lexicon(published.sentix_scores(source), "it")
    if _MAL.fullmatch(path.name) and "_" in head:
        return published.wordnet_lexicon(_mal_scores(path), "it")
    return _read_table(read_rows(source))


def _read_table(grid: Grid) -> Contents:
    stated = read_settings(grid)
    version = stated.pop(VERSION_KEY, None)
    entries = read_entries(grid, BEYOND_EDITING * stated.get("scale", float("inf")), (version or 0) > 1)
    if not entries:
        raise InputError(f"{grid.name} has a header and no terms.")
    if version is not None and "scale" in stated:
        return Contents(entries, stated, is_complete=True)
    if all(_PART_OF_SPEECH.search(entry.term) for entry in entries[:: len(entries) // 3 + 1]):
        scores = mean_by_term((_PART_OF_SPEECH.sub("", entry.term), entry.score, 1) for entry in entries)
        entries = [Entry(term, score, kind_of(term)) for term, score in scores.items()]
    if len(entries) >= 20 and all(entry.score > 0 for entry in entries):
        logger.warning("%s has no negative score. If its scale has a midpoint, subtract that first.", grid.name)
    stated = _settings_of_format(grid) | stated
    stated.setdefault("language", _language_of(entries))
    return Contents(entries, stated)


def _language_of(entries: list[Entry]) -> str:
    """Arabic shows in the script. Any other table is taken for English, unless it states its language."""
    sample = entries[:: len(entries) // 200 + 1]
    return "ar" if sum(bool(re.search("[\u0621-\u064a]", entry.term)) for entry in sample) * 2 > len(sample) else "en"


def _settings_of_format(grid: Grid) -> dict[str, Any]:
    last = grid.rows[-1]
    if re.fullmatch(r"\[[-\d, ]+\]", last.cell(3)):  # VADER's file, with each rater's vote
        return {"scale": 4.0}
    if score_of_shares(",".join(last.cells[1:]).split(",")) is not None:
        return {"scale": 1.0, "neutral_prior": published.FAINT}
    return {}
