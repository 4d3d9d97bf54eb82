"""SentiCircles: a term's context as points in the plane (Saif, Fernandez, Kastler and Alani).

Each opinionated term *c* that shares a post with *m* is a point in the circle of *m*. Its angle is set by its prior,
and its radius by `f(c, m) · log(N / N_c)`, scaled so that the longest is 1: f counts the posts that hold both, N the
terms, and N_c the terms that occur with *c*.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from kg_sentiment.adapt.median import geometric_medians
from kg_sentiment.lexicon import Settings
from kg_sentiment.text import map_in_threads

_WIDEST_ANGLE = 0.98 * np.pi  # at π, the strongest praise and the strongest blame would be one point
_PAIRS_A_BLOCK = 4_000_000


class Circles:
    """The circles of all terms. They are made a block of terms at a time, so the pairs are never all in memory."""

    def __init__(self, incidence: sparse.csr_array) -> None:
        """`incidence` is posts by terms: 1 where the post holds the term."""
        self.incidence = incidence
        self._posts_of = incidence.T.tocsr()

    def blocks(self, terms: np.ndarray) -> list[np.ndarray]:
        """Cut terms into blocks that each hold a bounded number of pairs."""
        pairs = np.cumsum((self._posts_of @ np.diff(self.incidence.indptr).astype(float))[terms])
        cuts = np.flatnonzero(np.diff(pairs // _PAIRS_A_BLOCK)) + 1
        return [terms[start:end] for start, end in pairwise([0, *cuts, len(terms)])]

    def shared_posts(self, terms: np.ndarray, is_context: np.ndarray) -> Iterator[tuple[np.ndarray, sparse.csr_array]]:
        """Blocks of the terms, each with f: a row for each term, a column for every other that may be context."""
        contexts = self.incidence @ sparse.diags_array(is_context.astype(np.float32))

        def count(block: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
            shared = self._posts_of[block] @ contexts
            shared.data[shared.indices == np.repeat(block, np.diff(shared.indptr))] = 0
            shared.eliminate_zeros()
            return block, shared

        return map_in_threads(count, self.blocks(terms))

    @cached_property
    def inverse_frequency(self) -> np.ndarray:
        """log(N / N_c) for each term."""
        n_terms = self.incidence.shape[1]
        everything = self.shared_posts(np.arange(n_terms), np.ones(n_terms, bool))
        return np.log(n_terms / np.maximum(np.concatenate([np.diff(shared.indptr) for _, shared in everything]), 1))

    def radii(
        self, terms: np.ndarray, shared: sparse.csr_array, relatedness: sparse.csr_array | None = None
    ) -> np.ndarray:
        """The radius for each count in `shared`. Two entities with relatedness t get `r + t(1 − r)`."""
        rows = np.repeat(np.arange(len(terms)), np.diff(shared.indptr))
        radii = shared.data * self.inverse_frequency[shared.indices]
        longest = np.zeros(len(terms))
        np.maximum.at(longest, rows, radii)
        radii /= longest[rows]
        if relatedness is not None:
            is_related = np.diff(relatedness.indptr) > 0
            if len(cells := np.flatnonzero(is_related[terms][rows] & is_related[shared.indices])):
                radii[cells] += relatedness[terms[rows[cells]], shared.indices[cells]] * (1 - radii[cells])
        return radii

    def medians(
        self, terms: np.ndarray, priors: np.ndarray, settings: Settings, relatedness: sparse.csr_array | None = None
    ) -> np.ndarray:
        """The geometric median (x, y) of each term's circle; the origin for other terms and for an empty circle.

        The cost is linear in the pairs of terms that share a post.
        """
        angles = angles_of(priors, settings)
        cosines, sines = np.cos(angles), np.sin(angles)
        medians = np.zeros((len(priors), 2))

        def median_of(counted: tuple[np.ndarray, sparse.csr_array]) -> tuple[np.ndarray, np.ndarray]:
            block, shared = counted
            radii = self.radii(block, shared, relatedness)
            return block, geometric_medians(
                radii * cosines[shared.indices], radii * sines[shared.indices], shared.indptr
            )

        self.inverse_frequency  # noqa: B018 - counted once, before the threads need it
        for block, found in map_in_threads(median_of, self.shared_posts(terms, abs(priors) > settings.neutral_prior)):
            medians[block] = found
        return medians


def angles_of(priors: np.ndarray, settings: Settings) -> np.ndarray:
    return np.clip(np.pi * priors / settings.scale, -_WIDEST_ANGLE, _WIDEST_ANGLE)
