"""What a method concludes, and which terms it may touch."""

from dataclasses import dataclass

import numpy as np

from kg_sentiment.adapt.enrichment import Context
from kg_sentiment.adapt.evidence import Role
from kg_sentiment.adapt.options import Options
from kg_sentiment.lexicon import SCORED_KINDS, Kind, Lexicon
from kg_sentiment.text import Language, tokenize

LEAST_SUPPORT = 3  # the posts that a term needs before anything is concluded about it


@dataclass
class Revision:
    """A method's result, by term of the `Context`."""

    scores: np.ndarray  # the prior, where nothing changed
    rules: np.ndarray  # the name of what changed it, or ""
    contexts: np.ndarray  # the contextual sentiment, on the lexicon's scale
    working_priors: np.ndarray  # the priors from which the last circles were drawn
    errors: np.ndarray  # the standard error of the new score; NaN for the paper's methods

    @classmethod
    def unchanged(cls, context: Context) -> "Revision":
        rules, errors = np.full(len(context), "", dtype=object), np.full(len(context), np.nan)
        return cls(context.priors.copy(), rules, np.zeros(len(context)), context.priors, errors)


def holding_any(terms: np.ndarray, words: frozenset[str] | set[str], language: Language) -> np.ndarray:
    """Which terms are one of the words, or hold one, as a hashtag or a phrase may."""
    corpus = tokenize(terms.tolist(), language)
    is_wanted = np.array([term.removeprefix("#") in words for term in corpus.vocabulary.terms], bool)
    return np.bincount(corpus.posts, is_wanted[corpus.ids], len(terms)) > 0


def is_group_word(context: Context, lexicon: Lexicon) -> np.ndarray:
    """Which terms are words for a group of people, or hashtags that hold one."""
    found, group_words = np.zeros(len(context), bool), lexicon.language.group_words
    words = np.flatnonzero(context.roles <= Role.WORD)
    found[words] = [term in group_words for term in context.terms[words]]
    tags = np.flatnonzero((context.roles == Role.HASHTAG) & (context.support >= LEAST_SUPPORT))
    found[tags] = holding_any(context.terms[tags], group_words, lexicon.language)
    for term, entity in context.entities.items():
        found[term] = entity.label.lower().removesuffix(" people") in group_words
    return found


def may_change(
    context: Context, lexicon: Lexicon, options: Options, kinds: frozenset[Kind] = SCORED_KINDS
) -> np.ndarray:
    """Which terms the mode, the pins and the care for groups of people leave open to change."""
    is_listed = context.roles == Role.ENTRY
    is_open = ~is_listed & options.expands & (context.roles != Role.HANDLE)
    entries = (lexicon.entries[entry] for entry in context.evidence.sources[is_listed[: len(context.evidence.terms)]])
    is_open[is_listed] = [options.updates and entry.kind in kinds and not entry.pinned for entry in entries]
    pinned = {entry.term.lower() for entry in lexicon if entry.pinned}
    for term, entity in context.entities.items():
        is_open[term] &= entity.label.lower() not in pinned
    return is_open & ~is_group_word(context, lexicon)
