"""Clusters of terms that mean alike and stand in like company."""

import numpy as np
from scipy import sparse

from kg_sentiment.arrays import unit_rows

UNASSIGNED = -1
_CONTEXT_DIMENSIONS = 22
_SUPPORT_POWER = 0.25  # frequent terms are surer evidence, but must not decide everything
_MIN_SIMILARITY = 0.35  # the cosine between a term and the centre of its cluster
_MAX_CENTRE_SIMILARITY = 0.45  # two clusters that are more alike are one theme
_REFINEMENTS = 5


def context_vectors(incidence: sparse.csr_array, terms: np.ndarray) -> np.ndarray:
    """Latent semantic analysis of some terms: the truncated SVD of their smoothed positive PMI with all terms."""
    together = (incidence.T @ incidence).toarray()
    weights = together.diagonal() ** _SUPPORT_POWER
    np.fill_diagonal(together, 0)
    totals = together.sum(axis=1)
    expected = np.outer(totals[terms], totals) / max(totals.sum(), 1)
    ppmi = np.maximum(np.log((together[terms] + 1) / (expected + 1)), 0)
    left, values, _ = np.linalg.svd(unit_rows(ppmi * weights) * weights[terms, None], full_matrices=False)
    return unit_rows((left * np.sqrt(values))[:, 1 : _CONTEXT_DIMENSIONS + 1])  # the first says only "a word"


def cluster(vectors: np.ndarray, weights: np.ndarray, n_clusters: int) -> np.ndarray:
    """Each unit vector's cluster, or `UNASSIGNED` if it is near no centre.

    The objective is that of weighted k-means. Ward's method gives the start, so no random numbers are needed.
    """
    labels = ward(vectors, weights, n_clusters)

    def centres() -> np.ndarray:
        return unit_rows(((labels == np.arange(n_clusters)[:, None]) * weights) @ vectors)

    while (likeness := np.triu(centres() @ centres().T, 1)).max() > _MAX_CENTRE_SIMILARITY:
        kept, gone = divmod(likeness.argmax(), n_clusters)
        labels[labels == gone] = kept
    for _ in range(_REFINEMENTS):
        similarities = vectors @ centres().T
        labels = np.where(similarities.max(axis=1) > _MIN_SIMILARITY, similarities.argmax(axis=1), UNASSIGNED)
    return labels


def ward(points: np.ndarray, weights: np.ndarray, n_clusters: int) -> np.ndarray:
    """Ward's agglomerative clustering (1963) of weighted points, which SciPy's does not take. Time is cubic.

    Each step joins the two clusters whose union adds least to the weighted sum of squared distances to the centres.

    >>> ward(np.array([[0.0], [1.0], [2.1]]), np.array([9, 9, 1]), 2).tolist()
    [0, 1, 1]
    """
    sizes, labels, squares = weights.astype(float), np.arange(len(points)), (points**2).sum(axis=1)
    costs = (squares[:, None] + squares - 2 * points @ points.T) * np.outer(sizes, sizes) / (sizes[:, None] + sizes)
    np.fill_diagonal(costs, np.inf)
    for _ in range(len(points) - n_clusters):
        kept, gone = sorted(divmod(costs.argmin(), len(points)))
        joined = (sizes[kept] + sizes) * costs[kept] + (sizes[gone] + sizes) * costs[gone] - sizes * costs[kept, gone]
        sizes[kept] += sizes[gone]
        costs[kept] = costs[:, kept] = joined / (sizes[kept] + sizes)  # Lance and Williams's update
        costs[gone] = costs[:, gone] = costs[kept, kept] = np.inf
        labels[labels == gone] = kept
    return np.unique(labels, return_inverse=True)[1]
