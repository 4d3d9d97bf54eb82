"""The stretches of a post that could be names, and how each is written."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from kg_sentiment.linking.words import CLOSER, CONTENT, FILLER, LINK, PLAIN, SHORT, SIGN, TELLING, Cue, word_facts
from kg_sentiment.text import Corpus, Token
from kg_sentiment.text.compiled import (
    ABSENT,
    EMPTY_KEY,
    KeyTable,
    extend_key,
    find,
    inlined,
    kernel,
    step,
    text_keys,
)
from kg_sentiment.text.scanner import ALL_CAPITALS, CAPITALISED, IN_HASHTAG, NEW_LINE, OPENS_SENTENCE, SPACED


class Shape(IntEnum):
    LOWER = 0  # in a post that capitalises other words
    UNCASED = 1  # in a post that capitalises none
    MIXED = 2  # some of its words have capitals
    OPENING = 3  # one capitalised word, first in its sentence
    HEADLINE = 4  # with capitals, among everyday words that have them too
    CAPITALISED = 5
    ACRONYM = 6
    HASHTAG = 7
    HANDLE = 8


# A span's `case_flags` is its shape and these bits: the capitalised word beside it may belong to the same name.
SHAPE_BITS, AFTER_CAPITAL, BEFORE_CAPITAL = 15, 16, 32

_LONGEST_NAME, _LONGEST_PIECE = 9, 3  # in tokens: a whole run of capitals, and a piece of one or a lower-case phrase
_MOST_LETTERS = 80
_MOST_DIGITS, _PHONE_DIGITS, _NUMBER_GAP = 4, 7, 2  # in a token; in a run of numbers; tokens between those of a run
_UNCASED_POST, _CASED_POST, _HEADLINE_POST = range(3)


class Tokens(NamedTuple):
    """A corpus's columns by token, as the kernels take them."""

    keys: np.ndarray
    kinds: np.ndarray
    roles: np.ndarray
    marks: np.ndarray
    bounds: np.ndarray
    full_stop: np.uint64  # its key

    @classmethod
    def of(cls, corpus: Corpus) -> "Tokens":
        facts, kinds, vocabulary = word_facts(corpus), corpus.kinds, corpus.vocabulary
        keys, roles = vocabulary.keys[corpus.ids], facts.roles[corpus.ids]
        is_loose_sign = (kinds == Token.SYMBOL) & (roles & CLOSER > 0) & (corpus.marks & SPACED > 0)
        roles[(corpus.marks & IN_HASHTAG > 0) | is_loose_sign] = 0
        roles[_private_tokens(corpus)] = 0
        # The author in "RT @name:" is not spoken of, so the handle must spell no name.
        handles = np.flatnonzero(kinds[1:] == Token.HANDLE) + 1
        authors = handles[
            (facts.cues[corpus.ids[handles - 1]] == Cue.SOURCE) & (corpus.posts[handles - 1] == corpus.posts[handles])
        ]
        keys[authors], roles[authors] = 0, 0
        is_pronoun = vocabulary.is_among(corpus.language.always_capitalised)
        marks = corpus.marks & ~(is_pronoun * np.uint8(CAPITALISED))[corpus.ids]
        marks[roles == 0] &= ~np.uint8(CAPITALISED)
        return cls(keys, kinds, roles, marks, corpus.bounds, text_keys(["."])[0])


def _private_tokens(corpus: Corpus) -> np.ndarray:
    """The tokens with many digits, and the numbers near another, as in a phone number. No graph is asked for them."""
    vocabulary = corpus.vocabulary
    is_digit = (vocabulary.letters >= ord("0")) & (vocabulary.letters <= ord("9"))
    digits = np.diff(np.searchsorted(np.flatnonzero(is_digit), vocabulary.bounds))
    numbered = np.flatnonzero((digits > 0)[corpus.ids] & (corpus.marks & IN_HASHTAG == 0))
    is_close = (np.diff(numbered) <= _NUMBER_GAP) & (np.diff(corpus.posts[numbered]) == 0)
    runs = np.cumsum(np.append(False, ~is_close))[: len(numbered)]
    own = digits[corpus.ids[numbered]]
    return numbered[(own > _MOST_DIGITS) | (np.bincount(runs, own)[runs] >= _PHONE_DIGITS)]


class Spans(NamedTuple):
    """In order of first token, then of length."""

    firsts: np.ndarray
    ends: np.ndarray
    case_flags: np.ndarray
    keys: np.ndarray  # of the sequence of terms; a hashtag's parts do not count

    def take(self, chosen: np.ndarray) -> "Spans":
        return Spans(*(column[chosen] for column in self))


