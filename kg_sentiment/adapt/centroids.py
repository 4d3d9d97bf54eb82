"""Each term's context as the centroid of its SentiCircle, found without listing any pair of terms.

Summed over a term's posts, the scores of the other terms there are the sum of its circle's points. So two sparse
products give every centroid, in time linear in the corpus, where the paper's medians need every pair.
"""

import numpy as np
from scipy import sparse

from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.revision import Revision

GAIN = 0.2  # of the scale: what a context one standard deviation from the mean adds to a score
_PSEUDO_POSTS = 20  # of average context, that every term is taken to have
_GRAPH_POSTS = 20  # what an entity's subtype, or the entity most related to it, counts for
_COMMON_SHARE = 0.05  # a term in this share of the posts gains half as much, since its error is in all of them
_SMALL_CORPUS = 2000  # in fewer posts than this, a share says little
_SATURATION = 0.75  # of the scale: long and fierce posts count no more than this


def revise_by_centroids(context: Context, is_open: np.ndarray, scale: float, options: Options) -> Revision:
    """Add to each open term's prior its context: the mean of what the other terms say in its posts.

    That is the minimum of `Σ_posts (change − context)² + pseudo-posts · change²`. The first iteration gives every term,
    entity and subtype a working prior. In later ones, words count at their new scores, and an entity's circle gains
    its subtypes and, at a radius that grows with their relatedness, the entities that paths join it to.
    """
    evidence, priors = context.evidence, context.priors
    design, plain = (
        context.widened(evidence.matrix(evidence.weights * is_counted)) for is_counted in (True, ~evidence.is_negated)
    )
    uses = np.bincount(plain.indices, minlength=len(context))
    gains = scale * GAIN / (1 + uses / max(len(evidence), _SMALL_CORPUS) / _COMMON_SHARE)
    relatedness = context.relatedness(options.stronger_tie, logarithmic=True)
    radii = _GRAPH_POSTS * (context.membership if relatedness is None else context.membership + relatedness)
    is_linked = context.roles >= Role.ENTITY

    scores, contexts = priors, np.zeros(len(context))
    for _ in range(options.iterations):
        working = np.where(is_linked, 0.0, scores)
        totals = _context_totals(design, plain, working / (scale * _SATURATION))
        # A subtype's posts are those of its entities.
        totals, posts = totals + totals @ context.membership, uses + uses @ context.membership
        contexts = (totals + radii @ contexts) / (posts + np.maximum(radii.sum(axis=1), _PSEUDO_POSTS))
        scores = np.where(is_open, (priors + gains * contexts).clip(-scale, scale), priors)
    errors = gains * np.sqrt(uses) / (uses + _PSEUDO_POSTS)
    return Revision(scores, np.full(len(context), "", object), scale * GAIN * contexts, working, errors)


def _context_totals(design: sparse.csr_array, plain: sparse.csr_array, scores: np.ndarray) -> np.ndarray:
    """For each term, the sum over its uses of what the rest of the post says, in standard deviations from the mean."""
    others = np.tanh(np.repeat(design @ scores, np.diff(plain.indptr)) - plain.data * scores[plain.indices])
    if not len(others) or (spread := others.std()) < 1e-4:
        return np.zeros(len(scores))
    return np.bincount(plain.indices, (others - others.mean()) / spread, len(scores))
