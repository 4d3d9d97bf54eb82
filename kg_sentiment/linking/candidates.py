"""The entities that each name may stand for, and the evidence from the graph and the corpus for each."""

import math
import re
from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl
from scipy import sparse

from kg_sentiment.graph import Classifier, Graph
from kg_sentiment.linking.coherence import Neighbourhoods, with_coherence, with_keyness, with_other_full_names
from kg_sentiment.linking.entities import labels_of
from kg_sentiment.linking.model import IS_ORDINARY, Model
from kg_sentiment.linking.spellings import (
    Route,
    analogous_spellings,
    by_route,
    completed_spellings,
    regional_spellings,
    short_forms,
    spellings,
    templated_spellings,
    with_spelling_columns,
)
from kg_sentiment.linking.words import PLAIN_BELOW, is_common_noun
from kg_sentiment.text import ENGLISH, Language

# Confidences: of an entity that shows what the corpus is about, that lends its short forms, and that is explored.
_SURE, _LENDING, _PLAUSIBLE = 0.5, 0.15, 0.03
_HOPELESS = 0.002
_MOST_REGIONS = 4
_MOST_BEHIND = 30  # a guess is dropped if another is so many times as popular
_MOST_GUESSES = 6  # candidates of one name that only a template, a disambiguation page or a neighbour suggests
# What is asked of the graph around the candidates, in neighbours: of one entity, of all, and those to be labelled.
_HUB_POPULARITY, _MOST_NEIGHBOURS, _MOST_LABELLED = 600, 50_000, 12_000
_PROBES, _USUAL_HITS = 200, 30
_PROBED_RANKS = slice(500, 4000)
_GUESSES = Route.LONGER | Route.ANALOGOUS | Route.COMPLETED
_ROUTE_COLUMNS = {"name": pl.UInt32, "iri": pl.String, "routes": pl.UInt32}
_ENTITY_COLUMNS = {
    "iri": pl.String, "label": pl.String, "degree": pl.Int64, "family": pl.String, "is_name": pl.Boolean,
    "is_region": pl.Boolean, "subtype": pl.String, "subtype_word": pl.String, "is_common_noun": pl.Boolean,
    "is_disputed": pl.Boolean,
}  # fmt: skip


