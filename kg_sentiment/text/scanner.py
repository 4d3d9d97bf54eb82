"""The tokeniser's loop: posts in, integer-coded tokens and their vocabulary out. Time is linear in the text."""

import numpy as np

from kg_sentiment.text.characters import DIGIT, LINE_BREAK, LOWER, PADDING, SPACE, UPPER, Characters, clean
from kg_sentiment.text.compiled import ABSENT, EMPTY_KEY, extend_key, inlined, kernel, key_of, slot_of, slots_for, step
from kg_sentiment.text.patterns import Token, is_gap, part_end, run_end, token_at
from kg_sentiment.text.spelling import LONGEST_SPLIT, Dictionary, restore_apostrophe, spell_sign, split_words, unstretch

# Marks: how a token was written, one bit each.
CAPITALISED = 1  # its first letter is a capital
ALL_CAPITALS = 2  # it has several letters, all capitals
STRETCHED = 4  # sooo, :))), !!!
IN_HASHTAG = 8  # a part of the hashtag before it
SPACED = 16  # space, or the post's start, comes before it
NEW_LINE = 32
OPENS_SENTENCE = 64  # a capital here says nothing of names

_LONGEST_ACRONYM = 4
_TERM_GROWTH = 3  # "…" is spelt "...", and a hashtag's letters are stored for the tag and for its parts


@inlined
def _spell_word(
    kind: Token, text: np.ndarray, classes: np.ndarray, start: int, end: int, known: Dictionary, term: np.ndarray
) -> tuple[int, np.uint64, int]:
    """Write the term of a token made of letters or digits, and return its length, its key and its marks."""
    key, size = EMPTY_KEY, end - start
    capitals = small = 0
    last = second_last = np.uint32(0)
    has_triple = False
    for offset in range(np.uint64(size)):  # unsigned, which spares the check for negative indices
        position = np.uint64(start) + offset
        term[offset] = letter = text[position]
        key = extend_key(key, letter)
        capitals += classes[position] == UPPER
        small += classes[position] == LOWER
        has_triple |= (letter == last) & (letter == second_last)
        last, second_last = letter, last
    marks = CAPITALISED * (classes[start + (kind >= Token.HANDLE.value)] == UPPER)
    marks |= ALL_CAPITALS * ((capitals > 1) & (small == 0))
    if has_triple and kind == Token.WORD and run_end(text, start) < end:
        is_acronym = small == 0 and size <= _LONGEST_ACRONYM and last != second_last  # IIIT, but not NOOO
        size = size if is_acronym else unstretch(text, start, end, known, term)
        marks |= STRETCHED * (size < end - start)
    elif (last == ord("t")) & (second_last == ord("n")):
        size = restore_apostrophe(term, size, known)
    return size, key if size == end - start else key_of(term, 0, size), marks


@step
def _find_tokens(
    text: np.ndarray,
    classes: np.ndarray,
    length: int,
    known: Dictionary,
    costs: np.ndarray,
    cuts: np.ndarray,
    found: np.ndarray,
) -> int:
    """Fill `found` with the start, end, kind and placement marks of each token, and return their number."""
    count = position = 0
    marks, is_opening = SPACED, True
    while position < length:
        if classes[position] == SPACE or classes[position] == LINE_BREAK:
            marks |= SPACED | NEW_LINE * (classes[position] == LINE_BREAK)
            position += 1
            continue
        if classes[position] > DIGIT and is_gap(text, classes, position):
            position += 1
            continue
        kind, end = token_at(text, classes, position)
        is_opening |= marks & NEW_LINE != 0
        found[count, 0], found[count, 1], found[count, 2] = position, end, kind.value
        found[count, 3] = marks | OPENS_SENTENCE * is_opening
        count += 1
        if kind == Token.WORD or kind == Token.NUMBER:
            is_opening = False
        elif kind == Token.STOP:
            is_opening |= text[position] != ord(",")
        elif kind == Token.SYMBOL:
            is_opening |= text[position] == ord('"')
        elif kind != Token.HASHTAG:
            is_opening |= kind != Token.HANDLE
        else:
            part = position + 1
            while part < end:
                if classes[part] > DIGIT:
                    part += 1
                    continue
                stop = part_end(classes, part, end)
                # A writer who marks words with capitals has split the tag already.
                is_split = classes[part] == UPPER and classes[part + 1] == LOWER and stop - part < end - position - 1
                cuts[0] = stop - part
                if classes[part] != DIGIT and not is_split:
                    split_words(text, part, stop, known, costs, cuts)
                offset = 0
                while offset < stop - part:
                    found[count, 0], found[count, 1], found[count, 3] = part + offset, part + cuts[offset], IN_HASHTAG
                    found[count, 2] = Token.NUMBER.value if classes[part] == DIGIT else Token.WORD.value
                    count += 1
                    offset = cuts[offset]
                part = stop
        position, marks = end, 0
    return count


