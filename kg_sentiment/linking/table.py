"""The last step: find the resolved names in each chunk, without the graph."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.arrays import expand_ranges
from kg_sentiment.linking.model import CERTAIN, shares
from kg_sentiment.linking.spans import (
    AFTER_CAPITAL,
    BEFORE_CAPITAL,
    SHAPE_BITS,
    Spans,
    known_names,
    longest_first,
    span_ends,
)
from kg_sentiment.linking.survey import near_pairs
from kg_sentiment.linking.words import positions
from kg_sentiment.text import Corpus
from kg_sentiment.text.compiled import ABSENT, KeyTable

FORBIDDEN = ABSENT  # in place of an entity
ALMOST_CERTAIN = 0.9999  # a confidence of 1 is for targets alone
_NEIGHBOUR_CONFIDENCE = 0.1


class Entity(NamedTuple):
    iri: str  # for a topic of the user's: "topic:" and its name
    label: str
    types: tuple[str, ...] = ()  # the IRIs of its stated classes that fit together
    subtypes: tuple[str, ...] = ()  # the most specific of those
    is_name: bool = False  # a person, organisation, place, product or work
    in_graph: bool = True


@dataclass(frozen=True)
class Mentions:
    """The mentions of a chunk, in order. None overlap, and that of a hashtag covers the tag and its parts."""

    posts: np.ndarray
    first_tokens: np.ndarray  # positions in the chunk's corpus
    end_tokens: np.ndarray
    starts: np.ndarray  # within the post, in code points
    ends: np.ndarray
    entities: np.ndarray  # places in the table's `entities`
    confidences: np.ndarray
    are_names: np.ndarray  # `is_name` of each one's entity
    groups: np.ndarray  # equal for entities with the same subtypes

    def __len__(self) -> int:
        return len(self.posts)


class Matches(NamedTuple):
    """Ranges of tokens that do not overlap. Those of forbidden names are still among them."""

    firsts: np.ndarray
    ends: np.ndarray
    entities: np.ndarray
    confidences: np.ndarray


@dataclass(frozen=True)
class LinkTable(ABC):
    """A corpus's names, resolved. It can be pickled, and used from several threads.

    Attributes:
        entities: What the names may stand for. Some may end up with no mention.
        unlinked: The frequent names without a link (`name`, `target`, `mentions`), as rows for a targets file.
    """

    entities: list[Entity]
    unlinked: pl.DataFrame

    def mentions(self, corpus: Corpus) -> Mentions:
        matches = self.matches(corpus)
        firsts, ends, entities, confidences = (column[matches.entities != FORBIDDEN] for column in matches)
        spans = (corpus.starts[firsts], span_ends(corpus, firsts, ends))
        return Mentions(
            corpus.posts[firsts],
            firsts,
            ends,
            *spans,
            entities,
            confidences,
            self._are_names[entities],
            self._groups[entities],
        )

    @abstractmethod
    def matches(self, corpus: Corpus) -> Matches: ...

    @cached_property
    def _are_names(self) -> np.ndarray:
        return np.array([entity.is_name for entity in self.entities], bool)

    @cached_property
    def _groups(self) -> np.ndarray:
        numbers: dict[tuple[str, ...], int] = {}
        return np.array([numbers.setdefault(entity.subtypes, len(numbers)) for entity in self.entities], np.int32)


class Readings(NamedTuple):
    """A row for each span and each option of its name."""

    spans: np.ndarray
    options: np.ndarray
    shapes: np.ndarray
    context: np.ndarray  # the features `CONTEXT`


@dataclass(frozen=True)
class NameTable(LinkTable):
    prefixes: KeyTable
    is_whole: np.ndarray  # by prefix
    keys: np.ndarray  # of the names, sorted
    bounds: np.ndarray  # name i has the options from bounds[i] up to bounds[i + 1]
    option_entities: np.ndarray
    logits: np.ndarray  # by option and shape
    context_weights: np.ndarray
    ties: np.ndarray  # sorted codes of the pairs of entities that the graph joins
    min_confidence: float

    def matches(self, corpus: Corpus) -> Matches:
        spans, readings = self.read(corpus)
        chosen, entities, confidences = self._choose(spans, readings, self.min_confidence)
        return Matches(spans.firsts[chosen], spans.ends[chosen], entities, confidences)

    def read(self, corpus: Corpus) -> tuple[Spans, Readings]:
        """Every span that spells a name, and its options with their context in the post."""
        spans = known_names(corpus, self.prefixes, self.is_whole)
        names = positions(self.keys, spans.keys)
        owners, options = expand_ranges(self.bounds[names], self.bounds[names + 1])
        manners = spans.manners[owners]
        context = np.zeros((len(owners), len(self.context_weights)), bool)
        context[:, 0], context[:, 1] = manners & AFTER_CAPITAL, manners & BEFORE_CAPITAL
        readings = Readings(owners, options, manners & SHAPE_BITS, context)

        likely, entities, _ = self._choose(spans, readings, _NEIGHBOUR_CONFIDENCE)
        lefts, rights = near_pairs(corpus.posts[spans.firsts[likely]])
        here, there = np.concatenate([lefts, rights]), np.concatenate([rights, lefts])
        is_useful = (entities[there] != FORBIDDEN) & (names[likely[here]] != names[likely[there]])
        here, others = likely[here[is_useful]], entities[there[is_useful]]
        pairs, rows = expand_ranges(np.searchsorted(owners, here), np.searchsorted(owners, here, "right"))
        own, others = self.option_entities[options[rows]], others[pairs]
        context[rows[positions(self.ties, tie_codes(own, others)) != ABSENT], 2] = True
        context[rows[own == others], 3] = True
        return spans, readings

    def _choose(self, spans: Spans, readings: Readings, least: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The spans that become mentions, their entities and their confidences."""
        logits = self.logits[readings.options, readings.shapes]
        logits = logits + (readings.context * self.context_weights.T[readings.shapes]).sum(axis=1)
        confidences = shares(logits, readings.spans).round(4)
        confidences[(confidences == 1) & (logits < CERTAIN / 2)] = ALMOST_CERTAIN
        order = np.lexsort((-confidences, readings.spans))
        best = order[np.diff(readings.spans, prepend=ABSENT) > 0]
        chosen = np.flatnonzero(confidences[best] >= least)
        chosen = chosen[longest_first(spans.firsts[chosen], spans.ends[chosen])]
        return chosen, self.option_entities[readings.options[best[chosen]]], confidences[best[chosen]]


def tie_codes(entities: np.ndarray, others: np.ndarray) -> np.ndarray:
    return entities.astype(np.int64) << 32 | others
