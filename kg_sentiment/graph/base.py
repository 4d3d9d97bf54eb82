"""The one interface to a knowledge graph.

A source supplies raw facts through the abstract methods. Redirects, filters and order are settled here, so that
every source gives the same answers.
"""

import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, get_args

from kg_sentiment.errors import InputError
from kg_sentiment.graph import recognition, terms
from kg_sentiment.graph.errors import UnansweredError, UnknownEntityError
from kg_sentiment.graph.ranking import rank_paths
from kg_sentiment.graph.results import Candidate, Match, Pair, PathCounts, RankedPath, Step, pair_key, to_networkx
from kg_sentiment.graph.schema import IDENTIFIERS, GraphSchema
from kg_sentiment.graph.settings import MAX_POPULARITY, View, check_length, checked_iri

if TYPE_CHECKING:
    import networkx

    from kg_sentiment.graph.cache import Cache, Shelf

logger = logging.getLogger(__name__)

_MATCHES: tuple[Match, ...] = get_args(Match)
_REDIRECT, _DISAMBIGUATION = _MATCHES.index("redirect"), _MATCHES.index("disambiguation")
_MAX_REDIRECTS = 8
_MAX_RANKED_PATHS = 1_000_000
MAX_CLASS_DEPTH = 8


class Graph(ABC):
    """Names, types and paths of entities. Get one from `open_graph`.

    Every method blocks, takes a whole batch, and speaks in plain IRI strings. Ask once for many things: an endpoint
    needs a request for each call. An endpoint that cannot answer in full raises `UnansweredError`; only
    `count_paths` can answer in part. A graph can be copied and pickled, and reopens by itself after `close`.

    Attributes:
        identity: What the answers come from: a content fingerprint, or an endpoint's URL and named graph.
        settings: What the user chose to look at. `view` completes it with what the graph is found to hold.
        dataset: The corpus under whose name the cache records the entries that are used from now on.
        allow_partial: Whether the user accepts a result for which some pairs stayed unknown.
    """

    identity: str
    settings: View
    cache: "Cache | None"
    dataset: str | None = None
    allow_partial: bool = False
    _preferred_language: str = recognition.DEFAULT_LANGUAGE

    @cached_property
    def view(self) -> View:
        """The settings, with the schema and the language that suit this graph."""
        view = recognition.with_schema(
            self.settings, recognition.recognise_schema(self._contents, self.settings.schema)
        )
        language = view.language or recognition.choose_language(
            self._contents, self._preferred_language, self._count_labels
        )
        return replace(view, language=language)

    @property
    def schema(self) -> GraphSchema:
        return self.view.schema

    def prepare_for_names(self, language: str = recognition.DEFAULT_LANGUAGE) -> None:
        """Prefer names in the posts' language, and raise `InputError` if the graph yields no names or no types."""
        if language.lower() != self._preferred_language:
            self._preferred_language = language.lower()
            self.__dict__.pop("view", None)
        view, languages = self.view, self._contents.languages
        sought = recognition.sought_schema(self.settings.schema)
        for what, keys in (("names", ("labels", "aliases")), ("types", ("types",))):
            if not view.schema.predicates(keys):
                predicates = ", ".join(map(terms.shorten, sought.predicates(keys)))
                raise InputError(
                    f"The graph {self._source} yields no {what}: no entity has any of {predicates}{self.cache_note()}. "
                    f"Add the file of its {what}, or name its own predicates with --schema (docs/graph-schemas.md). "
                    "An index must then be built again."
                )
        if languages and languages.keys().isdisjoint(view.languages) and not self._count_labels(view.language):
            raise InputError(
                f"The graph {self._source} has no labels in the language {view.language!r}{self.cache_note()}. "
                f"Leave out --graph-language, or choose from: {', '.join(sorted(languages)[:20])}."
            )
        if not self.settings.language and view.language.partition("-")[0] != language.lower().partition("-")[0]:
            logger.info(f"The graph has few names in {language!r}, so those in {view.language!r} are used.")

    def announce(self, spellings: int = 0, pairs: int = 0, max_length: int = 3) -> None:  # noqa: B027
        """Say roughly what a whole run will ask, so that an endpoint can state one estimate beforehand."""

    def cache_note(self) -> str:
        """Words to follow a claim that the graph lacks something, if an endpoint's cached answer said so."""
        return ""

    def candidates(self, spellings: Iterable[str]) -> dict[str, tuple[Candidate, ...]]:
        """Look up exact, case-sensitive spellings. Those that name nothing are left out of the result.

        A spelling leads to the entities that have it as a label or an alias, where a redirect stands for
        its target and a disambiguation page for the entities that it lists. Candidates are sorted by kind of match,
        then IRI. Classes, properties and Category, Template and File pages are none.
        """
        named = self._named(list(dict.fromkeys(spellings)), "names")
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

    def identified(self, kind: str, values: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """Look up exact identifiers: a "handle" without its @, a "ticker" without its $, or an airport's "code"."""
        if f"{kind}s" not in IDENTIFIERS:
            raise ValueError(f"There is no kind of identifier {kind!r}.")
        named = self._named(list(dict.fromkeys(values)), f"{kind}s")
        targets = self.resolve(page for pages in named.values() for page, _ in pages)
        entities = self._entities_among(set(targets.values()))
        found = {value: entities.intersection(targets[page] for page, _ in pages) for value, pages in named.items()}
        return {value: tuple(sorted(iris)) for value, iris in found.items() if iris}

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
        """Return the label of each entity or class that has one: by `View.languages`, then the first by spelling."""
        iris = list(dict.fromkeys(iris))
        found = self._labels(iris)
        return {iri: min(found[iri])[1] for iri in iris if iri in found}

    def serial_labels(self, iris: Iterable[str]) -> dict[str, str]:
        """Return the labels of those nodes and predicates whose IRIs end in a serial number, such as Q76 or P102."""
        items = {iri: self.schema.item_of(iri) for iri in iris if self.schema.is_opaque(iri)}
        labels = self.labels(items.values())
        return {iri: labels[item] for iri, item in items.items() if item in labels}

    def term_names(self, iris: Iterable[str]) -> dict[str, str]:
        """Return a readable name for each class or predicate: the end of its IRI, or its label if that is a number."""
        names = {iri: terms.local_name(iri) for iri in map(terms.expand, iris)}
        return names | self.serial_labels(names)

    def types(self, iris: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """Return every entity's stated classes, sorted. They are not closed under `class_tree`, and may be none."""
        iris = list(dict.fromkeys(iris))
        stated, namespace = self._objects_of_any(iris, self.schema.types), self.view.namespace
        return {iri: tuple(sorted(name for name in stated.get(iri, ()) if name.startswith(namespace))) for iri in iris}

    def values(self, iris: Iterable[str], predicate: str) -> dict[str, tuple[str, ...]]:
        """Return, for every entity, the sorted IRIs that it points to by `predicate`, such as `dbo:party`."""
        iris = list(dict.fromkeys(iris))
        found = self._objects(iris, self.schema.predicate_of(checked_iri(predicate)))
        return {iri: tuple(sorted(found.get(iri, ()))) for iri in iris}

    def degrees(self, iris: Iterable[str]) -> dict[str, int]:
        """Return every entity's degree: the number of its triples, in or out, that a path may use."""
        iris = list(dict.fromkeys(iris))
        return dict(zip(iris, self._degrees(iris), strict=True))

    def popularity(self, iris: Iterable[str]) -> dict[str, int]:
        """Return every entity's number of `neighbours`, up to 100,000. A fact that is stated twice counts once."""
        iris = list(dict.fromkeys(iris))
        return {iri: min(count, MAX_POPULARITY) for iri, count in zip(iris, self._count_neighbours(iris), strict=True)}

    def neighbours(self, iris: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """Return, for every entity, the sorted nodes that are one step of a path away."""
        iris = list(dict.fromkeys(iris))
        found = self._neighbours(iris)
        return {iri: tuple(sorted(set(found.get(iri, ())))) for iri in iris}

    def statements(self, iris: Iterable[str], limit: int = 8) -> dict[str, list[Pair]]:
        """Return a few of every entity's outgoing statements, as predicate and node.

        Each predicate has its turn before any has a second, and those that more of these entities have come first.
        A node that has only a serial number and no label is left out, and none comes twice.
        """
        iris = list(dict.fromkeys(iris))
        found = self._statements(iris)
        users = Counter(predicate for rows in found.values() for predicate in {predicate for predicate, _ in rows})
        nameless = self._nameless({iri for rows in found.values() for row in rows for iri in row})
        chosen = {}
        for iri in iris:
            turns: Counter[str] = Counter()
            ranked = []
            rows = [(name, node) for name, node in found.get(iri, ()) if nameless.isdisjoint((name, node))]
            for predicate, node in sorted(row for row in rows if row[1] != iri):
                turns[predicate] += 1
                ranked.append((turns[predicate], -users[predicate], predicate, node))
            best: dict[str, Pair] = {}
            for *_, predicate, node in sorted(ranked):
                best.setdefault(node, (predicate, node))
            chosen[iri] = list(best.values())[:limit]
        return chosen

    def class_tree(self, classes: Iterable[str] = ()) -> dict[str, tuple[str, ...]]:
        """Return the direct superclasses of each class that has any, sorted. Noisy data may hold cycles.

        Where any entity can be a class, as in Wikidata, the tree is too large: only what is above `classes` is read.
        """
        links = list(self._class_links)
        seen = level = set(classes)
        for _ in range(MAX_CLASS_DEPTH if self.schema.classes_are_entities else 0):
            parents = self._objects_of_any(level, self.schema.subclass_of)
            links += [(child, parent) for child in parents for parent in parents[child]]
            level = set().union(*parents.values()) - seen
            seen = seen | level
        tree: dict[str, tuple[str, ...]] = {}
        for child, parent in sorted(set(links)):
            is_inside = child.startswith(self.view.namespace) and parent.startswith(self.view.namespace)
            if is_inside and child != parent and not child.startswith(terms.BUILT_IN + self.schema.ignored_starts):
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
        hold is also tried as a title or web address.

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
        Paths through a node that has only a serial number and no label come last.
        """
        check_length(max_length)
        ends = self.identify([source, target])
        for name in (source, target):
            if name not in ends:
                raise UnknownEntityError(
                    f"The graph holds no entity {name!r}{self.cache_note()}. Check its spelling and letter case."
                )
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
        nameless = self._nameless(nodes) - {source, target}
        return rank_paths(source, walks, self._predicate_counts(nodes), self._predicate_totals(), nameless)[:limit]

    def subgraph(
        self, source: str, target: str, max_length: int = 3, limit: int | None = 10
    ) -> "networkx.MultiDiGraph":
        """Return the result of `paths` as a networkx graph."""
        return to_networkx(self.paths(source, target, max_length, limit))

    def pattern_queries(self, source: str, target: str, max_length: int = 3) -> list[str]:
        """Return the COUNT queries of the "patterns" strategy for one pair, without sending any."""
        from kg_sentiment.graph.endpoint import path_queries, sparql

        check_length(max_length)
        view = self._view_without_asking
        source, target = map(view.schema.entity_iri, (source, target))
        return [
            f"# pattern {pattern}\n{path_queries.path_count(source, target, pattern, sparql.WHOLE, view).text}"
            for pattern in path_queries.patterns(max_length)
        ]

    def identify(self, names: Iterable[str]) -> dict[str, str]:
        """Map what a user typed (an IRI, `dbr:Texas`, `Q76`, a title or web address) to the entity, redirects resolved.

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
        view = self._view_without_asking
        return {
            "source": self._source,
            "identity": self.identity,
            "language": view.language,
            "excluded": list(view.excluded),
            "namespace": view.namespace,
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

    @property
    def _view_without_asking(self) -> View:
        return self.view

    @cached_property
    def _contents(self) -> recognition.Contents:
        return self._survey(recognition.sought_schema(self.settings.schema))

    @cached_property
    def _class_links(self) -> Sequence[Pair]:
        return () if self.schema.classes_are_entities else self._subclasses()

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
        bare = {iri for iri, size in self._sizes(set(resolved.values())).items() if not size}
        bare.difference_update(self._labels(bare))
        bare.difference_update(self._objects_of_any(bare, self.schema.types))
        return {iri: target for iri, target in resolved.items() if target not in bare}

    def _nameless(self, iris: Collection[str]) -> set[str]:
        return set(filter(self.schema.is_opaque, iris)).difference(self.serial_labels(iris))

    def _sizes(self, iris: Collection[str]) -> Mapping[str, int]:
        """Each node's degree or popularity, whichever is cheaper to have."""
        return self.degrees(iris)

    def _entities_among(self, iris: Collection[str]) -> set[str]:
        kept = {
            iri
            for iri in iris
            if self.schema.is_entity(iri) and not iri.startswith(terms.BUILT_IN + self.schema.ignored_starts)
        }
        types = self._objects_of_any(kept, self.schema.types)
        kept.difference_update(
            iri for iri, names in types.items() if not names.isdisjoint(self.schema.non_entity_types)
        )
        return kept.difference(*self._class_links)

    @property
    @abstractmethod
    def _source(self) -> str:
        """The folder or URL, free of credentials."""

    @abstractmethod
    def _survey(self, sought: GraphSchema) -> recognition.Contents: ...

    @abstractmethod
    def _count_labels(self, language: str) -> int:
        """The entities' labels in a language, on the scale of the survey's counts."""

    @abstractmethod
    def _named(self, spellings: Sequence[str], kind: str) -> Mapping[str, Sequence[tuple[str, int]]]:
        """For each spelling that is one of the "names" or identifiers, in order: the subjects, with 1 if an alias."""

    @abstractmethod
    def _labels(self, iris: Collection[str]) -> Mapping[str, Sequence[tuple[int, str]]]:
        """For each subject that has labels: their texts, each after its language's place in `View.languages`."""

    @abstractmethod
    def _objects(self, iris: Collection[str], predicate: str) -> Mapping[str, Sequence[str]]:
        """For each subject that has any: the distinct IRIs that it points to."""

    @abstractmethod
    def _degrees(self, iris: Sequence[str]) -> Sequence[int]: ...

    @abstractmethod
    def _count_neighbours(self, iris: Sequence[str]) -> Sequence[int]: ...

    @abstractmethod
    def _neighbours(self, iris: Sequence[str]) -> Mapping[str, Collection[str]]: ...

    @abstractmethod
    def _statements(self, iris: Sequence[str]) -> Mapping[str, Sequence[Sequence[str]]]:
        """For each subject that has any: the predicate and object of the triples that a path may use."""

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
