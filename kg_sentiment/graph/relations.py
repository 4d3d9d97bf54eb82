"""Pairs from a user's table, and their relations as tables."""

import os
from collections.abc import Sequence

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.graph import terms
from kg_sentiment.graph.base import Graph
from kg_sentiment.graph.results import Pair, PathCounts, RankedPath
from kg_sentiment.progress import progress
from kg_sentiment.tables import read_table

_ENDS = ("source", "target")


def read_pairs(path: str | os.PathLike[str]) -> list[Pair]:
    """Return the `source` and `target` of each row that has any, repeats included."""
    table = read_table(path, required=_ENDS)
    pairs = []
    for row, (source, target) in enumerate(table.frame.select(_ENDS).iter_rows()):
        if source and target:
            pairs.append((source, target))
        elif source or target:
            raise InputError(
                f"{table.where(row)}: {source or target!r} has no partner. Fill in both source and target."
            )
    if not pairs:
        raise InputError(f"{table.name} holds no pairs. Give it a row with a source and a target.")
    return pairs


def counts_table(pairs: Sequence[Pair], counts: PathCounts) -> pl.DataFrame:
    """Return one row a pair, with `paths_1` … `paths_K`. Those of an unknown pair are empty."""
    lengths = {f"paths_{length}": pl.Int64 for length in range(1, counts.max_length + 1)}
    rows = [(*pair, *counts.exact.get(pair, [None] * counts.max_length)) for pair in pairs]
    return pl.DataFrame(rows, dict.fromkeys(_ENDS, pl.String) | lengths, orient="row")


def paths_table(graph: Graph, counts: PathCounts, limit: int) -> pl.DataFrame:
    """Return the most informative paths of each pair that has any, one a row."""
    joined = [pair for pair, found in counts.exact.items() if any(found)]
    rows = [
        (*pair, rank, len(path.triples), path.informativeness, _format_path(graph, path))
        for pair in progress(joined, desc="Ranking paths", unit="pair")
        for rank, path in enumerate(graph.paths(pair[0], pair[1], counts.max_length, limit), 1)
    ]
    return pl.DataFrame(rows, [*_ENDS, "rank", "length", "informativeness", "path"], orient="row")


def _format_path(graph: Graph, path: RankedPath) -> str:
    iris = [iri for triple in path.triples for iri in triple]
    names = {iri: terms.shorten(iri) for iri in iris} | graph.serial_labels(iris)
    words = [names[path.nodes[0]]]
    for (_, predicate, value), node in zip(path.triples, path.nodes[1:], strict=True):
        words += [f"-{names[predicate]}->" if value == node else f"<-{names[predicate]}-", names[node]]
    return " ".join(words)
