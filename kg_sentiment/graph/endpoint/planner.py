"""Estimate what an endpoint is asked, fill batches of joins, and choose between COUNT patterns and neighbour lists.

Every path of up to K triples lies within the neighbour lists of the nodes less than ⌈K/2⌉ steps from one end and less
than ⌊K/2⌋ from the other. Lists are shared by many pairs, but a hub's is long; patterns cost each pair about the same.
Costs are in rows: the time in which a server sends one row of a list.
"""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from kg_sentiment.graph.results import Pair

# Virtuoso's time to compile VALUES grows faster than their number.
LITERALS_PER_QUERY = 1200
NODES_PER_QUERY = 800
MAX_JOIN_LENGTH = 3
JOIN_SECONDS = 1.5

# A Virtuoso's seconds, as measured on DBpedia.
_SECONDS_PER_NAME = 0.0007
_SECONDS_PER_PAIR = 0.04
_SECONDS_PER_SOURCE_NEIGHBOUR, _SECONDS_PER_TARGET_NEIGHBOUR = 4e-5, 5e-6
_SECONDS_PER_WALK = 0.03  # even a small source has a hub among its neighbours
_FEW_NODES = 40
_PAIRS_PER_JOIN, _USUAL_PAIRS_PER_JOIN = 100, 50
# Each batch of names finds entities, of which redirects, types, labels and popularity are then asked.
_REQUESTS_PER_NAME_BATCH, _FIXED_REQUESTS = 1.6, 30

_ROWS_PER_SECOND = 50_000
_ROWS_PER_REQUEST = 5_000
# The lists for n pairs of DBpedia entities have about this many rows, times the root of n, as hubs are shared.
_ROWS_OF_ONE_PAIR = 90_000
_NODE_COST = 15
_PATTERN_COST = 2_500
_TYPICAL_DEGREE = 12
# Patterns are slower between two hubs, though less so than lists are.
_PATTERN_COST_PER_NEIGHBOUR = 3
_MAX_NEIGHBOURS = 5_000
# Only Virtuoso can be told how to join. Oxigraph takes a second or more for a pattern between two hubs.
_UNPLANNED_PATTERN_FACTOR = 10
# Each page of a long list makes the server go through all of it, at this share of the cost of sending it.
_RESCAN_COST = 0.2


def names_forecast(spellings: int) -> tuple[int, float]:
    """Guess the requests and the server's seconds for linking."""
    requests = math.ceil(spellings / LITERALS_PER_QUERY * _REQUESTS_PER_NAME_BATCH) + _FIXED_REQUESTS
    return (requests, spellings * _SECONDS_PER_NAME + requests * 0.1) if spellings else (0, 0)


def paths_forecast(pairs: int, max_length: int, strategy: str) -> tuple[int, float]:
    """Guess the requests and the server's seconds before anything is known of the pairs."""
    if not pairs:
        return 0, 0
    growth = 5.0 ** (max_length - 3)
    if strategy == "patterns":
        return pairs * _patterns(max_length), pairs * patterns_cost(0, max_length) / _ROWS_PER_SECOND
    if strategy == "joins":
        requests = 2 + 2 * math.ceil(pairs / NODES_PER_QUERY) + math.ceil(pairs / _USUAL_PAIRS_PER_JOIN)
        return requests, 2 + (0.3 * math.sqrt(pairs) + pairs * _SECONDS_PER_PAIR) * growth
    rows = _ROWS_OF_ONE_PAIR * math.sqrt(pairs) * growth
    return math.ceil(rows / _ROWS_PER_REQUEST) + _patterns(max_length), rows / _ROWS_PER_SECOND


def even_batches(nodes: list[str]) -> list[list[str]]:
    """Divide nodes into batches of one size: at least two, unless they are few, so that two cores can share them."""
    count = max(math.ceil(len(nodes) / NODES_PER_QUERY), 2 if len(nodes) > _FEW_NODES else 1)
    return [nodes[start::count] for start in range(count)]


def join_batches(pairs: Iterable[Pair], sizes: Mapping[str, int], max_length: int) -> list[list[Pair]]:
    """Divide pairs into batches of about `JOIN_SECONDS` each. Pairs with the same target share its hash table.

    >>> join_batches([("a", "hub"), ("big", "hub"), ("a", "b")], {"a": 1, "b": 2, "big": 30_000, "hub": 90_000}, 3)
    [[('a', 'b'), ('a', 'hub')], [('big', 'hub')]]
    """
    batches: list[list[Pair]] = []
    seconds, most = 0.0, _PAIRS_PER_JOIN if max_length > 1 else NODES_PER_QUERY
    for source, target in sorted(pairs, key=lambda pair: (sizes[pair[1]], pair[1], sizes[pair[0]], pair[0])):
        walk = _SECONDS_PER_WALK + sizes[source] * _SECONDS_PER_SOURCE_NEIGHBOUR
        walk *= 10.0 ** (max_length - 3) * (max_length > 1)
        table = sizes[target] * _SECONDS_PER_TARGET_NEIGHBOUR * (max_length > 1)
        seconds += walk + (0 if batches and batches[-1][-1][1] == target else table)
        if not batches or seconds > JOIN_SECONDS or len(batches[-1]) == most:
            batches.append([])
            seconds = walk + table
        batches[-1].append((source, target))
    return batches


def list_cost(degree: int, page: int, is_expanded: bool) -> float:
    """The cost of a node's list, with a guess for its neighbours' lists if those will be needed next."""
    ahead = degree * (_NODE_COST + _TYPICAL_DEGREE) if is_expanded else 0
    return _NODE_COST + degree * (1 + _RESCAN_COST * (degree // page)) + ahead


def patterns_cost(smaller_degree: int, max_length: int, is_virtuoso: bool = True) -> float:
    """The cost of one pair's 2^(K+1) - 2 COUNT queries. Short ones are cheap, as they join little."""
    each = _PATTERN_COST + _PATTERN_COST_PER_NEIGHBOUR * min(smaller_degree, _MAX_NEIGHBOURS)
    each *= 1 if is_virtuoso else _UNPLANNED_PATTERN_FACTOR
    return _patterns(max_length) * each * min(max_length / 3, 1) ** 2


def worth_listing(needs: Sequence[np.ndarray], node_costs: np.ndarray, alternatives: np.ndarray) -> np.ndarray:
    """Tell for which pairs the lists of the nodes that each `needs` cost less than its alternative.

    A list's cost is divided among the pairs that use it. Pairs whose part is too high leave, which raises the part
    of the others, until none leaves. So the lists that are left cost less in all than the patterns they replace.

    >>> worth_listing(np.array([[0], [0], [1]]), np.full(2, 150), np.full(3, 100)).tolist()
    [True, True, False]
    """
    pairs = np.repeat(np.arange(len(needs)), [len(nodes) for nodes in needs])
    nodes = np.concatenate([np.empty(0, int), *needs])
    stays = np.ones(len(needs), bool)
    while True:
        users = np.bincount(nodes[stays[pairs]], minlength=len(node_costs))
        parts = np.bincount(pairs, (node_costs / np.maximum(users, 1))[nodes], len(needs))
        leaves = stays & (parts > alternatives)
        if not leaves.any():
            return stays
        stays &= ~leaves


def _patterns(max_length: int) -> int:
    return 2 ** (max_length + 1) - 2
