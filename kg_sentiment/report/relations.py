"""How the graph joins two entities, in words that a reader knows."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import polars as pl

from kg_sentiment.adapt.pipeline import Adaptation
from kg_sentiment.entities import shared_posts
from kg_sentiment.errors import KgSentimentError
from kg_sentiment.graph import Graph, RankedPath
from kg_sentiment.linking.entities import labels_of

logger = logging.getLogger(__name__)

_SHOWN_PAIRS, _TRIED_PAIRS, _SHOWN_PATHS, _RANKED_PATHS = 6, 12, 3, 20
_PAIRED_ENTITIES = 1000  # the most frequent, so that a post with a long list of names costs little
_MOST_LISTED = 300  # paths fetched for one pair; an endpoint is asked about every node on them


class Link(NamedTuple):
    """One triple of a path, and the label of the node to which it leads: its object, if it `is_forward`."""

    predicate: str
    is_forward: bool
    node: str


@dataclass(frozen=True)
class Relation:
    source: str
    target: str
    counts: tuple[int, ...]  # of paths, by length
    paths: list[list[Link]]  # the most informative first
    posts: int | None = None  # that name both


def in_words(name: str) -> str:
    """
    >>> in_words("hubAirport"), in_words("AdministrativeRegion"), in_words("NCAATeam"), in_words("commander1Label")
    ('hub airport', 'Administrative region', 'NCAATeam', 'commander')
    """
    name = re.sub(r"(?<=[a-z]{2})\d{1,2}(?:Label|Name)?$", "", name)  # infoboxes number their repeated fields
    return re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda found: f" {found[0].lower()}", name)


def labelled(graph: Graph, paths: Sequence[RankedPath]) -> list[list[Link]]:
    labels = labels_of(graph, sorted({node for path in paths for node in path.nodes}))
    predicates = graph.term_names(sorted({triple[1] for path in paths for triple in path.triples}))
    return [
        [
            Link(in_words(predicates[predicate]), value == node, labels[node])
            for (_, predicate, value), node in zip(path.triples, path.nodes[1:], strict=True)
        ]
        for path in paths
    ]


def strongest_relations(adaptation: Adaptation, graph: Graph, mentions: pl.DataFrame) -> tuple[list[Relation], bool]:
    """The pairs that share the most posts, of those that paths join, and whether the graph answered in full."""
    entities = adaptation.linked.entities
    in_graph = pl.Series([entity.in_graph for entity in entities], dtype=pl.Boolean)
    mentions = mentions.filter(in_graph.gather(mentions["entity"]))
    main = mentions["entity"].value_counts().top_k(_PAIRED_ENTITIES, by=["count", "entity"])
    pairs = shared_posts(mentions.join(main, "entity", "semi"))
    pairs = pairs.sort("posts", "left", "right", descending=[True, False, False])
    known = adaptation.paths
    shared = {}
    for left, right, posts in pairs.head(10 * _TRIED_PAIRS if known else _TRIED_PAIRS).iter_rows():
        source, target = sorted((entities[left], entities[right]))
        shared[source.iri, target.iri] = (source.label, target.label, posts)

    relations: list[Relation] = []
    try:
        known = known or graph.count_paths(shared, adaptation.options.max_length)
        for pair, (source_label, target_label, posts) in shared.items():
            counts = known.exact.get(pair, ())
            length = sum(total <= _MOST_LISTED for total in accumulate(counts))
            if any(counts[:length]) and len(relations) < _SHOWN_PAIRS:
                # Paths over the same nodes differ only in their predicates, and would look alike.
                routes = {path.nodes: path for path in reversed(graph.paths(*pair, length, _RANKED_PATHS))}
                paths = labelled(graph, sorted(routes.values(), key=lambda path: -path.informativeness)[:_SHOWN_PATHS])
                relations.append(Relation(source_label, target_label, counts, paths, posts))
    except KgSentimentError as error:
        logger.warning(f"The report shows fewer relations than it could. {error}")
        return relations, False
    return relations, known.unknown.keys().isdisjoint(shared)


def neighbours_of(graph: Graph, iris: list[str]) -> tuple[dict[str, list[Link]], bool]:
    """A few statements about each entity, by which a reader can tell a wrong link, and whether the graph answered."""
    try:
        stated = graph.statements(iris)
        pairs = {pair for pairs in stated.values() for pair in pairs}
        predicates = graph.term_names(sorted({predicate for predicate, _ in pairs}))
        labels = labels_of(graph, sorted({node for _, node in pairs}))
    except KgSentimentError as error:
        logger.warning(f"The report shows no neighbours of its entities. {error}")
        return {}, False
    links = {pair: Link(in_words(predicates[pair[0]]), True, labels[pair[1]]) for pair in pairs}
    return {iri: [links[pair] for pair in pairs] for iri, pairs in stated.items()}, True
