"""The methods `context`, `concepts` and `relations` of Saif, Fernandez, Kastler and Alani, and their SO-PMI baseline.

docs/paper-results.md gives the reason for each reading of a point that the paper leaves open.
"""

from dataclasses import replace

import numpy as np

from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.revision import LEAST_SUPPORT, Revision, may_change
from kg_sentiment.adapt.rules import RULE_NAMES, apply_rules, step_of, threshold_of
from kg_sentiment.lexicon import Lexicon, Settings

NEUTRAL_REGION = 0.05  # a median this near the x axis has no sentiment
_LEAST_MAJORITY = 2 / 3  # a context is one-sided if five in six of its opinions agree
_PSEUDOCOUNT = 3  # added to the opinions around a new word, so that it needs six even with no dissent
_LEAST_PMI_SHARE = 0.5  # of a word's posts


def contextual_scores(medians: np.ndarray, is_listed: np.ndarray | bool, settings: Settings) -> np.ndarray:
    """Read strengths from medians. The half-plane gives the sign.

    For a listed term any median off the axis counts as the full scale, which is what makes the paper's rules fire.
    Read so, nearly every new word would be as strong as the strongest, so theirs is graded by the median's height.
    """
    heights = medians[:, 1] * (abs(medians[:, 1]) > NEUTRAL_REGION)
    graded = settings.scale * heights
    return np.where(is_listed, settings.scale * np.sign(heights), np.round(graded, 0 if settings.integer else 2))


def _weakest_opinion(settings: Settings) -> float:
    return settings.neutral_prior + step_of(settings)


def _working_priors(medians: np.ndarray, settings: Settings) -> np.ndarray:
    """A prior for an entity or subtype: graded, but opinionated, since only then is it a point in other circles.

    It stops at θ, beyond which the angle turns back towards the axis and a stronger prior would pull less.
    """
    sides = contextual_scores(medians, True, settings) / settings.scale
    strengths = np.minimum(abs(contextual_scores(medians, False, settings)), threshold_of(settings))
    return sides * np.maximum(strengths, _weakest_opinion(settings))


def _is_one_sided(context: Context, priors: np.ndarray, sides: np.ndarray, settings: Settings) -> np.ndarray:
    """Whether a term's posts bear out its side: they hold opinions as a rule, and few of the other side."""
    votes, holds = np.sign(priors) * (abs(priors) > settings.neutral_prior), context.incidence
    lead, cast = (holds.T @ (holds @ own) - context.support * own for own in (votes, abs(votes)))
    return sides * lead >= _LEAST_MAJORITY * (np.maximum(cast, context.support) + _PSEUDOCOUNT)


def revise_by_circles(context: Context, lexicon: Lexicon, options: Options) -> Revision:
    settings, circles, priors = lexicon.settings, context.circles, context.priors
    is_listed, is_entity, is_subtype = (context.roles == role for role in (Role.ENTRY, Role.ENTITY, Role.SUBTYPE))
    is_typed_concept = np.diff(context.membership.indptr) > 0  # such as a disease, whose subtype is evidence too
    is_typed_concept[[term for term, entity in context.entities.items() if entity.is_name]] = False
    is_supported = is_listed | is_typed_concept | (context.support >= LEAST_SUPPORT)
    terms = np.flatnonzero(is_supported | is_entity | is_subtype)
    # The mode decides only what is written, so every iteration both updates and expands.
    is_open = may_change(context, lexicon, replace(options, mode="both")) & is_supported
    relatedness = context.relatedness(options.stronger_tie)

    revision = Revision.unchanged(context)
    working = priors
    if is_subtype.any():
        own = _working_priors(circles.medians(np.flatnonzero(is_subtype), priors, settings), settings)
        working = np.where(is_subtype, own, priors)
    for iteration in range(options.iterations if options.method == "relations" else 1):
        revision.working_priors = working
        medians = circles.medians(terms, working, settings, relatedness if iteration else None)
        # The rules start from the original prior each time, or each iteration would step the same terms again.
        scores, rules = apply_rules(priors, contextual_scores(medians, is_listed, settings), is_listed, settings)
        is_one_sided = _is_one_sided(context, working, np.sign(scores), settings)
        agrees_with_subtype = is_typed_concept & (scores * (context.membership @ working) > 0)
        scores = np.where(agrees_with_subtype & ~is_one_sided, np.sign(scores) * _weakest_opinion(settings), scores)
        is_doubtful = ~(is_one_sided | agrees_with_subtype | is_listed | is_subtype)
        # A doubtful word only leans, as a flipped one does: it gets a sign, and a strength that counts as neutral.
        leanings = np.where(context.roles == Role.WORD, np.sign(scores) * settings.neutral_prior + 0.0, priors)
        scores = np.where(is_open, np.where(is_doubtful, leanings, scores), priors)
        # Flipped words keep their place and new ones get none, or the commoner side would take over the circles.
        working = np.where(is_listed & (scores * priors > 0), scores, priors)
        working[is_entity] = _working_priors(medians, settings)[is_entity]

    revision.contexts = settings.scale * medians[:, 1]
    revision.scores = np.where(np.where(is_listed, options.updates, options.expands), scores, priors)
    revision.rules = np.array(RULE_NAMES, dtype=object)[rules * (revision.scores != priors)]
    return revision


def revise_by_pmi(context: Context, lexicon: Lexicon, options: Options) -> Revision:
    """Give each word the orientation of the opinionated term with which it has the highest PMI.

    Only a term that is in half of the word's posts is a candidate. Without that, the winner for every common word is
    some term seen once. An opinionated word keeps its strength, and any other gets the weakest.
    """
    settings, revision, priors = lexicon.settings, Revision.unchanged(context), context.priors
    is_opinionated = (context.roles == Role.ENTRY) & (abs(priors) > settings.neutral_prior)
    terms = np.flatnonzero(may_change(context, lexicon, options) & (context.support >= LEAST_SUPPORT))
    highest = np.zeros((2, len(context)))  # each word's PMI with a negative term, and with a positive one
    for block, shared in context.circles.shared_posts(terms, is_opinionated):
        words, others, posts = np.repeat(block, np.diff(shared.indptr)), shared.indices, shared.data.astype(float)
        pmi = np.log(posts * len(context.evidence) / (context.support[words] * context.support[others]))
        is_candidate = posts >= np.maximum(LEAST_SUPPORT, _LEAST_PMI_SHARE * context.support[words])
        np.maximum.at(highest, ((priors[others] > 0).astype(int), words), pmi * is_candidate)
    sides = np.sign(highest[1] - highest[0])
    revision.contexts = sides * np.where(is_opinionated, abs(priors), _weakest_opinion(settings))
    revision.scores = np.where(sides != 0, revision.contexts, priors)
    revision.rules[revision.scores != priors] = "so-pmi"
    return revision
