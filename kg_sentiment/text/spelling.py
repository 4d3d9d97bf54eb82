"""The term that stands for a token: stretched letters undone, and run-together hashtags split into words."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kg_sentiment.text.characters import JOINER, UPPER
from kg_sentiment.text.compiled import (
    ABSENT,
    EMPTY_KEY,
    KeyTable,
    code_points,
    extend_key,
    find,
    key_of,
    key_table,
    step,
    text_keys,
)
from kg_sentiment.text.language import Language
from kg_sentiment.text.patterns import Token, run_end

URL_TERM = "http://"
LONGEST_SPLIT = 48
_URL_LETTERS = code_points(URL_TERM).copy()
_LONGEST_WORD = 20
_MOST_STRETCHES = 4
_ZIPF_OF_ALL_WORDS = 9.0
_DOUBLE_LETTER_BONUS = 1.4  # in Zipf units: "tooo" is "too", though "to" is more common
_LEAST_ZIPF_BY_LENGTH = np.array([np.inf, 6.5, 5.6, 4.4, 3.6])  # short rare words can tile any string


class Dictionary(NamedTuple):
    words: KeyTable
    zipfs: np.ndarray
    bare_contractions: KeyTable


@cache
def dictionary(tag: str) -> Dictionary:
    language = Language.of(tag)
    bare = [word.replace("'", "") for word in language.contractions]
    return Dictionary(key_table(text_keys(language.words)), language.zipfs, key_table(text_keys(bare)))


@step
def restore_apostrophe(term: np.ndarray, length: int, known: Dictionary) -> int:
    """Spell "dont" as "don't", and return the new length."""
    if find(known.bare_contractions, key_of(term, 0, length)) == ABSENT:
        return length
    term[length - 1], term[length] = ord("'"), ord("t")
    return length + 1


@step
def _shorten(text: np.ndarray, start: int, end: int, doubles: int, term: np.ndarray) -> tuple[int, int]:
    """Cut each run of three or more letters to one, or to two where `doubles` has its bit. Also count the runs."""
    length = runs = 0
    while start < end:
        run = min(run_end(text, start), end) - start
        kept = run
        if run >= 3 and text[start] > ord("9"):
            kept = 1 + (runs < _MOST_STRETCHES and doubles >> runs & 1)
            runs += 1
        for _ in range(kept):
            term[length] = text[start]
            length += 1
        start += run
    return length, runs


@step
def unstretch(text: np.ndarray, start: int, end: int, known: Dictionary, term: np.ndarray) -> int:
    """Write the most common word that could be stretched to this one ("goooood" is "good"), and return its length."""
    shortest, runs = _shorten(text, start, end, 0, term)
    best, best_zipf = 0, 0.0
    for doubles in range(1 << min(runs, _MOST_STRETCHES)):
        length, _ = _shorten(text, start, end, doubles, term)
        word = find(known.words, key_of(term, 0, length))
        if word != ABSENT and known.zipfs[word] + _DOUBLE_LETTER_BONUS * (length - shortest) > best_zipf:
            best, best_zipf = doubles, known.zipfs[word] + _DOUBLE_LETTER_BONUS * (length - shortest)
    return _shorten(text, start, end, best, term)[0]


@step
def split_words(text: np.ndarray, start: int, end: int, known: Dictionary, costs: np.ndarray, ends: np.ndarray) -> None:
    """Find the likeliest words that spell `text[start:end]`: the one at offset i ends at offset `ends[i]`.

    A known word, and a string that known words cannot cover, stay whole.
    """
    length = end - start
    ends[0] = length
    if length > LONGEST_SPLIT or find(known.words, key_of(text, start, end)) != ABSENT:
        return
    # Forward, so that only offsets which words reach are tried. `ends` first holds where each best word began.
    for offset in range(length + 1):
        costs[offset] = np.inf if offset else 0.0
    for offset in range(length):
        if costs[offset] == np.inf:
            continue
        key = EMPTY_KEY
        for size in range(1, min(_LONGEST_WORD, length - offset) + 1):
            key = extend_key(key, text[start + offset + size - 1])
            word = find(known.words, key)
            if word == ABSENT or (size < 5 and known.zipfs[word] < _LEAST_ZIPF_BY_LENGTH[size]):
                continue
            cost = costs[offset] + _ZIPF_OF_ALL_WORDS - known.zipfs[word]
            if cost < costs[offset + size]:
                costs[offset + size], ends[offset + size] = cost, offset
    if costs[length] == np.inf:
        return
    word_end, word_start = length, ends[length]
    while word_end:
        earlier = ends[word_start]
        ends[word_start] = word_end
        word_end, word_start = word_start, earlier


@step
def spell_sign(kind: Token, text: np.ndarray, classes: np.ndarray, start: int, end: int, term: np.ndarray) -> int:
    """Write the term of a link, an emoji, an emoticon or punctuation, and return its length."""
    if kind == Token.URL:
        for position in range(len(_URL_LETTERS)):
            term[position] = _URL_LETTERS[position]
        return len(_URL_LETTERS)
    if text[start] == ord("…") or (text[start] == ord(".") and end - start > 1):
        term[0] = term[1] = term[2] = ord(".")
        return 3
    length = 0
    for position in range(start, end):
        point = text[position]
        if kind == Token.EMOJI:
            is_gendered = classes[position] == JOINER and ord("♀") <= text[position + 1] <= ord("♂")
            if is_gendered:
                break
        elif position > start and point == text[position - 1] and (point != ord("^") or position > start + 1):
            continue
        term[length] = point - 32 * (classes[position] == UPPER)  # :P is not :p
        length += 1
    return length
