"""Find a lexicon's terms in a corpus: longest match first, by position, in time linear in the tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kg_sentiment.lexicon.entries import Entry, Kind
from kg_sentiment.text import Corpus, Language, Token, tokenize
from kg_sentiment.text.compiled import (
    ABSENT,
    EMPTY_KEY,
    KeyTable,
    extend_key,
    find,
    inlined,
    kernel,
    key_of,
    key_table,
    slot_of,
    slots_for,
    step,
)
from kg_sentiment.text.scanner import ALL_CAPITALS, CAPITALISED, IN_HASHTAG, NEW_LINE, SPACED, STRETCHED

KIND_CODES = {kind: code for code, kind in enumerate(Kind)}
_NAME, _STEM, _SUBTYPE = KIND_CODES[Kind.NAME], KIND_CODES[Kind.STEM], KIND_CODES[Kind.SUBTYPE]
_CASE = CAPITALISED | ALL_CAPITALS
_IT_DEPENDS = -2
_STEM_ROOT = np.uint64(1)  # stems share the table with terms, under keys of their own


class Trie(NamedTuple):
    """A lexicon's terms, token by token. A node's key extends its parent's with the key of the next token."""

    nodes: KeyTable
    first_entry: np.ndarray  # by node
    has_children: np.ndarray
    next_entry: np.ndarray  # by entry: the one with the same tokens to try next, if this one's capitals are not there
    stands_alone: np.ndarray  # by entry: a drawing such as \o/ or 8), which must be set off by spaces
    capitals: np.ndarray  # by token of an entry: the case that the text must have
    bounds: np.ndarray
    longest_stem: int


def build_trie(entries: Sequence[Entry], kinds: np.ndarray, language: Language) -> tuple[Trie, np.ndarray]:
    """The trie, and for each entry the one that hides it by having the same spelling, or -1."""
    spellings = [entry.term.removesuffix("*") if entry.kind is Kind.STEM else entry.term for entry in entries]
    terms = tokenize(spellings, language)
    vocabulary = terms.vocabulary
    capitals = (terms.marks & _CASE) * (kinds[terms.posts] == _NAME) * (terms.kinds != Token.HANDLE)
    is_stretched = np.bincount(terms.posts, terms.marks & STRETCHED, len(entries)) > 0
    # Later entries come first in a node's chain: a name before a word, and "good" before "goood".
    demands = np.bincount(terms.posts, capitals, len(entries)) + (kinds == _NAME)
    order = np.lexsort((~is_stretched, demands))
    keys, first_entry, has_children, next_entry, stands_alone = _insert_terms(
        vocabulary.keys, vocabulary.kinds, terms.ids, terms.marks, terms.bounds, kinds, order
    )
    stems = [entry.term for entry in entries if entry.kind is Kind.STEM] if _STEM in kinds else []
    trie = Trie(
        key_table(keys), first_entry, has_children, next_entry, stands_alone, capitals.astype(np.uint8), terms.bounds,
        max(map(len, stems), default=0),
    )  # fmt: skip
    hidden_by = np.full(len(entries), ABSENT)
    hiders = np.flatnonzero((next_entry != ABSENT) & (demands == demands[next_entry]))
    hidden_by[next_entry[hiders]] = hiders
    return trie, hidden_by


@kernel
def _insert_terms(
    token_keys: np.ndarray,
    token_kinds: np.ndarray,
    ids: np.ndarray,
    marks: np.ndarray,
    bounds: np.ndarray,
    kinds: np.ndarray,
    order: np.ndarray,
) -> tuple[np.ndarray, ...]:
    keys, first_entry = np.empty(len(ids), np.uint64), np.empty(len(ids), np.int32)
    has_children, stands_alone = np.empty(len(ids), np.bool_), np.empty(len(kinds), np.bool_)
    next_entry = np.empty(len(kinds), np.int32)
    slots, n_nodes = slots_for(keys[:0], len(ids)), 0
    for entry in order:
        next_entry[entry], node, key = ABSENT, ABSENT, EMPTY_KEY
        size = signs = spaces = 0
        for token in range(bounds[entry], bounds[entry + 1]):
            if marks[token] & IN_HASHTAG or kinds[entry] == _SUBTYPE:
                continue
            is_stem = kinds[entry] == _STEM and bounds[entry + 1] - bounds[entry] == 1
            key = extend_key(_STEM_ROOT if is_stem else key, token_keys[ids[token]])
            if node != ABSENT:
                has_children[node] = True
            slot = slot_of(keys, slots, key)
            if slots[slot] == ABSENT:
                slots[slot], keys[n_nodes], first_entry[n_nodes], has_children[n_nodes] = n_nodes, key, ABSENT, False
                n_nodes += 1
            node = slots[slot]
            size += 1
            signs += token_kinds[ids[token]] >= Token.STOP.value
            spaces += marks[token] & SPACED > 0
        stands_alone[entry] = size > 1 and signs > 0 and spaces == 1 and kinds[entry] != _NAME
        if node != ABSENT:
            next_entry[entry], first_entry[node] = first_entry[node], entry
    return keys[:n_nodes], first_entry[:n_nodes], has_children[:n_nodes], next_entry, stands_alone


