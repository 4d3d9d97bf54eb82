"""An index as a `Graph`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from kg_sentiment.graph.adjacency import SparseRows, count_simple_paths
from kg_sentiment.graph.base import Graph
from kg_sentiment.graph.cache import Cache
from kg_sentiment.graph.index.store import EDGE_KINDS, INCOMING, OFF_PATH, Index
from kg_sentiment.graph.results import Pair, PathCounts, Step
from kg_sentiment.graph.settings import View
from kg_sentiment.progress import progress

# Between steps the progress bar moves, and Ctrl-C is heard.
_PAIRS_PER_STEP = 20_000
_LONG_PAIRS_PER_STEP = 20


class IndexGraph(Graph):
    """Answers from an index in memory or mapped from a folder. With a cache, path counts are saved there too."""

    def __init__(self, index: Index, view: View, cache: Cache | None) -> None:
        self.index, self.view, self.cache = index, view, cache
        self.identity = f"index:{index.metadata['fingerprint']}"
        self._predicates: list[str] = index.metadata["predicates"]
        self._usable = self._edge_tags([view.follows(name) for name in self._predicates], 0, INCOMING)
        self._is_untagged = np.array([not language for language in index.metadata["languages"]], bool)
        self._is_in_language = np.array(
            [language in ("", view.language) for language in index.metadata["languages"]], bool
        )

    def summary(self) -> dict[str, Any]:
        return {"source": str(self.index.folder or "RDF, indexed in memory"), **super().summary()}

    def _named(self, spellings: Sequence[str]) -> Mapping[str, Sequence[tuple[str, int]]]:
        owners, nodes, tags = self.index.named.select(self.index.names.find(spellings), self._is_in_language.repeat(2))
        return _grouped(spellings, owners, list(zip(self.index.nodes.take(nodes), (tags % 2).tolist(), strict=True)))

    def _labels(self, iris: Collection[str]) -> Mapping[str, Sequence[tuple[int, str]]]:
        owners, names, tags = self._select(self.index.labels, iris, self._is_in_language)
        labels = zip(self._is_untagged[tags].tolist(), self.index.names.take(names), strict=True)
        return _grouped(list(iris), owners, list(labels))

    def _objects(self, iris: Collection[str], predicate: str) -> Mapping[str, Sequence[str]]:
        if predicate not in self._predicates:
            return {}
        owners, nodes, _ = self._select(self.index.edges, iris, self._outgoing(predicate))
        return _grouped(list(iris), owners, self.index.nodes.take(nodes))

    def _degrees(self, iris: Sequence[str]) -> Sequence[int]:
        return self.index.edges.sizes(self.index.nodes.find(iris), self._usable).tolist()

    def _subclasses(self) -> Sequence[Pair]:
        return self._subclass_pairs

    @cached_property
    def _subclass_pairs(self) -> list[Pair]:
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
        step = _PAIRS_PER_STEP if max_length <= 3 else _LONG_PAIRS_PER_STEP
        with progress(total=len(pairs), desc="PathCounter paths", unit="pair") as bar:
            for start in range(0, len(pairs), step):
                found = count_simple_paths(self.index.edges, self._usable, ends[start : start + step], max_length)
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
        owners, _, tags = self._select(self.index.edges, iris, self._usable)
        keys, sizes = np.unique(owners * len(self._predicates) + tags // EDGE_KINDS, return_counts=True)
        owners, predicates = np.divmod(keys, len(self._predicates))
        counts = [(self._predicates[number], size) for number, size in zip(predicates, sizes.tolist(), strict=True)]
        return {iri: dict(found) for iri, found in _grouped(iris, owners, counts).items()}

    def _predicate_totals(self) -> Mapping[str, int]:
        totals = zip(self._predicates, self.index.metadata["triples"], strict=True)
        return {name: total for name, total in totals if self.view.follows(name)}

    def _steps_from(self, node: int) -> tuple[np.ndarray, np.ndarray]:
        return self.index.edges.select(np.array([node], np.int32), self._usable)[1:]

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
