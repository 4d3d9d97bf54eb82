"""A SPARQL endpoint as a `Graph`."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any

from kg_sentiment.errors import SettingError
from kg_sentiment.graph import terms
from kg_sentiment.graph.base import Graph
from kg_sentiment.graph.cache import Cache, Shelf
from kg_sentiment.graph.endpoint import planner, queries, questions
from kg_sentiment.graph.endpoint.address import Address, Limits
from kg_sentiment.graph.endpoint.client import Client
from kg_sentiment.graph.endpoint.fetching import Fetcher, Question
from kg_sentiment.graph.results import Pair, PathCounts, Step, pair_key
from kg_sentiment.graph.settings import STRATEGIES, View

logger = logging.getLogger(__name__)

_EVERYTHING = "all"


class EndpointGraph(Graph):
    """Answers from the cache, and asks the endpoint for the rest."""

    cache: Cache

    def __init__(
        self, address: Address, limits: Limits, view: View, cache: Cache, strategy: str, offline: bool
    ) -> None:
        if strategy not in STRATEGIES:
            raise SettingError(f"There is no strategy {strategy!r}. Choose from {', '.join(STRATEGIES)}.")
        self.identity, self.view, self.cache, self.strategy = address.identity, view, cache, strategy
        self._fetcher = Fetcher(Client(address, limits), offline)
        # PathCounter all of the public DBpedia's triples would only hold its server until the timeout.
        self._totals_are_refused = address.is_public_dbpedia

    def summary(self) -> dict[str, Any]:
        client = self._fetcher.client
        return {
            "source": client.address.shown,
            "named_graphs": list(client.address.graphs),
            **super().summary(),
            **asdict(client.limits),
            "strategy": self.strategy,
            "offline": self._fetcher.offline,
            "fetched": self.cache.dates_used(),
            "requests": client.requests,
            "bytes": client.bytes,
        }

    def _named(self, spellings: Sequence[str]) -> Mapping[str, Sequence[tuple[str, int]]]:
        found = self._ask(questions.names(self.view), filter(terms.is_name, spellings))
        return {spelling: found[spelling] for spelling in spellings if spelling in found}

    def _labels(self, iris: Collection[str]) -> Mapping[str, Sequence[tuple[int, str]]]:
        return self._ask(questions.labels(self.view), filter(terms.is_iri, iris))

    def _objects(self, iris: Collection[str], predicate: str) -> Mapping[str, Sequence[str]]:
        return self._ask(questions.objects(self.view, predicate), filter(terms.is_iri, iris))

    def _degrees(self, iris: Sequence[str]) -> Sequence[int]:
        found = self._ask(questions.degrees(self.view), filter(self._can_be_on_path, iris))
        return [found.get(iri, 0) for iri in iris]

    def _subclasses(self) -> Sequence[Pair]:
        rows = self._ask(questions.subclasses(self.view), [_EVERYTHING]).get(_EVERYTHING, ())
        return [(child, parent) for child, parent in rows]

    def _count_paths(self, pairs: Sequence[Pair], max_length: int) -> PathCounts:
        shelf = self._shelf_of_counts(self.cache, max_length)
        names = list(dict.fromkeys(chain.from_iterable(pairs)))
        as_given = {pair_key(*pair) for pair in pairs if self._can_be_joined(*pair)}
        new = max(len(pairs) - len(shelf.holds(as_given)), 1)
        forecast = (f"the paths of {new:,} pair(s)", *planner.forecast(new, max_length, self.strategy))
        with self._fetcher.collecting_failures(forecast) as failures:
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
        from kg_sentiment.graph.endpoint.counting import PathCounter  # numba is slow to import

        return PathCounter(self._fetcher, self._shelf_for, self.view, self.strategy, max_length).run(pairs)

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
        patterns = [pattern for pattern in queries.patterns(len(counts)) if counts[len(pattern) - 1]]
        keys = {pattern: questions.pattern_key(source, target, pattern) for pattern in patterns}
        found = self._ask(questions.pattern_paths(self.view), keys.values())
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
