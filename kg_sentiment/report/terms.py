"""The rows of the report's searchable table, as JSON of a bounded size."""

import json
from typing import Any

import numpy as np
import polars as pl
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from kg_sentiment.adapt.pipeline import Adaptation
from kg_sentiment.graph import local_name
from kg_sentiment.lexicon import Kind, Lexicon
from kg_sentiment.report.circles import circles_of
from kg_sentiment.report.rendering import clipped
from kg_sentiment.runs.findings import MOST_TERMS, Findings

_MOST_CIRCLES, _MOST_BYTES = 600, 3_800_000
_HIGHLIGHTS = 7
_GRAMMAR_ZIPF = 6.2  # words as common as "you" and "with" tell a reader nothing of the topic
_CHANGE = (pl.col("new_score") - pl.col("old_score").fill_null(0)).abs()
_SHOWN = ("old_score", "new_score", "rule", "support", "context", "standard_error", "context_words", "reason")


def shown_as(term: str, kind: str) -> str:
    return f"[{local_name(term)}]" if kind == Kind.SUBTYPE else term


def circle_names(adaptation: Adaptation, terms: list[str]) -> list[str]:
    """The name under which each entry's circle is known: all spellings of an entity share that of its label."""
    labels = {entity.iri: entity.label for entity in adaptation.links.entities} if adaptation.links else {}
    entries = ((term, adaptation.lexicon.entry(term)) for term in terms)
    return [
        term if entry is None else labels.get(entry.details.get("iri", ""), shown_as(term, entry.kind))
        for term, entry in entries
    ]


def highlights(changes: pl.DataFrame, lexicon: Lexicon) -> list[dict[str, Any]]:
    """A few large changes of common terms, taken from each rule in turn, each with its `row` among the changes."""
    ranked = changes.with_row_index("row").head(_MOST_CIRCLES)
    ranked = ranked.sort(-_CHANGE * pl.col("support").log1p(), "row", nulls_last=True)
    is_slight = pl.max_horizontal(pl.col("old_score", "new_score").abs()) < lexicon.settings.scale / 8
    is_slight |= pl.Series([lexicon.language.zipf(term) > _GRAMMAR_ZIPF for term in ranked["term"]], dtype=pl.Boolean)
    ranked = ranked.with_columns(is_slight=is_slight, turn=pl.int_range(pl.len()).over("rule", is_slight))
    chosen = ranked.sort("is_slight", "turn", pl.col("rule") == "name", maintain_order=True).head(_HIGHLIGHTS)
    return [row | {"term": shown_as(row["term"], row["kind"])} for row in chosen.to_dicts()]


def used_terms(adaptation: Adaptation, findings: Findings) -> pl.DataFrame:
    """The scored terms that the posts use, with those that weigh most on top."""
    lexicon, usage = adaptation.lexicon, findings.usage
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


def term_rows(adaptation: Adaptation, findings: Findings, table: pl.DataFrame) -> tuple[Markup, int]:
    """The first rows of the changes or of `used_terms`, with examples and circles, and how many of them fit."""
    table = table.head(MOST_TERMS)
    terms = table["term"].to_list()
    positions = {entry.term: position for position, entry in enumerate(adaptation.lexicon)}
    examples = findings.examples.by_entry([positions.get(term, -1) for term in terms])
    names = circle_names(adaptation, terms[:_MOST_CIRCLES])
    circles = circles_of(adaptation, names)
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

    rows, size = [], 0
    for place, change in enumerate(table.iter_rows(named=True)):
        row: dict[str, Any] = {name: change[name] for name in _SHOWN if change.get(name) not in (None, "")}
        row |= {name: clipped(row[name], 400) for name in ("context_words", "reason") if name in row}
        row["term"] = clipped(shown_as(change["term"], change["kind"]))
        row["examples"] = examples[positions.get(change["term"], -1)]
        if place < len(names):
            row["circle"] = circles.get(names[place])
        written = htmlsafe_json_dumps(row, encode)
        if (size := size + len(written.encode(errors="replace"))) > _MOST_BYTES:
            break
        rows.append(written)
    return Markup(f"[{','.join(rows)}]"), len(rows)