@step
def _style(tokens: Tokens, start: int, stop: int) -> int:
    capitals = plain = plain_capitals = 0
    for token in range(start, stop):
        if tokens.roles[token] & CONTENT and not tokens.marks[token] & OPENS_SENTENCE:
            has_capital, is_plain = tokens.marks[token] & CAPITALISED, tokens.roles[token] & PLAIN > 0
            capitals += has_capital
            plain += is_plain
            plain_capitals += has_capital and is_plain
    if plain_capitals >= 3 and 2 * plain_capitals >= plain:
        return _HEADLINE_POST
    return _CASED_POST if capitals else _UNCASED_POST


@inlined
def _looks_named(tokens: Tokens, token: int) -> bool:
    role, marks = tokens.roles[token], tokens.marks[token]
    is_excused = role & FILLER > 0 or (role & PLAIN > 0 and marks & OPENS_SENTENCE > 0)
    return role & CONTENT > 0 and marks & CAPITALISED > 0 and not is_excused


@step
def _case_flags(tokens: Tokens, style: int, start: int, stop: int, first: int, end: int) -> int:
    if tokens.roles[first] & SIGN:
        return Shape.HASHTAG.value if tokens.kinds[first] == Token.HASHTAG else Shape.HANDLE.value
    words = capitals = shouted = 0
    for token in range(first, end):
        if tokens.roles[token] & CONTENT:
            words += 1
            capitals += tokens.marks[token] & CAPITALISED
            shouted += tokens.marks[token] & ALL_CAPITALS > 0
    opens = tokens.marks[first] & OPENS_SENTENCE > 0 and tokens.marks[first] & CAPITALISED > 0
    if capitals == 0 or (capitals == 1 and words > 1 and opens):
        return Shape.UNCASED.value if style == _UNCASED_POST else Shape.LOWER.value
    if capitals < words:
        shape = Shape.MIXED.value
    elif style == _HEADLINE_POST:
        shape = Shape.HEADLINE.value
    elif shouted == words:
        shape = Shape.ACRONYM.value
    else:
        shape = Shape.OPENING.value if opens and end - first == 1 else Shape.CAPITALISED.value
    if first > start and not tokens.marks[first] & NEW_LINE and _looks_named(tokens, first - 1):
        shape |= AFTER_CAPITAL
    if end < stop and not tokens.marks[end] & NEW_LINE and _looks_named(tokens, end):
        shape |= BEFORE_CAPITAL
    return shape


@step
def _could_be_name(tokens: Tokens, start: int, stop: int, first: int, end: int) -> bool:
    """Whether a span of content words and links is worth counting."""
    roles, marks, last = tokens.roles, tokens.marks, end - 1
    if end - first == 1:
        return roles[first] & (CONTENT | SIGN) > 0 and (marks[first] & CAPITALISED > 0 or not roles[first] & FILLER)
    if not roles[last] & (CONTENT | CLOSER):
        return False
    words = capitals = telling = plain = joints = 0
    for token in range(first, end):
        words += roles[token] & CONTENT
        capitals += roles[token] & CONTENT and marks[token] & CAPITALISED
        telling += roles[token] & TELLING > 0
        plain += roles[token] & PLAIN > 0
        joints += token > first and roles[token] & (LINK | CLOSER) == LINK
    if capitals == words and words and marks[first] & CAPITALISED:
        if (first > start and _looks_named(tokens, first - 1)) or (end < stop and _looks_named(tokens, end)):
            return end - first <= _LONGEST_PIECE and plain < words
        ends_in_pronoun = roles[last] & (SHORT | FILLER) == SHORT | FILLER and tokens.kinds[last - 1] != Token.STOP
        return joints <= 2 and not (ends_in_pronoun and joints)
    return roles[first] & CONTENT > 0 and end - first <= _LONGEST_PIECE and not joints and telling == words


@inlined
def _ends_search(tokens: Tokens, first: int, last: int) -> bool:
    """Whether no possible name from `first` on can hold the token `last`."""
    role, has_capital = tokens.roles[last], tokens.marks[last] & CAPITALISED
    if last == first:
        return not role & (CONTENT | SIGN) and not has_capital
    if not role & (CONTENT | LINK) or tokens.roles[first] & SIGN or last - first >= _LONGEST_NAME:
        return True
    if tokens.keys[last] == tokens.full_stop:
        return not tokens.roles[last - 1] & SHORT
    return role & CONTENT > 0 and not has_capital and not role & TELLING


