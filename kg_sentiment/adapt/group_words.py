"""Find the words for groups of people that no list holds, by how a corpus uses them.

A word that is wrongly taken for one only keeps the score that it had. One that is missed would count every mention
of a group against a post, so the tests here lean towards yes.
"""

import re

import numpy as np

from kg_sentiment.arrays import sample_keys
from kg_sentiment.text import Corpus, Token
from kg_sentiment.text.compiled import find_all, key_table

_EVERYDAY_ZIPF = 3.5
_GRAMMAR_ZIPF = 5.3  # "he" and "man" stand wherever any noun does
_LEAST_SLOT_USES, _LEAST_SLOT_SHARE = 2, 0.25  # of the other words between two neighbours, those that are listed
_LEAST_SHARE, _LEAST_RARE_SHARE = 0.5, 0.2  # of a word's uses, those that are like a group word's


def likely_group_words(corpus: Corpus) -> frozenset[str]:
    """The language's listed words, and those of the corpus that are formed like them or stand where they do.

    >>> from kg_sentiment.text import tokenize
    >>> found = likely_group_words(tokenize(["those hmong again", "kurds and igbo met", "the laggy wifi", "hazaras"]))
    >>> sorted(found & {"hmong", "igbo", "hazaras", "laggy", "wifi"})
    ['hazaras', 'hmong', 'igbo']
    """
    language, terms = corpus.language, corpus.vocabulary.terms
    zipfs = np.append(language.zipfs, 0)[corpus.vocabulary.positions_in(language.words)]
    is_listed = corpus.vocabulary.is_among(language.group_words) & (zipfs < _GRAMMAR_ZIPF)

    def neighbours(offset: int) -> np.ndarray:
        """The term so many tokens on, or one past the vocabulary at the end of a post."""
        posts = np.roll(np.append(corpus.posts, [-1, -1]), -offset)[:-2]
        return np.where(posts == corpus.posts, np.roll(corpus.ids, -offset), len(terms))

    def is_among(words: tuple[str, ...]) -> np.ndarray:
        return np.append(corpus.vocabulary.is_among(words), False)

    before, after = neighbours(-1), neighbours(1)
    is_like = is_among(language.before_groups)[before] | is_among(language.after_groups)[after]
    joins, is_group = is_among(language.coordinators), np.append(is_listed, False)
    is_like |= (joins[before] & is_group[neighbours(-2)]) | (joins[after] & is_group[neighbours(2)])
    is_like |= _is_in_slot_of(is_listed, corpus.ids, before.astype(np.int64) * (len(terms) + 1) + after)

    is_rare = (zipfs < _EVERYDAY_ZIPF) & bool(language.words)
    shares = np.bincount(corpus.ids, is_like, len(terms)) / corpus.frequencies.clip(1)
    is_found = shares >= np.where(is_rare, _LEAST_RARE_SHARE, _LEAST_SHARE)
    is_word, ending = corpus.vocabulary.kinds == Token.WORD, re.compile(language.group_ending or "$")
    for place in np.flatnonzero(is_word & is_rare & ~is_found).tolist():
        if (stem := ending.sub("", terms[place])) != terms[place]:
            # The plural of an everyday word, such as "bugs", is no name of a people.
            is_found[place] = stem in language.group_words or language.zipf(stem) < _EVERYDAY_ZIPF
    return language.group_words.union(terms[place] for place in np.flatnonzero(is_found & is_word))


def _is_in_slot_of(is_listed: np.ndarray, ids: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """By token: whether the other words that stand between the same two neighbours are often listed ones."""
    shared, found = np.unique(slots[is_listed[ids]]), np.zeros(len(ids), bool)
    numbers = find_all(key_table(sample_keys(shared)), sample_keys(slots))
    tokens = np.flatnonzero(numbers >= 0)
    numbers = numbers[tokens].astype(np.int64)
    _, fillings, own = np.unique(numbers * len(is_listed) + ids[tokens], return_inverse=True, return_counts=True)
    listed, others = (
        np.bincount(numbers, is_listed[ids[tokens]])[numbers],
        np.bincount(numbers)[numbers] - own[fillings],
    )
    found[tokens] = listed >= np.maximum(_LEAST_SLOT_USES, _LEAST_SLOT_SHARE * others)
    return found
