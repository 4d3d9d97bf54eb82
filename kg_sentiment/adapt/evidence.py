"""What adaptation learns from: which terms each distinct post holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from scipy import sparse

from kg_sentiment.arrays import expand_ranges
from kg_sentiment.lexicon import Lexicon, Reading
from kg_sentiment.lexicon.scoring import NEGATED
from kg_sentiment.linking import Entity, Mentions
from kg_sentiment.text import Token
from kg_sentiment.text.scanner import IN_HASHTAG

# A longer post is cut into passages, so that the pairs of terms in it grow only as fast as its length.
PASSAGE_TERMS = 100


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

    # By term:
    sources: np.ndarray  # its position in the lexicon, in the corpus's vocabulary or among the entities, by its role
    terms: np.ndarray  # strings; an entity's is its IRI
    roles: np.ndarray
    priors: np.ndarray
    # By use:
    ids: np.ndarray
    weights: np.ndarray  # what the scorer multiplies the score by
    is_negated: np.ndarray
    # By passage:
    bounds: np.ndarray

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def incidence(self) -> sparse.csr_array:
        """Passages by terms: 1 where the passage holds the term."""
        return self.matrix(np.ones(len(self.ids), np.float32)).sign()

    @cached_property
    def support(self) -> np.ndarray:
        """In how many passages each term is used."""
        return np.bincount(self.incidence.indices, minlength=len(self.terms))

    def matrix(self, values: np.ndarray) -> sparse.csr_array:
        """Passages by terms: the sum of a value over the term's uses in the passage."""
        summed = sparse.csr_array(
            (values, self.ids, self.bounds.astype(np.int32)), (len(self), len(self.terms)), copy=True
        )
        summed.eliminate_zeros()
        summed.sum_duplicates()
        return summed


def gather(
    lexicon: Lexicon, reading: Reading, mentions: Mentions | None = None, entities: Sequence[Entity] = ()
) -> Evidence:
    """The evidence in distinct posts. A name counts as its entity; any other mention keeps its scored words too."""
    corpus, vocabulary = reading.corpus, reading.corpus.vocabulary
    is_part = corpus.marks & IN_HASHTAG > 0
    is_used = ((reading.entries >= 0) | (_ROLE_OF_TOKEN[corpus.kinds] >= 0)) & (reading.factors > 0) & ~is_part
    priors = np.append(lexicon.scores, 0.0)[reading.entries]
    if len(parts := np.flatnonzero(is_part)):
        tags = np.maximum.accumulate(np.where(np.diff(parts, prepend=-1) > 1, parts - 1, 0))
        negation = np.where(reading.effects[parts] & NEGATED, lexicon.settings.negated_positive, 1.0)
        np.add.at(priors, tags, priors[parts] * negation)

    # Each use's term, numbered through the lexicon, then the corpus's vocabulary, then the entities.
    first_word, first_entity = len(lexicon), len(lexicon) + len(vocabulary)
    if mentions is not None:
        owners, covered = expand_ranges(mentions.first_tokens, mentions.end_tokens)
        is_scored = np.bincount(owners, priors[covered] != 0, len(mentions)) > 0
        is_used[covered[(mentions.are_names | ~is_scored)[owners]]] = False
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
    roles = (
        np.full(len(listed), Role.ENTRY),
        _ROLE_OF_TOKEN[vocabulary.kinds[words]],
        np.full(len(linked), Role.ENTITY),
    )

    posts = corpus.posts[tokens]
    places = np.arange(len(posts)) - np.searchsorted(posts, np.arange(len(corpus)))[posts]
    starts = np.flatnonzero(places % PASSAGE_TERMS == 0)
    return Evidence(
        np.concatenate([listed, words, linked]),
        np.array(terms, dtype=object),
        np.concatenate(roles).astype(np.int8),
        priors[firsts[used]] * (used < first_entity) + 0.0,
        (np.cumsum(firsts >= 0, dtype=np.int32) - 1)[numbers],
        np.where(is_entity, 1, reading.weights[tokens]).astype(np.float32),
        (reading.effects[tokens] & NEGATED > 0) & ~is_entity,
        np.append(starts, len(posts)),
    )
