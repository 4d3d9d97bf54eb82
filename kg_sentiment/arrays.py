"""General operations on arrays. Most are for ragged ones: items of varying length, stored end to end."""

import numpy as np

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio (Knuth)


def expand_ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Concatenate `arange(start, stop)` for each range; return `(range_index, values)`.

    >>> [part.tolist() for part in expand_ranges(np.array([5, 2]), np.array([7, 3]))]
    [[0, 0, 1], [5, 6, 2]]
    """
    sizes = stops - starts
    range_index = np.repeat(np.arange(len(sizes)), sizes)
    return range_index, np.arange(len(range_index)) + (starts - np.cumsum(sizes) + sizes)[range_index]


def bounds_from(sizes: np.ndarray) -> np.ndarray:
    """Where each item starts, and where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def take_ragged(bounds: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of these items' values, and the items' bounds once those values are gathered."""
    starts, stops = bounds[items], bounds[items + 1]
    return expand_ranges(starts, stops)[1], bounds_from(stops - starts)


def number_distinct(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct values in order of first use; return `(first_positions, numbers)`.

    >>> [part.tolist() for part in number_distinct(np.array([7, 3, 7, 5]))]
    [[0, 1, 3], [0, 1, 0, 2]]
    """
    _, firsts, inverse = np.unique(values, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    numbers = np.empty(len(order), np.int32)
    numbers[order] = np.arange(len(order))
    return firsts[order], numbers[inverse]


def sample_keys(numbers: np.ndarray) -> np.ndarray:
    """A key for each number that looks random, and differs for different numbers."""
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * HASH_MULTIPLIER
    return (mixed ^ mixed >> np.uint64(32)) * HASH_MULTIPLIER


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Each row at length 1. A row of zeros stays so."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
