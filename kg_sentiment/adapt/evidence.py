"""What adaptation learns from: which terms each distinct post holds. It is gathered per chunk, and merges."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from kg_sentiment.lexicon import Lexicon, Reading
from kg_sentiment.lexicon.scoring import NEGATED
from kg_sentiment.text import Token
from kg_sentiment.text.scanner import ALL_CAPITALS, CAPITALISED, IN_HASHTAG

if TYPE_CHECKING:
    from kg_sentiment.linking import Mentions

# A longer post is cut into passages, so that the pairs of terms in it grow only as fast as its length.
PASSAGE_TERMS = 100
# Beyond this many, the passages with the lowest fingerprints are kept: a random sample, however the posts were cut up.
MOST_PASSAGES = 1_000_000

# How one use of a term was written, one bit each.
IS_NEGATED, CASE_TELLS, IS_CAPITALISED, IS_ALL_CAPITALS, FOLLOWS_DIRECTLY = 1, 2, 4, 8, 16

_ENTITY_KEYS = 1 << 32  # an entry's key is its position, an entity's follows from here, and a word's is its hash
_PASSAGE_STRIDE = np.uint64(0x9E3779B97F4A7C15)


class Role(IntEnum):
    ENTRY = 0  # of the lexicon
    WORD = 1  # or emoji, that the lexicon lacks
    HASHTAG = 2  # that the lexicon lacks; its prior is what its words add up to
    HANDLE = 3
    ENTITY = 4
    SUBTYPE = 5


_ROLE_OF_TOKEN = np.full(len(Token), -1, np.int8)
_ROLE_OF_TOKEN[[Token.WORD, Token.EMOJI, Token.EMOTICON]] = Role.WORD
_ROLE_OF_TOKEN[[Token.HASHTAG, Token.HANDLE]] = Role.HASHTAG, Role.HANDLE


@dataclass
class Evidence:
    """Passage i holds the uses from `bounds[i]` up to `bounds[i + 1]`, in the order of its text."""

    # By term, in the order of their keys:
    keys: np.ndarray
    terms: np.ndarray  # strings; an entity's is its IRI
    roles: np.ndarray
    priors: np.ndarray
    # By use:
    ids: np.ndarray
    factors: np.ndarray  # what boosters, emphasis and contrast multiply the score by
    marks: np.ndarray
    # By passage:
    fingerprints: np.ndarray
    bounds: np.ndarray

    def __len__(self) -> int:
        return len(self.fingerprints)

    @property
    def sources(self) -> np.ndarray:
        """For an entry its position in the lexicon, and for an entity its position in the link table."""
        return (self.keys % np.uint64(_ENTITY_KEYS)).astype(np.int64)

    @cached_property
    def incidence(self) -> sparse.csr_array:
        """Passages by terms: 1 where the passage holds the term."""
        return self.matrix(np.ones(len(self.ids), np.float32)).sign()

    @cached_property
    def support(self) -> np.ndarray:
        """In how many passages each term is used."""
        return np.bincount(self.incidence.indices, minlength=len(self.keys))

    def matrix(self, values: np.ndarray) -> sparse.csr_array:
        """Passages by terms: the sum of a value over the term's uses in the passage."""
        summed = sparse.csr_array((values, self.ids, self.bounds), (len(self), len(self.keys)), copy=True)
        summed.eliminate_zeros()
        summed.sum_duplicates()
        return summed

    def count(self, marks: int) -> np.ndarray:
        """How many uses of each term have all these marks."""
        return np.bincount(self.ids[self.marks & marks == marks], minlength=len(self.keys))


