"""Links made of a service's annotations of each post, beside the user's targets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.graph import Graph, classify_closure
from kg_sentiment.linking.counting import sendable
from kg_sentiment.linking.entities import DECISION_COLUMNS, describe
from kg_sentiment.linking.mentions import Matcher, Matches, longest_matches
from kg_sentiment.linking.resolving import Resolution
from kg_sentiment.linking.spans import name_keys
from kg_sentiment.linking.words import is_common_noun
from kg_sentiment.text import Corpus, Language, Token, tokenize
from kg_sentiment.text.scanner import IN_HASHTAG


class Annotation(NamedTuple):
    start: int  # in code points
    end: int
    iri: str
    confidence: float
    types: Sequence[str]


@dataclass(frozen=True)
class AnnotationMatcher:
    targets: Matcher
    spans: Mapping[str, list[tuple[int, int, int, float]]]  # by text: start, end, entity and confidence

    def matches(self, corpus: Corpus) -> Matches:
        """Annotations widen to whole tokens. The longest wins; then a target, the more confident, the first IRI."""
        rows = [
            (post, *span) for post, text in enumerate(corpus.texts) for span in self.spans.get(sendable(text or ""), ())
        ]
        table = np.array(rows, float).reshape(-1, 5)
        posts, starts, ends, entities = table[:, :4].astype(np.int64).T
        whole = np.flatnonzero(corpus.marks & IN_HASHTAG == 0)
        places = corpus.posts[whole].astype(np.int64) << 32
        tokens = np.append(whole, len(corpus.ids))
        firsts = tokens[np.searchsorted(places | corpus.ends[whole], posts << 32 | starts, "right")]
        stops = tokens[np.searchsorted(places | corpus.starts[whole], posts << 32 | ends)]
        is_usable = (firsts < stops) & (np.append(corpus.kinds, Token.URL)[firsts] != Token.URL)
        both = self.targets.matches(corpus).joined(Matches(firsts, stops, entities, table[:, 4]).take(is_usable))
        return longest_matches(both, both.confidences)


def with_annotations(
    targets: Resolution, annotations: Mapping[str, Sequence[Annotation]], graph: Graph | None, language: Language
) -> Resolution:
    """Types come from the graph where it holds the entity, else from the service."""
    stated = {annotation.iri: annotation.types for found in annotations.values() for annotation in found}
    held = graph.identify(sorted(stated)) if graph else {}
    entities = list(targets.entities)
    new = sorted({held.get(iri, iri) for iri in stated}.difference(entity.iri for entity in entities))
    for entity in describe(new, graph, set(held.values())):
        if not entity.in_graph:
            typing = classify_closure(stated[entity.iri], is_common_noun(entity.label))
            entity = entity._replace(types=typing.types, subtypes=typing.subtypes, is_name=typing.is_name)
        entities.append(entity)
    numbers = {entity.iri: number for number, entity in enumerate(entities)}
    spans = {
        text: [
            (start, end, numbers[held.get(iri, iri)], confidence) for start, end, iri, confidence, _ in sorted(found)
        ]
        for text, found in annotations.items()
        if found
    }
    linked = {text[start:end]: (entities[n].iri, p) for text, found in spans.items() for start, end, n, p in found}
    keys = name_keys(tokenize(list(linked), language)).tolist()
    decisions = pl.DataFrame(
        [(key, *link) for key, link in zip(keys, linked.values(), strict=True)], DECISION_COLUMNS, orient="row"
    )
    decisions = pl.concat([decisions, targets.decisions]).unique("key", keep="last")
    return Resolution(entities, AnnotationMatcher(targets.matcher, spans), decisions, targets.full_labels)
