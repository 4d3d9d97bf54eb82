"""The entities that each name may stand for, and the evidence from the graph and the corpus for each."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from kg_sentiment.graph import Classification, Classifier, Graph
from kg_sentiment.linking.entities import labels_of
from kg_sentiment.linking.model import Model, usual_confidences
from kg_sentiment.linking.spellings import (
    Route,
    completed_spellings,
    longer_spellings,
    short_forms,
    spellings,
    title_case,
)
from kg_sentiment.linking.words import PLAIN_BELOW, is_common_noun
from kg_sentiment.text import ENGLISH, Language

_SURE = 0.5  # from this confidence, an entity counts as named by the corpus
_PLAUSIBLE = 0.02
_MOST_REGIONS, _MOST_PAIRS = 4, 10_000
_PROBES, _USUAL_HITS = 200, 30
_ENTITY_COLUMNS = {"iri": pl.String, "label": pl.String, "degree": pl.Int64, "family": pl.String, "is_name": pl.Boolean}


class CandidateGenerator:
    """Asks the graph which entities the names may stand for.

    A first round takes the names as they are. Entities that it is sure of then lend their short forms to other names
    ("Trump", once the corpus says "Donald Trump"), and speak for the candidates that the graph ties to them.
    """

    def __init__(self, graph: Graph, model: Model, names: pl.DataFrame, language: Language) -> None:
        self._graph, self._model, self._language = graph, model, language
        self._names = names.with_columns(title=title_case(pl.col("lower_text"), language))
        self.classified: dict[str, Classification] = {}
        self.labels: dict[str, str] = {}
        self._entities = pl.DataFrame(schema=_ENTITY_COLUMNS)

    def generate(self, pairs: pl.DataFrame, pinned: Mapping[str, int]) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A row for each name and candidate, sorted so, with its evidence; and the candidates that a triple joins."""
        graph, model, names = self._graph, self._model, self._names
        self._classifier = Classifier(graph)
        probed = graph.candidates(_probes())
        # In an encyclopedia many everyday words name something, and only popularity tells a match from chance. In a
        # graph about one topic every degree is low, and yet a match is seldom chance.
        self._sparseness = math.log(_USUAL_HITS / (len(probed) + 0.5))
        lists_namesakes = sum(found[-1].match == "disambiguation" for found in probed.values()) > _PROBES / 20

        routes = self._look_up(spellings(names, self._language))
        self._learn([*routes["iri"].unique().to_list(), *pinned])
        rows = self._rows(routes)
        sure = rows.filter(usual_confidences(model, rows) >= _SURE).select("iri", "name", "count")
        pins = pl.DataFrame({"iri": list(pinned), "name": None, "count": list(pinned.values())}, sure.schema)
        sure = pl.concat([sure, pins])
        named = sure.group_by("iri").agg(support=pl.col("count").sum()).join(self._entities, "iri")

        further = [completed_spellings(names, pairs)]
        if not lists_namesakes:
            further.append(longer_spellings(names, self._regions(named), sure["name"]))
        longer = self._look_up(pl.concat(further))
        self._learn(longer["iri"].unique().to_list())
        borrowed = short_forms(named).join(names.select("name", "squashed"), "squashed").select(routes.columns)
        rows = self._rows(pl.concat([routes, longer, borrowed]))
        own = pl.col("own").fill_null(0)
        rows = (
            rows.join(named.select("iri", "support"), "iri", "left", maintain_order="left", suffix="_all")
            .join(sure.rename({"count": "own"}), ["iri", "name"], "left", maintain_order="left")
            .with_columns(support=pl.col("support_all").fill_null(0) - own)
        )
        return self._with_ties(rows, usual_confidences(model, rows), pairs)

    def _look_up(self, spelled: pl.DataFrame) -> pl.DataFrame:
        found = self._graph.candidates(spelled["spelling"].unique(maintain_order=True).to_list())
        candidates = [candidate for listed in found.values() for candidate in listed]
        columns = {
            "spelling": [spelling for spelling, listed in found.items() for _ in listed],
            "iri": [iri for iri, _ in candidates],
            "match": [match for _, match in candidates],
        }
        hits = spelled.join(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)), "spelling")
        # A guess at the spelling, on top of a disambiguation page, is one guess too many.
        hits = hits.filter((pl.col("route") == Route.LABEL) | (pl.col("match") != "disambiguation"))
        return hits.select("name", "iri", route=pl.max_horizontal("route", (pl.col("match") != "label").cast(pl.UInt8)))

    def _learn(self, iris: Iterable[str]) -> None:
        new = sorted(set(iris).difference(self.classified))
        self.labels |= labels_of(self._graph, new)
        self.classified |= self._classifier.classify({iri: is_common_noun(self.labels[iri]) for iri in new})
        typings = [self.classified[iri] for iri in new]
        columns = (
            new,
            [self.labels[iri] for iri in new],
            list(self._graph.degrees(new).values()),
            # Bands are named as works are: after anything.
            ["Work" if typing.is_band else typing.family for typing in typings],
            [typing.is_name for typing in typings],
        )
        self._entities = pl.concat(
            [self._entities, pl.DataFrame(dict(zip(_ENTITY_COLUMNS, columns, strict=True)), _ENTITY_COLUMNS)]
        )

    def _rows(self, routes: pl.DataFrame) -> pl.DataFrame:
        """Of several routes to an entity, a known abbreviation counts, else the most direct."""
        is_known = pl.col("route") == Route.ABBREVIATION
        return (
            routes.group_by("name", "iri")
            .agg(
                pl.when(is_known.any()).then(pl.col("route").filter(is_known).first()).otherwise(pl.col("route").min())
            )
            .join(self._entities, "iri")
            .join(self._names, "name")
            .with_columns(
                popularity=pl.col("degree").log1p() + self._sparseness, sparseness=self._sparseness, support=0, ties=0
            )
            .sort("name", "iri")
        )

    def _regions(self, named: pl.DataFrame) -> list[str]:
        """The labels of the best-known places that the corpus speaks of most."""
        places = named.filter(pl.col("family") == "Place", pl.col("support") > 1)
        places = places.sort(pl.col("support") * pl.col("degree").log1p(), "iri", descending=True)
        labels = [
            label for iri, label in places.select("iri", "label").head(50).iter_rows() if self.classified[iri].is_region
        ]
        return labels[:_MOST_REGIONS]

    def _with_ties(
        self, rows: pl.DataFrame, confidences: np.ndarray, pairs: pl.DataFrame
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Ask which doubtful candidates the graph joins to the entities that are named beside them."""
        rated = rows.select("key", "iri", confidence=confidences).filter(pl.col("confidence") >= _PLAUSIBLE)
        doubtful = rated.filter(pl.col("confidence") < 0.9).select(left="key", iri="iri")
        likely = rated.filter(pl.col("confidence") >= _SURE / 2).select(right="key", other="iri")
        pairs = pl.concat([pairs, pairs.select(left="right", right="left", count="count")])
        near = pairs.filter(pl.col("left") != pl.col("right")).join(doubtful, "left").join(likely, "right")
        asked = near.filter(pl.col("iri") != pl.col("other")).group_by("iri", "other").agg(pl.col("count").sum())
        asked = asked.top_k(_MOST_PAIRS, by=["count", "iri", "other"])
        either_way = sorted({(min(pair), max(pair)) for pair in asked.select("iri", "other").iter_rows()})
        joined = pl.DataFrame(self._graph.adjacent(either_way), {"iri": pl.String, "other": pl.String}, orient="row")
        ties = pl.concat([joined, joined.select(iri="other", other="iri")])
        counts = near.join(ties, ["iri", "other"]).group_by("iri", key="left").agg(ties=pl.col("other").n_unique())
        rows = rows.drop("ties").join(counts, ["key", "iri"], "left", maintain_order="left")
        return rows.with_columns(pl.col("ties").fill_null(0)), ties


def _probes() -> list[str]:
    """Everyday words of middling frequency, as titles."""
    words = ENGLISH
    plain = [
        word for word in words.words[500:4000] if word.isalpha() and (words.capitalised_share(word) or 0) < PLAIN_BELOW
    ]
    return [word.title() for word in plain[:: len(plain) // _PROBES][:_PROBES]]
