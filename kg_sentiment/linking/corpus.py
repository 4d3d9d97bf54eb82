"""`LinkedCorpus`: all that linking knows of one corpus. Later stages read it, and ask the graph nothing twice."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np
import polars as pl

from kg_sentiment.arrays import expand_ranges
from kg_sentiment.counts import Counts
from kg_sentiment.graph import Graph, PathCounts
from kg_sentiment.linking.entities import Entity, describe
from kg_sentiment.linking.mentions import FORBIDDEN, Matcher, Mentions, Overlay
from kg_sentiment.linking.names import Names
from kg_sentiment.linking.patterns import PatternMatcher
from kg_sentiment.linking.spans import span_ends
from kg_sentiment.linking.targets import FORBID, TargetSource, identify_targets, read_targets
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.text import Corpus

# In tokens. Mentions further apart are no pair, so that a long post's pairs grow only as fast as its length.
PAIR_DISTANCE = 150


@dataclass(frozen=True)
class LinkedCorpus:
    """The entities of a corpus, and their mentions in any part of it. `Linker.link_corpus` makes one.

    It can be pickled, and used from several threads. A pickled copy has no `graph`.

    Attributes:
        entities: What the names may stand for, the frequent names without a link among them. Some have no mention.
        unlinked: The frequent names without a link (`name`, `target`, `mentions`), as rows for a targets file.
        names: The words and phrases that are names here, linked or not, and so must not score.
        paths: The path counts of the graph's entities that share a post, if they were asked for.
        first_theme: The entities from this number on were added by `with_topics`. A user's own topics come before.
    """

    entities: list[Entity]
    matcher: Matcher
    unlinked: pl.DataFrame
    names: Names
    graph: Graph | None = None
    paths: PathCounts | None = None
    first_theme: float = math.inf

    def mentions(self, corpus: Corpus) -> Mentions:
        matches = self.matcher.matches(corpus)
        firsts, ends, entities, confidences = (column[matches.entities != FORBIDDEN] for column in matches)
        spans = (corpus.starts[firsts], span_ends(corpus, firsts, ends))
        facts = (self._are_names[entities], self._subtype_ids[entities])
        return Mentions(corpus.posts[firsts], firsts, ends, *spans, entities, confidences, *facts)

    def with_topics(self, topics: TargetSource) -> "LinkedCorpus":
        """Add topics, given as targets are. Their mentions take no other's place, and entities keep their numbers."""
        targets = [row for row in read_targets(topics) if row.target != FORBID]
        iris = [iri for iri in identify_targets(targets, None)[0] if iri]
        entities = self.entities + describe(
            sorted(set(iris).difference(entity.iri for entity in self.entities)), None, ()
        )
        numbers = {entity.iri: number for number, entity in enumerate(entities)}
        found = PatternMatcher.of([row.name for row in targets], [numbers[iri] for iri in iris], self.names.language)
        return replace(self, entities=entities, matcher=Overlay(self.matcher, found), first_theme=len(self.entities))

    def with_paths(self, stream: Stream, max_length: int, max_pairs: int | None = None) -> "LinkedCorpus":
        """Count the paths for the pairs of the graph's entities that share most posts, if there is a graph."""
        if self.graph is None:
            return self
        parts = list(stream.map(self._entity_pairs, "Pairing entities"))
        counted = reduce(add, parts).total().sort(-pl.col("count").cast(int), "left", "right").rows() if parts else []
        ends = ((self.entities[left].iri, self.entities[right].iri) for left, right, _ in counted[:max_pairs])
        return replace(self, paths=self.graph.count_paths(sorted((min(pair), max(pair)) for pair in ends), max_length))

    def require_complete(self) -> None:
        """Raise `UnansweredError` if the paths of a pair stayed unknown, unless the user allows a partial result."""
        if self.paths and self.graph and not self.graph.allow_partial:
            self.paths.require_complete()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"graph": None}  # a worker needs neither its memory nor its credentials

    def _entity_pairs(self, chunk: Chunk) -> Counts:
        mentions = self.mentions(chunk.corpus)
        reach = np.minimum(mentions.first_tokens + PAIR_DISTANCE, chunk.corpus.bounds[mentions.posts + 1])
        both = expand_ranges(np.arange(len(mentions)) + 1, np.searchsorted(mentions.first_tokens, reach))
        left, right = np.sort(mentions.entities[np.array(both)], axis=0)
        pairs = pl.DataFrame({"left": left, "right": right, "post": mentions.posts[both[0]]})
        pairs = pairs.filter((left != right) & self._in_graph[left] & self._in_graph[right])
        return Counts.of(pairs.unique().drop("post").with_columns(count=pl.lit(1, pl.UInt32)), "left", "right")

    @cached_property
    def _in_graph(self) -> np.ndarray:
        return np.array([entity.in_graph for entity in self.entities], bool)

    @cached_property
    def _are_names(self) -> np.ndarray:
        return np.array([entity.is_name for entity in self.entities], bool)

    @cached_property
    def _subtype_ids(self) -> np.ndarray:
        numbers: dict[tuple[str, ...], int] = {}
        return np.array([numbers.setdefault(entity.subtypes, len(numbers)) for entity in self.entities], np.int32)
