"""Entities as a networkx graph, and as GraphML for Gephi, Cytoscape and yEd."""

import logging
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import networkx
import numpy as np
import polars as pl
from scipy import sparse

from kg_sentiment.atomic import replacing_file
from kg_sentiment.entities.summary import SEPARATOR
from kg_sentiment.errors import InputError
from kg_sentiment.graph import Graph, open_graph
from kg_sentiment.graph.terms import shorten
from kg_sentiment.lexicon import Entry, Kind, Lexicon
from kg_sentiment.linking import Linker
from kg_sentiment.stream import Stream, stream_texts
from kg_sentiment.text import Corpus, Posts

logger = logging.getLogger(__name__)

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def entity_network(entities: pl.DataFrame, posts: Posts | Stream, graph: Any = None) -> networkx.Graph:
    """A node for each row of an entity table, such as `adapter.entities_`, keyed by its IRI and with its columns.

    An edge joins two entities that share a post, and its `weight` counts those posts. With a graph, it also
    has the numbers of paths, `paths_1` to `paths_3`, and in `relations` the triples that join the two directly.
    """
    if entities is None:
        raise InputError("There are no entities. Fit the adapter with a graph or with targets.")
    network = networkx.Graph()
    for row in entities.iter_rows(named=True):
        network.add_node(row["iri"], **{name: value for name, value in row.items() if value is not None})
    stream, graph = (
        posts if isinstance(posts, Stream) else stream_texts(posts),
        None if graph is None else open_graph(graph),
    )
    holds = _linked_again(entities, stream, graph) if graph else None
    holds = _found_by_name(entities, stream) if holds is None else holds
    shared = sparse.triu(holds.T @ holds, 1)
    iris = entities["iri"].to_list()
    for left, right, count in sorted(zip(shared.row.tolist(), shared.col.tolist(), shared.data.tolist(), strict=True)):
        network.add_edge(iris[left], iris[right], weight=count)
    if graph:
        _add_relations(network, graph)
    return network


def write_graphml(network: networkx.Graph, path: str | os.PathLike[str]) -> None:
    lines: Iterable[str] = networkx.generate_graphml(network, named_key_ids=True)
    text = "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""])
    with replacing_file(Path(path)) as staged:
        staged.write_text(_NOT_IN_XML.sub("\ufffd", text), "utf-8", newline="\n")


def _linked_again(entities: pl.DataFrame, stream: Stream, graph: Graph) -> sparse.csr_array | None:
    """Posts by entities: 1 where the post mentions the entity. None if the table was made with other links."""
    links = Linker(graph).link_corpus(stream)
    rows = {iri: row for row, iri in enumerate(entities["iri"])}
    places = np.array([rows.get(entity.iri, -1) for entity in links.entities], int)

    def find(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
        mentions = links.mentions(corpus)
        return mentions.posts, places[mentions.entities]

    holds = _incidence(stream, find, len(entities))
    return holds if (holds.sum(axis=0) == entities["posts"].to_numpy()).all() else None


def _found_by_name(entities: pl.DataFrame, stream: Stream) -> sparse.csr_array:
    """The same, as nearly as the table's `names` tell it."""
    logger.info(
        "Shared posts are estimated from the entities' names. The run's own graph gives exact counts, if the run "
        "had no other linking options."
    )
    # A name that two entities have goes to the one with more posts, whose entry comes later.
    names = entities.with_row_index().sort("posts", maintain_order=True)
    names = names.select("index", "posts", pl.col("names").str.split(SEPARATOR)).explode("names").drop_nulls()
    spellings = Lexicon(Entry(name, 0.0, Kind.NAME) for name in names["names"])
    holds = _incidence(stream, lambda corpus: (corpus.posts, spellings.read(corpus).entries), len(names))
    # A name that is in more posts than its entity is mostly an ordinary word.
    kept = np.flatnonzero(holds.sum(axis=0) <= names["posts"].to_numpy())
    return (holds @ _ones(kept, names["index"].to_numpy()[kept], (len(names), len(entities)))).sign()


def _incidence(stream: Stream, find: Callable[[Corpus], tuple[np.ndarray, np.ndarray]], size: int) -> sparse.csr_array:
    parts = stream.map(lambda chunk: _ones(*find(chunk.corpus), (len(chunk.corpus), size)), "Pairing entities")
    return sparse.vstack([sparse.csr_array((0, size), dtype=int), *parts], "csr")


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with 1 in these cells, but for those whose column is -1."""
    cells = (rows[columns >= 0], columns[columns >= 0])
    return sparse.csr_array((np.ones(len(cells[0]), int), cells), shape).sign()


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
