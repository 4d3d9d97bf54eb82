"""Tell names from words by how the corpus writes them, so that `auto` can keep names out of the scores.

If "United" learnt to be negative and were then used to measure sentiment about United, the answer would be circular.
"""

from typing import NamedTuple

import numpy as np

from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import CASE_TELLS, FOLLOWS_DIRECTLY, IS_ALL_CAPITALS, IS_CAPITALISED, Role
from kg_sentiment.adapt.revision import holding_any
from kg_sentiment.lexicon import SCORED_KINDS, Entry, Kind, Lexicon
from kg_sentiment.text import english

_LEAST_USES = 3
_NAME_SHARE = 0.6  # of a word's uses that show its case
_SURE_SHARE = 0.8
_COMMON_HANDLE = 0.01  # of the posts
_STRONG_SHARE = 0.5  # of the scale: people capitalise "Love" and "Happy" for effect


class Names(NamedTuple):
    is_name: np.ndarray  # by term: scores 0
    is_doubtful: np.ndarray  # by term: perhaps a name, so it learns nothing
    entries: list[Entry]  # names of several words


def find_names(context: Context, lexicon: Lexicon, kinds: np.ndarray) -> Names:
    evidence, size = context.evidence, len(context.evidence.keys)
    terms, roles, kinds = evidence.terms, evidence.roles, kinds[:size]
    is_word = ((roles == Role.WORD) | (kinds == Kind.WORD)) & np.array([term[:1].isalpha() for term in terms], bool)
    tells, capitals = evidence.count(CASE_TELLS), evidence.count(CASE_TELLS | IS_CAPITALISED)
    uses, acronyms = evidence.count(0), evidence.count(IS_ALL_CAPITALS)
    usual = np.zeros(size)
    if lexicon.settings.language == "en":
        usual[is_word] = [english().capitalised_share(term) or 0 for term in terms[is_word]]
    is_listed = roles == Role.ENTRY
    is_strong = abs(evidence.priors) > _STRONG_SHARE * lexicon.settings.scale

    # A listed word needs more proof than an unknown one, since a false name silences it.
    least_share = np.where(is_strong, _SURE_SHARE, _NAME_SHARE)
    is_name = (
        (capitals >= _LEAST_USES * (1 + is_strong))
        & (capitals > least_share * tells)
        & (tells * 10 >= uses * is_listed)
    )
    is_name |= ~is_listed & (acronyms >= _LEAST_USES) & (acronyms > _SURE_SHARE * uses) & (usual > 0.5)
    handles = terms[(roles == Role.HANDLE) & (evidence.support >= max(_COMMON_HANDLE * len(evidence), 10))]
    bare_handles = {handle[1:] for handle in handles}
    labels = {e.label.lower() for term, e in context.entities.items() if e.is_name and " " not in e.label}
    is_name |= np.array([term in bare_handles for term in terms], bool) & (~is_strong | (capitals > 0.3 * tells))
    is_name &= is_word & ~_is_pronoun(terms, is_name)

    is_doubtful = is_name | (is_word & ~is_listed & ((usual > _NAME_SHARE) | (capitals > _NAME_SHARE * tells)))
    is_doubtful |= is_word & ~is_listed & np.array([term in labels for term in terms], bool)
    tags = np.flatnonzero(roles == Role.HASHTAG)
    is_doubtful[tags] = holding_any(terms[tags], {*terms[is_name], *bare_handles})

    def padded(flags: np.ndarray) -> np.ndarray:
        return np.append(flags, np.zeros(len(context) - size, bool))

    is_free = is_word & np.array([kind is None or kind in SCORED_KINDS for kind in kinds], bool)
    return Names(padded(is_name), padded(is_doubtful), _two_word_names(context, is_name, is_free))


def _is_pronoun(terms: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    found = np.zeros(len(terms), bool)
    found[candidates] = [term == "i" or term.startswith("i'") for term in terms[candidates]]
    return found


def _two_word_names(context: Context, is_name: np.ndarray, is_word: np.ndarray) -> list[Entry]:
    """Pairs such as "Great Britain" and "US Airways": a name and a word that is capitalised whenever it is beside it."""
    evidence = context.evidence
    ids, marks = evidence.ids, evidence.marks
    seconds = np.flatnonzero(marks & FOLLOWS_DIRECTLY)
    seconds = seconds[
        (is_name[ids[seconds - 1]] != is_name[ids[seconds]]) & is_word[ids[seconds - 1]] & is_word[ids[seconds]]
    ]
    others = np.where(is_name[ids[seconds]], seconds - 1, seconds)
    is_acronym = (marks[others] & IS_ALL_CAPITALS > 0) & (marks[2 * seconds - 1 - others] & CASE_TELLS > 0)
    tells = (marks[others] & CASE_TELLS > 0) | is_acronym
    seconds, others = seconds[tells], others[tells]
    pairs, owners, uses = np.unique(
        ids[seconds - 1].astype(np.int64) << 32 | ids[seconds], return_inverse=True, return_counts=True
    )
    capitals = np.bincount(owners, marks[others] & IS_CAPITALISED > 0, len(pairs))
    chosen = pairs[(capitals >= _LEAST_USES) & (capitals > _SURE_SHARE * uses)]
    words = zip(evidence.terms[chosen >> 32], evidence.terms[chosen & 0xFFFFFFFF], strict=True)
    return [Entry(f"{first.capitalize()} {second.capitalize()}", 0.0, Kind.NAME) for first, second in words]
