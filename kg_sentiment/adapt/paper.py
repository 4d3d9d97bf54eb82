"""The methods `context`, `concepts` and `relations` of Saif, Fernandez, Kastler and Alani, and their SO-PMI baseline."""

import numpy as np

from kg_sentiment.adapt.circles import Circles
from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.revision import Revision, may_change
from kg_sentiment.adapt.rules import RULE_NAMES, apply_rules, step_of
from kg_sentiment.lexicon import Lexicon, Settings

NEUTRAL_REGION = 0.05  # a median this near the x axis has no sentiment
LEAST_SUPPORT = 3  # posts, for a term to be added


def contextual_scores(medians: np.ndarray, is_listed: np.ndarray, settings: Settings) -> np.ndarray:
    """Read strengths from medians. The half-plane gives the sign.

    For a listed term any median off the axis counts as the full scale, which is what makes the paper's rules fire.
    Read so, nearly every new word would be as strong as the strongest, so theirs is graded by the median's height.
    """
    heights = medians[:, 1] * (abs(medians[:, 1]) > NEUTRAL_REGION)
    graded = settings.scale * heights
    return np.where(is_listed, settings.scale * np.sign(heights), np.round(graded, 0 if settings.integer else 2))


def _working_priors(medians: np.ndarray, settings: Settings) -> np.ndarray:
    """A prior for an entity or subtype: graded, but opinionated, since only then is it a point in other circles."""
    sides = contextual_scores(medians, np.True_, settings) / settings.scale
    weakest = settings.neutral_prior + step_of(settings)
    return sides * np.maximum(abs(contextual_scores(medians, np.False_, settings)), weakest)


def revise_by_circles(context: Context, lexicon: Lexicon, options: Options) -> Revision:
    settings, circles = lexicon.settings, Circles(context.incidence)
    is_listed, is_open = context.roles == Role.ENTRY, may_change(context, lexicon, options)
    is_entity, is_subtype = context.roles == Role.ENTITY, context.roles == Role.SUBTYPE
    is_supported = context.support >= LEAST_SUPPORT
    terms = np.flatnonzero(is_listed | is_entity | is_subtype | is_supported)
    is_open &= is_listed | is_supported
    ties = context.ties(options.stronger_tie)

    revision = Revision.unchanged(context)
    working = context.priors.copy()
    if is_subtype.any():
        working[is_subtype] = _working_priors(circles.medians(np.flatnonzero(is_subtype), working, settings), settings)[
            is_subtype
        ]
    for iteration in range(options.iterations if options.method == "relations" else 1):
        revision.working_priors = working
        medians = circles.medians(terms, working, settings, ties if iteration else None)
        revision.contexts = settings.scale * medians[:, 1]
        strengths = contextual_scores(medians, is_listed, settings)
        # A term that the lexicon lacked is judged afresh in each iteration; a listed one moves on from its last score.
        scores, rules = apply_rules(
            np.where(is_listed, revision.scores, context.priors), strengths, is_listed, settings
        )
        revision.scores = np.where(is_open, scores, context.priors)
        is_ruled = is_open & ((rules > 0) | ~is_listed)
        revision.rules[is_ruled] = np.array(RULE_NAMES, dtype=object)[rules[is_ruled]]
        working = np.where(is_entity, _working_priors(medians, settings), revision.scores)
    return revision


def revise_by_pmi(context: Context, lexicon: Lexicon, options: Options) -> Revision:
    """Give each word the orientation of the opinionated term with which it has the highest PMI.

    A new word takes that term's score. A listed word keeps its strength and takes the term's sign.
    """
    settings, revision = lexicon.settings, Revision.unchanged(context)
    is_listed = context.roles == Role.ENTRY
    is_opinionated = is_listed & (abs(context.priors) > settings.neutral_prior)
    terms = np.flatnonzero(may_change(context, lexicon, options))
    for block, shared in Circles(context.incidence).shared_posts(terms, is_opinionated):
        # Within one word's row, PMI ranks as f(t, w) / f(t) does.
        shared.data /= context.support[shared.indices]
        shared.sort_indices()
        if shared.nnz:
            has_context = np.diff(shared.indptr) > 0
            revision.contexts[block[has_context]] = context.priors[shared.argmax(axis=1)[has_context]]
    scores = np.where(is_opinionated, abs(context.priors) * np.sign(revision.contexts), revision.contexts)
    revision.scores = np.where(revision.contexts != 0, scores, context.priors)
    revision.rules[revision.scores != context.priors] = "so-pmi"
    return revision