@step
def _nearest_node(trie: Trie, kind: int, letters: np.ndarray) -> int:
    """The node to fall back on for a token that has no entry of its own."""
    key = EMPTY_KEY
    if kind == Token.HASHTAG:
        key = key_of(letters, 1, len(letters))
    elif kind == Token.EMOJI:
        key = key_of(letters, 0, 1)
    elif kind == Token.EMOTICON:
        for letter in letters:
            key = extend_key(key, letter + 32 * (ord("A") <= letter <= ord("Z")))
    else:
        longest = ABSENT
        for size in range(min(len(letters), trie.longest_stem) if kind == Token.WORD else 0):
            key = extend_key(key, letters[size])
            node = find(trie.nodes, extend_key(_STEM_ROOT, key))
            longest = longest if node == ABSENT else node
        return longest
    return find(trie.nodes, extend_key(EMPTY_KEY, key))


@inlined
def _sure_entry(trie: Trie, kind: int, node: int, fallback: int) -> int:
    if node == ABSENT:
        return ABSENT if fallback == ABSENT else _IT_DEPENDS
    entry = trie.first_entry[node]
    is_sure = not trie.has_children[node] and kind != Token.HASHTAG and not trie.capitals[trie.bounds[entry]]
    return entry if is_sure else _IT_DEPENDS


@inlined
def _fitting_entry(
    trie: Trie, node: int, kinds: np.ndarray, ids: np.ndarray, marks: np.ndarray, start: int, end: int
) -> int:
    """The node's first entry whose capitals and spacing the tokens have."""
    entry = trie.first_entry[node]
    while entry != ABSENT:
        fits = True
        for offset in range(end - start):
            capitals = trie.capitals[trie.bounds[entry] + offset]
            fits &= marks[start + offset] & capitals == capitals
        if trie.stands_alone[entry]:
            for token in range(start, min(end + 1, len(ids))):
                is_spaced = marks[token] & SPACED > 0
                fits &= is_spaced == (token == start or token == end) or (
                    token == end and kinds[ids[token]] == Token.STOP
                )
        if fits:
            break
        entry = trie.next_entry[entry]
    return entry


@step
def _match_post(
    trie: Trie, keys: np.ndarray, kinds: np.ndarray, nodes: np.ndarray, ids: np.ndarray, marks: np.ndarray,
    entries: np.ndarray, spans: np.ndarray,
) -> None:  # fmt: skip
    start = 0
    while start < len(ids):
        term = ids[start]
        best, end, reach = ABSENT, start + 1, start + 1
        node = nodes[term, 0]
        if nodes[term, 2] != _IT_DEPENDS:
            entries[start], spans[start], start = nodes[term, 2], 1, end
            continue
        while node != ABSENT:
            entry = _fitting_entry(trie, node, kinds, ids, marks, start, reach)
            if entry != ABSENT:
                best, end = entry, reach
            if not trie.has_children[node] or reach == len(ids) or marks[reach] & NEW_LINE:
                break
            node = find(trie.nodes, extend_key(trie.nodes.keys[node], keys[ids[reach]]))
            reach += 1
        if best == ABSENT and nodes[term, 1] != ABSENT:
            best = _fitting_entry(trie, nodes[term, 1], kinds, ids, marks, start, end)
        if best != ABSENT and kinds[term] == Token.HASHTAG:
            while end < len(ids) and marks[end] & IN_HASHTAG:
                end += 1
        for token in range(start, end):
            entries[token], spans[token] = ABSENT, 0
        entries[start], spans[start] = best, end - start
        start = end


@kernel
def match_tokens(
    trie: Trie, keys: np.ndarray, kinds: np.ndarray, letters: np.ndarray, letter_bounds: np.ndarray,
    ids: np.ndarray, marks: np.ndarray, bounds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    # Each term's own node, the one to fall back on, and its entry if that is the same wherever it stands.
    nodes = np.empty((len(keys), 3), np.int32)
    for term in range(len(keys)):
        nodes[term, 0] = find(trie.nodes, extend_key(EMPTY_KEY, keys[term]))
        nodes[term, 1] = _nearest_node(trie, kinds[term], letters[letter_bounds[term] : letter_bounds[term + 1]])
        nodes[term, 2] = _sure_entry(trie, kinds[term], nodes[term, 0], nodes[term, 1])
    entries, spans = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    for post in range(len(bounds) - 1):
        a, b = bounds[post], bounds[post + 1]
        _match_post(trie, keys, kinds, nodes, ids[a:b], marks[a:b], entries[a:b], spans[a:b])
    return entries, spans


def match(trie: Trie, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """For each token, the entry that starts there or -1, and how many tokens it takes (0 within another's match)."""
    terms = corpus.vocabulary
    return match_tokens(
        trie, terms.keys, terms.kinds, terms.letters, terms.bounds, corpus.ids, corpus.marks, corpus.bounds
    )
