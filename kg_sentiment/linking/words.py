"""What everyday English says of each term: how common it is, and what part it can play in a name."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kg_sentiment.text import Token, Vocabulary, english
from kg_sentiment.text.compiled import ABSENT, text_keys

# A term's roles, one bit each.
CONTENT = 1  # a word that is no link
LINK = 2  # may stand within a name without a capital: "of", "&", a number
CLOSER = 4  # a link that may also end one: "McDonald's", "Xbox 360"
PLAIN = 8  # seldom written with a capital
FILLER = 16  # so common that no name in lower case starts or ends with it
TELLING = 32  # rare, or often in names: a phrase without capitals is made of these alone
SIGN = 64  # a hashtag or a handle
SHORT = 128  # a full stop after it need not end the name: "St. Louis"

SMALL_WORDS = (
    "a", "al", "an", "and", "at", "bin", "da", "de", "del", "der", "di", "du", "for", "in", "la", "le", "of", "on",
    "the", "to", "van", "von",
)  # fmt: skip
PLAIN_BELOW = 0.25  # the capitalised share
UNLISTED_ZIPF, UNLISTED_SHARE = 2.5, 0.7
FILLER_ZIPF, FILLER_SHARE = 5.5, 0.1
_TELLING_ZIPF, _TELLING_SHARE = 4.75, 0.12


class WordFacts(NamedTuple):
    """By term of a vocabulary."""

    zipfs: np.ndarray
    shares: np.ndarray  # how often English writes it with a capital
    is_listed: np.ndarray
    roles: np.ndarray


@cache
def _english() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    words = english()
    # "I" has a capital and is no name.
    shares = [0.0 if word.partition("'")[0] == "i" else words.capitalised_share(word) for word in words.words]
    keys = text_keys(words.words)
    order = np.argsort(keys)
    return keys[order], words.zipfs[order], np.array(shares, np.float32)[order]


def positions(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The place of each key among the sorted ones, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), ABSENT)
    places = np.searchsorted(sorted_keys, keys) % len(sorted_keys)
    return np.where(sorted_keys[places] == keys, places, ABSENT)


def word_facts(vocabulary: Vocabulary) -> WordFacts:
    keys, all_zipfs, all_shares = _english()
    rows = positions(keys, vocabulary.keys)
    is_listed = rows != ABSENT
    zipfs = np.where(is_listed, all_zipfs[rows], UNLISTED_ZIPF)
    shares = np.where(is_listed, all_shares[rows], UNLISTED_SHARE)

    is_unsigned = vocabulary.letters[vocabulary.bounds[:-1]] >= ord("0")
    is_closer = (vocabulary.kinds == Token.NUMBER) & is_unsigned | (vocabulary.keys == text_keys(["'s"])[0])
    is_link = is_closer | np.isin(vocabulary.keys, text_keys([*SMALL_WORDS, *"&.,:"]))
    is_content = (vocabulary.kinds == Token.WORD) & ~is_link
    roles = CONTENT * is_content | LINK * is_link | CLOSER * is_closer
    roles |= PLAIN * (is_content & (shares < PLAIN_BELOW))
    roles |= FILLER * (is_content & (zipfs >= FILLER_ZIPF) & (shares < FILLER_SHARE))
    roles |= TELLING * (is_content & ((zipfs < _TELLING_ZIPF) | (shares >= _TELLING_SHARE)))
    roles |= SIGN * np.isin(vocabulary.kinds, (Token.HASHTAG, Token.HANDLE))
    roles |= SHORT * (is_content & (np.diff(vocabulary.bounds) <= 2))
    return WordFacts(zipfs, shares, is_listed, roles.astype(np.uint8))


def is_common_noun(label: str) -> bool:
    """Whether a label reads as a thing's, as "Cancer" and "Nuclear power" do, and "Best Buy" and "Paris" do not."""
    if any(map(str.isupper, label[1:])) or "(" in label:
        return False
    share = english().capitalised_share(label.lower())
    return " " in label or label[:1].islower() or (share is not None and share < PLAIN_BELOW)
