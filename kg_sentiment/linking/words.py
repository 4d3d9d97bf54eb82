"""What a language's everyday use says of each term: how common it is, and what part it can play in a name."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from kg_sentiment.text import ENGLISH, Corpus, Language, Token
from kg_sentiment.text.compiled import ABSENT, text_keys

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
def _statistics(language: Language) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    shares = [
        0.0 if word in language.always_capitalised else language.capitalised_share(word) for word in language.words
    ]
    keys = text_keys(language.words)
    order = np.argsort(keys)
    return keys[order], language.zipfs[order], np.array(shares, np.float32)[order]


def positions(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The place of each key among the sorted ones, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), ABSENT)
    places = np.searchsorted(sorted_keys, keys) % len(sorted_keys)
    return np.where(sorted_keys[places] == keys, places, ABSENT)


def word_facts(corpus: Corpus) -> WordFacts:
    vocabulary, language = corpus.vocabulary, corpus.language
    keys, all_zipfs, all_shares = _statistics(language)
    rows = positions(keys, vocabulary.keys)
    is_listed = rows != ABSENT
    zipfs = np.append(all_zipfs, np.float32(UNLISTED_ZIPF))[rows]
    shares = np.append(all_shares, np.float32(UNLISTED_SHARE))[rows]

    is_unsigned = vocabulary.letters[vocabulary.bounds[:-1]] >= ord("0")
    is_closer = (vocabulary.kinds == Token.NUMBER) & is_unsigned | np.isin(
        vocabulary.keys, text_keys(["'s", "+", "++", "#"])
    )
    is_link = is_closer | np.isin(vocabulary.keys, text_keys([*language.name_particles, *"&.,:"]))
    is_content = (vocabulary.kinds == Token.WORD) & ~is_link
    roles = CONTENT * is_content | LINK * is_link | CLOSER * is_closer
    roles |= PLAIN * (is_content & (shares < PLAIN_BELOW))
    roles |= FILLER * (is_content & (zipfs >= FILLER_ZIPF) & (shares < FILLER_SHARE))
    roles |= TELLING * (is_content & ((zipfs < _TELLING_ZIPF) | (shares >= _TELLING_SHARE)))
    roles |= SIGN * np.isin(vocabulary.kinds, (Token.HASHTAG, Token.HANDLE))
    roles |= SHORT * (is_content & (np.diff(vocabulary.bounds) <= 2))
    cues = np.zeros(len(vocabulary), np.uint8)
    for kind, words in language.name_cues.items():
        cues[np.isin(vocabulary.keys, text_keys(list(words)))] = Cue[kind.upper()]
    return WordFacts(zipfs, shares, is_listed, roles.astype(np.uint8), cues)


def is_common_noun(label: str) -> bool:
    """Whether a label reads as a thing's, as "Cancer" and "Nuclear power" do, and "Best Buy" and "Paris" do not."""
    if any(map(str.isupper, label[1:])) or "(" in label:
        return False
    share = ENGLISH.capitalised_share(label.lower())
    return " " in label or label[:1].islower() or (share is not None and share < PLAIN_BELOW)
