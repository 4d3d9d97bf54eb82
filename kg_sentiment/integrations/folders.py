"""The network of the entities in an output folder."""

import os
from typing import Any

import networkx
import polars as pl

from kg_sentiment.entities.figures import COUNTS
from kg_sentiment.integrations.network import entity_network
from kg_sentiment.runs import layout
from kg_sentiment.runs.run import Run

_COLUMNS = dict.fromkeys(("iri", "label", "names", "subtypes"), pl.String) | dict.fromkeys(COUNTS, pl.Int64)


def folder_network(folder: str | os.PathLike[str], graph: Any = None) -> networkx.Graph:
    """`entity_network` for the entities and mentions that `adapt` or `report` wrote."""
    run = Run.load(folder)
    table = run.table(layout.ENTITIES, _COLUMNS | {"in_graph": pl.Boolean}).drop_nulls("iri")
    table = table.with_columns(_as_figures(column) for column in table.drop(*_COLUMNS, "in_graph"))
    if not run.has(layout.MENTIONS):  # a folder of version 0.1
        return entity_network(table, run.posts(), graph)
    return entity_network(table, run.table(layout.MENTIONS, {"post": pl.Int64, "iri": pl.String}), graph)


def _as_figures(column: pl.Series) -> pl.Series:
    """The column as numbers, unless it holds text, as one that the user added may."""
    numbers = column.str.replace(",", ".").cast(pl.Float64, strict=False)
    return numbers if numbers.null_count() == column.replace("", None).null_count() else column