@kernel
def scan(points: np.ndarray, bounds: np.ndarray, table: Characters, known: Dictionary) -> tuple[np.ndarray, ...]:
    """Tokenise the posts that `bounds` cuts from `points`. Returns the fields of `Vocabulary`, then of `Corpus`."""
    n_posts, room, longest = len(bounds) - 1, len(points) + 1, 0
    for post in range(n_posts):
        longest = max(longest, bounds[post + 1] - bounds[post])
    text, classes = np.empty(longest + PADDING, np.uint32), np.empty(longest + PADDING, np.uint8)
    origins, found = np.empty(longest + PADDING, np.int32), np.empty((longest + 1, 4), np.int32)
    costs, cuts = np.empty(LONGEST_SPLIT + 1), np.empty(LONGEST_SPLIT + 1, np.int32)

    # Sized for the worst case; pages that are never written take no memory.
    ids, marks = np.empty(room, np.int32), np.empty(room, np.uint8)
    starts, ends = np.empty(room, np.int32), np.empty(room, np.int32)
    keys, kinds = np.empty(room, np.uint64), np.empty(room, np.uint8)
    letters, letter_bounds = np.empty(_TERM_GROWTH * room + PADDING, np.uint32), np.empty(room + 1, np.int64)
    token_bounds = np.empty(n_posts + 1, np.int64)
    slots = slots_for(keys[:0], room // 32)
    n_tokens = n_terms = token_bounds[0] = letter_bounds[0] = 0

    for post in range(n_posts):
        length = clean(points[bounds[post] : bounds[post + 1]], table, text, classes, origins)
        count = _find_tokens(text, classes, length, known, costs, cuts, found)
        if 2 * (n_terms + count) > len(slots):
            slots = slots_for(keys[:n_terms], n_terms + count)
        n_terms = _code_tokens(
            text, classes, found[:count], known, slots, keys, kinds, letters, letter_bounds, n_terms,
            ids[n_tokens:], marks[n_tokens:],
        )  # fmt: skip
        for token in range(count):
            starts[n_tokens + token], ends[n_tokens + token] = origins[found[token, 0]], origins[found[token, 1]]
        n_tokens += count
        token_bounds[post + 1] = n_tokens
    return (
        keys[:n_terms], kinds[:n_terms], letters[: letter_bounds[n_terms]], letter_bounds[: n_terms + 1],
        ids[:n_tokens], marks[:n_tokens], starts[:n_tokens], ends[:n_tokens], token_bounds,
    )  # fmt: skip


@step
def _code_tokens(
    text: np.ndarray,
    classes: np.ndarray,
    found: np.ndarray,
    known: Dictionary,
    slots: np.ndarray,
    keys: np.ndarray,
    kinds: np.ndarray,
    letters: np.ndarray,
    letter_bounds: np.ndarray,
    n_terms: int,
    ids: np.ndarray,
    marks: np.ndarray,
) -> int:
    """Give each token its term's id and its marks, adding new terms to the vocabulary. Returns the number of terms."""
    for token in range(len(found)):
        start, end, kind = found[token, 0], found[token, 1], found[token, 2]
        term = letters[letter_bounds[n_terms] :]
        if kind <= Token.HASHTAG.value:
            size, key, shape = _spell_word(kind, text, classes, start, end, known, term)
        else:
            size = spell_sign(kind, text, classes, start, end, term)
            shape = STRETCHED * (size < end - start and (kind == Token.EMOTICON or kind == Token.STOP))
            key = key_of(term, 0, size)
        slot = slot_of(keys, slots, key)
        if slots[slot] == ABSENT:
            slots[slot], keys[n_terms], kinds[n_terms] = n_terms, key, kind
            letter_bounds[n_terms + 1] = letter_bounds[n_terms] + size
            n_terms += 1
        ids[token], marks[token] = slots[slot], shape | found[token, 3]
    return n_terms
