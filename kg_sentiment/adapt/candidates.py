"""Which entries the learner may change, and which words and phrases it may add."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_sentiment.lexicon import SCORED_KINDS, Entry, Kind, Lexicon, Reading
from kg_sentiment.linking.words import PLAIN_BELOW
from kg_sentiment.text import Corpus, Language, Token, tokenize
from kg_sentiment.text.scanner import IN_HASHTAG, NEW_LINE

LEAST_WORD_POSTS, LEAST_PHRASE_POSTS = 2, 3
LONGEST_PHRASE = 3
_GLUE_ZIPF = 6.95  # as common as "of"
_FUNCTION_SHARE, _FUNCTION_LETTERS, _FUNCTION_USES = 0.003, 3, 30  # for a language without a list of them
_WORDLIKE = (Token.WORD, Token.EMOJI, Token.EMOTICON)
_OPINION_SIGNS = ("!", "?", "...", "http://")


@dataclass(frozen=True)
class Constraints:
    """What the learner leaves alone, besides pinned entries and hashtags."""

    barred_words: frozenset[str] = frozenset()  # names and words for groups of people: they learn nothing
    function_words: frozenset[str] = frozenset()  # they learn an opinion, but no score
    fixed_terms: frozenset[str] = frozenset()  # those of the prior, if the mode only expands
    expands: bool = True
    least_posts: int = 1  # that a listed term needs in order to change

    def is_open(self, entry: Entry) -> bool:
        """Whether an entry's opinion may change, were it not pinned."""
        is_term = entry.kind in SCORED_KINDS - {Kind.NAME} or entry.kind is Kind.NEGATOR
        is_fixed = entry.term.startswith("#") or entry.term in self.fixed_terms
        return is_term and not is_fixed and self.barred_words.isdisjoint(entry.term.lower().split())

    def may_score(self, term: str) -> bool:
        return term not in self.function_words and term not in _OPINION_SIGNS


def function_words_in(corpus: Corpus, lexicon: Lexicon) -> frozenset[str]:
    """Words of grammar, such as "you" and "for", unless the lexicon holds them to be opinions or negators.

    They go with the sentiment of one corpus by accident, and a score for them would mislead on any other.
    """
    language, terms = corpus.language, corpus.vocabulary.terms
    if language.grammar_words:
        common = list(language.grammar_words)
    else:
        is_common = corpus.frequencies >= max(_FUNCTION_SHARE * len(corpus.ids), _FUNCTION_USES)
        is_common &= corpus.vocabulary.kinds == Token.WORD
        common = [terms[term] for term in np.flatnonzero(is_common) if len(terms[term]) <= _FUNCTION_LETTERS]
    strength = lexicon.settings.scale / 4
    meaningful = {entry.term for entry in lexicon if abs(entry.score) >= strength or entry.kind is Kind.NEGATOR}
    return frozenset(common) - meaningful


def new_words(reading: Reading, constraints: Constraints) -> list[str]:
    """The words, emoji and signs of opinion that the lexicon lacks, and that enough posts use outside hashtags.

    One post is enough for an everyday word of the language. Any other may be a name, or a slip of the pen.
    """
    corpus, terms = reading.corpus, reading.corpus.vocabulary.terms
    is_wanted = np.isin(corpus.vocabulary.kinds, _WORDLIKE) | np.array([term in _OPINION_SIGNS for term in terms], bool)
    is_unmatched = (reading.entries < 0) & (reading.spans == 1) & (corpus.marks & IN_HASHTAG == 0)
    posts = np.bincount(corpus.filter_tokens(is_unmatched).term_counts().indices, minlength=len(terms))
    is_everyday = np.array([corpus.language.capitalised_share(term) for term in terms], float) < PLAIN_BELOW
    is_wanted &= posts >= np.where(is_everyday, 1, LEAST_WORD_POSTS)
    words = sorted(terms[term] for term in np.flatnonzero(is_wanted))
    return _spelt_as_read(
        [word for word in words if word not in constraints.barred_words and not word[0].isdigit()], corpus.language
    )


