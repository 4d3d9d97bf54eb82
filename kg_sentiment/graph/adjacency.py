"""Labelled edges in compressed rows, and the path counter that the index and the endpoint's local join share."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self

import numpy as np

from kg_sentiment.graph.waiting import results_of
from kg_sentiment.text.compiled import kernel

# A binary search pays when a row is this many times longer than the list of nodes sought in it.
_SEARCH_RATIO = 16
_MAX_THREADS = 8


class SparseRows(NamedTuple):
    """Row `r` holds the distinct (column, tag) entries at `starts[r]:starts[r + 1]`, sorted."""

    starts: np.ndarray
    columns: np.ndarray
    tags: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, columns: np.ndarray, tags: np.ndarray, n_rows: int) -> Self:
        """Sort int32 entries in linear time, by one stable counting sort for each field. The arguments are reused."""
        fields = (tags, columns, rows)
        spare = (np.empty_like(tags), np.empty_like(tags), np.empty_like(tags))
        for _ in fields:
            _sort_and_rotate(*fields, *spare, np.zeros(int(fields[0].max(initial=0)) + 2, np.int64))
            fields, spare = spare, fields
        tags, columns, rows = fields
        is_new = np.ones(len(rows), bool)
        is_new[1:] = (rows[1:] != rows[:-1]) | (columns[1:] != columns[:-1]) | (tags[1:] != tags[:-1])
        starts = np.zeros(n_rows + 1, np.int64)
        np.cumsum(np.bincount(rows[is_new], minlength=n_rows), out=starts[1:])
        return cls(starts, columns[is_new], tags[is_new])

    def select(self, rows: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the entries of `rows` whose tag is `wanted`: the place in `rows`, the column and the tag of each."""
        sizes = self.sizes(rows, wanted)
        places = np.empty(sizes.sum(), np.int64)
        _scan(self.starts, self.tags, rows, wanted, np.zeros_like(sizes), places)
        return np.repeat(np.arange(len(rows)), sizes), self.columns[places], self.tags[places]

    def sizes(self, rows: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Count each row's entries whose tag is `wanted`. Row -1 has none."""
        sizes = np.zeros(len(rows), np.int64)
        _scan(self.starts, self.tags, rows, wanted, sizes, np.empty(0, np.int64))
        return sizes


def count_simple_paths(edges: SparseRows, usable: np.ndarray, pairs: np.ndarray, max_length: int) -> np.ndarray:
    """Count the simple paths of each length between the nodes of each pair; node -1 has none.

    `edges` holds every edge in both of its nodes' rows, and `usable` tells by tag which ones count. The neighbours of
    one end are marked, and a depth-first walk from the cheaper end stops one step short and adds up the marks. So the
    cost of a pair is that of the smaller neighbourhood of radius `max_length` - 1.

    >>> ends = np.array([0, 1, 0, 1, 2, 2], np.int32)
    >>> triangle = SparseRows.of(ends, np.roll(ends, 3), np.zeros(6, np.int32), 3)
    >>> count_simple_paths(triangle, np.array([True]), np.array([[0, 2]]), 3).tolist()
    [[1, 1, 0]]
    """
    counts = np.zeros((len(pairs), max_length), np.int64)
    valid = np.flatnonzero((pairs >= 0).all(axis=1) & (pairs[:, 0] != pairs[:, 1]))
    nodes, ends = np.unique(pairs[valid], return_inverse=True)
    ends = ends.reshape(-1, 2)
    lengths = cost = edges.starts[nodes + 1] - edges.starts[nodes]
    if max_length > 2:
        owners, neighbours, _ = edges.select(nodes.astype(np.int32), usable)
        cost = lengths + np.bincount(owners, edges.starts[neighbours + 1] - edges.starts[neighbours], len(nodes))
    is_turned = cost[ends[:, 0]] > cost[ends[:, 1]]
    ends[is_turned] = ends[is_turned, ::-1]
    order = np.argsort(ends[:, 1], kind="stable")  # pairs with the same target share its marks
    sources, targets = (nodes[ends[order, side]].astype(np.int64) for side in (0, 1))
    found = np.zeros((len(valid), max_length), np.int64)
    stop = np.zeros(1, np.int32)  # compiled code does not hear Ctrl-C, so it watches this

    def count_from(start: int) -> None:
        part = slice(start, start + size)
        _count(*edges, usable, sources[part], targets[part], found[part], np.zeros(len(edges.starts), np.int32), stop)

    threads = min(os.cpu_count() or 1, _MAX_THREADS)
    size = len(valid) // (2 * threads) + 1
    with ThreadPoolExecutor(threads) as pool:
        try:
            results_of([pool.submit(count_from, start) for start in range(0, len(valid), size)])
        finally:
            stop[0] = 1
    counts[valid[order]] = found
    return counts


def count_steps(edges: SparseRows, usable: np.ndarray, pairs: np.ndarray, max_length: int) -> float:
    """Estimate the work of `count_simple_paths`: the walks of `max_length` - 1 steps from each pair's cheaper end."""
    from scipy import sparse

    size = len(edges.starts) - 1
    matrix = sparse.csr_array((usable[edges.tags].astype(np.float32), edges.columns, edges.starts), (size, size))
    walks = np.ones(size, np.float32)
    for _ in range(max_length - 1):
        walks = matrix @ walks
    return float(walks[pairs[(pairs >= 0).all(axis=1)]].min(axis=1).sum())


@kernel
def _sort_and_rotate(
    keys: np.ndarray,
    second: np.ndarray,
    third: np.ndarray,
    new_first: np.ndarray,
    new_second: np.ndarray,
    new_third: np.ndarray,
    places: np.ndarray,
) -> None:
    for key in keys:
        places[key + 1] += 1
    for key in range(1, len(places)):
        places[key] += places[key - 1]
    for old in range(len(keys)):
        new = places[keys[old]]
        places[keys[old]] += 1
        new_first[new], new_second[new], new_third[new] = second[old], third[old], keys[old]


@kernel
def _scan(
    starts: np.ndarray, tags: np.ndarray, rows: np.ndarray, wanted: np.ndarray, sizes: np.ndarray, places: np.ndarray
) -> None:
    total = 0
    for at, row in enumerate(rows):
        if row >= 0:
            for entry in range(starts[row], starts[row + 1]):
                if wanted[tags[entry]]:
                    if total < len(places):
                        places[total] = entry
                    total += 1
                    sizes[at] += 1


@kernel
def _count(
    starts: np.ndarray,
    columns: np.ndarray,
    tags: np.ndarray,
    usable: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    counts: np.ndarray,
    marks: np.ndarray,
    stop: np.ndarray,
) -> None:
    max_length = counts.shape[1]
    trail, cursors, hidden = (
        np.zeros(max_length, np.int64),
        np.zeros(max_length, np.int64),
        np.zeros(max_length, np.int64),
    )
    for pair in range(len(sources)):
        target = targets[pair]
        first, last = starts[target], starts[target + 1]
        if pair == 0 or targets[pair - 1] != target:
            for entry in range(first, last):
                marks[columns[entry]] += usable[tags[entry]]

        depth, node = -1, sources[pair]
        while not stop[0]:
            if node >= 0:
                # Step onto `node`. While it is on the trail its mark is hidden, so no path can end through it again.
                depth += 1
                trail[depth], cursors[depth], hidden[depth] = node, starts[node], marks[node]
                counts[pair, depth] += marks[node]
                marks[node] = 0
                if depth == max_length - 2:
                    counts[pair, depth + 1] += _sum_marks(
                        columns, tags, usable, marks, starts[node], starts[node + 1], first, last
                    )
            here = trail[depth]
            node = -1
            if depth >= max_length - 2 or cursors[depth] == starts[here + 1]:
                marks[here] = hidden[depth]
                depth -= 1
                if depth < 0:
                    break
                continue
            entry = cursors[depth]
            cursors[depth] += 1
            if usable[tags[entry]] and columns[entry] != target:
                node = columns[entry]
                for earlier in range(depth + 1):
                    if trail[earlier] == node:
                        node = -1

        if pair == len(sources) - 1 or targets[pair + 1] != target:
            for entry in range(first, last):
                marks[columns[entry]] = 0


@kernel
def _sum_marks(
    columns: np.ndarray,
    tags: np.ndarray,
    usable: np.ndarray,
    marks: np.ndarray,
    start: int,
    stop: int,
    first_marked: int,
    last_marked: int,
) -> int:
    total = 0
    if stop - start < _SEARCH_RATIO * (last_marked - first_marked):
        for entry in range(start, stop):
            if usable[tags[entry]]:
                total += marks[columns[entry]]
        return total
    for marked in range(first_marked, last_marked):
        node, high = columns[marked], stop
        while start < high:
            middle = (start + high) // 2
            if columns[middle] < node:
                start = middle + 1
            else:
                high = middle
        while start < stop and columns[start] == node:
            total += marks[node] * usable[tags[start]]
            start += 1
    return total
