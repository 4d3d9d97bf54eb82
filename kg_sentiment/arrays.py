"""Operations on ragged arrays: items of varying length, stored end to end."""

import numpy as np


def expand_ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Concatenate `arange(start, stop)` for each range; return `(range_index, values)`.

    >>> [part.tolist() for part in expand_ranges(np.array([5, 2]), np.array([7, 3]))]
    [[0, 0, 1], [5, 6, 2]]
    """
    sizes = stops - starts
    range_index = np.repeat(np.arange(len(sizes)), sizes)
    return range_index, np.arange(len(range_index)) + (starts - np.cumsum(sizes) + sizes)[range_index]
