"""What adaptation learns from: which terms each distinct post holds. It is gathered per chunk, and merges."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, reduce
from operator import or_

import numpy as np
from scipy import sparse

from kg_sentiment.arrays import expand_ranges
from kg_sentiment.lexicon import Lexicon, Reading
from kg_sentiment.lexicon.scoring import NEGATED
from kg_sentiment.linking import Entity, Mentions
from kg_sentiment.text import Token
from kg_sentiment.text.scanner import ALL_CAPITALS, CAPITALISED, IN_HASHTAG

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

    # By term; once merged, in the order of their keys:
    keys: np.ndarray
    terms: np.ndarray  # strings; an entity's is its IRI
    roles: np.ndarray
    priors: np.ndarray
    # By use:
    ids: np.ndarray
    weights: np.ndarray  # what the scorer multiplies the score by
    marks: np.ndarray
    # By passage:
    fingerprints: np.ndarray
    rows: np.ndarray  # of the first post that holds it, in the whole input
    repeats: np.ndarray  # how many posts hold it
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
        summed = sparse.csr_array(
            (values, self.ids, self.bounds.astype(np.int32)), (len(self), len(self.keys)), copy=True
        )
        summed.eliminate_zeros()
        summed.sum_duplicates()
        return summed

    def count(self, marks: int) -> np.ndarray:
        """How many uses of each term have all these marks."""
        return np.bincount(self.ids[self.marks & marks == marks], minlength=len(self.keys))


def gather(
    lexicon: Lexicon, reading: Reading, mentions: Mentions | None = None, entities: Sequence[Entity] = ()
) -> Evidence:
    """The evidence in one chunk. A name counts as its entity; any other mention keeps its scored words too."""
    corpus, vocabulary = reading.corpus, reading.corpus.vocabulary
    is_part = corpus.marks & IN_HASHTAG > 0
    is_used = ((reading.entries >= 0) | (_ROLE_OF_TOKEN[corpus.kinds] >= 0)) & (reading.factors > 0) & ~is_part
    priors = np.append(lexicon.scores, 0.0)[reading.entries]
    if len(parts := np.flatnonzero(is_part)):
        tags = np.maximum.accumulate(np.where(np.diff(parts, prepend=-1) > 1, parts - 1, 0))
        negation = np.where(reading.effects[parts] & NEGATED, lexicon.settings.negated_positive, 1.0)
        np.add.at(priors, tags, priors[parts] * negation)

    # Each use's term, numbered through the lexicon, then the chunk's vocabulary, then the entities.
    first_word, first_entity = len(lexicon), len(lexicon) + len(vocabulary)
    case_tells = corpus.is_case_informative() & (reading.spans == 1)
    if mentions is not None:
        owners, covered = expand_ranges(mentions.first_tokens, mentions.end_tokens)
        is_scored = np.bincount(owners, priors[covered] != 0, len(mentions)) > 0
        is_used[covered[(mentions.are_names | ~is_scored)[owners]]] = False
        case_tells[covered] = False  # the graph has said what these are: "Cancer" is no name, whatever its capital
    tokens = np.flatnonzero(is_used)
    numbers = np.where(reading.entries >= 0, reading.entries, first_word + corpus.ids)[tokens]
    if mentions is not None:
        places = np.searchsorted(tokens, mentions.first_tokens)
        tokens = np.insert(tokens, places, mentions.first_tokens)
        numbers = np.insert(numbers, places, first_entity + mentions.entities)
    is_entity = numbers >= first_entity

    firsts = np.full(first_entity + len(entities), -1)
    firsts[numbers[::-1]] = tokens[::-1]
    listed, words, linked = np.split(
        used := np.flatnonzero(firsts >= 0), np.searchsorted(used, [first_word, first_entity])
    )
    words, linked = words - first_word, linked - first_entity
    terms = [
        *(lexicon.entries[entry].term for entry in listed.tolist()),
        *map(vocabulary.terms.__getitem__, words.tolist()),
        *(entities[entity].iri for entity in linked.tolist()),
    ]
    keys = (listed.astype(np.uint64), vocabulary.keys[words], (linked + _ENTITY_KEYS).astype(np.uint64))
    roles = (
        np.full(len(listed), Role.ENTRY),
        _ROLE_OF_TOKEN[vocabulary.kinds[words]],
        np.full(len(linked), Role.ENTITY),
    )

    posts = corpus.posts[tokens]
    places = np.arange(len(posts)) - np.searchsorted(posts, np.arange(len(corpus)))[posts]
    starts = np.flatnonzero(places % PASSAGE_TERMS == 0)
    return Evidence(
        np.concatenate(keys),
        np.array(terms, dtype=object),
        np.concatenate(roles).astype(np.int8),
        priors[firsts[used]] * (used < first_entity) + 0.0,
        (np.cumsum(firsts >= 0, dtype=np.int32) - 1)[numbers],
        np.where(is_entity, 1, reading.weights[tokens]).astype(np.float32),
        _marks_of(reading, tokens, case_tells) * ~is_entity,
        corpus.fingerprints()[posts[starts]] + places[starts].astype(np.uint64) * _PASSAGE_STRIDE,
        corpus.rows[posts[starts]],
        np.ones(len(starts), np.int64),
        np.append(starts, len(posts)),
    )


def _marks_of(reading: Reading, tokens: np.ndarray, case_tells: np.ndarray) -> np.ndarray:
    corpus = reading.corpus
    written = corpus.marks[tokens]
    conditions = {
        IS_NEGATED: reading.effects[tokens] & NEGATED > 0,
        CASE_TELLS: case_tells[tokens],
        IS_CAPITALISED: written & CAPITALISED > 0,
        IS_ALL_CAPITALS: written & ALL_CAPITALS > 0,
        FOLLOWS_DIRECTLY: (np.diff(tokens, prepend=-2) == 1) & (np.diff(corpus.posts[tokens], prepend=-1) == 0),
    }
    return reduce(or_, (np.uint8(mark) * holds for mark, holds in conditions.items()))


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
    terms, roles, priors = (joined(field)[firsts] for field in ("terms", "roles", "priors"))
    _, kept, copies = np.unique(joined("fingerprints"), return_index=True, return_inverse=True)
    repeats = np.bincount(copies, joined("repeats")).astype(np.int64)[copies]
    columns = map(joined, ("weights", "marks", "fingerprints", "rows"))
    return _select(Evidence(keys, terms, roles, priors, ids, *columns, repeats, bounds), kept[:most])


def _select(evidence: Evidence, passages: np.ndarray) -> Evidence:
    """These passages, and the terms that they use."""
    lengths = np.diff(evidence.bounds)[passages]
    _, uses = expand_ranges(evidence.bounds[passages], evidence.bounds[passages + 1])
    ids = evidence.ids[uses]
    is_kept = np.zeros(len(evidence.keys), bool)
    is_kept[ids] = True
    return Evidence(
        evidence.keys[is_kept],
        evidence.terms[is_kept],
        evidence.roles[is_kept],
        evidence.priors[is_kept],
        (np.cumsum(is_kept, dtype=np.int32) - 1)[ids],
        evidence.weights[uses],
        evidence.marks[uses],
        evidence.fingerprints[passages],
        evidence.rows[passages],
        evidence.repeats[passages],
        np.append(0, np.cumsum(lengths)),
    )
