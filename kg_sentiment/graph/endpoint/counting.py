"""Count paths at an endpoint, by the plan that costs least."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from kg_sentiment.graph import terms
from kg_sentiment.graph.cache import Shelf
from kg_sentiment.graph.endpoint import path_queries, planner, questions
from kg_sentiment.graph.endpoint.fetching import Fetcher, Question
from kg_sentiment.graph.results import Pair
from kg_sentiment.graph.settings import View


@dataclass
class PathCounter:
    """One count of pairs of distinct, resolved entities, within `Fetcher.collecting_failures`.

    Virtuoso joins short paths itself, many pairs to a request. What it leaves, and all at another server, is counted
    from neighbour lists or by one query for each pattern. `sizes` holds the entities' degrees or popularities.
    """

    fetcher: Fetcher
    shelf_for: Callable[[Question], Shelf]
    view: View
    strategy: str
    max_length: int
    sizes: Mapping[str, int]
    _exact: dict[Pair, list[int]] = field(default_factory=dict)
    _degrees: dict[str, int] = field(default_factory=dict)
    _lists: dict[str, dict[str, int]] = field(default_factory=dict)

    def run(self, pairs: list[Pair]) -> dict[Pair, list[int]]:
        """Return the counts of the pairs that could be counted."""
        if self.strategy == "joins" or (self.strategy == "auto" and self.max_length <= planner.MAX_JOIN_LENGTH):
            self._ask_joins(pairs)
            pairs = [pair for pair in pairs if pair not in self._exact]
        self._degrees = self._ask(questions.degrees(self.view), chain.from_iterable(pairs))
        pairs = [pair for pair in pairs if all(node in self._degrees for node in pair)]
        self._exact |= {pair: [0] * self.max_length for pair in pairs if not all(map(self._degrees.get, pair))}
        pairs = [pair for pair in pairs if pair not in self._exact]
        if self.strategy != "patterns" and pairs:
            self._join_locally(self._gather_lists(pairs))
        if self.strategy != "neighbours":
            self._ask_patterns([pair for pair in pairs if pair not in self._exact])
        return self._exact

    def _ask_joins(self, pairs: list[Pair]) -> None:
        self._exact |= {pair: [0] * self.max_length for pair in pairs if not all(map(self.sizes.get, pair))}
        keys = {" ".join(sorted(pair, key=self.sizes.__getitem__)): pair for pair in pairs if pair not in self._exact}
        question = questions.joined_counts(self.view, self.max_length, self.sizes, self.strategy == "auto")
        self._exact |= {keys[key]: counts for key, counts in self._ask(question, keys).items()}

    def _gather_lists(self, pairs: list[Pair]) -> list[Pair]:
        """Fetch lists ring by ring, from each end in turn. Return the pairs whose lists are all there."""
        ends = {pair: sorted(pair, key=self._degrees.__getitem__) for pair in pairs}
        rings = [{node: {node} for pair in ends for node in pair}]
        for step in range(self.max_length):
            radius, side = divmod(step, 2)
            if radius == len(rings):
                rings.append({})
            for centre in {nodes[side] for nodes in ends.values()}.difference(rings[radius]):
                rings[radius][centre] = set().union(*map(self._lists.__getitem__, rings[radius - 1][centre]))
            ready = self._fetch_rings({pair: nodes[side] for pair, nodes in ends.items()}, rings[radius], step)
            ends = {pair: ends[pair] for pair in ready}
        return list(ends)

    def _fetch_rings(self, centres: dict[Pair, str], rings: Mapping[str, set[str]], step: int) -> list[Pair]:
        def nodes_of(chosen: Iterable[Pair]) -> set[str]:
            return set().union(*(rings[centre] for centre in {centres[pair] for pair in chosen}))

        def having(known: Mapping[str, object], chosen: Iterable[Pair]) -> list[Pair]:
            is_ready = {centre: rings[centre] <= known.keys() for centre in set(centres.values())}
            return [pair for pair in chosen if is_ready[centres[pair]]]

        question = questions.neighbours(self.view)
        # A server can hold IRIs that no query can name. Patterns still count the paths through them.
        new = filter(terms.is_iri, nodes_of(centres).difference(self._degrees))
        self._degrees |= self._ask(questions.degrees(self.view, "sizes"), new)
        pairs = having(self._degrees, centres)
        if self.strategy != "neighbours" and pairs:
            # Lists that are already saved cost nothing.
            wanted = nodes_of(pairs).difference(self._lists)
            nodes = sorted(wanted.difference(self.shelf_for(question).holds(wanted)))
            numbers = {node: number for number, node in enumerate(nodes)}
            needs = {
                centre: np.array([numbers[node] for node in rings[centre] if node in numbers], int)
                for centre in {centres[pair] for pair in pairs}
            }
            is_expanded = step + 2 < self.max_length
            costs = [planner.list_cost(self._degrees[node], self.fetcher.page, is_expanded) for node in nodes]
            is_virtuoso = self.fetcher.client.is_virtuoso
            alternatives = [
                planner.patterns_cost(min(self._degrees[node] for node in pair), self.max_length, is_virtuoso)
                for pair in pairs
            ]
            stays = planner.worth_listing(
                [needs[centres[pair]] for pair in pairs], np.array(costs), np.array(alternatives)
            )
            pairs = [pair for pair, is_worth_it in zip(pairs, stays, strict=True) if is_worth_it]
        found = self._ask(question, nodes_of(pairs).difference(self._lists), self._degrees)
        # A list that disagrees with its node's degree is from another state of the graph.
        self._lists |= {node: row for node, row in found.items() if sum(row.values()) == self._degrees[node]}
        return having(self._lists, pairs)

    def _join_locally(self, pairs: list[Pair]) -> None:
        if not pairs:
            return
        from kg_sentiment.graph.adjacency import SparseRows, count_simple_paths  # numba is slow to import

        nodes = dict.fromkeys(chain(self._lists, *self._lists.values(), *pairs))
        numbers = {node: number for number, node in enumerate(nodes)}
        rows = self._lists.values()
        triples = np.fromiter(chain.from_iterable(row.values() for row in rows), np.int64)
        owners = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row) for row in rows]).repeat(triples)
        others = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.int32).repeat(triples)
        # Parallel edges are numbered alike from both ends, so an edge that is in two lists is kept once.
        tags = (np.arange(len(owners)) - (triples.cumsum() - triples).repeat(triples)).astype(np.int32)
        edges = SparseRows.of(
            np.concatenate([owners, others]), np.concatenate([others, owners]), np.tile(tags, 2), len(nodes)
        )
        ends = np.array([[numbers[node] for node in pair] for pair in pairs])
        counts = count_simple_paths(edges, np.ones(triples.max(), bool), ends, self.max_length)
        self._exact |= dict(zip(pairs, counts.tolist(), strict=True))

    def _ask_patterns(self, pairs: list[Pair]) -> None:
        patterns = list(path_queries.patterns(self.max_length))
        keys = {pair: [questions.pattern_key(*pair, pattern) for pattern in patterns] for pair in pairs}
        found = self._ask(questions.pattern_counts(self.view, self._degrees), chain.from_iterable(keys.values()))
        for pair, own in keys.items():
            if all(key in found for key in own):
                self._exact[pair] = [0] * self.max_length
                for pattern, key in zip(patterns, own, strict=True):
                    self._exact[pair][len(pattern) - 1] += found[key]

    def _ask(self, question: Question, keys: Iterable[str], sizes: Mapping[str, int] | None = None) -> dict[str, Any]:
        return self.fetcher.fetch(question, keys, self.shelf_for(question), sizes)
