"""The token pattern: where a token ends, and what kind it is. It is the same for every language."""

from enum import IntEnum

import numpy as np

from kg_sentiment.text.characters import DIGIT, IDEOGRAPH, JOINER, LINE_BREAK, PICTOGRAPH, SPACE, UPPER
from kg_sentiment.text.compiled import inlined, step


class Token(IntEnum):
    WORD = 0
    NUMBER = 1  # with its sign: +1, -2, 3.50
    HANDLE = 2  # @name, or a ticker such as $AAPL
    HASHTAG = 3  # followed by its parts, as words
    URL = 4  # or an e-mail address; all have the term "http://"
    EMOJI = 5
    EMOTICON = 6
    STOP = 7  # punctuation that ends a clause
    SYMBOL = 8


# Sets of ASCII characters, one bit each.
_SETS = {
    1: ":;=",  # eyes
    2: ")(][",  # mouths that may touch a word
    4: "}{dpo/\\|*3$@sc<>",  # mouths that are also letters or operators
    8: "^-><;*@to0",  # upright eyes: ^_^
    16: ".,;:!?()[]-|",
    32: ".,;:!?\"')",  # what ends a sentence rather than the link before it
    64: ".,:/",  # within a number
}
_EYES, _MOUTH, _WEAK_MOUTH, _UPRIGHT_EYE, _STOP, _AFTER_URL, _IN_NUMBER = _SETS
_MEMBERSHIP = np.array([sum(bit for bit, members in _SETS.items() if chr(i) in members) for i in range(128)], np.uint8)
_LONGEST_HOST = 64
_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER = 0x1F1E6, 0x1F1FF


@inlined
def _is(point: int, members: int) -> bool:
    return point < 128 and _MEMBERSHIP[point] & members != 0


@inlined
def _is_space(kind: int) -> bool:
    return SPACE <= kind <= LINE_BREAK


@inlined
def _reads(text: np.ndarray, start: int, first: int, second: int, third: int) -> bool:
    return text[start] == first and text[start + 1] == second and text[start + 2] == third


@inlined
def _alphanumeric_end(classes: np.ndarray, end: int) -> int:
    while classes[end] <= DIGIT:
        end += 1
    return end


@inlined
def run_end(text: np.ndarray, start: int) -> int:
    end = start + 1
    while text[end] == text[start]:
        end += 1
    return end


@step
def _url_end(text: np.ndarray, classes: np.ndarray, start: int, word_end: int) -> int:
    """Where the address that opens with the word at `start` ends, or `start` if it is none."""
    is_url = _reads(text, word_end, ord(":"), ord("/"), ord("/"))
    is_url |= word_end - start == 3 and _reads(text, start, ord("w"), ord("w"), ord("w"))
    end, is_mail = word_end, False
    while not is_url and end - start < _LONGEST_HOST and classes[end + 1] <= DIGIT:
        joint, label = text[end], end + 1
        if joint != ord(".") and joint != ord("@"):
            break
        is_mail |= joint == ord("@")
        end = _alphanumeric_end(classes, label)
        if joint == ord(".") and classes[label] <= UPPER:
            is_common = _reads(text, label, ord("c"), ord("o"), ord("m"))
            is_common |= _reads(text, label, ord("o"), ord("r"), ord("g"))
            is_url = is_mail or (is_common and end - label == 3) or (text[end] == ord("/") and 2 <= end - label <= 3)
    if not is_url:
        return start
    while not _is_space(classes[end]) and text[end] < 128:
        end += 1
    while _is(text[end - 1], _AFTER_URL):
        end -= 1
    return end


@step
def _clitic_end(text: np.ndarray, classes: np.ndarray, apostrophe: int) -> int:
    """Where a word with an apostrophe ends: after "don't", before the "'s", and between "l'" and "amore"."""
    start = apostrophe + 1
    end = _alphanumeric_end(classes, start)
    first, second = text[start], text[start + 1]
    if end - start == 1 and first == ord("s"):
        return apostrophe
    if end - start == 1 and (first == ord("t") or first == ord("d") or first == ord("m")):
        return end
    is_have_or_are = second == ord("e") and (first == ord("v") or first == ord("r"))
    return end if end - start == 2 and (is_have_or_are or first == second == ord("l")) else start


@inlined
def _word_at(text: np.ndarray, classes: np.ndarray, start: int) -> tuple[Token, int]:
    end = _alphanumeric_end(classes, start + 1)
    joint = text[end]
    if joint == ord(" "):
        return (Token.WORD if classes[start] <= UPPER or classes[end - 1] <= UPPER else Token.NUMBER), end
    if joint == ord(":") or ((joint == ord(".") or joint == ord("@")) and classes[end + 1] <= DIGIT):
        url_end = _url_end(text, classes, start, end)
        if url_end > start:
            return Token.URL, url_end
    if classes[start] > UPPER and classes[end - 1] > UPPER:
        while _is(text[end], _IN_NUMBER) and classes[end + 1] == DIGIT:
            end = _alphanumeric_end(classes, end + 1)
        return Token.NUMBER, end
    if joint == ord("'") and classes[end + 1] <= UPPER:
        return Token.WORD, _clitic_end(text, classes, end)
    if (joint == ord("*") or (joint == ord("&") and end - start <= 2)) and classes[run_end(text, end)] <= UPPER:
        end = _alphanumeric_end(classes, run_end(text, end))  # f**k, AT&T
    return Token.WORD, end


