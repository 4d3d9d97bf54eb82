"""What the report says of one entity or theme: its figures, themes, trend, driving terms, posts and links."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from markupsafe import Markup
from scipy import sparse

from kg_sentiment.arrays import sample_keys
from kg_sentiment.entities.crosstabs import ALL_PEERS
from kg_sentiment.lexicon import Reading
from kg_sentiment.report import charts
from kg_sentiment.report.examples import Example, drawn
from kg_sentiment.report.relations import Link, in_words
from kg_sentiment.report.rendering import macro
from kg_sentiment.report.terms import is_telling
from kg_sentiment.runs.analysis import SIDES, Analysis

_CROSSED_ROWS, _GAP_THEMES, _DRIVING_TERMS, _SPELLINGS = 8, 3, 8, 8
_EXAMPLES_A_SIDE = 3
_FEWEST_POSTS = 20  # for a trend, and for a comparison with peers


@dataclass(frozen=True)
class Profiles:
    """`reading` is the lexicon's reading of the run's sample of posts, and `neighbours` is by IRI."""

    analysis: Analysis
    reading: Reading
    neighbours: dict[str, list[Link]]

    def html(self, row: dict[str, Any], is_theme: bool) -> Markup:
        """The profile of a row of the entities' or the themes' table."""
        iri, tables = row["iri"], self.analysis.tables
        cells = tables["entity_by_theme"].filter(pl.col("theme_iri" if is_theme else "iri") == iri)
        named = cells.filter(pl.col("theme_iri").is_not_null(), pl.col("posts") > 0)
        if is_theme:
            named = named.sort("posts", "iri", descending=[True, False])
        else:
            named = named.with_columns(label="theme", iri="theme_iri")
        dated = tables["entity_by_date"].filter(iri=iri).drop("label") if "entity_by_date" in tables else pl.DataFrame()
        sampled = self._sampled.filter(iri=iri)
        parts = {
            "row": row,
            "is_theme": is_theme,
            "subtypes": in_words(row["subtypes"]),
            "mix": charts.mix({"": {label: row[label] for label in SIDES}}).body,
            "crossed": charts.intervals("", "entity" if is_theme else "theme", named.head(_CROSSED_ROWS)).body
            if len(named)
            else None,
            "gap": None if is_theme or row["posts"] < _FEWEST_POSTS else _gap(row, cells),
            "trend": charts.trend(dated).body if len(dated) > 1 and row["posts"] >= _FEWEST_POSTS else None,
            "terms": self._driving_terms(sampled["place"].unique().to_numpy()),
            "examples": self._examples(sampled),
            "spellings": self._spellings.filter(iri=iri).head(_SPELLINGS).select("name", "len").rows(),
            "neighbours": self.neighbours.get(iri, []),
        }
        return macro("profile", "profile", parts)

    @cached_property
    def _shown(self) -> pl.DataFrame:
        iris = pl.concat([self.analysis.crossed.entities["iri"], self.analysis.crossed.themes["iri"]])
        return self.analysis.mentions.join(iris.to_frame(), "iri", "semi", maintain_order="left")

    @cached_property
    def _sampled(self) -> pl.DataFrame:
        """The mentions in the sample, each with the `place` of its post there."""
        posts = pl.DataFrame({"post": np.array(self.analysis.findings.sample.rows, int) + 1}).with_row_index("place")
        sampled = self._shown.join(posts, "post", maintain_order="left")
        return sampled.with_columns(key=sample_keys(sampled["fingerprint"].to_numpy()))

    @cached_property
    def _spellings(self) -> pl.DataFrame:
        counts = self._shown.group_by("iri", pl.col("name").str.replace_all(r"\s+", " ")).len()
        return counts.sort("len", "name", descending=[True, False])

    @cached_property
    def _contributions(self) -> sparse.csr_array:
        """The sample's posts by the lexicon's entries, for those that say something to a reader."""
        reading, lexicon = self.reading, self.analysis.adaptation.lexicon
        tokens = np.flatnonzero(reading.contributions)
        used = np.unique(reading.entries[tokens]).tolist()
        tokens = tokens[np.isin(reading.entries[tokens], [e for e in used if is_telling(lexicon.entries[e], lexicon)])]
        cells = (reading.corpus.posts[tokens], reading.entries[tokens])
        return sparse.csr_array((reading.contributions[tokens], cells), (len(reading.corpus), len(lexicon)))

    def _driving_terms(self, places: np.ndarray) -> dict[str, list[tuple[str, float]]]:
        """On each side, the terms that add most to the scores of these posts, with the share of them that use it."""
        own, entries = self._contributions[np.sort(places)], self.analysis.adaptation.lexicon.entries
        used, columns, posts = np.unique(own.indices, return_inverse=True, return_counts=True)
        totals, found = np.bincount(columns, own.data, len(used)), {}
        for side, sign in (("negative", -1), ("positive", 1)):
            largest = np.argsort(-sign * totals, kind="stable")[:_DRIVING_TERMS]
            found[side] = [(entries[used[t]].term, posts[t] / len(places)) for t in largest if sign * totals[t] > 0]
        return found

    def _examples(self, sampled: pl.DataFrame) -> list[tuple[Example, int]]:
        """A few posts of each label, the commonest label first, with their rows in `scores.csv`."""
        rows = drawn(sampled.with_columns(size=pl.len().over("side")), _EXAMPLES_A_SIDE, "side")
        rows = rows.sort("size", "side", descending=True, maintain_order=True)
        texts = self.reading.corpus.texts
        columns = rows.select("place", "start", "end", "side", "post").iter_rows()
        return [(Example.of(texts[place] or "", start, end, side), post) for place, start, end, side, post in columns]


def _gap(row: dict[str, Any], cells: pl.DataFrame) -> dict[str, Any] | None:
    """The entity's distance from its peers, and the themes with the largest parts in it."""
    if cells.is_empty() or (peer_net := cells["peer_net"][0]) is None:
        return None
    gap, peers = row["net_sentiment"] - peer_net, cells["peers"][0]
    along = (pl.col("gap_part") * np.sign(gap)).round(2)
    themes = cells.filter(pl.col("theme_iri").is_not_null(), along > 0).sort(-along, "theme").head(_GAP_THEMES)
    return {
        "peers": peers if peers == ALL_PEERS else f"the others of the type {in_words(peers)}",
        "peer_net": peer_net,
        "size": gap,
        "is_clear": not row["net_low"] <= peer_net <= row["net_high"],
        "themes": themes.select("theme", "theme_iri", "gap_part").rows(),
        "rest": gap - themes["gap_part"].sum(),
    }
