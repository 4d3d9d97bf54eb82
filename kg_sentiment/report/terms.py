"""The rows of the report's searchable table of terms, as JSON of a bounded size."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from kg_sentiment.adapt.changes import subtype_labels
from kg_sentiment.adapt.pipeline import Adaptation
from kg_sentiment.lexicon import Entry, Kind, Lexicon, Reading
from kg_sentiment.report.circles import circles_of
from kg_sentiment.report.examples import term_examples
from kg_sentiment.report.rendering import clipped
from kg_sentiment.runs.findings import Usage

MOST_TERMS = 2000
_HIGHLIGHTS, _HIGHLIGHTED_ROWS = 7, 600
_GRAMMAR_ZIPF = 6.2  # words as common as "you" and "with" tell a reader nothing of the topic
_SLIGHT = 1 / 8  # of the lexicon's scale
_CHANGE = (pl.col("new_score") - pl.col("old_score").fill_null(0)).abs()
_SHOWN = ("old_score", "new_score", "rule", "support", "context", "standard_error", "context_words", "reason")


def shown_terms(adaptation: Adaptation, terms: Iterable[str]) -> list[str]:
    """The terms as a reader knows them: a subtype's is its IRI."""
    labels = subtype_labels(adaptation.links.entities if adaptation.links else [])
    return [labels.get(term, term) for term in terms]


def is_telling(entry: Entry, lexicon: Lexicon) -> bool:
    """Whether a term is a clear opinion, and no word of grammar."""
    is_clear = abs(entry.score) >= _SLIGHT * lexicon.settings.scale and entry.kind is not Kind.NEGATOR
    return is_clear and lexicon.language.zipf(entry.term) <= _GRAMMAR_ZIPF


def circle_names(adaptation: Adaptation, terms: list[str]) -> list[str]:
    """The name under which each entry's circle is known: all spellings of an entity share that of its label."""
    labels = {entity.iri: entity.label for entity in adaptation.links.entities} if adaptation.links else {}
    entries = zip(map(adaptation.lexicon.entry, terms), shown_terms(adaptation, terms), strict=True)
    return [shown if entry is None else labels.get(entry.details.get("iri", ""), shown) for entry, shown in entries]


def highlights(changes: pl.DataFrame, adaptation: Adaptation) -> list[dict[str, Any]]:
    """A few large changes of common terms, taken from each rule in turn, each with its `row` among the changes."""
    lexicon = adaptation.lexicon
    ranked = changes.with_row_index("row").head(_HIGHLIGHTED_ROWS).drop_nulls("rule")
    ranked = ranked.sort(-_CHANGE * pl.col("support").log1p(), "row", nulls_last=True)
    is_slight = pl.max_horizontal(pl.col("old_score", "new_score").abs()) < _SLIGHT * lexicon.settings.scale
    is_slight |= pl.Series([lexicon.language.zipf(term) > _GRAMMAR_ZIPF for term in ranked["term"]], dtype=pl.Boolean)
    ranked = ranked.with_columns(is_slight=is_slight, turn=pl.int_range(pl.len()).over("rule", is_slight))
    chosen = ranked.sort("is_slight", "turn", pl.col("rule") == "name", maintain_order=True).head(_HIGHLIGHTS)
    return chosen.with_columns(term=pl.Series(shown_terms(adaptation, chosen["term"]), dtype=pl.String)).to_dicts()


def used_terms(lexicon: Lexicon, usage: Usage) -> pl.DataFrame:
    """The scored terms that the posts use, with those that weigh most on top."""
    used = np.flatnonzero(usage.contributions)
    entries = [lexicon.entries[entry] for entry in used.tolist()]
    table = pl.DataFrame(
        {
            "term": pl.Series([entry.term for entry in entries], dtype=pl.String),
            "kind": pl.Series([str(entry.kind) for entry in entries], dtype=pl.String),
            "new_score": lexicon.scores[used],
            "support": usage.uses[used],
        }
    )
    return table.sort(-pl.col("new_score").abs() * pl.col("support").sqrt(), "term")


def listed_terms(changes: pl.DataFrame, used: pl.DataFrame) -> pl.DataFrame:
    """The first of the changes, then of the unchanged `used_terms`, which get at least a quarter of the rows."""
    unchanged = used.join(changes, "term", "anti", maintain_order="left")
    changes = changes.head(MOST_TERMS - min(len(unchanged), MOST_TERMS // 4))
    return pl.concat([changes, unchanged], how="diagonal_relaxed").head(MOST_TERMS)


def term_rows(adaptation: Adaptation, sample: Reading, table: pl.DataFrame, most_bytes: int) -> Markup:
    """The rows of `listed_terms`, each with its examples and its circle, as far as they fit."""
    terms = table["term"].to_list()
    positions = {entry.term: position for position, entry in enumerate(adaptation.lexicon)}
    examples = term_examples(sample, [positions.get(term, -1) for term in terms])
    names = circle_names(adaptation, terms)
    circles = circles_of(adaptation, names)
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

    rows, size = [], 0
    for change, name, shown in zip(table.iter_rows(named=True), names, shown_terms(adaptation, terms), strict=True):
        row: dict[str, Any] = {column: change[column] for column in _SHOWN if change.get(column) not in (None, "")}
        row |= {column: clipped(row[column], 400) for column in ("context_words", "reason") if column in row}
        row["term"] = clipped(shown)
        row |= {"examples": examples[positions.get(change["term"], -1)], "circle": circles.get(name)}
        written = htmlsafe_json_dumps(row, encode)
        if (size := size + len(written.encode(errors="replace")) + 1) > most_bytes:
            break
        rows.append(written)
    return Markup(f"[{','.join(rows)}]")
