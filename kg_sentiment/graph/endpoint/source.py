"""A SPARQL endpoint as a `Graph`."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import chain
from typing import Any

from kg_sentiment.errors import SettingError
from kg_sentiment.graph import terms
from kg_sentiment.graph.base import Graph
from kg_sentiment.graph.cache import Cache, Shelf
from kg_sentiment.graph.endpoint import path_queries, planner, questions
from kg_sentiment.graph.endpoint.address import Address, Limits
from kg_sentiment.graph.endpoint.client import Client
from kg_sentiment.graph.endpoint.counting import PathCounter
from kg_sentiment.graph.endpoint.fetching import Fetcher, Question
from kg_sentiment.graph.errors import UnansweredError
from kg_sentiment.graph.recognition import Contents, sought_schema
from kg_sentiment.graph.results import Pair, PathCounts, Step, pair_key
from kg_sentiment.graph.schema import DBPEDIA, IDENTIFIERS, GraphSchema, built_in
from kg_sentiment.graph.settings import STRATEGIES, View

logger = logging.getLogger(__name__)

_EVERYTHING = "all"
_MANY_SPELLINGS = 5000


class EndpointGraph(Graph):
    """Answers from the cache, and asks the endpoint for the rest."""

    cache: Cache
    _has_untagged_names: bool | None = None

    def __init__(
        self, address: Address, limits: Limits, settings: View, cache: Cache, strategy: str, offline: bool
    ) -> None:
        if strategy not in STRATEGIES:
            raise SettingError(f"There is no strategy {strategy!r}. Choose from {', '.join(STRATEGIES)}.")
        self.identity, self.settings, self.cache, self.strategy = address.identity, settings, cache, strategy
        self._fetcher = Fetcher(Client(address, limits), offline)
        # PathCounter all of a public service's triples would only hold its server until the timeout.
        self._totals_are_refused = address.service is not None

    def announce(self, spellings: int = 0, pairs: int = 0, max_length: int = 3) -> None:
        self._forecast(spellings, pairs, max_length)
        self._fetcher.is_announced = True

    def cache_note(self) -> str:
        return self.cache.age_note()

    def summary(self) -> dict[str, Any]:
        client = self._fetcher.client
        return {
            "named_graphs": list(client.address.graphs),
            **super().summary(),
            **asdict(client.limits),
            "strategy": self.strategy,
            "offline": self._fetcher.offline,
            "fetched": self.cache.dates_used(),
            "requests": client.requests,
            "bytes": client.bytes,
        }

    @property
    def _source(self) -> str:
        return self._fetcher.client.address.shown

    @property
    def _view_without_asking(self) -> View:
        if "view" in vars(self) or self._fetcher.client.address.service:
            return self.view
        return replace(self.settings, schema=DBPEDIA + self.settings.schema)

    def _forecast(self, spellings: int, pairs: int, max_length: int) -> None:
        client = self._fetcher.client

        def cost(strategy: str) -> str:
            names, paths = planner.names_forecast(spellings), planner.paths_forecast(pairs, max_length, strategy)
            return self._fetcher.cost(names[0] + paths[0], names[1] + paths[1])

        estimate = cost(self.strategy)
        if self.strategy == "auto" and pairs and max_length <= planner.MAX_JOIN_LENGTH:
            if client.is_virtuoso or client.address.service == "dbpedia":
                estimate = cost("joins")
            elif not (client.is_reachable or client.address.service):
                estimate = f"{cost('joins')} (at a server other than Virtuoso: {estimate})"
        work = [f"about {spellings:,} names"] * bool(spellings) + [f"the paths of {pairs:,} pair(s)"] * bool(pairs)
        self._fetcher.forecast = f"{' and '.join(work)}. Estimated requests: {estimate}" if work else None

    def _survey(self, sought: GraphSchema) -> Contents:
        own = self.settings.schema.predicates()
        assumed = Contents(frozenset(DBPEDIA.predicates() + own), {})
        if service := self._fetcher.client.address.service:
            wikidata = built_in("wikidata").predicates() + DBPEDIA.labels + DBPEDIA.aliases
            return assumed if service == "dbpedia" else Contents(frozenset(wikidata + own), {})
        try:
            rows = self._ask(questions.survey(sought), [_EVERYTHING]).get(_EVERYTHING, ())
        except UnansweredError:
            if self.cache.holds_source(self.identity):  # version 0.1 filled it, and read every graph as DBpedia
                logger.info(f"{self._source} cannot be asked for its vocabulary, so it is read as DBpedia.")
                return assumed._replace(predicates=assumed.predicates.difference(DBPEDIA.predicates(IDENTIFIERS)))
            raise
        languages: Counter[str] = Counter()
        for predicate, language, count, _ in rows:
            languages.update({language: count} if predicate in sought.labels else {})
        return Contents(frozenset(row[0] for row in rows), languages, tuple(row[3] for row in rows))

    def _count_labels(self, language: str) -> int:
        question = questions.survey(sought_schema(self.settings.schema), language)
        return sum(row[2] for row in self._ask(question, [_EVERYTHING]).get(_EVERYTHING, ()))

    def _named(self, spellings: Sequence[str], kind: str) -> Mapping[str, Sequence[tuple[str, int]]]:
        if not spellings or not self.schema.predicates(("labels", "aliases") if kind == "names" else [kind]):
            return {}
        with_untagged = kind != "names" or self._may_have_untagged_names(len(spellings))
        found = self._ask(questions.names(self.view, kind, with_untagged), filter(terms.is_name, spellings))
        return {spelling: found[spelling] for spelling in spellings if spelling in found}

    def _may_have_untagged_names(self, spellings: int) -> bool:
        """Asking for untagged names triples the cost. For many spellings, it pays to search the graph once for any."""
        if self._fetcher.client.address.service:
            return bool(self.settings.schema.predicates())
        if self._has_untagged_names is None and spellings >= _MANY_SPELLINGS:
            with self._fetcher.collecting_failures() as failures:
                found = self._ask(questions.survey(self.schema, ""), [_EVERYTHING])
            self._has_untagged_names = bool(found or failures)
        return self._has_untagged_names is not False

    def _labels(self, iris: Collection[str]) -> Mapping[str, Sequence[tuple[int, str]]]:
        return self._ask(questions.labels(self.view), filter(terms.is_iri, iris)) if self.schema.labels else {}

    def _objects(self, iris: Collection[str], predicate: str) -> Mapping[str, Sequence[str]]:
        return self._ask(questions.objects(self.view, predicate), filter(terms.is_iri, iris))

    def _degrees(self, iris: Sequence[str]) -> Sequence[int]:
        found = self._ask(questions.degrees(self.view), filter(self._can_be_on_path, iris))
        return [found.get(iri, 0) for iri in iris]

    def _count_neighbours(self, iris: Sequence[str]) -> Sequence[int]:
        found = self._ask(questions.popularity(self.view), filter(self._can_be_on_path, iris))
        return [found.get(iri, 0) for iri in iris]

    def _sizes(self, iris: Collection[str]) -> Mapping[str, int]:
        nodes, sizes = list(filter(self._can_be_on_path, iris)), dict.fromkeys(iris, 0)
        for question in (questions.degrees(self.view), questions.popularity(self.view)):
            sizes |= (saved := self._shelf_for(question).get(nodes))
            nodes = [node for node in nodes if node not in saved]
        found = self._ask(questions.rough_degrees(self.view), nodes)
        return sizes | {node: found.get(node, 0) for node in nodes}

    def _neighbours(self, iris: Sequence[str]) -> Mapping[str, Collection[str]]:
        question, sizes = questions.neighbours(self.view), self._sizes(iris)
        return self._fetcher.fetch(question, filter(sizes.get, iris), self._shelf_for(question), sizes)

    def _statements(self, iris: Sequence[str]) -> Mapping[str, Sequence[Sequence[str]]]:
        return self._ask(questions.statements(self.view), filter(self._can_be_on_path, iris))

    def _subclasses(self) -> Sequence[Pair]:
        rows = self._ask(questions.subclasses(self.view), [_EVERYTHING]).get(_EVERYTHING, ())
        return [(child, parent) for child, parent in rows]

    def _count_paths(self, pairs: Sequence[Pair], max_length: int) -> PathCounts:
        if not pairs:
            return PathCounts(max_length, {})
        is_announced, names = self._fetcher.is_announced, list(dict.fromkeys(chain.from_iterable(pairs)))
        if not is_announced:
            shelf = self.cache.shelf(
                self.identity, "counts", [self._view_without_asking.path_settings, max_length], self.dataset
            )
            saved = shelf.holds({pair_key(*pair) for pair in pairs if all(map(terms.is_iri, pair))})
            self.announce(0, max(len(pairs) - len(saved), 1), max_length)
        try:
            return self._count_announced_paths(pairs, names, max_length)
        finally:
            if not is_announced:
                self._fetcher.is_announced, self._fetcher.forecast = False, None

    def _count_announced_paths(self, pairs: Sequence[Pair], names: list[str], max_length: int) -> PathCounts:
        _ = self.view  # without the schema there is no partial result
        with self._fetcher.collecting_failures() as failures:
            entities = self.identify(names)
            unidentified = self._unidentified(names, entities, failures)
            ends = {
                pair: (entities.get(pair[0], ""), entities.get(pair[1], ""))
                for pair in pairs
                if unidentified.isdisjoint(pair)
            }
            exact = self._counts_between(ends, max_length)
        reason = str(next(reversed(failures.values()), "A neighbour list cannot be completed. Try --strategy auto."))
        unknown = {pair: reason for pair in pairs if pair not in exact}
        absent = tuple(name for name in names if name not in entities and name not in unidentified)
        return PathCounts(max_length, exact, unknown, absent)

    def _count(self, pairs: list[Pair], max_length: int) -> Mapping[Pair, Sequence[int]]:
        sizes = self._sizes(set(chain.from_iterable(pairs)))
        return PathCounter(self._fetcher, self._shelf_for, self.view, self.strategy, max_length, sizes).run(pairs)

    def _can_be_on_path(self, iri: str) -> bool:
        return terms.is_iri(iri) and self.schema.is_entity(iri)

    def _can_be_joined(self, source: str, target: str) -> bool:
        return source != target and self._can_be_on_path(source) and self._can_be_on_path(target)

    def _unidentified(self, names: list[str], entities: Mapping[str, str], failures: Collection[str]) -> set[str]:
        """Return the names that `identify` judged without having all the answers."""
        if not failures:
            return set()
        ends = self.resolve(names)
        retyped = {name: self.schema.entity_iri(name) for name in names if entities.get(name) != ends[name]}
        ends |= self.resolve(retyped.values())
        return {name for name in names if ends[name] in failures or ends[retyped.get(name, name)] in failures}

    def _list_paths(self, source: str, target: str, counts: Sequence[int]) -> list[tuple[Step, ...]]:
        patterns = [pattern for pattern in path_queries.patterns(len(counts)) if counts[len(pattern) - 1]]
        keys = {pattern: questions.pattern_key(source, target, pattern) for pattern in patterns}
        sizes = self._sizes([source, target])
        found = self._ask(questions.pattern_paths(self.view, sizes[target] < sizes[source]), keys.values())
        return [
            tuple(map(Step, row[::2], [direction == ">" for direction in pattern], [*row[1::2], target]))
            for pattern, key in keys.items()
            for row in found.get(key, ())
        ]

    def _predicate_counts(self, iris: Sequence[str]) -> Mapping[str, Mapping[str, int]]:
        found = self._ask(questions.predicate_counts(self.view), filter(terms.is_iri, iris))
        return {iri: found.get(iri, {}) for iri in iris}

    def _predicate_totals(self) -> Mapping[str, int]:
        if not self._totals_are_refused:
            with self._fetcher.collecting_failures() as failures:
                found = self._ask(questions.predicate_totals(), [_EVERYTHING])
            if not failures:
                return {name: total for name, total in found[_EVERYTHING].items() if self.view.follows(name)}
            self._totals_are_refused = True
            logger.warning("The whole graph's predicates could not be counted: paths are ranked by those around them.")
        return {}

    def _ask(self, question: Question, keys: Iterable[str]) -> dict[str, Any]:
        """Return the answers that are not empty."""
        answers = self._fetcher.fetch(question, keys, self._shelf_for(question))
        return {key: value for key, value in answers.items() if value}

    def _shelf_for(self, question: Question) -> Shelf:
        return self.cache.shelf(self.identity, question.kind, question.settings, self.dataset)
