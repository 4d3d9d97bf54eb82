"""Which themes a run uses: the user's own, those of an earlier run, or new ones."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from kg_sentiment.linking import LinkedCorpus, Linker
from kg_sentiment.linking.entities import TOPIC
from kg_sentiment.linking.targets import Target, read_targets
from kg_sentiment.stream import Stream, distinct_sample
from kg_sentiment.text.word_vectors import word_vectors
from kg_sentiment.themes.discovery import find_themes

logger = logging.getLogger(__name__)


class Themes(NamedTuple):
    targets: pl.DataFrame  # `name` and `target`, as in a targets file
    links: LinkedCorpus  # with the mentions of themes too


def add_themes(
    links: LinkedCorpus, stream: Stream, linker: Linker | None = None, earlier: Path | None = None
) -> Themes:
    """The themes of the posts that `links` was made from.

    If the linker's targets define any `topic:`, those are the themes. Otherwise they are the ones in the file
    `earlier`, if there is one, and else they are found in the stream's posts.
    """
    if rows := _rows(row for row in (linker.targets if linker else ()) if (row.target or "").startswith(TOPIC)):
        linked = links
    else:
        rows = _rows(read_targets(earlier)) if earlier else _found(links, stream)
        linked = links.with_topics(rows) if rows else links
    table = pl.DataFrame({"name": list(rows), "target": list(rows.values())}, {"name": pl.String, "target": pl.String})
    return Themes(table, linked)


def _rows(targets: Iterable[Target]) -> dict[str, str | None]:
    return {row.typed: row.target for row in targets}


def _found(links: LinkedCorpus, stream: Stream) -> dict[str, str | None]:
    if word_vectors(stream.language) is None:
        logger.info("Themes are found in English posts only. To track your own, give them with --targets.")
        return {}
    return {**find_themes(distinct_sample(stream), links)}
