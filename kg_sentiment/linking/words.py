"""What a language's everyday use says of each term: how common it is, and what part it can play in a name."""

from enum import IntEnum
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from kg_sentiment.text import ENGLISH, Corpus, Language, Token
from kg_sentiment.text.compiled import ABSENT, KeyTable, find_all, key_table, text_keys

# A term's roles, one bit each.
CONTENT = 1  # a word that is no link
LINK = 2  # may stand within a name without a capital: "of", "&", a number
CLOSER = 4  # a link that may also end one: "McDonald's", "Xbox 360", "C++"
PLAIN = 8  # seldom written with a capital
FILLER = 16  # so common that no name in lower case starts or ends with it
TELLING = 32  # rare, or often in names: a phrase without capitals is made of these alone
SIGN = 64  # a hashtag or a handle
SHORT = 128  # a full stop after it need not end the name: "St. Louis"

PLAIN_BELOW, NAME_WORD_SHARE = 0.25, 0.5  # capitalised shares: of an everyday word, and of one that is mostly a name
UNLISTED_ZIPF, UNLISTED_SHARE = 2.5, 0.7
FILLER_ZIPF, FILLER_SHARE = 5.5, 0.1
_TELLING_ZIPF, _TELLING_SHARE = 4.75, 0.12
_JOINTS, _CLOSERS = "&.,:", ("'s", "+", "++", "#")


class Cue(IntEnum):
    """What the word before a name says of it. The words are `Language.name_cues`."""

    NONE = 0
    LOCATIVE = 1  # in, from
    DEFINITE = 2
    INDEFINITE = 3  # a, my
    PREDICATE = 4  # was, very
    TITLE = 5  # Senator
    SOURCE = 6  # RT
    SENTENCE_START = 7


class WordFacts(NamedTuple):
    """By term of a vocabulary."""

    zipfs: np.ndarray
    shares: np.ndarray  # how often the language writes it with a capital
    is_listed: np.ndarray
    roles: np.ndarray
    cues: np.ndarray


@cache
def _known_terms(language: Language) -> tuple[KeyTable, WordFacts, np.ndarray]:
    """The language's words, particles, cues and signs, their facts as words, and which are links or closers.

    The last row stands for any other term.
    """
    special = [*language.name_particles, *_JOINTS, *_CLOSERS, *chain.from_iterable(language.name_cues.values())]
    terms = list(dict.fromkeys([*language.words, *special]))
    rows, others = {term: row for row, term in enumerate(terms)}, len(terms) + 1 - len(language.words)
    zipfs, shares = (
        np.append(listed, np.full(others, usual, np.float32))
        for listed, usual in ((language.zipfs, UNLISTED_ZIPF), (language.capitalised_shares, UNLISTED_SHARE))
    )
    shares[[rows[word] for word in language.always_capitalised if language.zipf(word)]] = 0
    roles = CONTENT | PLAIN * (shares < PLAIN_BELOW) | FILLER * ((zipfs >= FILLER_ZIPF) & (shares < FILLER_SHARE))
    roles |= TELLING * ((zipfs < _TELLING_ZIPF) | (shares >= _TELLING_SHARE))
    cues, links = np.zeros((2, len(zipfs)), np.uint8)
    links[[rows[term] for term in (*language.name_particles, *_JOINTS)]] = LINK
    links[[rows[term] for term in _CLOSERS]] = LINK | CLOSER
    for kind, words in language.name_cues.items():
        cues[[rows[word] for word in words]] = Cue[kind.upper()]
    is_listed = np.arange(len(zipfs)) < len(language.words)
    return key_table(text_keys(terms)), WordFacts(zipfs, shares, is_listed, roles.astype(np.uint8), cues), links


def positions(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The place of each key among the sorted ones, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), ABSENT)
    places = np.searchsorted(sorted_keys, keys) % len(sorted_keys)
    return np.where(sorted_keys[places] == keys, places, ABSENT)


def word_facts(corpus: Corpus) -> WordFacts:
    vocabulary, kinds = corpus.vocabulary, corpus.vocabulary.kinds
    table, known, links = _known_terms(corpus.language)
    rows = find_all(table, vocabulary.keys)
    facts = WordFacts(*(column[rows] for column in known))
    is_unsigned = (kinds == Token.NUMBER) & (vocabulary.letters[vocabulary.bounds[:-1]] >= ord("0"))
    roles = links[rows] | np.uint8(LINK | CLOSER) * is_unsigned
    roles |= (facts.roles | np.uint8(SHORT) * (np.diff(vocabulary.bounds) <= 2)) * (
        (kinds == Token.WORD) & (roles == 0)
    )
    return facts._replace(roles=roles | np.uint8(SIGN) * ((kinds == Token.HASHTAG) | (kinds == Token.HANDLE)))


def is_common_noun(label: str) -> bool:
    """Whether a label reads as a thing's, as "Cancer" and "Nuclear power" do, and "Best Buy" and "Paris" do not."""
    if any(map(str.isupper, label[1:])) or "(" in label:
        return False
    share = ENGLISH.capitalised_share(label.lower())
    return " " in label or label[:1].islower() or (share is not None and share < PLAIN_BELOW)
