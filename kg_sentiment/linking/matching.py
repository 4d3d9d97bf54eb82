"""The last step: find the resolved names in each chunk, without the graph."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.arrays import expand_ranges
from kg_sentiment.linking.counting import near_pairs
from kg_sentiment.linking.mentions import ALMOST_CERTAIN, FORBIDDEN, Matches
from kg_sentiment.linking.model import CERTAIN, softmax_with_none
from kg_sentiment.linking.spans import (
    AFTER_CAPITAL,
    BEFORE_CAPITAL,
    SHAPE_BITS,
    Spans,
    cues_of,
    known_names,
    longest_first,
    prefix_keys,
)
from kg_sentiment.linking.words import Cue, positions
from kg_sentiment.text import Corpus, Language, tokenize
from kg_sentiment.text.compiled import ABSENT, KeyTable, key_table

OPTION_COLUMNS = {"key": pl.UInt64, "written": pl.String, "iri": pl.String, "family": pl.String}
_PLACE, _PERSON = 1, 2
_NEIGHBOUR_CONFIDENCE = 0.1


class Readings(NamedTuple):
    """A row for each span and each option of its name."""

    spans: np.ndarray
    options: np.ndarray
    shapes: np.ndarray
    context: np.ndarray  # the features `CONTEXT`


@dataclass(frozen=True)
class NameMatcher:
    """Finds names by their tokens, and chooses among the options of each: the entities that it may stand for."""

    prefixes: KeyTable
    is_whole: np.ndarray  # by prefix
    keys: np.ndarray  # of the names, sorted
    bounds: np.ndarray  # name i has the options from bounds[i] up to bounds[i + 1]
    option_entities: np.ndarray
    option_families: np.ndarray
    logits: np.ndarray  # by option and shape
    context_weights: np.ndarray
    ties: np.ndarray  # sorted codes of the pairs of entities that the graph joins
    min_confidence: float

    @classmethod
    def of(
        cls,
        options: pl.DataFrame,
        logits: np.ndarray,
        numbers: Mapping[str, int],
        language: Language,
        context_weights: np.ndarray,
        min_confidence: float,
        ties: pl.DataFrame | None = None,
    ) -> "NameMatcher":
        """`options` has `OPTION_COLUMNS`, with no IRI for a forbidden name. `numbers` gives each IRI's entity."""
        order = np.argsort(options["key"].to_numpy(), kind="stable")
        options = options[order]
        keys, firsts = np.unique(options["key"].to_numpy(), return_index=True)
        prefixes = np.union1d(keys, prefix_keys(tokenize(options["written"].gather(firsts), language)))
        numbered = pl.all().replace_strict(numbers, default=FORBIDDEN, return_dtype=pl.Int32)
        ends = np.empty((0, 2), np.int32) if ties is None else ties.select(numbered).to_numpy()
        return cls(
            prefixes=key_table(prefixes),
            is_whole=np.isin(prefixes, keys),
            keys=keys,
            bounds=np.append(firsts, len(options)),
            option_entities=options.select("iri").select(numbered).to_series().to_numpy(),
            option_families=options["family"]
            .replace_strict({"Place": _PLACE, "Person": _PERSON}, default=0, return_dtype=pl.Int8)
            .to_numpy(),
            logits=logits[order],
            context_weights=context_weights,
            ties=np.sort(_tie_codes(*ends[(ends != FORBIDDEN).all(axis=1)].T)),
            min_confidence=min_confidence,
        )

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
        cues, families = cues_of(corpus, spans)[owners], self.option_families[options]
        context[:, 0], context[:, 1] = case_flags & AFTER_CAPITAL, case_flags & BEFORE_CAPITAL
        context[:, 2] = (cues == Cue.LOCATIVE) & (families == _PLACE)
        context[:, 3] = (cues == Cue.TITLE) & (families == _PERSON)
        context[:, 4] = cues == Cue.INDEFINITE
        readings = Readings(owners, options, case_flags & SHAPE_BITS, context)

        likely, entities, _ = self._choose(spans, readings, _NEIGHBOUR_CONFIDENCE)
        lefts, rights = near_pairs(corpus.posts[spans.firsts[likely]])
        here, there = np.concatenate([lefts, rights]), np.concatenate([rights, lefts])
        is_useful = (entities[there] != FORBIDDEN) & (names[likely[here]] != names[likely[there]])
        here, others = likely[here[is_useful]], entities[there[is_useful]]
        pairs, rows = expand_ranges(np.searchsorted(owners, here), np.searchsorted(owners, here, "right"))
        own, others = self.option_entities[options[rows]], others[pairs]
        context[rows[positions(self.ties, _tie_codes(own, others)) != ABSENT], 5] = True
        context[rows[own == others], 6] = True
        return spans, readings

    def _choose(self, spans: Spans, readings: Readings, least: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The spans that become mentions, their entities and their confidences."""
        logits = self.logits[readings.options, readings.shapes]
        logits = logits + (readings.context * self.context_weights.T[readings.shapes]).sum(axis=1)
        confidences = softmax_with_none(logits, readings.spans).round(4)
        confidences[(confidences == 1) & (logits < CERTAIN / 2)] = ALMOST_CERTAIN
        order = np.lexsort((-confidences, readings.spans))
        best = order[np.diff(readings.spans, prepend=ABSENT) > 0]
        chosen = np.flatnonzero(confidences[best] >= least)
        chosen = chosen[longest_first(spans.firsts[chosen], spans.ends[chosen])]
        return chosen, self.option_entities[readings.options[best[chosen]]], confidences[best[chosen]]


def _tie_codes(entities: np.ndarray, others: np.ndarray) -> np.ndarray:
    return entities.astype(np.int64) << 32 | others
