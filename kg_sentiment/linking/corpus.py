"""`LinkedCorpus`: all that linking knows of one corpus. Later stages read it, and ask the graph nothing twice."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np
import polars as pl

from kg_sentiment.arrays import expand_ranges
from kg_sentiment.counts import Counts
from kg_sentiment.graph import Graph, PathCounts
from kg_sentiment.linking.entities import Entity
from kg_sentiment.linking.mentions import FORBIDDEN, Matcher, Mentions
from kg_sentiment.linking.names import Names
from kg_sentiment.linking.spans import span_ends
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.text import Corpus

# In tokens. Mentions further apart are no pair, so that a long post's pairs grow only as fast as its length.
PAIR_DISTANCE = 150


@dataclass(frozen=True)
class LinkedCorpus:
    """The entities of a corpus, and their mentions in any part of it. `Linker.link_corpus` makes one.

    It can be pickled, and used from several threads. A pickled copy has no `graph`.

    Attributes:
        entities: What the names may stand for. Some may have no mention.
        unlinked: The frequent names without a link (`name`, `target`, `mentions`), as rows for a targets file.
        names: The words and phrases that are names here, linked or not, and so must not score.
        paths: The path counts of the graph's entities that share a post, if they were asked for.
    """

    entities: list[Entity]
    matcher: Matcher
    unlinked: pl.DataFrame
    names: Names
    graph: Graph | None = None
    paths: PathCounts | None = None

    def mentions(self, corpus: Corpus) -> Mentions:
        matches = self.matcher.matches(corpus)
        firsts, ends, entities, confidences = (column[matches.entities != FORBIDDEN] for column in matches)
        spans = (corpus.starts[firsts], span_ends(corpus, firsts, ends))
        facts = (self._are_names[entities], self._subtype_ids[entities])
        return Mentions(corpus.posts[firsts], firsts, ends, *spans, entities, confidences, *facts)

    def with_paths(self, stream: Stream, max_length: int) -> "LinkedCorpus":
        """Count the paths for each pair of the graph's entities that share a post. Without a graph there are none."""
        if self.graph is None:
            return self
        parts = list(stream.map(self._entity_pairs, "Pairing entities"))
        numbers = reduce(add, parts).total().select("left", "right").rows() if parts else []
        ends = ((self.entities[left], self.entities[right]) for left, right in numbers)
        pairs = sorted((min(a.iri, b.iri), max(a.iri, b.iri)) for a, b in ends if a.in_graph and b.in_graph)
        return replace(self, paths=self.graph.count_paths(pairs, max_length))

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
        return Counts.of(pl.DataFrame({"left": left, "right": right}).filter(left != right), "left", "right")

    @cached_property
    def _are_names(self) -> np.ndarray:
        return np.array([entity.is_name for entity in self.entities], bool)

    @cached_property
    def _subtype_ids(self) -> np.ndarray:
        numbers: dict[tuple[str, ...], int] = {}
        return np.array([numbers.setdefault(entity.subtypes, len(numbers)) for entity in self.entities], np.int32)
