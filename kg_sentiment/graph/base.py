"""The one interface to a knowledge graph.

A source supplies raw facts through the abstract methods. Redirects, filters and order are settled here, so that
every source gives the same answers.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, get_args

from kg_sentiment.errors import InputError
from kg_sentiment.graph import terms
from kg_sentiment.graph.errors import UnansweredError, UnknownEntityError
from kg_sentiment.graph.ranking import rank_paths
from kg_sentiment.graph.results import Candidate, Match, Pair, PathCounts, RankedPath, Step, pair_key, to_networkx
from kg_sentiment.graph.schema import GraphSchema
from kg_sentiment.graph.settings import View, check_length, checked_iri

if TYPE_CHECKING:
    import networkx

    from kg_sentiment.graph.cache import Cache, Shelf

_MATCHES: tuple[Match, ...] = get_args(Match)
_REDIRECT, _DISAMBIGUATION = _MATCHES.index("redirect"), _MATCHES.index("disambiguation")
_MAX_REDIRECTS = 8
_MAX_RANKED_PATHS = 1_000_000


class Graph(ABC):
    """Names, types and paths of entities. Get one from `open_graph`.

    Every method blocks, takes a whole batch, and speaks in plain IRI strings. Ask once for many things: an endpoint
    needs a request for each call. An endpoint that cannot answer in full raises `UnansweredError`; only
    `count_paths` can answer in part. A graph can be copied and pickled, and reopens by itself after `close`.

    Attributes:
        identity: What the answers come from: a content fingerprint, or an endpoint's URL and named graph.
        view: The language and the predicates that are looked at.
        dataset: The corpus under whose name the cache records the entries that are used from now on.
        allow_partial: Whether the user accepts a result for which some pairs stayed unknown.
    """

    identity: str
    view: View
    cache: "Cache | None"
    dataset: str | None = None
    allow_partial: bool = False

    @property
    def schema(self) -> GraphSchema:
        return self.view.schema

    def candidates(self, spellings: Iterable[str]) -> dict[str, tuple[Candidate, ...]]:
        """Look up exact, case-sensitive spellings. Those that name nothing are left out of the result.

        A spelling leads to the entities that have it as a label or an alias, where a redirect stands for
        its target and a disambiguation page for the entities that it lists. Candidates are sorted by kind of match,
        then IRI. Classes, properties and Category, Template and File pages are none.
        """
        named = self._named(list(dict.fromkeys(spellings)))
        targets = self.resolve(page for pages in named.values() for page, _ in pages)
        listed = self._objects_of_any(set(targets.values()), self.schema.disambiguations)
        entries = self.resolve(chain.from_iterable(listed.values()))
        nested = self._objects_of_any(set(entries.values()), self.schema.disambiguations)
        targets |= entries
        entities = self._entities_among(set(targets.values()).difference(listed, nested))
        found = {}
        for spelling, pages in named.items():
            matches: list[tuple[int, str]] = []
            for page, is_alias in pages:
                target = targets[page]
                if target in listed:
                    matches += [(_DISAMBIGUATION, targets[entry]) for entry in listed[target]]
                else:
                    matches.append((is_alias if target == page else _REDIRECT, target))
            best: dict[str, Candidate] = {}
            for rank, iri in sorted(matches):
                if iri in entities and iri not in best:
                    best[iri] = Candidate(iri, _MATCHES[rank])
            if best:
                found[spelling] = tuple(best.values())
        return found

    def resolve(self, iris: Iterable[str]) -> dict[str, str]:
        """Map each IRI to the end of its redirects: itself if it has none, or if they run in a circle."""
        resolved = {iri: iri for iri in iris}
        moving = dict(resolved)
        for _ in range(_MAX_REDIRECTS):
            if not (redirects := self._objects_of_any(set(moving.values()), self.schema.redirects)):
                return resolved
            moving = {iri: min(redirects[page]) for iri, page in moving.items() if page in redirects}
            resolved |= moving
        return resolved | {iri: iri for iri in moving}

    def labels(self, iris: Iterable[str]) -> dict[str, str]:
        """Return the label of each entity or class that has one: tagged before untagged, then the first by spelling."""
        iris = list(dict.fromkeys(iris))
        found = self._labels(iris)
        return {iri: min(found[iri])[1] for iri in iris if iri in found}

    def term_names(self, iris: Iterable[str]) -> dict[str, str]:
        """Return a readable name for each class or predicate: the end of its IRI."""
        return {iri: terms.local_name(iri) for iri in iris}

    def types(self, iris: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """Return every entity's stated classes, sorted. They are not closed under `class_tree`, and may be none."""
        iris = list(dict.fromkeys(iris))
        stated, namespace = self._objects_of_any(iris, self.schema.types), self.view.namespace
        return {iri: tuple(sorted(name for name in stated.get(iri, ()) if name.startswith(namespace))) for iri in iris}

    def values(self, iris: Iterable[str], predicate: str) -> dict[str, tuple[str, ...]]:
        """Return, for every entity, the sorted IRIs that it points to by `predicate`, such as `dbo:party`."""
        iris = list(dict.fromkeys(iris))
        found = self._objects(iris, checked_iri(predicate))
        return {iri: tuple(sorted(found.get(iri, ()))) for iri in iris}

    def degrees(self, iris: Iterable[str]) -> dict[str, int]:
        """Return every entity's popularity: the number of its triples, in or out, that a path may use."""
        iris = list(dict.fromkeys(iris))
        return dict(zip(iris, self._degrees(iris), strict=True))

    def class_tree(self) -> dict[str, tuple[str, ...]]:
        """Return the direct superclasses of each class that has any, sorted. Noisy data may hold cycles."""
        tree: dict[str, tuple[str, ...]] = {}
        for child, parent in sorted(set(self._subclasses())):
            is_inside = child.startswith(self.view.namespace) and parent.startswith(self.view.namespace)
            if is_inside and child != parent and not child.startswith(terms.BUILT_IN):
                tree[child] = (*tree.get(child, ()), parent)
        return tree

    def adjacent(self, pairs: Iterable[Pair]) -> list[Pair]:
        """Return those of the pairs that one triple joins, in either direction."""
        counts = self.count_paths(pairs, max_length=1)
        if counts.unknown:
            raise UnansweredError(next(iter(counts.unknown.values())))
        return [pair for pair, (direct,) in counts.exact.items() if direct]

    def count_paths(self, pairs: Iterable[Pair], max_length: int = 3) -> PathCounts:
        """Count the simple paths between the two entities of each pair, by length (Pirrò 2015).

        A path is a chain of triples, each followed in either direction, that visits no node twice. Another predicate
        or direction over the same nodes is another path. The ends are resolved first; one that the graph does not
        hold is also tried as a DBpedia title or address.

        A pair that an endpoint leaves unanswered is listed in the result's `unknown`. Unless `allow_partial` is set,
        the caller should end with `require_complete`, and `UnansweredError` is raised here if no pair is known.
        """
        check_length(max_length)
        counts = self._count_paths(list(dict.fromkeys((source, target) for source, target in pairs)), max_length)
        if counts.unknown and not counts.exact and not self.allow_partial:
            raise UnansweredError(counts.describe_unknown(most=3))
        return counts

    def paths(self, source: str, target: str, max_length: int = 3, limit: int | None = 10) -> list[RankedPath]:
        """Return the most informative paths between two entities, one for each pattern of predicates.

        Raises `UnknownEntityError` for an entity that the graph does not hold. With no path, the list is empty.
        """
        check_length(max_length)
        ends = self.identify([source, target])
        for name in (source, target):
            if name not in ends:
                raise UnknownEntityError(f"The graph holds no entity {name!r}. Check its spelling and letter case.")
        source, target = ends[source], ends[target]
        counted = self.count_paths([(source, target)], max_length)
        counted.require_complete()
        counts = counted.exact[source, target]
        if sum(counts) > _MAX_RANKED_PATHS:
            raise InputError(
                f"{sum(counts):,} paths join {source} and {target}, and at most {_MAX_RANKED_PATHS:,} can be ranked. "
                "Choose a shorter length, or exclude predicates."
            )
        if not any(counts):
            return []
        walks = self._list_paths(source, target, counts)
        nodes = sorted({source, *(step.node for walk in walks for step in walk)})
        return rank_paths(source, walks, self._predicate_counts(nodes), self._predicate_totals())[:limit]

    def subgraph(
        self, source: str, target: str, max_length: int = 3, limit: int | None = 10
    ) -> "networkx.MultiDiGraph":
        """Return the result of `paths` as a networkx graph."""
        return to_networkx(self.paths(source, target, max_length, limit))

    def pattern_queries(self, source: str, target: str, max_length: int = 3) -> list[str]:
        """Return the COUNT queries of the "patterns" strategy for one pair, without sending any."""
        from kg_sentiment.graph.endpoint import queries

        check_length(max_length)
        source, target = map(self.schema.entity_iri, (source, target))
        return [
            f"# pattern {pattern}\n{queries.path_count(source, target, pattern, queries.WHOLE, self.view).text}"
            for pattern in queries.patterns(max_length)
        ]

    def identify(self, names: Iterable[str]) -> dict[str, str]:
        """Map what a user typed (an IRI, `dbr:Texas`, a DBpedia title or address) to the entity, redirects resolved.

        Names that the graph does not hold are left out.
        """
        names = list(dict.fromkeys(names))
        found = self._resolve_known(names)
        retyped = {name: self.schema.entity_iri(name) for name in names if name not in found}
        held = self._resolve_known(set(retyped.values()))
        found |= {name: held[iri] for name, iri in retyped.items() if iri in held}
        return {name: found[name] for name in names if name in found}

    def summary(self) -> dict[str, Any]:
        """Describe the source, its settings and its use so far, ready for JSON and free of credentials."""
        return {
            "identity": self.identity,
            "language": self.view.language,
            "excluded": list(self.view.excluded),
            "namespace": self.view.namespace,
            "allow_partial": self.allow_partial,
            **{"requests": 0, "bytes": 0, "cache_hits": self.cache.hits if self.cache else 0},
        }

    def close(self) -> None:
        """Let go of the cache file."""
        if self.cache:
            self.cache.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.identity}>"

    def _shelf_of_counts(self, cache: "Cache", max_length: int) -> "Shelf":
        return cache.shelf(self.identity, "counts", [self.view.path_settings, max_length], self.dataset)

    def _counts_between(self, ends: Mapping[Pair, Pair], max_length: int) -> dict[Pair, tuple[int, ...]]:
        """Return the counts that can be had, from the cache if there is one. `ends` holds each pair's entities."""
        keys = {pair: pair_key(*two) for pair, two in ends.items() if self._can_be_joined(*two)}
        shelf = self.cache and self._shelf_of_counts(self.cache, max_length)
        known = shelf.get(set(keys.values())) if shelf else {}
        if missing := {key: ends[pair] for pair, key in keys.items() if key not in known}:
            counted = self._count([(min(two), max(two)) for two in missing.values()], max_length)
            known |= (fresh := {pair_key(*pair): counts for pair, counts in counted.items()})
            if shelf:
                shelf.put(fresh)
        known[""] = (0,) * max_length
        return {pair: tuple(known[key]) for pair in ends if (key := keys.get(pair, "")) in known}

    def _can_be_joined(self, source: str, target: str) -> bool:
        return source != target and "" not in (source, target)

    def _objects_of_any(self, iris: Collection[str], predicates: Iterable[str]) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for predicate in predicates:
            for iri, values in self._objects(iris, predicate).items():
                found.setdefault(iri, set()).update(values)
        return found

    def _resolve_known(self, iris: Collection[str]) -> dict[str, str]:
        resolved = self.resolve(iris)
        bare = {iri for iri, degree in self.degrees(resolved.values()).items() if not degree}
        bare.difference_update(self._labels(bare))
        bare.difference_update(self._objects_of_any(bare, self.schema.types))
        return {iri: target for iri, target in resolved.items() if target not in bare}

    def _entities_among(self, iris: Collection[str]) -> set[str]:
        kept = {iri for iri in iris if self.schema.is_entity(iri) and not iri.startswith(terms.BUILT_IN)}
        types = self._objects_of_any(kept, self.schema.types)
        kept.difference_update(
            iri for iri, names in types.items() if not names.isdisjoint(self.schema.non_entity_types)
        )
        return kept.difference(*self._subclasses())

    @abstractmethod
    def _named(self, spellings: Sequence[str]) -> Mapping[str, Sequence[tuple[str, int]]]:
        """For each spelling that names something, in the given order: the subjects, each with 1 if by an alias."""

    @abstractmethod
    def _labels(self, iris: Collection[str]) -> Mapping[str, Sequence[tuple[int, str]]]:
        """For each subject that has labels: their texts, each after a 1 if it is untagged."""

    @abstractmethod
    def _objects(self, iris: Collection[str], predicate: str) -> Mapping[str, Sequence[str]]:
        """For each subject that has any: the distinct IRIs that it points to."""

    @abstractmethod
    def _degrees(self, iris: Sequence[str]) -> Sequence[int]: ...

    @abstractmethod
    def _subclasses(self) -> Sequence[Pair]: ...

    @abstractmethod
    def _count_paths(self, pairs: Sequence[Pair], max_length: int) -> PathCounts: ...

    @abstractmethod
    def _count(self, pairs: list[Pair], max_length: int) -> Mapping[Pair, Sequence[int]]:
        """For those of the pairs of distinct, resolved entities that can be counted: their paths by length."""

    @abstractmethod
    def _list_paths(self, source: str, target: str, counts: Sequence[int]) -> list[tuple[Step, ...]]:
        """All the simple paths, of which there are `counts` by length."""

    @abstractmethod
    def _predicate_counts(self, iris: Sequence[str]) -> Mapping[str, Mapping[str, int]]:
        """For each node, its degree by predicate."""

    @abstractmethod
    def _predicate_totals(self) -> Mapping[str, int]:
        """For each predicate that paths follow, its number of triples between IRIs; empty if unknown."""
