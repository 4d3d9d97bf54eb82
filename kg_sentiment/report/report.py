"""A report: the tables and charts of one scoring pass, and the page that holds them."""

import logging
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl
from markupsafe import Markup

from kg_sentiment import __version__
from kg_sentiment.adapt.pipeline import Adaptation
from kg_sentiment.entities import by_property, by_subtype
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.graph import Graph, local_name
from kg_sentiment.report import charts
from kg_sentiment.report.baseline import Baseline, Drift, fingerprint, unlisted_words
from kg_sentiment.report.circles import Circle, frame_of
from kg_sentiment.report.findings import MOST_TERMS, Findings
from kg_sentiment.report.relations import Relation, in_words, strongest_relations
from kg_sentiment.report.rendering import Figure, document, macro, write_page
from kg_sentiment.report.slices import Slicing, by_date, by_group, net_interval
from kg_sentiment.report.terms import highlights, term_rows, used_terms

logger = logging.getLogger(__name__)

TABLES = ("entities", "subtypes", "roll_up", "by_date", "by_group")
_LABELS = {"negative": -1, "neutral": 0, "positive": 1}
_GROUP_WORDS, _UNLINKED_NAMES = 16, 8


@dataclass(frozen=True)
class Subject:
    """What a report is about, beside the posts and the adaptation."""

    title: str
    lexicon_source: str | None  # as it was named; None for one made in Python
    slicing: Slicing
    graph: Graph | None = None
    roll_up: str | None = None  # a property of the graph
    baseline: Baseline | None = None  # of a frozen lexicon

    @property
    def lexicon_name(self) -> str | None:
        """Without the folders above it, since a page may be passed on."""
        if self.lexicon_source is None:
            return None
        path = Path(self.lexicon_source).absolute()
        return path.parent.name if path.name == "lexicon.tsv" else path.name


