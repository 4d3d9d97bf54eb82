"""Entities as a networkx graph, and as GraphML for Gephi, Cytoscape and yEd."""

import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import networkx
import polars as pl

from kg_sentiment.atomic import replacing_file
from kg_sentiment.entities import shared_posts
from kg_sentiment.entities.summary import SEPARATOR
from kg_sentiment.errors import InputError
from kg_sentiment.graph import Graph, open_graph
from kg_sentiment.graph.terms import shorten
from kg_sentiment.lexicon import Entry, Kind, Lexicon
from kg_sentiment.stream import Chunk, Stream, stream_texts
from kg_sentiment.text import Posts

logger = logging.getLogger(__name__)

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def entity_network(entities: pl.DataFrame, posts: Posts | Stream, graph: Any = None) -> networkx.Graph:
    """A node for each row of an entity table, such as `adapter.entities_`, keyed by its IRI and with its columns.

    An edge joins two entities that share a post, and its `weight` counts those posts. `posts` is the table of
    mentions, such as `adapter.mentions_`, or else the texts, in which the table's names are then looked for.
    With a graph, an edge also has the numbers of paths, `paths_1` to `paths_3`, and in `relations`
    the triples that join the two directly.
    """
    if entities is None:
        raise InputError("There are no entities. Fit the adapter with a graph or with targets.")
    network = networkx.Graph()
    for row in entities.iter_rows(named=True):
        network.add_node(row["iri"], **{name: value for name, value in row.items() if value is not None})
    iris = entities["iri"]
    if isinstance(posts, pl.DataFrame) and {"post", "iri"} <= set(posts.columns):
        mentions = posts.select("post", "iri").join(iris.to_frame().with_row_index("entity"), "iri")
    else:
        mentions = _found_by_name(entities, posts if isinstance(posts, Stream) else stream_texts(posts))
    for left, right, count in shared_posts(mentions).iter_rows():
        network.add_edge(iris[left], iris[right], weight=count)
    if graph is not None:
        _add_relations(network, open_graph(graph))
    return network


def write_graphml(network: networkx.Graph, path: str | os.PathLike[str]) -> None:
    lines: Iterable[str] = networkx.generate_graphml(network, named_key_ids=True)
    text = "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""])
    with replacing_file(Path(path)) as staged:
        staged.write_text(_NOT_IN_XML.sub("\ufffd", text), "utf-8", newline="\n")


def _found_by_name(entities: pl.DataFrame, stream: Stream) -> pl.DataFrame:
    """Each `post` and `entity` (a row of the table), as nearly as the table's `names` tell them."""
    logger.info("Shared posts are estimated from the entities' names. A table of mentions gives exact counts.")
    # A name that two entities have goes to the one with more posts, whose entry comes later.
    names = entities.with_row_index("entity").sort("posts", maintain_order=True)
    names = names.select("entity", "posts", pl.col("names").str.split(SEPARATOR)).explode("names").drop_nulls()
    spellings = Lexicon(Entry(name, 0.0, Kind.NAME) for name in names["names"])

    def find(chunk: Chunk) -> pl.DataFrame:
        uses = {"post": chunk.corpus.rows[chunk.corpus.posts], "spelling": spellings.read(chunk.corpus).entries}
        return pl.DataFrame(uses).filter(pl.col("spelling") >= 0).unique()

    uses = pl.concat(stream.map(find, "Pairing entities"))
    # A name that is in more posts than its entity is mostly an ordinary word.
    return uses.hstack(names[uses["spelling"]]).filter(pl.len().over("spelling") <= pl.col("posts"))


def _add_relations(network: networkx.Graph, graph: Graph) -> None:
    counts = graph.count_paths(pair for pair in network.edges if all(network.nodes[end]["in_graph"] for end in pair))
    if not graph.allow_partial:
        counts.require_complete()
    labels = dict(network.nodes(data="label"))
    for pair, by_length in counts.exact.items():
        network.edges[pair].update({f"paths_{length}": count for length, count in enumerate(by_length, 1)})
        if by_length[0]:
            network.edges[pair]["relations"] = SEPARATOR.join(
                " ".join(labels.get(part) or shorten(part) for part in path.triples[0])
                for path in graph.paths(*pair, max_length=1, limit=None)
            )