def _spelt_as_read(words: list[str], language: Language) -> list[str]:
    """Only the terms that are read as themselves when they stand alone, as they will in the lexicon."""
    corpus = tokenize(words, language)
    return [word for place, word in enumerate(words) if corpus.terms(place) == [word]]


class Phrases(NamedTuple):
    """Runs of words of one length."""

    terms: np.ndarray  # phrases by words: places in the corpus's vocabulary
    kinds: list[Kind]
    design: sparse.csr_array  # posts by phrases: the scorer's weight at the phrase's first word


def phrases_in(reading: Reading, lexicon: Lexicon, constraints: Constraints) -> Iterator[Phrases]:
    """The recurring runs of two and of three words that could be entries without changing how the rest is read.

    A phrase hides its words. So it holds no name, pin or end of a clause, and does not end in a negator or booster.
    One that holds a negator is a negator too ("don't feel"), unless its last word is what was negated ("not bad").
    """
    corpus, words = reading.corpus, reading.corpus.vocabulary.terms

    def of_entries(values: list[bool]) -> np.ndarray:
        return np.array([*values, False])[reading.entries]

    def of_words(wanted: frozenset[str]) -> np.ndarray:
        return np.array([word in wanted for word in words], bool)[corpus.ids]

    is_negator, is_booster = (of_entries([e.kind is kind for e in lexicon]) for kind in (Kind.NEGATOR, Kind.BOOSTER))
    is_closed = of_entries([e.pinned or e.kind in (Kind.NAME, Kind.CONTRAST, Kind.CONJUNCTION) for e in lexicon])
    is_opinion = of_entries((abs(lexicon.scores) >= lexicon.settings.scale / 4).tolist())
    is_usable = (corpus.kinds == Token.WORD) & (reading.spans == 1) & (corpus.marks & IN_HASHTAG == 0)
    is_usable &= ~is_closed & ~of_words(constraints.barred_words)
    is_content = ~of_words(constraints.function_words) & ~is_negator & ~is_booster
    # "The construction" and "profit fell to" are no terms, whatever their posts have in common.
    cues = corpus.language.name_cues
    is_determiner = of_words(frozenset([*cues.get("definite", ()), *cues.get("indefinite", ())])) & ~is_negator
    is_glue = of_words(frozenset(word for word in words if corpus.language.zipf(word) >= _GLUE_ZIPF or len(word) == 1))
    may_open = is_usable & ~is_determiner & ~(is_glue & bool(corpus.language.words))
    may_close = ~is_determiner & ~is_negator & ~is_booster & ~of_words(frozenset(cues.get("predicate", ())))
    continues = is_usable & (corpus.marks & NEW_LINE == 0) & (np.diff(corpus.posts, prepend=-1) == 0)

    starts = np.flatnonzero(may_open)
    for length in range(2, LONGEST_PHRASE + 1):
        starts = starts[np.append(continues, False)[starts + length - 1]]
        tokens = starts[:, None] + np.arange(length)
        lasts = tokens[:, -1]
        tokens = tokens[is_content[tokens].any(axis=1) & may_close[lasts] & (is_content[lasts] | (length == 2))]
        keys = np.ravel_multi_index(tuple(corpus.ids[tokens].T), (max(len(words), 1),) * length)
        _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
        # A booster has no weight of its own, and the words after a negator have one that is negated.
        weights = reading.weights[np.where(is_booster[tokens[:, 0]], tokens[:, 1], tokens[:, 0])]
        design = sparse.csr_array((weights, (corpus.posts[tokens[:, 0]], numbers)), (len(corpus), len(firsts)))
        common = np.flatnonzero(np.bincount(design.indices, minlength=len(firsts)) >= LEAST_PHRASE_POSTS)
        examples = tokens[firsts[common]]
        negates = is_negator[examples].any(axis=1) & ~is_opinion[examples[:, -1]]
        yield Phrases(corpus.ids[examples], [Kind.NEGATOR if n else Kind.PHRASE for n in negates], design[:, common])