class Report:
    """Get one from `make_report`. It shows itself in Jupyter.

    Attributes:
        posts: How many posts there were, and how they came out.
        tables: Polars frames by name. Those of `TABLES` that apply.
        drift: For a frozen lexicon with a record of its own posts, how far these have moved from them.
        notes: What could not be shown, and why.
    """

    def __init__(self, adaptation: Adaptation, findings: Findings, subject: Subject) -> None:
        self._adaptation, self._findings, self._subject = adaptation, findings, subject
        self.posts = findings.totals.summary()
        if self.posts["empty"] == self.posts["total"]:
            raise InputError(f"Every post in {subject.title} is empty. Check that the text column is the right one.")
        self._mix = {label: self.posts[label] for label in _LABELS}
        self._parts = findings.usage.parts(adaptation.lexicon, sum(self._mix.values()))
        self._is_frozen = adaptation.options.method == "none"
        self.notes: list[str] = []
        self.tables = self._entity_tables() | self._slice_tables()
        self.drift = Drift.of(findings.words.total(), subject.baseline) if subject.baseline else None
        self._relations: list[Relation] = []
        if subject.graph and findings.pairs:
            self._relations, is_whole = strongest_relations(adaptation, subject.graph, findings.pairs.total())
            if not is_whole:
                self.notes.append("The graph did not answer every question, so some relations are not shown.")
        if subject.baseline and subject.baseline.lexicon != fingerprint(adaptation.lexicon):
            self.notes.append("The lexicon was edited after it was adapted, so the mood then and now is not compared.")
            self._earlier = None
        else:
            self._earlier = subject.baseline

    def chart(self, name: str) -> Figure:
        """One of `charts`, on its own."""
        if name not in self.charts:
            raise SettingError(f"This report has no chart {name!r}. It has {', '.join(self.charts)}.")
        return self.charts[name]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report as one HTML file that works offline."""
        write_page(self.html, path)

    def baseline(self) -> Baseline | None:
        """What a later report on this lexicon is compared with. A frozen lexicon keeps the one that it came with."""
        if self._is_frozen:
            return self._subject.baseline
        return Baseline.of(self._adaptation.lexicon, self._mix, self._parts, self._findings.words.total())

    @cached_property
    def charts(self) -> dict[str, Figure]:
        """`mix`, `word_shift`, `cloud`, `relations` and one for each of `tables`, as far as there is data for them."""
        mixes, reference, against = self._comparison()
        found = {
            "mix": charts.mix(mixes),
            "word_shift": charts.word_shift(self._parts, reference, against),
            "cloud": charts.cloud(self._used_terms, self._adaptation.lexicon),
        }
        group, value = self._subject.slicing.group_column, in_words(local_name(self._subject.roll_up or ""))
        for name, table in self.tables.items():
            if name == "subtypes":
                table = table.with_columns(subtype=pl.Series(map(in_words, table["subtype"]), dtype=pl.String))
            heading = {"entities": "entity", "subtypes": "subtype", "by_group": group, "roll_up": value}.get(name)
            if len(table):
                found[name] = charts.intervals(f"By {heading}", heading, table) if heading else charts.trend(table)
        return found | ({"relations": charts.relations(self._relations)} if self._relations else {})

    @cached_property
    def html(self) -> str:
        adaptation, findings, changes = self._adaptation, self._findings, self._adaptation.changes
        terms = changes.head(MOST_TERMS) if len(changes) else self._used_terms
        rows, shown = term_rows(adaptation, findings, terms)
        frame, relabelled = frame_of(adaptation), findings.relabelled
        dated = int(self.tables["by_date"]["posts"].sum()) if "by_date" in self.tables else None
        page: dict[str, Any] = {
            "subject": self._subject,
            "version": __version__,
            "options": adaptation.options,
            "is_frozen": self._is_frozen,
            "posts": self.posts,
            "scored": sum(self._mix.values()),
            "dated": dated,
            "net": charts.net_of(self._mix),
            "interval": net_interval(self._mix),
            "earlier_net": self._earlier and charts.net_of(self._earlier.mix),
            "drift": self.drift,
            "unlisted": unlisted_words(findings.words.total(), adaptation.lexicon) if self._is_frozen else [],
            "notes": self.notes,
            "charts": self.charts,
            "has_links": adaptation.links is not None,
            "unlinked": adaptation.links.unlinked["name", "mentions"].rows()[:_UNLINKED_NAMES]
            if adaptation.links
            else [],
            "changed": len(changes),
            "rules": changes["rule"].value_counts().sort("count", "rule", descending=[True, False]).rows(),
            "highlights": highlights(terms.head(shown), adaptation.lexicon) if len(changes) else [],
            "relabelled": 0 if relabelled is None else int(relabelled.sum() - relabelled.trace()),
            "group_words": adaptation.group_words.head(_GROUP_WORDS).sort("context", "term").rows(),
            "terms": {"rows": rows, "shown": shown, "total": len(changes) or len(terms)},
            "blank_circle": charts.circle("", Circle([(0, 0)], [(0, 0, 0, "")], (0, 0)), frame).body,
        }
        return document(f"Sentiment in {self._subject.title}", macro("page", "page", page), "terms.js")

    def _repr_html_(self) -> str:
        frame = '<div><iframe title="Report" sandbox="allow-scripts" style="{}" srcdoc="{}"></iframe></div>'
        return str(Markup(frame).format("width: 100%; height: 48rem; border: 1px solid #ccc", str(self.html)))

    def __repr__(self) -> str:
        return f"<Report on {self.posts['total']:,} posts, with the charts {', '.join(self.charts)}>"

    @cached_property
    def _used_terms(self) -> pl.DataFrame:
        return used_terms(self._adaptation, self._findings)

    def _entity_tables(self) -> dict[str, pl.DataFrame]:
        if self._findings.entities is None:
            return {}
        entities = self._adaptation.entity_table(self._findings.entities)
        tables = {"entities": entities, "subtypes": by_subtype(entities)}
        if predicate := self._subject.roll_up:
            tables["roll_up"] = by_property(entities, self._subject.graph, predicate)
            if tables["roll_up"].is_empty():
                self._warn(f"No entity in these posts has the property {predicate}, so there is no roll-up by it.")
        return tables

    def _slice_tables(self) -> dict[str, pl.DataFrame]:
        tables, slicing = {}, self._subject.slicing
        if self._findings.dates:
            try:
                tables["by_date"] = by_date(self._findings.dates, slicing.date_order)
            except InputError as error:  # it is known only now, and the scores are worth having without it
                self._warn(f"There is no trend by the column {slicing.date_column!r}. {error}")
        if self._findings.groups:
            tables["by_group"] = by_group(self._findings.groups)
        return tables

    def _warn(self, note: str) -> None:
        logger.warning(note)
        self.notes.append(note)

    def _comparison(self) -> tuple[dict[str, dict[str, int]], dict[str, float], str | None]:
        """The mixes to show, and the terms' parts in the mean score that this one is set against, with its name."""
        usage, relabelled = self._findings.prior_usage, self._findings.relabelled
        if usage is not None and relabelled is not None:
            before = {label: int(relabelled[row].sum()) for label, row in _LABELS.items()}
            mixes = {"With the adapted lexicon": self._mix, "Before adaptation": before}
            return mixes, usage.parts(self._adaptation.prior, sum(before.values())), "before adaptation"
        if self._earlier:
            mixes = {"These posts": self._mix, "The posts that the lexicon was adapted on": self._earlier.mix}
            return mixes, self._earlier.parts, "in the posts that the lexicon was adapted on"
        return {"These posts": self._mix}, {}, None
