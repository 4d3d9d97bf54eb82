"""An index as a `Graph`."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, compress, pairwise
from typing import Any

import numpy as np

from kg_sentiment.errors import InputError
from kg_sentiment.graph.adjacency import SparseRows, count_simple_paths, count_steps
from kg_sentiment.graph.base import Graph
from kg_sentiment.graph.cache import Cache
from kg_sentiment.graph.index.store import EDGE_KINDS, INCOMING, OFF_PATH, Index
from kg_sentiment.graph.index.strings import read_only
from kg_sentiment.graph.recognition import SAMPLE_SIZE, Contents, sought_schema
from kg_sentiment.graph.results import Pair, PathCounts, Step, duration
from kg_sentiment.graph.schema import DBPEDIA, NAME_FIELDS, GraphSchema
from kg_sentiment.graph.settings import View
from kg_sentiment.progress import progress

logger = logging.getLogger(__name__)

_QUICK_LENGTH = 3
_STEPS_PER_SECOND = 2e8
_NOTICE_FROM_SECONDS = 5
# Between steps the progress bar moves.
_PAIRS_PER_STEP = 20_000
_LONG_PAIRS_PER_STEP = 20


class IndexGraph(Graph):
    """Answers from an index in memory or mapped from a folder. With a cache, path counts are saved there too."""

    def __init__(self, index: Index, settings: View, cache: Cache | None) -> None:
        self.index, self.cache = index, cache
        self.identity = f"index:{index.metadata['fingerprint']}"
        self._predicates: list[str] = index.metadata["predicates"]
        self._languages: list[str] = index.metadata["languages"]
        kept = GraphSchema.of(index.metadata.get("schema", {}))
        self.settings = replace(settings, schema=kept + settings.schema)
        if lacking := set(settings.schema.predicates(NAME_FIELDS)) - set(sought_schema(kept).predicates(NAME_FIELDS)):
            raise InputError(
                f"The index {self._source} was built without the names that {min(lacking)} gives. "
                "Build it again, with the same --schema."
            )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_edges"}  # they would be copied whole

    @property
    def _source(self) -> str:
        return str(self.index.folder or "RDF, indexed in memory")

    @cached_property
    def _usable(self) -> np.ndarray:
        return self._edge_tags([self.view.follows(name) for name in self._predicates], 0, INCOMING)

    @cached_property
    def _edges(self) -> SparseRows:
        """The edges, with those of this schema's non-entities off the paths too. An index marks only DBpedia's."""
        edges, pattern = self.index.edges, self.schema.non_entity_pattern
        if pattern == DBPEDIA.non_entity_pattern:
            return edges
        is_off = self.index.nodes.matches(pattern)
        is_off_path = is_off[edges.columns] | is_off.repeat(np.diff(edges.starts))
        return edges._replace(tags=read_only(np.where(is_off_path, edges.tags | OFF_PATH, edges.tags)))

    def _survey(self, sought: GraphSchema) -> Contents:
        index = self.index
        # Classes and properties are known by their types. An ontology's own labels and types do not count.
        is_typing = self._edge_tags([name in sought.types for name in self._predicates], INCOMING, INCOMING | OFF_PATH)
        _, described, tags = self._select(index.edges, DBPEDIA.non_entity_types, is_typing)
        triples = np.array(index.metadata["triples"]) - np.bincount(tags // EDGE_KINDS, minlength=len(self._predicates))
        _, _, tags = index.labels.select(np.unique(described), np.ones(len(self._languages), bool))
        labels = np.bincount(index.labels.tags, minlength=len(self._languages)) - np.bincount(
            tags, minlength=len(self._languages)
        )
        held = set(compress(self._predicates, triples))
        if len(index.named.tags) > len(tags):
            held.update(index.metadata.get("name_predicates", DBPEDIA.labels + DBPEDIA.aliases))
        nodes = np.arange(0, index.nodes.size, index.nodes.size // SAMPLE_SIZE + 1)
        languages = {tag: count for tag, count in zip(self._languages, labels.tolist(), strict=True) if count}
        return Contents(frozenset(held), languages, tuple(index.nodes.take(nodes)))

    def _count_labels(self, language: str) -> int:
        return self._contents.languages.get(language, 0)

    def _named(self, spellings: Sequence[str], kind: str) -> Mapping[str, Sequence[tuple[str, int]]]:
        is_wanted = np.isin(self._languages, self.view.languages if kind == "names" else [f"#{kind}"])
        owners, nodes, tags = self.index.named.select(self.index.names.find(spellings), is_wanted.repeat(2))
        return _grouped(spellings, owners, list(zip(self.index.nodes.take(nodes), (tags % 2).tolist(), strict=True)))

    def _labels(self, iris: Collection[str]) -> Mapping[str, Sequence[tuple[int, str]]]:
        wanted = self.view.languages
        places = np.array([wanted.index(tag) if tag in wanted else -1 for tag in self._languages], int)
        owners, names, tags = self._select(self.index.labels, iris, places >= 0)
        labels = zip(places[tags].tolist(), self.index.names.take(names), strict=True)
        return _grouped(list(iris), owners, list(labels))

    def _objects(self, iris: Collection[str], predicate: str) -> Mapping[str, Sequence[str]]:
        if predicate not in self._predicates:
            return {}
        owners, nodes, _ = self._select(self.index.edges, iris, self._outgoing(predicate))
        return _grouped(list(iris), owners, self.index.nodes.take(nodes))

    def _degrees(self, iris: Sequence[str]) -> Sequence[int]:
        return self._edges.sizes(self.index.nodes.find(iris), self._usable).tolist()

    def _count_neighbours(self, iris: Sequence[str]) -> Sequence[int]:
        owners, nodes, _ = self._select(self._edges, iris, self._usable)
        is_new = (np.diff(owners, prepend=-1) != 0) | (np.diff(nodes, prepend=-1) != 0)
        return np.bincount(owners[is_new], minlength=len(iris)).tolist()

    def _neighbours(self, iris: Sequence[str]) -> Mapping[str, Collection[str]]:
        owners, nodes, _ = self._select(self._edges, iris, self._usable)
        return _grouped(iris, owners, self.index.nodes.take(nodes))

    def _statements(self, iris: Sequence[str]) -> Mapping[str, Sequence[Sequence[str]]]:
        owners, nodes, tags = self._select(
            self._edges, iris, self._usable & (np.arange(len(self._usable)) & INCOMING == 0)
        )
        predicates = [self._predicates[tag // EDGE_KINDS] for tag in tags.tolist()]
        return _grouped(iris, owners, list(zip(predicates, self.index.nodes.take(nodes), strict=True)))

    def _subclasses(self) -> Sequence[Pair]:
        edges = self.index.edges
        entries = np.flatnonzero(self._outgoing(*self.schema.subclass_of)[edges.tags])
        children = np.searchsorted(edges.starts, entries, side="right") - 1
        return list(zip(self.index.nodes.take(children), self.index.nodes.take(edges.columns[entries]), strict=True))

    def _count_paths(self, pairs: Sequence[Pair], max_length: int) -> PathCounts:
        names = list(dict.fromkeys(name for pair in pairs for name in pair))
        entities = self.identify(names)
        ends = {pair: (entities.get(pair[0], ""), entities.get(pair[1], "")) for pair in pairs}
        exact = self._counts_between(ends, max_length)
        return PathCounts(max_length, exact, absent=tuple(name for name in names if name not in entities))

    def _count(self, pairs: list[Pair], max_length: int) -> Mapping[Pair, Sequence[int]]:
        ends = self.index.nodes.find(list(chain.from_iterable(pairs))).reshape(-1, 2)
        counts: list[list[int]] = []
        if max_length > _QUICK_LENGTH:
            seconds = count_steps(self._edges, self._usable, ends, max_length) / _STEPS_PER_SECOND
            if seconds > _NOTICE_FROM_SECONDS:
                logger.info(
                    f"Counting paths of up to {max_length} triples may take {duration(seconds)}. Ctrl-C stops it."
                )
        step = _PAIRS_PER_STEP if max_length <= _QUICK_LENGTH else _LONG_PAIRS_PER_STEP
        with progress(total=len(pairs), desc="PathCounter paths", unit="pair") as bar:
            for start in range(0, len(pairs), step):
                found = count_simple_paths(self._edges, self._usable, ends[start : start + step], max_length)
                counts += found.tolist()
                bar.update(len(found))
        return dict(zip(pairs, counts, strict=True))

    def _list_paths(self, source: str, target: str, counts: Sequence[int]) -> list[tuple[Step, ...]]:
        start, goal = self.index.nodes.find([source, target]).tolist()
        last_steps: dict[int, list[int]] = {}
        for node, tag in zip(*(column.tolist() for column in self._steps_from(goal)), strict=True):
            last_steps.setdefault(node, []).append(tag ^ INCOMING)
        is_next_to_goal = np.zeros(self.index.nodes.size, bool)
        is_next_to_goal[list(last_steps)] = True

        def extend(nodes: tuple[int, ...], tags: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
            for tag in last_steps.get(nodes[-1], ()):
                yield (*nodes[1:], goal), (*tags, tag)
            if len(nodes) < len(counts):
                neighbours, kinds = self._steps_from(nodes[-1])
                useful = is_next_to_goal[neighbours] if len(nodes) == len(counts) - 1 else slice(None)
                for node, tag in zip(neighbours[useful].tolist(), kinds[useful].tolist(), strict=True):
                    if node != goal and node not in nodes:
                        yield from extend((*nodes, node), (*tags, tag))

        walks = list(extend((start,), ()))
        iris = iter(self.index.nodes.take(np.array([node for nodes, _ in walks for node in nodes])))
        return [
            tuple(Step(self._predicates[tag // EDGE_KINDS], not tag & INCOMING, next(iris)) for tag in tags)
            for _, tags in walks
        ]

    def _predicate_counts(self, iris: Sequence[str]) -> Mapping[str, Mapping[str, int]]:
        owners, _, tags = self._select(self._edges, iris, self._usable)
        keys, sizes = np.unique(owners * len(self._predicates) + tags // EDGE_KINDS, return_counts=True)
        owners, predicates = np.divmod(keys, len(self._predicates))
        counts = [(self._predicates[number], size) for number, size in zip(predicates, sizes.tolist(), strict=True)]
        return {iri: dict(found) for iri, found in _grouped(iris, owners, counts).items()}

    def _predicate_totals(self) -> Mapping[str, int]:
        totals = zip(self._predicates, self.index.metadata["triples"], strict=True)
        return {name: total for name, total in totals if self.view.follows(name)}

    def _steps_from(self, node: int) -> tuple[np.ndarray, np.ndarray]:
        return self._edges.select(np.array([node], np.int32), self._usable)[1:]

    def _select(self, rows: SparseRows, iris: Collection[str], wanted: np.ndarray) -> tuple[np.ndarray, ...]:
        return rows.select(self.index.nodes.find(iris), wanted)

    def _outgoing(self, *predicates: str) -> np.ndarray:
        return self._edge_tags([name in predicates for name in self._predicates], 0, OFF_PATH)

    @staticmethod
    def _edge_tags(is_chosen: list[bool], *flags: int) -> np.ndarray:
        return np.outer(np.array(is_chosen, bool), np.isin(range(EDGE_KINDS), flags)).ravel()


def _grouped(keys: Sequence[str], owners: np.ndarray, values: list[Any]) -> dict[str, list[Any]]:
    """Give each key its run of `values`; `owners` holds each value's place in `keys`, in rising order."""
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    runs = pairwise([*starts.tolist(), len(values)])
    return {keys[owner]: values[start:stop] for owner, (start, stop) in zip(owners[starts].tolist(), runs, strict=True)}