def gather(lexicon: Lexicon, reading: Reading, mentions: "Mentions | None" = None, entities: Sequence = ()) -> Evidence:
    """The evidence in one chunk. A name counts as its entity; any other mention keeps its scored words too."""
    corpus, vocabulary = reading.corpus, reading.corpus.vocabulary
    is_entry = reading.entries >= 0
    roles = np.where(is_entry, np.int8(Role.ENTRY), _ROLE_OF_TOKEN[corpus.kinds])
    keys = np.where(is_entry, reading.entries.astype(np.uint64), vocabulary.keys[corpus.ids])
    priors = np.append(lexicon.scores, 0.0)[reading.entries]
    is_part = corpus.marks & IN_HASHTAG > 0
    tags = np.flatnonzero(roles == Role.HASHTAG)
    signed = priors * np.where(reading.effects & NEGATED, lexicon.settings.negated_positive, 1.0)
    priors[tags] = np.bincount(np.cumsum(~is_part), signed * is_part)[np.cumsum(~is_part)[tags]] if len(tags) else 0
    is_used = (roles >= 0) & (reading.factors > 0) & ~is_part

    linked = np.empty(0, np.int64)
    if mentions is not None:
        lengths = mentions.end_tokens - mentions.first_tokens
        covered, owners = _ranges(mentions.first_tokens, lengths), np.repeat(np.arange(len(lengths)), lengths)
        is_name = np.array([entity.is_name for entity in entities], bool)[mentions.entities]
        is_scored = np.bincount(owners, priors[covered] != 0, len(lengths)) > 0
        is_used[covered[(is_name | ~is_scored)[owners]]] = False
        linked = mentions.first_tokens

    used = np.flatnonzero(is_used)
    order = np.argsort(np.concatenate([linked, used]), kind="stable")
    tokens = np.concatenate([linked, used])[order]
    entity_keys = (
        np.empty(0, np.uint64) if mentions is None else mentions.entities.astype(np.uint64) + np.uint64(_ENTITY_KEYS)
    )
    term_keys, firsts, ids = np.unique(
        np.concatenate([entity_keys, keys[used]])[order], return_index=True, return_inverse=True
    )
    is_entity = order < len(linked)
    term_roles = np.where(is_entity[firsts], np.int8(Role.ENTITY), roles[tokens[firsts]])
    terms = [
        lexicon.entries[key].term if role == Role.ENTRY.value
        else entities[key - _ENTITY_KEYS].iri if role == Role.ENTITY.value
        else vocabulary.terms[word]
        for key, role, word in zip(term_keys.tolist(), term_roles.tolist(), corpus.ids[tokens[firsts]].tolist(), strict=True)
    ]  # fmt: skip

    marks = IS_NEGATED * (reading.effects & NEGATED > 0) | CASE_TELLS * (corpus.case_tells() & (reading.spans == 1))
    marks |= IS_CAPITALISED * (corpus.marks & CAPITALISED > 0) | IS_ALL_CAPITALS * (corpus.marks & ALL_CAPITALS > 0)
    marks = marks[tokens].astype(np.uint8)
    marks[1:] |= np.uint8(FOLLOWS_DIRECTLY) * ((np.diff(tokens) == 1) & (np.diff(corpus.posts[tokens]) == 0))
    marks[is_entity] = 0

    posts = corpus.posts[tokens]
    places = np.arange(len(posts)) - np.searchsorted(posts, np.arange(len(corpus)))[posts]
    starts = np.flatnonzero(places % PASSAGE_TERMS == 0)
    return Evidence(
        term_keys,
        np.array(terms, dtype=object),
        term_roles,
        np.where(is_entity[firsts], 0.0, priors[tokens[firsts]]),
        ids.astype(np.int32),
        np.where(is_entity, np.float32(1), reading.factors[tokens]),
        marks,
        corpus.fingerprints()[posts[starts]] + places[starts].astype(np.uint64) * _PASSAGE_STRIDE,
        np.append(starts, len(posts)),
    )


def merge(parts: Iterable[Evidence], most: int = MOST_PASSAGES) -> Evidence:
    """Join the evidence of chunks, in their order. Of a post's retweets and repeats, only the first stays."""
    held: list[Evidence] = []
    ceiling = None
    for part in parts:
        # Once the sample is full, most of a new chunk can go at once.
        held.append(part if ceiling is None else _select(part, np.flatnonzero(part.fingerprints <= ceiling)))
        if sum(map(len, held)) > most + most // 2:
            held = [_join(held, most)]
            ceiling = held[0].fingerprints[-1] if len(held[0]) == most else None
    return _join(held, most)


def _join(parts: list[Evidence], most: int) -> Evidence:
    def joined(field: str) -> np.ndarray:
        return np.concatenate([getattr(part, field) for part in parts])

    keys, firsts, renumbered = np.unique(joined("keys"), return_index=True, return_inverse=True)
    term_offsets = np.cumsum([0, *(len(part.keys) for part in parts)])
    renumbered = renumbered.astype(np.int32)
    ids = np.concatenate([renumbered[offset:][part.ids] for part, offset in zip(parts, term_offsets, strict=False)])
    bounds = np.cumsum(np.concatenate([[0], *(np.diff(part.bounds) for part in parts)]))
    columns = (joined(field)[firsts] for field in ("terms", "roles", "priors"))
    whole = Evidence(keys, *columns, ids, joined("factors"), joined("marks"), joined("fingerprints"), bounds)
    return _select(whole, np.unique(whole.fingerprints, return_index=True)[1][:most])


def _select(evidence: Evidence, passages: np.ndarray) -> Evidence:
    """These passages, and the terms that they use."""
    lengths = np.diff(evidence.bounds)[passages]
    uses = _ranges(evidence.bounds[passages], lengths)
    ids = evidence.ids[uses]
    is_kept = np.zeros(len(evidence.keys), bool)
    is_kept[ids] = True
    return Evidence(
        *(column[is_kept] for column in (evidence.keys, evidence.terms, evidence.roles, evidence.priors)),
        (np.cumsum(is_kept, dtype=np.int32) - 1)[ids],
        evidence.factors[uses],
        evidence.marks[uses],
        evidence.fingerprints[passages],
        np.append(0, np.cumsum(lengths)),
    )


def _ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The concatenation of `arange(start, start + length)` for each pair."""
    positions = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    positions += np.arange(len(positions))
    return positions
