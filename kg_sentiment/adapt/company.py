"""The company that each term keeps: the centroid of its SentiCircle, found without listing any pair of terms.

Summed over a term's posts, the scores of the other terms there are the sum of its circle's points. So two sparse
products give every circle's centroid, in time linear in the corpus, where the medians need every pair.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from kg_sentiment.adapt.enrichment import Context

_MOST_SOLVER_STEPS = 15
_OUTLIER = 4.0  # standard deviations


class Company:
    """Sums over the posts that use each term without negating it, in standard deviations from the corpus's mean."""

    def __init__(self, context: Context) -> None:
        evidence = context.evidence
        is_negated = evidence.is_negated
        self._plain = context.widened(evidence.matrix(evidence.weights * ~is_negated))
        self._design = context.widened(evidence.matrix(evidence.weights))
        self._holds = sparse.csr_array(
            (np.ones(self._plain.nnz, np.float32), self._plain.indices, self._plain.indptr), self._plain.shape
        )
        self._lengths = np.diff(self._plain.indptr)
        self._incidence = context.incidence
        self.uses = np.bincount(self._plain.indices, minlength=len(context)).astype(float)

    def sums(self, scores: np.ndarray) -> np.ndarray:
        return self._design @ scores

    def strengths(self, scores: np.ndarray) -> np.ndarray:
        """Each passage's sum of scores, with their signs left out."""
        return abs(self._design) @ abs(scores)

    def matches(self, scores: np.ndarray) -> np.ndarray:
        return self._incidence @ (scores != 0).astype(np.float32)

    def sentiment_totals(self, scores: np.ndarray, saturation: float) -> np.ndarray:
        """For each term, the sum over its posts of what the other terms say. Long and fierce posts count no more."""
        lengths = np.sqrt(1 + self.matches(scores))
        others = self._without_own(self.sums(scores), scores)
        others *= np.repeat(lengths.mean() / lengths / saturation, self._lengths).astype(np.float32)
        return self._totals(np.tanh(others, out=others))

    def strength_totals(self, scores: np.ndarray) -> np.ndarray:
        """For each term, the sum over its posts of how strong the other terms are, whatever their sign."""
        return self._totals(self._without_own(self.strengths(scores), abs(scores)))

    def own_shares(self, totals: np.ndarray, shrinkage: float, overlap: float) -> np.ndarray:
        """Averages in which terms that go together share their context, rather than each counting it in full.

        This is a ridge regression of the context on the terms, with the overlap between terms weighted by `overlap`.
        """
        holds, uses, shape = self._holds, self.uses, (len(totals), len(totals))

        def gram(weights: np.ndarray) -> np.ndarray:
            by_passage = holds @ weights.astype(np.float32)
            return overlap * ((by_passage - by_passage.mean()) @ holds) + ((1 - overlap) * uses + shrinkage) * weights

        diagonal = LinearOperator(shape, lambda residual: residual / (uses + shrinkage), dtype=float)
        return cg(LinearOperator(shape, gram, dtype=float), totals, rtol=0.01, maxiter=_MOST_SOLVER_STEPS, M=diagonal)[
            0
        ]

    def _without_own(self, by_passage: np.ndarray, scores: np.ndarray) -> np.ndarray:
        others = np.repeat(by_passage.astype(np.float32), self._lengths)
        others -= self._plain.data * scores.astype(np.float32)[self._plain.indices]
        return others

    def _totals(self, by_use: np.ndarray) -> np.ndarray:
        if not len(by_use) or (spread := by_use.std(dtype=float)) < 1e-4:
            return np.zeros(len(self.uses))
        by_use = np.clip((by_use - by_use.mean(dtype=float)) / spread, -_OUTLIER, _OUTLIER)
        return np.bincount(self._plain.indices, by_use - by_use.mean(), len(self.uses))
