"""The last step: find the resolved names in each chunk, without the graph."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kg_sentiment.arrays import expand_ranges
from kg_sentiment.linking.counting import near_pairs
from kg_sentiment.linking.mentions import ALMOST_CERTAIN, FORBIDDEN, Matches
from kg_sentiment.linking.model import CERTAIN, shares
from kg_sentiment.linking.spans import (
    AFTER_CAPITAL,
    BEFORE_CAPITAL,
    SHAPE_BITS,
    Spans,
    known_names,
    longest_first,
)
from kg_sentiment.linking.words import positions
from kg_sentiment.text import Corpus
from kg_sentiment.text.compiled import ABSENT, KeyTable

_NEIGHBOUR_CONFIDENCE = 0.1


class Readings(NamedTuple):
    """A row for each span and each option of its name."""

    spans: np.ndarray
    options: np.ndarray
    shapes: np.ndarray
    context: np.ndarray  # the features `CONTEXT`


@dataclass(frozen=True)
class NameMatcher:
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
        case_flags = spans.case_flags[owners]
        context = np.zeros((len(owners), len(self.context_weights)), bool)
        context[:, 0], context[:, 1] = case_flags & AFTER_CAPITAL, case_flags & BEFORE_CAPITAL
        readings = Readings(owners, options, case_flags & SHAPE_BITS, context)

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
