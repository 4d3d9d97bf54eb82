"""The network of the entities in an output folder."""

import json
import os
from pathlib import Path
from typing import Any

import networkx
import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.integrations.network import entity_network
from kg_sentiment.stream import stream_files
from kg_sentiment.tables import read_table

_COUNTS = ("posts", "positive", "neutral", "negative")
_TEXTS = ("iri", "label", "names", "subtypes", "in_graph")


def folder_network(folder: str | os.PathLike[str], graph: Any = None) -> networkx.Graph:
    """`entity_network` for the entities and posts that `adapt` or `report` wrote."""
    entities, scores, run = (Path(folder, name) for name in ("entities.csv", "scores.csv", "run.json"))
    if missing := [path.name for path in (entities, scores, run) if not path.is_file()]:
        raise InputError(
            f"{folder} holds no {missing[0]}. Name the output folder of adapt or report, run with --graph or --targets."
        )
    table = read_table(entities, required=(*_TEXTS, *_COUNTS)).frame
    try:
        table = table.with_columns(
            pl.col(_COUNTS).cast(pl.Int64),
            *(_as_figures(column) for column in table.drop(*_TEXTS, *_COUNTS)),
            pl.col("in_graph").str.to_lowercase() == "true",
        )
        text_column = json.loads(run.read_bytes())["settings"]["text_column"]
    except (pl.exceptions.InvalidOperationError, ValueError, LookupError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"entities.csv or run.json in {folder} is damaged ({cause}). Make the folder anew.") from None
    return entity_network(table.drop_nulls("iri"), stream_files([scores], text_column), graph)


def _as_figures(column: pl.Series) -> pl.Series:
    """The column as numbers, unless it holds text, as one that the user added may."""
    numbers = column.str.replace(",", ".").cast(pl.Float64, strict=False)
    return numbers if numbers.null_count() == column.replace("", None).null_count() else column
