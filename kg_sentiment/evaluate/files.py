"""Labelled posts from files, as `evaluate` takes them."""

import logging
import os
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import SCORE_COLUMNS
from kg_sentiment.stream import stream_files
from kg_sentiment.tables import find_column
from kg_sentiment.tables.labels import LabelMap, find_label_column
from kg_sentiment.tables.posts import TextColumns

logger = logging.getLogger(__name__)

Paths = Sequence[str | os.PathLike[str]]


class LabelledPosts(NamedTuple):
    texts: pl.Series
    labels: pl.Series | None
    groups: pl.Series | None


def read_labelled(
    paths: Paths,
    text_column: TextColumns = None,
    label_column: str | None = None,
    group_column: str | None = None,
    label_map: LabelMap | None = None,
    corpus: Paths = (),
) -> LabelledPosts:
    """Read posts with their labels. If they are a sample of the files in `corpus`, return those posts with them."""
    table, text, name = _read(paths, text_column)
    if label_column is not None:
        label: str | None = find_column(table.columns, label_column, name)
    else:
        # The labels that `score` wrote are the lexicon's own, and would prove it perfect.
        own = SCORE_COLUMNS if set(SCORE_COLUMNS) <= set(table.columns) else ()
        label = find_label_column(
            table.select(column for column in table if column.name not in (text, *own)), name, label_map
        )
        if label is None and (label_map or corpus):
            raise InputError(f"No column of {name} reads as labels. Name it with --label-column.")
        if label is None:
            logger.warning("No column of %s reads as labels. If one does, name it with --label-column.", name)
        else:
            logger.info("The labels are in the column %r.", label)
    posts = pl.DataFrame({"text": table[text], "label": table[label] if label else None})
    if corpus:
        table, text, name = _read(corpus, text_column)
        posts = _placed_in(table[text], posts, name)
    groups = None if group_column is None else table[find_column(table.columns, group_column, name)]
    return LabelledPosts(posts["text"], posts["label"] if label else None, groups)


def _read(paths: Paths, text_column: TextColumns) -> tuple[pl.DataFrame, str, str]:
    stream = stream_files(paths, text_column)
    assert stream.text_column is not None
    table = pl.concat([chunk.table for chunk in stream.chunks() if chunk.table is not None], how="vertical_relaxed")
    return table, stream.text_column, stream.name


def _placed_in(texts: pl.Series, sample: pl.DataFrame, name: str) -> pl.DataFrame:
    """All the posts, each with the label of the sample's row that has its text. A repeated text is labelled once."""
    keyed = pl.col("text").str.replace_all(r"\s+", " ").str.strip_chars()
    columns = {"key": keyed, "repeat": pl.int_range(pl.len()).over(keyed)}
    posts = texts.to_frame("text").with_columns(**columns)
    sample = sample.drop_nulls().filter(keyed != "").with_columns(**columns)
    if len(strays := sample.join(posts, list(columns), "anti", maintain_order="left")):
        raise InputError(
            f"{len(strays):,} of the {len(sample):,} labelled posts are not in {name}, such as "
            f"{strays['text'][0]!r:.80}. Give --posts all the posts from which the sample was drawn, unchanged."
        )
    return posts.join(sample.drop("text"), list(columns), "left", maintain_order="left")