class CandidateGenerator:
    """Asks the graph which entities the names may stand for.

    A first round takes the names as they are, and within common frames of labels. Entities that it is sure of then
    lend their short forms to other names ("Trump", once the corpus says "Donald Trump"), and so do their neighbours in
    the graph. After each round, every candidate is weighed against what the other names now seem to be.

    Args:
        names: From `judged_names`.
        pairs: The `count` of each `left` and `right` key that stand near each other.
        pinned: The entities that the user has given for some of the names, by key.
    """

    def __init__(
        self,
        graph: Graph,
        classifier: Classifier,
        model: Model,
        language: Language,
        names: pl.DataFrame,
        pairs: pl.DataFrame,
        pinned: Mapping[int, str],
    ) -> None:
        self._graph, self._classifier, self._model, self._language = graph, classifier, model, language
        self._names, self._pairs = with_spelling_columns(names, language), pairs
        pins = pl.DataFrame({"key": list(pinned), "iri": list(pinned.values())}, {"key": pl.UInt64, "iri": pl.String})
        self._pins = pins.join(names, "key").select("name", "iri", routes=pl.lit(Route.ACCOUNT.value, pl.UInt32))
        self._entities = pl.DataFrame(schema=_ENTITY_COLUMNS)
        self._popularity: dict[str, int] = {}
        self._neighbours: dict[str, tuple[str, ...]] = {}

    def generate(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A row for each name and candidate, sorted so, with its evidence; and the candidates that a triple joins."""
        graph, language, names = self._graph, self._language, self._names
        spelled = pl.concat(
            [spellings(names, language), templated_spellings(names), *completed_spellings(names, self._pairs)]
        )
        self._sparseness, self._near = _sparseness(graph), self._near_names()

        routes = pl.concat([self._look_up(spelled), self._identified(), self._pins])
        rows, _ = self._weighed(routes, rounds=1)
        sure = rows.filter(pl.col("confidence") >= _SURE).group_by("iri").agg(uses=pl.sum("count"))
        sure = sure.join(self._entities, "iri")
        unsettled = names.join(
            rows.filter(pl.col("confidence") >= _SURE, by_route(Route.LABEL), "is_name"), "name", "anti"
        )
        further = pl.concat([*regional_spellings(unsettled, _regions(sure)), *analogous_spellings(unsettled, sure)])
        # Nothing that is still to come can lift a rare name's hopeless candidate.
        routes = routes.join(
            rows.filter((pl.col("confidence") >= _HOPELESS) | (pl.col("count") > 2)), ["name", "iri"], "semi"
        )
        lent = short_forms(rows.filter(pl.col("confidence") >= _LENDING).unique("iri"), names)
        routes = pl.concat([routes, self._look_up(further), lent, self._explore(rows)])
        rows, related = self._weighed(routes, rounds=2)

        iris = self._entities["iri"]
        left, right = related.adjacency.nonzero()
        return rows, pl.DataFrame({"iri": iris.gather(left), "other": iris.gather(right)})

    def _look_up(self, spelled: pl.DataFrame) -> pl.DataFrame:
        found = self._graph.candidates(spelled["spelling"].unique().sort().to_list())
        hits = [(spelling, *candidate) for spelling, listed in found.items() for candidate in listed]
        rows = spelled.join(
            pl.DataFrame(hits, dict.fromkeys(("spelling", "iri", "match"), pl.String), orient="row"), "spelling"
        )
        match, is_as_written = pl.col("match"), by_route(Route.LABEL)
        by_match = {"label": Route.LABEL, "alias": Route.ALIAS, "redirect": Route.ALIAS, "disambiguation": Route.LONGER}
        routes = pl.when(is_as_written).then(
            match.replace_strict({key: route.value for key, route in by_match.items()}, return_dtype=pl.UInt32)
        )
        # A guess at the spelling, on top of a disambiguation page, is one guess too many.
        return rows.filter(is_as_written | (match != "disambiguation")).select(
            "name", "iri", routes=routes.otherwise("routes")
        )

    def _identified(self) -> pl.DataFrame:
        """What the graph's own identifiers name."""
        bare = pl.col("usual").str.strip_chars_start("@$")
        is_code = (
            (2 * pl.col("acronyms") > pl.col("count")) & pl.col("letters").is_between(2, 4) & (pl.col("words") == 1)
        )
        found = []
        for kind, route, chosen, values in (
            (
                "handle",
                Route.ACCOUNT,
                pl.col("is_handle"),
                [bare, bare.str.to_lowercase(), pl.col("written").str.slice(1)],
            ),
            ("ticker", Route.ACCOUNT, pl.col("is_cashtag"), [bare.str.to_uppercase()]),
            ("code", Route.CODE, is_code, [bare.str.to_uppercase()]),
        ):
            asked = pl.concat(self._names.filter(chosen).select("name", value=value) for value in values)
            named = self._graph.identified(kind, asked["value"].unique().sort().to_list())
            held = asked.filter(pl.col("value").is_in(list(named)))
            found += [(name, iri, route.value) for name, value in held.iter_rows() for iri in named[value]]
        return pl.DataFrame(found, _ROUTE_COLUMNS, orient="row")

    def _explore(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Fetch the neighbours of the likeliest candidates, and let those neighbours lend their short forms."""
        rows = rows.filter(
            pl.col("confidence") >= _PLAUSIBLE, pl.col("degree").is_between(1, _HUB_POPULARITY), "is_name"
        )
        worth = (pl.col("confidence") * pl.col("count")).sum().round(3)
        ranked = rows.group_by("iri").agg(pl.first("degree"), worth=worth)
        ranked = ranked.sort(pl.col("worth") / pl.col("degree").sqrt(), "iri", descending=True)
        ranked = ranked.filter(pl.col("degree").cum_sum() <= _MOST_NEIGHBOURS)
        self._neighbours = self._graph.neighbours(ranked["iri"].to_list())

        lists = pl.Series([list(self._neighbours[iri]) for iri in ranked["iri"]], dtype=pl.List(pl.String))
        around = (
            ranked.select(iri=lists, worth=pl.col("worth").sqrt() / pl.col("degree").log1p())
            .explode("iri")
            .drop_nulls()
        )
        around = around.group_by("iri").agg(pl.sum("worth").round(6)).top_k(_MOST_LABELLED, by=["worth", "iri"])
        labels = self._graph.labels(around["iri"].sort().to_list())
        around = around.with_columns(label=pl.col("iri").replace_strict(labels, default=None, return_dtype=pl.String))
        lent = short_forms(
            around.drop_nulls(),
            self._names.filter(pl.col("is_short_name") | pl.col("is_sign") | (pl.col("lone_capitals") > 0)),
        )
        lent = lent.join(around, "iri").sort("worth", "iri", descending=True)
        return lent.group_by("name").head(_MOST_GUESSES).select(list(_ROUTE_COLUMNS))

    def _weighed(self, routes: pl.DataFrame, rounds: int) -> tuple[pl.DataFrame, Neighbourhoods]:
        """The candidates with their evidence and `confidence`, after so many rounds of weighing them together."""
        routes = self._without_obscure_guesses(routes.group_by("name", "iri").agg(pl.col("routes").bitwise_or()))
        self._learn(routes["iri"].unique())
        entities = self._entities.with_row_index("entity")
        forms = short_forms(entities, self._names.join(routes, "name", "semi")).join(routes, ["name", "iri"], "semi")
        rows = pl.concat([routes, forms]).group_by("name", "iri").agg(pl.col("routes").bitwise_or())
        # Run together or with a title, a full name is still written in full.
        is_full = by_route(Route.TRIMMED, Route.SPLIT) & by_route(Route.RESPELLED) & pl.col("label").str.contains(" ")
        rows = rows.join(entities, "iri").with_columns(
            routes=pl.when(is_full)
            .then(pl.col("routes") & (sum(Route) - Route.TRIMMED.value) | Route.LABEL.value)
            .otherwise("routes")
        )
        # Nobody calls the United States "United", or South Africa "South".
        rows = rows.filter(
            ~(pl.col("is_region") & (pl.col("routes") & (sum(Route) - _GUESSES.value) == Route.FIRST_WORD.value))
        )
        rows = rows.join(self._names, "name").sort("name", "iri")
        rows = rows.with_columns(
            popularity=pl.col("degree").log1p() + self._sparseness * ~(IS_ORDINARY & (pl.col("words") == 1)),
            sparseness=self._sparseness,
            confidence=0.0,
        )
        # A word that hardly occurs without its "'s" is no other spelling of a label: "Kolb's" is not the station KOLB.
        rows = rows.filter(
            ~pl.col("is_nearly_always_possessive") | pl.col("label").str.contains(pl.col("text"), literal=True)
        )
        # And with its "'s" it stands only for a label that has one.
        rows = rows.filter(
            ~pl.col("lower_text").str.ends_with("'s")
            | pl.col("label").str.contains(r"['’]s( \(.*\)|, .*)?$")
            | (pl.col("is_one_phrase") & by_route(Route.ALIAS))
        )
        rows = with_other_full_names(with_keyness(rows, self._names), self._names)
        related = Neighbourhoods(entities["iri"], self._neighbours)
        for _ in range(rounds + 1):
            rows = with_coherence(rows, self._near, related)
            # Rounded, so that the order in which parallel sums are taken cannot tip a later choice.
            rows = rows.with_columns(confidence=self._model.corpus_confidences(rows).round(6))
        return rows, related

    def _without_obscure_guesses(self, routes: pl.DataFrame) -> pl.DataFrame:
        self._popularity |= self._graph.popularity(sorted(set(routes["iri"]).difference(self._popularity)))
        routes = routes.with_columns(degree=pl.Series([self._popularity[iri] for iri in routes["iri"]], dtype=pl.Int64))
        is_guess = pl.col("routes") == Route.LONGER.value
        guesses = routes.filter(is_guess).sort("degree", "iri", descending=True).group_by("name").head(_MOST_GUESSES)
        guesses = guesses.filter(pl.col("degree") * _MOST_BEHIND >= pl.col("degree").max().over("name"))
        return pl.concat(part.select(list(_ROUTE_COLUMNS)) for part in (routes.filter(~is_guess), guesses))

    def _learn(self, iris: Iterable[str]) -> None:
        labels = labels_of(self._graph, sorted(set(iris).difference(self._entities["iri"])))
        is_common = {iri: is_common_noun(label) for iri, label in labels.items()}
        classified = self._classifier.classify(is_common)
        disputed = self._disputed([iri for iri, found in classified.items() if found.family == "Affliction"])
        names = self._graph.term_names({subtype for found in classified.values() for subtype in found.subtypes[:1]})
        last_words = {subtype: re.split(r" |(?<=[a-z])(?=[A-Z])", name)[-1].lower() for subtype, name in names.items()}
        rows = []
        for iri, found in classified.items():
            family = "Work" if found.is_band else found.family  # bands are named as works are: after anything
            subtype = found.subtypes[0] if found.subtypes else ""
            facts = (
                found.is_name,
                found.is_region,
                subtype or None,
                last_words.get(subtype),
                is_common[iri],
                iri in disputed,
            )
            rows.append((iri, labels[iri], self._popularity[iri], family, *facts))
        self._entities = pl.concat([self._entities, pl.DataFrame(rows, _ENTITY_COLUMNS, orient="row")])

    def _disputed(self, afflictions: list[str]) -> set[str]:
        """Those that the graph also calls another kind of thing. A namesake's classes, as a band's, do not count."""
        stated, as_names = self._graph.types(afflictions), self._classifier.classify(dict.fromkeys(afflictions, False))
        return {iri for iri, found in as_names.items() if not found.is_name and len(stated[iri]) > len(found.types)}

    def _near_names(self) -> sparse.csr_array:
        """Names by names: how often the two stand near each other, damped."""
        numbers = self._names.select("key", "name", "spelling_group")
        pairs = self._pairs.join(numbers, left_on="left", right_on="key").join(numbers, left_on="right", right_on="key")
        pairs = pairs.filter(pl.col("spelling_group") != pl.col("spelling_group_right"))
        size = int(self._names.select(pl.max_horizontal("name", "spelling_group").max()).item() or 0) + 1
        cells = pairs["name"].to_numpy(), pairs["name_right"].to_numpy()
        near = sparse.csr_array((pairs["count"].to_numpy().astype(np.float64), cells), (size, size))
        return (near + near.T).sqrt()


def _regions(sure: pl.DataFrame) -> list[str]:
    """The labels of the best-known regions that the corpus speaks of most."""
    regions = sure.filter("is_region", pl.col("family") == "Place", pl.col("uses") > 1)
    ranked = regions.sort(pl.col("uses") * pl.col("degree").log1p(), "iri", descending=True)
    return ranked["label"].head(_MOST_REGIONS).to_list()


def _sparseness(graph: Graph) -> float:
    """How much more seldom than in an encyclopedia an everyday word names something in this graph, as a logarithm.

    In an encyclopedia only popularity tells a match from chance. In a graph about one topic every degree is low, and
    yet a match is seldom chance.
    """
    words = [word for word in ENGLISH.words[_PROBED_RANKS] if word.isalpha()]
    plain = [word.title() for word in words if (ENGLISH.capitalised_share(word) or 0) < PLAIN_BELOW]
    return math.log(_USUAL_HITS / (len(graph.candidates(plain[:: len(plain) // _PROBES][:_PROBES])) + 0.5))
