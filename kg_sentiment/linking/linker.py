"""The linker: survey the corpus, ask the graph once, then find the mentions chunk by chunk."""

import os
from functools import reduce
from operator import add
from typing import Any

from kg_sentiment.errors import SettingError
from kg_sentiment.graph import open_graph
from kg_sentiment.linking.annotations import with_annotations
from kg_sentiment.linking.model import fitted_model
from kg_sentiment.linking.ner import load_model
from kg_sentiment.linking.records import mention_records
from kg_sentiment.linking.resolving import resolve_names
from kg_sentiment.linking.survey import Survey, Surveyor
from kg_sentiment.linking.table import LinkTable
from kg_sentiment.linking.targets import TargetSource, read_targets
from kg_sentiment.text import Posts, in_chunks, map_in_threads, tokenize

MIN_CONFIDENCE = 0.3


class Linker:
    """Links names in posts to a graph's entities and to the user's own targets.

    Args:
        graph: A `Graph`, or anything that `open_graph` takes. It may be None if there are targets or Spotlight.
        targets: A targets file, a mapping of names to targets, or a list of names.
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
        if graph is None and targets is None and spotlight is None:
            raise SettingError("There is nothing to link to. Give --graph, --targets or --spotlight.")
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
        self.min_confidence = min_confidence
        self.surveyor = Surveyor(ner, keeps_texts=spotlight is not None)
        self._service = None
        if spotlight is not None:
            from kg_sentiment.linking.spotlight import Spotlight  # aiohttp is slow to import

            self._service = Spotlight(spotlight, min_confidence, cache)

    def resolve(self, survey: Survey) -> LinkTable:
        """Decide what the surveyed names stand for. This is the only step that asks the graph."""
        service = self._service
        table, _ = resolve_names(survey, self.graph, self.targets, fitted_model(), self.min_confidence, service is None)
        if service is None:
            return table
        return with_annotations(table, service.annotate(survey.texts.total()["text"].sort().to_list()), self.graph)

    def link(self, posts: Posts) -> list[list[dict[str, Any]]]:
        """Each post's mentions: `start` and `end` in code points, `iri`, `types` and `confidence`."""
        corpora = list(map_in_threads(tokenize, in_chunks(posts))) or [tokenize([])]
        table = self.resolve(reduce(add, map_in_threads(self.surveyor, corpora)))
        found = map_in_threads(lambda corpus: mention_records(table, corpus), corpora)
        return [mentions for chunk in found for mentions in chunk]
