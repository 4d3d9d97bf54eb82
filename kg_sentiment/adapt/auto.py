"""The default method: graded changes from each term's context, with names kept out and the threshold calibrated."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from kg_sentiment.adapt.calibration import mood_of, post_scores
from kg_sentiment.adapt.company import Company
from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.revision import LEAST_SUPPORT, Revision, entry_kinds, may_change
from kg_sentiment.lexicon import SCORED_KINDS, Kind, Lexicon, Settings


@dataclass(frozen=True)
class Tuning:
    """One setting for all corpora. Scores are in quarters of the lexicon's scale, and shrinkages in posts."""

    context_gain: float = 2.0  # what a context one standard deviation from the mean adds to a term
    hashtag_gain: float = 3.5  # a hashtag speaks for its whole post
    agreement: float = 1.0  # a term grows where its context agrees with it
    redundancy: float = 1.5  # it shrinks if it mostly comes with other strong terms
    topic_damping: float = 4.0  # or is in a large share of the posts
    context_shrinkage: float = 20.0
    weight_shrinkage: float = 10.0
    overlap: float = 0.5  # how far terms that go together share one context
    fading: float = 4.5  # how soon a weak term that leans against the corpus's mood takes that mood on
    mood_gain: float = 2.0  # how far the threshold moves against the mood, in standard deviations
    tilt_gain: float = 1.2  # how far the neutral band narrows on the side of the mood
    entity_flow: float = 10.0  # what an entity's working prior counts for in the context of the words around it
    borrowing: float = 10.0  # the evidence that an entity takes from its subtypes and related entities
    entity_gain: float = 2.0  # as `context_gain`, for a linked disease, event or topic that the lexicon lacks


TUNING = Tuning()
_LEAST_CHANGE = 0.05
_SATURATION = 4.0
_WEAK = 1.5
_MOOD_SCORE = 2.5
_HEADROOM = 1.5  # times the scale, before the lexicon is scaled back
_WEIGHT_RANGE = (0.2, 2.5)
_FEW_POSTS, _FEW_USES = 300, 50  # with this many, what is learnt of the whole corpus, or of a weak term, counts half
_PEER_POSTS, _PEER_DOUBT = 4, 0.5
_WIDEST_THRESHOLD, _NARROWEST_BAND, _LENGTH_DAMPING = 1.3, 0.9, 0.5
_BOOST = 0.3  # under the rule "sum", of one step of strength

_REASONS = (  # for each cause, where it lowers and where it raises the score or the weight
    ("Its posts are more negative than the others.", "Its posts are more positive than the others."),
    ("It mostly comes with other strong terms.", "It often carries a post's sentiment alone."),
    ("It is in so many posts that it marks the topic.",) * 2,
    ("It is weak, and routine in posts that lean negative.", "It is weak, and routine in posts that lean positive."),
    ("The lexicon was scaled back to its former overall strength.",) * 2,
)
_ENTITY_REASONS = (
    "Its posts, and those of entities like it, are more negative than the others.",
    "Its posts, and those of entities like it, are more positive than the others.",
)


def summed(lexicon: Lexicon) -> Lexicon:
    """The lexicon under the rule "sum". Graded changes would be lost on a rule that reads only the strongest term."""
    old = lexicon.settings
    if old.decision_rule == "sum":
        return lexicon
    entries = (
        entry._replace(score=_BOOST * entry.score) if entry.kind is Kind.BOOSTER
        else entry._replace(score=entry.score * (entry.pinned or abs(entry.score) > old.neutral_prior) + 0.0)
        for entry in lexicon
    )  # fmt: skip
    return Lexicon(entries, Settings(old.language, old.scale, old.neutral_prior))


