"""Rank the paths between two entities by informativeness (Pirrò 2015)."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from kg_sentiment.graph.results import RankedPath, Step


def rank_paths(
    source: str,
    walks: Iterable[tuple[Step, ...]],
    counts: Mapping[str, Mapping[str, int]],
    totals: Mapping[str, int],
    nameless: Collection[str] = (),
) -> list[RankedPath]:
    """Return the best path of each pattern of predicates and directions, the most informative first.

    A triple with predicate p scores itf(p) · pf. Here itf(p) = ln(all triples / triples with p), from `totals`, and pf
    is the share of a node's triples that use p, from `counts`, averaged over the triple's two nodes. A path scores
    the mean of its triples. Without `totals`, the nodes' own triples stand in for the graph.
    Paths through `nameless` nodes, which nobody could read, come last. The cost is linear in the number of paths.

    >>> counts = {"a": {"p": 1}, "b": {"p": 1, "q": 1}}
    >>> rank_paths("a", [(Step("p", False, "b"),)], counts, {"p": 1, "q": 3})
    [RankedPath(nodes=('a', 'b'), triples=(('b', 'p', 'a'),), informativeness=1.039720771)]
    """
    if not totals:
        totals = Counter()
        for found in counts.values():
            totals.update(found)
    total = sum(totals.values())
    degrees = {node: max(sum(found.values()), 1) for node, found in counts.items()}
    best: dict[tuple[tuple[str, bool], ...], tuple[bool, float, int, tuple[Step, ...]]] = {}
    for walk in walks:
        score = 0.0
        for step, ends in zip(walk, pairwise(_nodes(source, walk)), strict=True):
            share = sum(counts[node].get(step.predicate, 0) / degrees[node] for node in ends) / 2
            score += math.log(total / totals.get(step.predicate, 1)) * share
        entry = (any(step.node in nameless for step in walk), -round(score / len(walk), 9), len(walk), walk)
        pattern = tuple(step[:2] for step in walk)
        best[pattern] = min(entry, best.get(pattern, entry))
    return [_as_path(source, walk, -negated) for _, negated, _, walk in sorted(best.values())]


def _nodes(source: str, walk: tuple[Step, ...]) -> tuple[str, ...]:
    return (source, *(step.node for step in walk))


def _as_path(source: str, walk: tuple[Step, ...], score: float) -> RankedPath:
    nodes = _nodes(source, walk)
    triples = tuple(
        (start, predicate, end) if is_forward else (end, predicate, start)
        for start, (predicate, is_forward, end) in zip(nodes, walk, strict=False)
    )
    return RankedPath(nodes, triples, score)