@kernel
def _spans(tokens: Tokens, prefixes: KeyTable, is_whole: np.ndarray, is_open: bool, room: int) -> tuple:
    """Spans that could be names if `is_open`, else those whose keys are whole names among the prefixes."""
    firsts, ends = np.empty(room, np.int32), np.empty(room, np.int32)
    case_flags, keys = np.empty(room, np.uint8), np.empty(room, np.uint64)
    count = 0
    for post in range(len(tokens.bounds) - 1):
        start, stop = tokens.bounds[post], tokens.bounds[post + 1]
        style = _style(tokens, start, stop)
        for first in range(start, stop):
            key, end = EMPTY_KEY, first
            while end < stop and not tokens.marks[end] & (IN_HASHTAG | NEW_LINE * (end > first)):
                key = extend_key(key, tokens.keys[end])
                node = ABSENT if is_open else find(prefixes, key)
                if _ends_search(tokens, first, end) if is_open else node == ABSENT:
                    break
                end += 1
                if _could_be_name(tokens, start, stop, first, end) if is_open else is_whole[node]:
                    reach = end
                    while reach < stop and tokens.marks[reach] & IN_HASHTAG:
                        reach += 1
                    if count < room:
                        firsts[count], ends[count], keys[count] = first, reach, key
                        case_flags[count] = _case_flags(tokens, style, start, stop, first, end)
                    count += 1
    return count, firsts, ends, case_flags, keys


def _find_spans(corpus: Corpus, prefixes: KeyTable, is_whole: np.ndarray, is_open: bool) -> Spans:
    tokens = Tokens.of(corpus)
    count, *columns = _spans(tokens, prefixes, is_whole, is_open, len(corpus.ids))
    if count > len(corpus.ids):
        count, *columns = _spans(tokens, prefixes, is_whole, is_open, count)
    return Spans(*(column[:count] for column in columns))


def possible_names(corpus: Corpus) -> Spans:
    """Words, hashtags, handles, runs of capitalised words with their pieces, and phrases with a telling word."""
    nothing = KeyTable(np.empty(0, np.uint64), np.empty(0, np.int32))
    spans = _find_spans(corpus, nothing, np.empty(0, bool), True)
    return spans.take(span_ends(corpus, spans.firsts, spans.ends) - corpus.starts[spans.firsts] <= _MOST_LETTERS)


def known_names(corpus: Corpus, prefixes: KeyTable, is_whole: np.ndarray) -> Spans:
    return _find_spans(corpus, prefixes, is_whole, False)


def cues_of(corpus: Corpus, spans: Spans) -> np.ndarray:
    """The `Cue` of the word before each span. The full stop of a title, as in "Sen. Smith", is passed over."""
    cues = np.append(word_facts(corpus).cues[corpus.ids], np.uint8(Cue.NONE))
    is_stop = corpus.vocabulary.keys[corpus.ids[spans.firsts - 1]] == text_keys(["."])[0]
    before = spans.firsts - 1 - (is_stop & (cues[spans.firsts - 2] == Cue.TITLE))
    found = cues[before] * (before >= corpus.bounds[corpus.posts[spans.firsts]])
    return np.where((found == Cue.NONE) & (corpus.marks[spans.firsts] & OPENS_SENTENCE > 0), Cue.SENTENCE_START, found)


def span_ends(corpus: Corpus, firsts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Where each range of tokens ends in its post, in code points."""
    return np.maximum(corpus.ends[ends - 1], corpus.ends[firsts])


@kernel
def _running_keys(keys: np.ndarray, marks: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    running = np.empty(len(keys), np.uint64)
    for name in range(len(bounds) - 1):
        key = EMPTY_KEY
        for token in range(bounds[name], bounds[name + 1]):
            if not marks[token] & IN_HASHTAG:
                key = extend_key(key, keys[token])
            running[token] = key
    return running


def prefix_keys(names: Corpus) -> np.ndarray:
    """For each token of a corpus of names, the key of its name so far."""
    return _running_keys(names.vocabulary.keys[names.ids], names.marks, names.bounds)


def name_keys(names: Corpus) -> np.ndarray:
    """The key of each name in a corpus of names; 0 for one without a token."""
    return np.append(np.uint64(0), prefix_keys(names))[names.bounds[1:]] * (np.diff(names.bounds) > 0)


@kernel
def longest_first(firsts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Which of the sorted spans to keep so that none overlap: the longer wins, then the earlier."""
    is_kept = np.zeros(len(firsts), np.bool_)
    kept = ABSENT
    for span in range(len(firsts)):
        if kept != ABSENT and firsts[span] < ends[kept]:
            if ends[span] - firsts[span] <= ends[kept] - firsts[kept]:
                continue
            is_kept[kept] = False
        is_kept[span], kept = True, span
    return is_kept
