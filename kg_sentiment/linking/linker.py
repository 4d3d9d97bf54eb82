"""The linker: count the names of the corpus, ask the graph once, then find the mentions chunk by chunk."""

import math
import os
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from kg_sentiment.errors import SettingError
from kg_sentiment.graph import open_graph
from kg_sentiment.linking.annotations import with_annotations
from kg_sentiment.linking.corpus import LinkedCorpus
from kg_sentiment.linking.counting import MentionCounts, count_mentions, merge_counts
from kg_sentiment.linking.mentions import Overlay
from kg_sentiment.linking.model import fitted_model
from kg_sentiment.linking.names import judged_names, names_of
from kg_sentiment.linking.ner import load_model
from kg_sentiment.linking.records import mention_records
from kg_sentiment.linking.resolving import resolve_names
from kg_sentiment.linking.spellings import MOST_TEMPLATE_SPELLINGS
from kg_sentiment.linking.statistics import MOST_NAMES
from kg_sentiment.linking.targets import TargetSource, read_targets
from kg_sentiment.linking.unlinked import as_entities, as_targets, unlinked_names
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.stream.sampling import SAMPLE_POSTS, distinct_sample, fingerprints
from kg_sentiment.text import Posts, in_chunks, map_in_threads
from kg_sentiment.text.posts import CHUNK_POSTS

MIN_CONFIDENCE = 0.3
_SPELLINGS_OF_A_NAME, _TEMPLATES_OF_A_NAME = 4, 40  # roughly, for the estimate that an endpoint states


class Linker:
    """Links names in posts to a graph's entities and to the user's own targets.

    Args:
        graph: A `Graph`, or anything that `open_graph` takes. It may be None.
        targets: A targets file, a mapping of names to targets, or a list of names and `Path`s of such files.
        ner: The name or folder of a spaCy model, whose entities count as further evidence.
        spotlight: The URL of a DBpedia Spotlight service, which is then sent every post and does the linking.
        cache: The folder for Spotlight's answers.
        min_confidence: Less confident mentions are dropped.

    >>> linker = Linker(None, {"on hold": "Phone queue"})
    >>> [(mention["start"], mention["iri"]) for mention in linker.link(["Still on hold"])[0]]
    [(6, 'topic:Phone queue')]
    """

    def __init__(
        self,
        graph: Any,
        targets: TargetSource | None = None,
        *,
        ner: str | None = None,
        spotlight: str | None = None,
        cache: str | os.PathLike[str] | None = None,
        min_confidence: float = MIN_CONFIDENCE,
    ) -> None:
        if not 0 < min_confidence <= 1:
            raise SettingError(f"The least confidence is {min_confidence}; it must be above 0 and at most 1.")
        if ner is not None and (graph is None or spotlight is not None):
            raise SettingError(
                "--ner is evidence for links to a graph. Give --graph and no --spotlight, or leave it out."
            )
        if ner is not None:
            load_model(ner)  # a wrong name fails before any work is done
        self.graph = None if graph is None else open_graph(graph)
        self.targets = read_targets(targets)
        self._has_sources = not (graph is None and targets is None and spotlight is None)
        self.min_confidence = min_confidence
        self.ner = ner
        self._service = None
        if spotlight is not None:
            from kg_sentiment.linking.spotlight import Spotlight  # aiohttp is slow to import

            self._service = Spotlight(spotlight, min_confidence, cache)

    def link_corpus(
        self, stream: Stream, max_length: int | None = None, *, max_pairs: int | None = None, only_linked: bool = False
    ) -> LinkedCorpus:
        """Decide what the names of a corpus stand for. This is the only step that asks the graph.

        Args:
            max_length: Also count the paths up to this length between the entities that share a post.
            max_pairs: Count them only for so many of the pairs: those that share the most posts.
            only_linked: Make no entities of the frequent names that have no link.
        """
        graph, service = self.graph, self._service
        count = partial(_count_chunk, self.ner, service is not None)
        counts = merge_counts(stream.map(count, "Finding names")) if graph or service else _sample_counts(stream)
        if graph:
            distinct = min(counts.uses.rows()["key"].n_unique(), MOST_NAMES)
            spellings = _SPELLINGS_OF_A_NAME * distinct + min(_TEMPLATES_OF_A_NAME * distinct, MOST_TEMPLATE_SPELLINGS)
            pairs = min(len(counts.pairs.total()), max_pairs or math.inf) if max_length else 0
            graph.announce(0 if service else spellings, int(pairs), max_length or 1)
            graph.prepare_for_names(counts.language.tag)
        table = judged_names(counts, None if service else graph)
        found = resolve_names(
            counts, table.clear() if service else table, graph, self.targets, fitted_model(), self.min_confidence
        )
        if service is not None:
            annotations = service.annotate(counts.texts.total()["text"].sort().to_list())
            found = with_annotations(found, annotations, graph, counts.language)
        entities, matcher, decisions, full_labels = found
        # Too obscure to be linked with confidence, "Best Buy" is still a name.
        is_full_label = pl.col("key").is_in(pl.Series(full_labels, dtype=pl.UInt64).implode())
        table = table.with_columns(is_proper=pl.col("is_proper") | is_full_label)
        names = names_of(table, counts.language, decisions, entities)
        unlinked = unlinked_names(table, decisions, counts.language)
        if not only_linked:
            own, lower = as_entities(unlinked, names, entities)
            entities, matcher = entities + own, Overlay(matcher, lower) if self._has_sources else lower
        links = LinkedCorpus(entities, matcher, as_targets(unlinked), names, graph)
        return links if max_length is None else links.with_paths(stream, max_length, max_pairs)

    def link(self, posts: Posts) -> list[list[dict[str, Any]]]:
        """Each post's mentions: `start` and `end` in code points, `iri`, `types` and `confidence`."""
        self.require_sources()
        chunks = list(map(Chunk, in_chunks(posts)))  # kept, so that the posts are tokenised once
        stream = Stream("the input", lambda: iter(chunks))
        links = self.link_corpus(stream, only_linked=True)
        found = stream.map(lambda chunk: mention_records(links, chunk.corpus), "Linking")
        return [mentions for chunk in found for mentions in chunk]

    def require_sources(self) -> None:
        """Raise `SettingError` unless there is a graph, a list of targets or a service to link to."""
        if not self._has_sources:
            raise SettingError("There is nothing to link to. Give --graph, --targets or --spotlight.")


def _count_chunk(ner: str | None, keeps_texts: bool, chunk: Chunk) -> MentionCounts:
    return count_mentions(chunk.corpus, ner, keeps_texts)


def _sample_counts(stream: Stream) -> MentionCounts:
    """With nothing to look up, only frequent names matter. So of a large corpus, those of a sample are counted."""
    if len(fingerprints(stream)) <= SAMPLE_POSTS:
        return merge_counts(stream.map(partial(_count_chunk, None, False), "Finding names"))
    sample = distinct_sample(stream)
    parts = np.array_split(np.arange(len(sample)), len(sample) // CHUNK_POSTS + 1)
    return merge_counts(map_in_threads(lambda posts: count_mentions(sample.take(posts)), parts))
