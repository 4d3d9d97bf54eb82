"""Tell names from words by how the corpus writes them, so that `auto` can keep names out of the scores.

If "United" learnt to be negative and were then used to measure sentiment about United, the answer would be circular.
"""

from typing import NamedTuple

import numpy as np

from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import (
    CASE_TELLS,
    FOLLOWS_DIRECTLY,
    IS_ALL_CAPITALS,
    IS_CAPITALISED,
    Evidence,
    Role,
)
from kg_sentiment.adapt.revision import LEAST_SUPPORT, holding_any
from kg_sentiment.lexicon import Kind, Lexicon

_LEAST_USES = 3
_MOSTLY, _NEARLY_ALWAYS = 0.6, 0.8  # shares of the uses that show a word's case
_EVERYDAY = 0.25  # a word that English at large capitalises less often than this is seldom a name
_UNCASED = 0.01  # a corpus with a smaller share of capitals was put in lower case
_COMMON_HANDLE = 0.01  # of the posts


class Names(NamedTuple):
    is_name: np.ndarray  # by term: scores 0
    is_doubtful: np.ndarray  # by term: perhaps a name, so it learns nothing
    pairs: dict[str, int]  # names of two words, with their uses


def find_names(context: Context, lexicon: Lexicon, kinds: np.ndarray) -> Names:
    evidence, size = context.evidence, len(context.evidence.terms)
    terms, roles = evidence.terms, evidence.roles
    is_word = (roles == Role.WORD) | (kinds[:size] == Kind.WORD)
    is_word[is_word] = [term[0].isalpha() and term != "i" and not term.startswith("i'") for term in terms[is_word]]
    usual = np.full(size, np.nan)
    if lexicon.settings.language == "en":
        usual[is_word] = [lexicon.language.capitalised_share(term) for term in terms[is_word]]
    is_opinion = abs(evidence.priors) > lexicon.settings.scale / 4
    uses, tells, capitals = evidence.count(0), evidence.count(CASE_TELLS), evidence.count(CASE_TELLS | IS_CAPITALISED)

    # A false name silences a word, so an everyday opinion must be capitalised on its own, not as part of "Happy Hour".
    needs_proof = is_opinion & ~(usual >= _EVERYDAY)
    proofs = np.where(needs_proof, _lone_capitals(evidence), capitals)
    is_name = (proofs >= _LEAST_USES * (1 + needs_proof)) & (
        proofs > np.where(needs_proof, _NEARLY_ALWAYS, _MOSTLY) * tells
    )
    is_name &= ~is_opinion | (5 * tells >= uses)
    is_acronym = evidence.count(IS_ALL_CAPITALS) >= np.maximum(_NEARLY_ALWAYS * uses, _LEAST_USES)
    is_name |= is_acronym & (evidence.priors == 0) & ~(usual < _EVERYDAY)
    is_common = evidence.support >= max(_COMMON_HANDLE * len(evidence), 10)
    handles = {handle[1:] for handle in terms[(roles == Role.HANDLE) & is_common]}
    is_name |= np.array([term in handles for term in terms], bool) & ~needs_proof
    is_name &= is_word

    expected = np.nan_to_num(usual, nan=0.5)
    if capitals.sum() > _UNCASED * tells.sum():
        shares = (capitals + 2 * expected) / (tells + 2)
        is_doubtful = (shares > _MOSTLY) | ((expected > _NEARLY_ALWAYS) & (shares > _EVERYDAY))
    else:
        is_doubtful = expected > _NEARLY_ALWAYS
    labels = {entity.label.lower() for entity in context.entities.values() if entity.is_name}
    is_doubtful |= np.array([term in labels for term in terms], bool) & ~(usual < _MOSTLY)
    is_doubtful = is_name | (is_doubtful & is_word & (roles == Role.WORD))
    tags = np.flatnonzero((roles == Role.HASHTAG) & (evidence.support >= LEAST_SUPPORT))
    known = {*terms[is_name], *handles}
    is_doubtful[tags] = holding_any(terms[tags], known, lexicon.language)
    run_together = {label.replace(" ", "") for label in labels}
    is_doubtful[tags] |= np.array(
        [tag[1:] in run_together or _is_edged_by(tag[1:], known) for tag in terms[tags]], bool
    )

    # Only a name that English knows may take an opinion into it: "Great Britain", but not "Cancelled Flightt".
    pairs, counts = _two_word_names(evidence, is_name, is_word)
    is_safe = ~is_opinion[pairs].any(axis=1) | ((usual > _MOSTLY) & is_name)[pairs].any(axis=1)
    spelt = (f"{first.capitalize()} {second.capitalize()}" for first, second in terms[pairs[is_safe]])
    written = dict(zip(spelt, counts[is_safe].tolist(), strict=True))
    padding = (0, len(context) - size)
    return Names(np.pad(is_name, padding), np.pad(is_doubtful, padding), written)


def _is_edged_by(tag: str, names: set[str]) -> bool:
    """Whether a tag starts or ends with a name. Only known words are split off a tag, and a name may be none."""
    return any(tag[:size] in names or tag[-size:] in names for size in range(5, min(len(tag), 20)))


def _lone_capitals(evidence: Evidence) -> np.ndarray:
    """How often each term is capitalised within a sentence while the words beside it are not."""
    is_capital, follows = evidence.marks & IS_CAPITALISED > 0, evidence.marks & FOLLOWS_DIRECTLY > 0
    tells = is_capital & (evidence.marks & CASE_TELLS > 0)
    is_lone = tells.copy()
    is_lone[1:] &= ~(follows[1:] & tells[:-1])
    is_lone[:-1] &= ~(follows[1:] & is_capital[1:])
    return np.bincount(evidence.ids[is_lone], minlength=len(evidence.terms))


def _two_word_names(evidence: Evidence, is_name: np.ndarray, is_word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs such as "US Airways": a name, and a word that is capitalised whenever it stands beside that name."""
    ids, marks = evidence.ids, evidence.marks
    named, worded = is_name[ids], is_word[ids]
    firsts = np.flatnonzero((marks[1:] & FOLLOWS_DIRECTLY > 0) & (named[:-1] != named[1:]) & worded[:-1] & worded[1:])
    others, names = firsts + named[firsts], firsts + ~named[firsts]
    is_acronym = (marks[others] & IS_ALL_CAPITALS > 0) & (marks[names] & CASE_TELLS > 0)
    tells = (marks[others] & CASE_TELLS > 0) | is_acronym
    firsts, others = firsts[tells], others[tells]
    codes = ids[firsts].astype(np.int64) << 32 | ids[firsts + 1]
    pairs, owners, uses = np.unique(codes, return_inverse=True, return_counts=True)
    capitals = np.bincount(owners, marks[others] & IS_CAPITALISED > 0, len(pairs))
    is_chosen = (capitals >= _LEAST_USES) & (capitals > _NEARLY_ALWAYS * uses)
    return np.column_stack([pairs >> 32, pairs & 0xFFFFFFFF])[is_chosen], uses[is_chosen]
