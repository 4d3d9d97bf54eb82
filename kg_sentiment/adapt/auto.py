"""The default method: graded changes from each term's context, with names kept out and the threshold calibrated."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kg_sentiment.adapt.calibration import mood_of, post_scores
from kg_sentiment.adapt.company import Company
from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role
from kg_sentiment.adapt.names import find_names
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.revision import Revision, entry_kinds, may_change
from kg_sentiment.lexicon import SCORED_KINDS, Kind, Lexicon

LEAST_SUPPORT = 3


@dataclass(frozen=True)
class Tuning:
    """One setting for all corpora. Scores are in quarters of the lexicon's scale, and shrinkages in posts."""

    context_gain: float = 1.5  # what a context one standard deviation from the mean adds to a term
    hashtag_gain: float = 5.0  # a hashtag speaks for its whole post
    agreement: float = 1.0  # a term grows where its context agrees with it
    redundancy: float = 1.6  # and shrinks if it only ever comes with other strong terms
    topic_damping: float = 6.0  # or if it is in a large share of the posts
    context_shrinkage: float = 20.0
    weight_shrinkage: float = 10.0
    overlap: float = 0.5
    saturation: float = 4.0
    entity_flow: float = 1.0  # what an entity's working prior counts for in the context of the words around it
    borrowing: float = 10.0  # posts' worth of evidence that an entity takes from its subtypes and related entities
    subtype_gain: float = 1.0
    mood_gain: float = 1.0  # how far the threshold moves against the corpus's lean
    mood_offset: float = 0.0
    mood_context: float = 0.0
    neutral_band: float = 1.3
    length_damping: float = 0.5
    least_change: float = 0.05


TUNING = Tuning()
_FEW_POSTS = 300  # with this many posts, what is learnt of the corpus as a whole counts half
_WEIGHT_RANGE = (0.2, 2.5)
_WIDEST_THRESHOLD = 1.3


def revise_automatically(context: Context, lexicon: Lexicon, options: Options, tuning: Tuning = TUNING) -> Revision:
    settings, unit = lexicon.settings, lexicon.settings.scale / 4
    company, kinds = Company(context, settings), entry_kinds(context, lexicon)
    is_entity, is_tag = context.roles == Role.ENTITY, context.roles == Role.HASHTAG
    is_open = may_change(context, lexicon, options, SCORED_KINDS | {Kind.NEGATOR})
    names = find_names(context, lexicon, kinds)
    is_silenced = (names.is_name | (kinds == Kind.NAME)) & (is_open | (context.roles != Role.ENTRY))
    is_open &= ~names.is_doubtful & ~is_silenced & (context.roles != Role.SUBTYPE)
    is_open &= (company.uses >= LEAST_SUPPORT) | is_entity
    for term, entity in context.entities.items():
        is_open[term] &= not entity.is_name
    priors = np.where(is_silenced, 0.0, context.priors)
    if settings.decision_rule == "strongest":
        priors[is_open & (abs(priors) <= settings.neutral_prior)] = 0

    uses, shares = company.uses, company.uses / (len(context.evidence) + _FEW_POSTS)
    trust = len(context.evidence) / (len(context.evidence) + _FEW_POSTS)
    mood = trust * (mood_of(company, priors, lexicon) - tuning.mood_offset)
    weighing = 1 / (uses + tuning.weight_shrinkage)
    redundancy = tuning.redundancy * company.strength_totals(priors) * weighing
    peers = _peers(context, options)

    scores, working = priors, priors
    for _ in range(options.iterations):
        totals = company.sentiment_totals(working, tuning.saturation * unit)
        weights = np.exp(tuning.agreement * np.sign(priors) * totals * weighing - redundancy).clip(*_WEIGHT_RANGE)
        shifts = tuning.context_gain * company.own_shares(totals, tuning.context_shrinkage, tuning.overlap)
        shifts /= 1 + 20 * shares
        shifts += tuning.mood_context * mood * uses / (uses + 50) * (priors * mood < 0)
        shifts[is_tag] = (tuning.hashtag_gain * totals / (uses + tuning.context_shrinkage))[is_tag]
        borrowed = _borrowed(totals, uses, peers, tuning.borrowing)
        shifts[is_entity] = tuning.subtype_gain * borrowed[is_entity]
        moved = priors * weights / (1 + tuning.topic_damping * shares) + unit * shifts
        # Keep the lexicon as strong as it was, so that its neutral band still fits.
        moved *= (abs(priors[is_open]) @ uses[is_open] + unit * 100) / (
            abs(moved[is_open]) @ uses[is_open] + unit * 100
        )
        moved = moved.clip(-settings.scale, settings.scale)
        moved[kinds == Kind.NEGATOR] = moved[kinds == Kind.NEGATOR].clip(max=0)
        scores = np.where(is_open & (abs(moved - priors) >= tuning.least_change * unit), _rounded(moved, unit), priors)
        working = np.where(is_entity, tuning.entity_flow * unit * borrowed, scores)

    revision = Revision.unchanged(context)
    revision.scores, revision.working_priors, revision.names = scores, working, names.entries
    revision.contexts = unit * np.where(is_entity | (context.roles == Role.SUBTYPE), borrowed, totals * weighing)
    gains = np.where(is_tag, tuning.hashtag_gain, tuning.context_gain) * unit / (uses + tuning.context_shrinkage)
    kept = abs(priors * weights) * weighing
    revision.errors = np.sqrt(uses) * np.hypot(gains + tuning.agreement * kept, tuning.redundancy * kept) * ~is_silenced
    revision.rules = _rule_names(context.priors, scores, is_silenced)
    revision.settings = {"integer": False}
    if settings.decision_rule == "sum":
        spread = post_scores(company, scores, tuning.length_damping)
        threshold = trust * spread.mean() - tuning.mood_gain * mood * spread.std() if len(spread) else 0.0
        revision.settings |= {
            "threshold": float(_rounded(np.clip(threshold, -_WIDEST_THRESHOLD * unit, _WIDEST_THRESHOLD * unit), unit)),
            "neutral_band": float(_rounded(tuning.neutral_band * unit, unit)),
            "length_damping": tuning.length_damping,
        }
    return revision


def _peers(context: Context, options: Options) -> sparse.csr_array:
    """For each entity, the weight of each subtype and related entity that it may borrow from."""
    ties = context.ties(options.stronger_tie, logarithmic=True)
    return context.membership if ties is None else context.membership + ties


def _borrowed(totals: np.ndarray, uses: np.ndarray, peers: sparse.csr_array, borrowing: float) -> np.ndarray:
    """Each entity's mean context, drawn towards that of its peers; and each subtype's, from its entities."""
    return totals / (uses + borrowing)


def _rounded(scores: np.ndarray | float, unit: float) -> np.ndarray:
    return np.round(scores, 2 - int(np.floor(np.log10(unit)))) + 0.0


def _rule_names(old: np.ndarray, new: np.ndarray, is_silenced: np.ndarray) -> np.ndarray:
    cases = [is_silenced, new == old, old == 0, old * new < 0, abs(new) > abs(old)]
    return np.select(cases, ["name", "", "added", "flipped", "strengthened"], "weakened").astype(object)
