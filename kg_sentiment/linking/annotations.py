"""Links made of a service's annotations of each post, beside the user's targets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.graph import classify_closure
from kg_sentiment.linking.corpus import LinkedCorpus
from kg_sentiment.linking.counting import sendable
from kg_sentiment.linking.entities import describe
from kg_sentiment.linking.mentions import Matcher, Matches
from kg_sentiment.linking.names import LINK_COLUMNS, names_of
from kg_sentiment.linking.spans import longest_first, name_keys
from kg_sentiment.linking.words import is_common_noun
from kg_sentiment.text import Corpus, Token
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

        annotated = (column[is_usable] for column in (firsts, stops, entities, table[:, 4]))
        both = Matches(*map(np.concatenate, zip(self.targets.matches(corpus), annotated, strict=True)))
        order = np.lexsort((-both.confidences, both.ends, both.firsts))
        order = order[longest_first(both.firsts[order].astype(np.int32), both.ends[order].astype(np.int32))]
        return Matches(*(column[order] for column in both))


def with_annotations(
    targets: LinkedCorpus, names: pl.DataFrame, annotations: Mapping[str, Sequence[Annotation]]
) -> LinkedCorpus:
    """Types come from the graph where it holds the entity, else from the service."""
    graph, language = targets.graph, targets.names.language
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
    linked = {text[start:end].lower(): (entities[n], p) for text, found in spans.items() for start, end, n, p in found}
    rows = [
        (key, e.iri, p, e.is_name)
        for key, (e, p) in zip(name_keys(list(linked), language).tolist(), linked.values(), strict=True)
    ]
    found = names_of(names, pl.DataFrame(rows, LINK_COLUMNS, orient="row").unique("key", keep="last"), language)
    is_linked = pl.col("name").str.to_lowercase().str.strip_chars_start("@#").is_in(sorted(linked))
    return LinkedCorpus(
        entities, AnnotationMatcher(targets.matcher, spans), targets.unlinked.filter(~is_linked), found, graph
    )
