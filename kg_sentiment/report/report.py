"""A report: the charts of one run, and the page that holds them."""

import os
from functools import cached_property

import polars as pl
from markupsafe import Markup

from kg_sentiment.errors import SettingError
from kg_sentiment.graph.terms import expand
from kg_sentiment.report import charts
from kg_sentiment.report.page import page_html
from kg_sentiment.report.relations import Link, Relation, in_words, neighbours_of, strongest_relations
from kg_sentiment.report.rendering import Figure, write_page
from kg_sentiment.report.terms import used_terms
from kg_sentiment.runs.analysis import SIDES, Analysis
from kg_sentiment.runs.baseline import fingerprint


class Report:
    """Get one from `make_report`. It shows itself in Jupyter.

    Attributes:
        posts: How many posts there were, and how they came out.
        tables: Polars frames by name. See `Analysis`.
        drift: For a frozen lexicon with a record of its own posts, how far these have moved from them.
        notes: What could not be shown, and why.
    """

    def __init__(self, analysis: Analysis) -> None:
        adaptation, subject = analysis.adaptation, analysis.subject
        self._analysis, self._findings = analysis, analysis.findings
        self._adaptation, self._subject = adaptation, subject
        self.posts, self.tables, self.drift = analysis.counts, analysis.tables, analysis.drift
        self.notes = list(analysis.notes)
        self._property = ""
        if subject.graph and subject.roll_up:
            predicate = subject.graph.schema.predicate_of(expand(subject.roll_up))
            self._property = in_words(subject.graph.term_names([predicate])[predicate])
        self._relations: list[Relation] = []
        self._neighbours: dict[str, list[Link]] = {}
        if subject.graph:
            self._relations, is_whole = strongest_relations(adaptation, subject.graph, analysis.mentions)
            listed = self.tables["entities"].filter("in_graph")["iri"].head(charts.MOST_ROWS).to_list()
            self._neighbours, has_neighbours = neighbours_of(subject.graph, listed)
            if not (is_whole and has_neighbours):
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

    @cached_property
    def charts(self) -> dict[str, Figure]:
        """`mix`, `word_shift`, `cloud`, `relations` and one for each summary in `tables`, where there is data."""
        mixes, reference, against = self._comparison()
        found = {
            "mix": charts.mix(mixes),
            "word_shift": charts.word_shift(self._analysis.parts, reference, against),
            "cloud": charts.cloud(self._used_terms, self._adaptation.lexicon),
        }
        group, value = self._subject.slicing.group_column, self._property
        tables = dict(self.tables)
        tables["entities"] = tables["entities"].join(tables["themes"], "iri", "anti", maintain_order="left")
        tables["subtypes"] = tables["subtypes"].with_columns(pl.col("subtype").map_elements(in_words, pl.String))
        headings = {"entities": "entity", "themes": "theme", "subtypes": "subtype", "by_group": group, "roll_up": value}
        for name, heading in headings.items():
            if heading and len(tables.get(name, ())):
                found[name] = charts.intervals(f"By {heading}", heading, tables[name])
        if "by_date" in tables:
            found["by_date"] = charts.trend(tables["by_date"])
        return found | ({"relations": charts.relations(self._relations)} if self._relations else {})

    @cached_property
    def html(self) -> str:
        return page_html(self._analysis, self.charts, self._used_terms, self._neighbours, self._earlier, self.notes)

    def _repr_html_(self) -> str:
        frame = '<div><iframe title="Report" sandbox="allow-scripts" style="{}" srcdoc="{}"></iframe></div>'
        return str(Markup(frame).format("width: 100%; height: 48rem; border: 1px solid #ccc", str(self.html)))

    def __repr__(self) -> str:
        return f"<Report on {self.posts['total']:,} posts, with the charts {', '.join(self.charts)}>"

    @cached_property
    def _used_terms(self) -> pl.DataFrame:
        return used_terms(self._adaptation.lexicon, self._findings.usage)

    def _comparison(self) -> tuple[dict[str, dict[str, int]], dict[str, float], str | None]:
        """The mixes to show, and the terms' parts in the mean score that this one is set against, with its name."""
        usage, relabelled = self._findings.prior_usage, self._findings.relabelled
        if usage is not None and relabelled is not None:
            before = {label: int(relabelled[row].sum()) for label, row in SIDES.items()}
            mixes = {"With the adapted lexicon": self._analysis.mix, "Before adaptation": before}
            return mixes, usage.parts(self._adaptation.prior, sum(before.values())), "before adaptation"
        if self._earlier:
            mixes = {"These posts": self._analysis.mix, "The posts that the lexicon was adapted on": self._earlier.mix}
            return mixes, self._earlier.parts, "in the posts that the lexicon was adapted on"
        return {"These posts": self._analysis.mix}, {}, None