@step
def _emoticon_end(text: np.ndarray, classes: np.ndarray, start: int) -> int:
    """Where the emoticon at `start` ends, or `start` if there is none."""
    first, second = text[start], text[start + 1]
    touches_word = start > 0 and classes[start - 1] <= DIGIT
    is_spaced = start == 0 or _is_space(classes[start - 1])

    if first == ord("<") and text[start + 1 + (second == ord("/"))] == ord("3"):
        end = run_end(text, start + 1 + (second == ord("/")))
        is_number = classes[end] <= DIGIT or (_is(text[end], _IN_NUMBER) and classes[end + 1] == DIGIT)
        return start if is_number else end

    if _is(first, _UPRIGHT_EYE) and not touches_word:
        if first == second == ord("^"):
            return run_end(text, start)
        if second == ord("_") or (second == ord(".") and classes[start] > DIGIT):
            eye = run_end(text, start + 1)
            if _is(text[eye], _UPRIGHT_EYE) and classes[eye + 1] > DIGIT:
                return eye + 1

    if is_spaced and _is(first, _MOUTH):
        eyes = start + 1 + (second == ord("-") or second == ord("'"))
        if _is(text[eyes], _EYES) and classes[eyes + 1] > DIGIT and not _is(text[eyes + 1], _MOUTH | _WEAK_MOUTH):
            return eyes + 1

    eyes = start + (first == ord(">") and is_spaced)
    if not _is(text[eyes], _EYES):
        return start
    mouth = eyes + 1 + (text[eyes + 1] == ord("'"))
    mouth += text[mouth] == ord("-") or text[mouth] == ord("^")
    mouth += text[mouth] == ord("o") and _is(text[mouth + 1], _MOUTH)
    if not _is(text[mouth], _MOUTH | _WEAK_MOUTH):
        return start
    end = run_end(text, mouth)
    if _is(text[mouth], _MOUTH):
        is_bracket = classes[end] <= DIGIT and not is_spaced and text[mouth] != ord(")")
        return start if is_bracket else end
    is_formula = text[eyes] != ord(":") and not is_spaced
    is_arrow = text[eyes] == ord("=") and (text[mouth] == ord(">") or text[mouth] == ord("<"))
    is_number = text[mouth] == ord("3") and _is(text[end], _IN_NUMBER) and classes[end + 1] == DIGIT
    return start if classes[end] <= DIGIT or is_formula or is_arrow or is_number else end


@step
def _sign_at(text: np.ndarray, classes: np.ndarray, start: int) -> tuple[Token, int]:
    """The token at a character that is neither a letter nor a digit."""
    first, end = text[start], start + 1
    if classes[start] == IDEOGRAPH:
        return Token.WORD, end
    if classes[start] == PICTOGRAPH:
        end += _FIRST_FLAG_LETTER <= first <= _LAST_FLAG_LETTER and _FIRST_FLAG_LETTER <= text[end] <= _LAST_FLAG_LETTER
        while classes[end] == JOINER and classes[end + 1] == PICTOGRAPH:
            end += 2
        return Token.EMOJI, end

    touches_word = start > 0 and classes[start - 1] <= DIGIT
    is_ticker = first == ord("$") and classes[end] <= UPPER
    if first == ord("#") or (not touches_word and (first == ord("@") or is_ticker)):
        is_named = first != ord("#") and classes[end] <= DIGIT
        while classes[end] <= DIGIT or text[end] == ord("_"):
            is_named |= classes[end] <= UPPER
            end += 1
        if is_named:
            return (Token.HASHTAG if first == ord("#") else Token.HANDLE), end
        if end > start + 1 and first == ord("#"):
            return Token.NUMBER, end
        end = start + 1
    if first == ord("'") and touches_word and text[end] == ord("s") and classes[end + 1] > DIGIT:
        return Token.WORD, end + 1
    if (first == ord("+") or first == ord("-")) and classes[end] == DIGIT and not touches_word:
        return Token.NUMBER, _word_at(text, classes, end)[1]
    if first == ord(".") or first == ord("!") or first == ord("?") or first == ord("…"):
        return Token.STOP, run_end(text, start)
    return (Token.STOP if _is(first, _STOP) or first == ord("—") else Token.SYMBOL), end


@inlined
def token_at(text: np.ndarray, classes: np.ndarray, start: int) -> tuple[Token, int]:
    """The kind and the end of the token that starts at `start`, in text that `clean` has prepared."""
    is_alphanumeric = classes[start] <= DIGIT
    if not is_alphanumeric or text[start + 1] == ord("_"):
        end = _emoticon_end(text, classes, start)
        if end > start:
            return Token.EMOTICON, end
    return _word_at(text, classes, start) if is_alphanumeric else _sign_at(text, classes, start)


@inlined
def is_gap(text: np.ndarray, classes: np.ndarray, position: int) -> bool:
    """Whether a character that is no space still lies between tokens: "stress-free" reads as "stress free"."""
    if text[position] == ord("-") or text[position] == ord("_"):
        return position > 0 and classes[position - 1] <= DIGIT and classes[position + 1] <= DIGIT
    return classes[position] == JOINER


@inlined
def part_end(classes: np.ndarray, start: int, limit: int) -> int:
    """Where the part of a hashtag ends, going by case and digits: Worst|Airline, NBA|Finals|2016."""
    end = start + 1
    while end < limit and classes[end] <= DIGIT and (classes[end] == DIGIT) == (classes[start] == DIGIT):
        opens_word = classes[end - 1] != UPPER or (end + 2 < limit and classes[end + 1] < UPPER)
        if classes[end] == UPPER and opens_word:
            break
        end += 1
    return end