def revise_automatically(context: Context, lexicon: Lexicon, options: Options, tuning: Tuning = TUNING) -> Revision:
    """Scale and shift each term by its company. From the second iteration, entities' working priors are company too."""
    scale, unit = lexicon.settings.scale, lexicon.settings.scale / 4
    company, kinds = Company(context), entry_kinds(context, lexicon)
    uses, is_entity, is_tag = company.uses, context.roles == Role.ENTITY, context.roles == Role.HASHTAG

    names, is_text = context.names, context.roles <= Role.HASHTAG
    assert names is not None
    terms = set(context.terms[is_text])
    phrases = {name: uses for name, iri, uses in names.spellings.iter_rows() if iri is None and name not in terms}
    is_open = may_change(context, lexicon, options, SCORED_KINDS | {Kind.NEGATOR})
    is_silenced = (names.is_name(context.terms) & is_text | (kinds == Kind.NAME)) & (
        is_open | (context.roles != Role.ENTRY)
    )
    is_open &= (
        ~(names.may_be_name(context.terms) & is_text & (context.roles != Role.ENTRY))
        & ~is_silenced
        & (context.roles != Role.SUBTYPE)
    )
    is_open &= (uses >= LEAST_SUPPORT) | is_entity
    is_named_entity = np.zeros(len(context), bool)
    is_named_entity[[term for term, entity in context.entities.items() if entity.is_name]] = True
    is_open &= ~is_named_entity
    priors = np.where(is_silenced, 0.0, context.priors)

    trust = len(context.evidence) / (len(context.evidence) + _FEW_POSTS)
    shares = uses / (len(context.evidence) + _FEW_POSTS)
    mood = trust * mood_of(company, priors, lexicon)
    doubts = (priors * mood < 0) * np.exp(-((priors / unit / _WEAK) ** 2)) * uses / (uses + _FEW_USES)
    fading = (np.minimum(tuning.fading * abs(mood) * doubts, 1) * (_MOOD_SCORE * unit * mood - priors)) * (doubts > 0)
    weighing = 1 / (uses + tuning.weight_shrinkage)
    redundancy = tuning.redundancy * company.strength_totals(priors) * weighing
    topicality = np.log1p(tuning.topic_damping * shares)
    gains = unit * np.select([is_tag, is_entity], [tuning.hashtag_gain, tuning.entity_gain], tuning.context_gain)
    gains /= np.where(is_tag | is_entity, 1, 1 + 20 * shares)  # a common word's small error adds up over many posts
    ties = context.relatedness(options.stronger_tie, logarithmic=True)
    ceilings = np.where(kinds == Kind.NEGATOR, 0, scale)

    working = priors
    for _ in range(options.iterations):
        totals = company.sentiment_totals(working, _SATURATION * unit)
        borrowed = _borrowed(totals, uses, context, ties, tuning.borrowing)
        own = company.own_shares(totals, tuning.context_shrinkage, tuning.overlap)
        shifts = gains * np.select([is_tag, is_entity], [totals / (uses + tuning.context_shrinkage), borrowed], own)
        agreement = tuning.agreement * np.sign(priors) * totals * weighing
        kept = (priors + fading) * np.exp(agreement - redundancy - topicality).clip(*_WEIGHT_RANGE)
        moved = (kept + shifts).clip(-_HEADROOM * scale, _HEADROOM * ceilings)
        # Keep the lexicon as strong as it was, so that its neutral band still fits.
        old_strength, new_strength = (abs(side[is_open]) @ uses[is_open] + 100 * unit for side in (priors, moved))
        moved = (moved * old_strength / new_strength).clip(-scale, ceilings)
        scores = np.where(is_open & (abs(moved - priors) >= _LEAST_CHANGE * unit), _rounded(moved, unit), priors)
        working = np.where(is_entity, 0.0, scores)
        working[is_named_entity] = (tuning.entity_flow * unit * borrowed[is_named_entity]).clip(-scale, scale)

    causes = [shifts + priors * agreement, -priors * redundancy, -priors * topicality, fading, moved - kept - shifts]
    sensitivity = gains / (uses + tuning.context_shrinkage) + tuning.agreement * abs(scores) * weighing
    return Revision(
        scores=scores,
        rules=_rule_names(context.priors, scores, is_silenced | is_named_entity),
        contexts=unit * np.where(context.roles >= Role.ENTITY, borrowed, totals * weighing),
        reasons=_reasons(np.array(causes), scores - priors, redundancy, is_entity),
        # Each use adds one observation, of variance 1, to both kinds of total.
        errors=np.sqrt(uses) * np.hypot(sensitivity, tuning.redundancy * scores * weighing) * is_open,
        working_priors=working,
        names=phrases,
        settings=_calibrated(lexicon.settings, post_scores(company, scores, _LENGTH_DAMPING), trust, mood, tuning),
    )


def _calibrated(settings: Settings, scores: np.ndarray, trust: float, mood: float, tuning: Tuning) -> dict[str, Any]:
    """A threshold that puts the mean score where the mood says it is, and a band that is narrower on that side."""
    unit, lean = settings.scale / 4, tuning.mood_gain * mood
    threshold = trust * scores.mean() + (1 - trust) * settings.threshold - lean * scores.std() if len(scores) else 0.0
    return {
        "integer": False,
        "threshold": float(_rounded(np.clip(threshold, -_WIDEST_THRESHOLD * unit, _WIDEST_THRESHOLD * unit), unit)),
        "neutral_band": max(settings.neutral_band, float(_rounded(_NARROWEST_BAND * unit, unit))),
        "band_tilt": round(float(np.clip(-tuning.tilt_gain * mood, -0.5, 0.5)), 2),
        "length_damping": _LENGTH_DAMPING,
    }


def _borrowed(
    totals: np.ndarray, uses: np.ndarray, context: Context, ties: sparse.csr_array | None, borrowing: float
) -> np.ndarray:
    """Each entity's mean context, as if it had `borrowing` more posts like those of its peers; and each subtype's.

    Its peers are the other entities of its subtypes, and those that paths tie it to. However often a peer is named, it
    counts as one at most, so that a subtype is not just its best-known member.
    """
    lent = np.column_stack([totals, uses]) / (uses + _PEER_POSTS)[:, None]
    by_subtype = context.membership.T @ lent
    peers = context.membership @ by_subtype - context.membership.sum(axis=1)[:, None] * lent + by_subtype
    if ties is not None:
        peers += ties @ lent
    return (totals + borrowing * peers[:, 0] / (peers[:, 1] + _PEER_DOUBT)) / (uses + borrowing)


def _rounded(scores: np.ndarray | float, unit: float) -> np.ndarray:
    return np.round(scores, 2 - int(np.floor(np.log10(unit)))) + 0.0


def _rule_names(old: np.ndarray, new: np.ndarray, is_silenced: np.ndarray) -> np.ndarray:
    cases = [is_silenced, new == old, old == 0, old * new < 0, abs(new) > abs(old)]
    return np.select(cases, ["name", "", "added", "flipped", "strengthened"], "weakened").astype(object)


def _reasons(causes: np.ndarray, changes: np.ndarray, redundancy: np.ndarray, is_entity: np.ndarray) -> np.ndarray:
    """For each term, the cause that did most to move it the way that it went."""
    chief = (causes * np.sign(changes)).argmax(axis=0)
    is_raised = np.where(chief == 1, redundancy < 0, changes > 0).astype(int)
    return np.array([*_REASONS, _ENTITY_REASONS], dtype=object)[np.where(is_entity, -1, chief), is_raised]
