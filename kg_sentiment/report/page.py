"""The report's page: all its parts, within a size that can be sent by mail."""

from typing import Any

import numpy as np
import polars as pl
from markupsafe import Markup

from kg_sentiment import __version__
from kg_sentiment.entities.crosstabs import read_theme_parts
from kg_sentiment.entities.figures import sentiment_by
from kg_sentiment.lexicon import Reading
from kg_sentiment.report import charts
from kg_sentiment.report.circles import Circle, frame_of
from kg_sentiment.report.profiles import Profiles
from kg_sentiment.report.relations import Link
from kg_sentiment.report.rendering import Figure, document, macro
from kg_sentiment.report.terms import highlights, listed_terms, term_rows
from kg_sentiment.runs.analysis import Analysis
from kg_sentiment.runs.baseline import Baseline, unlisted_words
from kg_sentiment.text.compiled import text_keys

MOST_BYTES = 4_900_000
_PROFILE_BYTES = 2_000_000
_SCRIPTS = ("page.js", "terms.js", "profiles.js")
_TERM_ROWS = Markup("<!--terms-->")  # users' text is escaped, so it cannot spell this
_GROUP_WORDS, _UNLINKED_NAMES, _CHANGES_SHOWN = 16, 8, 3


def page_html(
    analysis: Analysis,
    figures: dict[str, Figure],
    used_terms: pl.DataFrame,
    neighbours: dict[str, list[Link]],
    earlier: Baseline | None,
    notes: list[str],
) -> str:
    adaptation, findings, tables = analysis.adaptation, analysis.findings, analysis.tables
    lexicon, changes, relabelled = adaptation.lexicon, adaptation.changes, findings.relabelled
    sample = lexicon.read(lexicon.tokenize(findings.sample.texts))
    terms = listed_terms(changes, used_terms)
    parts: dict[str, Any] = {
        "subject": analysis.subject,
        "version": __version__,
        "options": adaptation.options,
        "is_frozen": analysis.is_frozen,
        "posts": analysis.counts,
        "mix": analysis.mix,
        "scored": len(analysis.posts),
        "overall": sentiment_by(analysis.posts.with_columns(all=0), "all").row(0, named=True),
        "dated": int(tables["by_date"]["posts"].sum()) if "by_date" in tables else None,
        "moves": _moves(tables["by_date"]) if "change" in tables.get("by_date", ()) else [],
        "earlier_net": earlier and charts.net_of(earlier.mix),
        "drift": analysis.drift,
        "unlisted": unlisted_words(findings.words.total(), lexicon) if analysis.is_frozen else [],
        "notes": notes,
        "charts": figures,
        "profiles": _profiles(analysis, sample, neighbours),
        "unlinked": adaptation.linked.unlinked["name", "mentions"].rows()[:_UNLINKED_NAMES],
        "changed": len(changes),
        "rules": changes["rule"].value_counts().sort("count", "rule", descending=[True, False]).rows(),
        "highlights": highlights(terms, adaptation),
        "relabelled": 0 if relabelled is None else int(relabelled.sum() - relabelled.trace()),
        "group_words": _group_words(analysis, sample),
        "term_rows": _TERM_ROWS,
        "all_terms": len(changes) + len(used_terms.join(changes, "term", "anti")),
        "blank_circle": charts.circle("", Circle([(0, 0)], [(0, 0, 0, "")], (0, 0)), frame_of(adaptation)).body,
    }
    page = document(f"Sentiment in {analysis.subject.title}", macro("page", "page", parts), _SCRIPTS)
    # The terms take the room that is left.
    rows = term_rows(adaptation, sample, terms, MOST_BYTES - len(page.encode(errors="replace")))
    return page.replace(_TERM_ROWS, rows)


def _profiles(analysis: Analysis, sample: Reading, neighbours: dict[str, list[Link]]) -> list[dict[str, Any]]:
    """The profiles of the listed entities and themes: those with the most posts, as far as they fit."""
    profiles = Profiles(analysis, sample, neighbours)
    listed = (table.head(charts.MOST_ROWS) for table in (analysis.crossed.entities, analysis.crossed.themes))
    rows = pl.concat(table.with_columns(is_theme=kind > 0) for kind, table in enumerate(listed))
    found, size = [], 0
    for row in rows.sort("posts", descending=True, maintain_order=True).iter_rows(named=True):
        html = profiles.html(row, row["is_theme"])
        if (size := size + len(html.encode(errors="replace"))) > _PROFILE_BYTES:
            break
        found.append(row | {"html": html})
    return found


def _moves(by_date: pl.DataFrame) -> list[dict[str, Any]]:
    """In order of time: the largest changes that are more than chance, and those flagged for their mix of entities."""
    margin = (pl.col("net_high") - pl.col("net_low")) / 2
    is_clear = pl.col("change").abs() > (margin**2 + margin.shift() ** 2).sqrt()
    rows = by_date.with_columns(name=charts.period_name(by_date.columns[0]), is_clear=is_clear.fill_null(False))
    flagged = pl.when(pl.col("mix_entity").is_not_null()).then("mix_effect")
    sizes = (pl.when("is_clear").then("change"), flagged)
    is_shown = pl.any_horizontal(size.abs().rank("ordinal", descending=True) <= _CHANGES_SHOWN for size in sizes)
    shown = rows.filter(is_shown).to_dicts()
    return [row | {"themes": read_theme_parts(row["change_themes"])} for row in shown]


def _group_words(analysis: Analysis, sample: Reading) -> Markup | None:
    """The net sentiment of the sampled posts that hold each word for a group of people, below that of all of them."""
    words, corpus = analysis.adaptation.group_words["term"].head(_GROUP_WORDS).to_list(), sample.corpus
    if not words:
        return None
    columns = {"fingerprint": corpus.fingerprints(), "sentiment_score": sample.scores, "side": sample.classes}
    posts = pl.DataFrame(columns)
    keys = corpus.vocabulary.keys[corpus.ids]
    holding = {word: corpus.posts[keys == key] for word, key in zip(words, text_keys(words), strict=True)}
    sets = {"All posts": corpus.posts, **holding}
    rows = pl.concat(posts[np.unique(places)].with_columns(word=pl.lit(word)) for word, places in sets.items())
    table = sentiment_by(rows, "word").sort("posts", "word", descending=[True, False])
    return charts.intervals("", "posts with the word", table).body
