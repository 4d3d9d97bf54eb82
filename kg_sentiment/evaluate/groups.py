"""The sets of posts whose sentiment shares are estimated: all of them, each entity's, and each group's."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from kg_sentiment.evaluate.measures import Verdicts
from kg_sentiment.evaluate.shares import SHARES, counted_shares, estimated_shares
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.stream import Stream

NOISE_ONLY = "sampling noise only"
_COVERS = {"counted": NOISE_ONLY, "corrected": "sampling noise and the lexicon's errors", "labels": "sampling noise"}
_NAMES = dict.fromkeys(("scope", "name", "iri"), pl.String)


class Groups(NamedTuple):
    names: pl.DataFrame  # `scope`, `name` and `iri`
    members: sparse.csr_array  # groups by posts: 1 where the post belongs


def groups_of(stream: Stream, links: LinkedCorpus | None, values: Sequence[str | None]) -> Groups:
    """All posts; then those that mention each entity, and those with each of the `values`, largest first."""
    size = len(values)
    cells = [pl.DataFrame({"post": np.arange(size)}).with_columns(scope=pl.lit("all"), name=pl.lit("all posts"))]
    if links is not None:
        entities = pl.DataFrame([("entity", e.label, e.iri) for e in links.entities], _NAMES, orient="row")
        start = 0
        for posts, mentions in stream.map(lambda chunk: (len(chunk.corpus), links.mentions(chunk.corpus)), "Linking"):
            cells.append(entities[mentions.entities].with_columns(post=mentions.posts.astype(np.int64) + start))
            start += posts
    named = pl.DataFrame({"post": np.arange(size), "name": pl.Series(values, dtype=pl.String).str.strip_chars()})
    cells.append(named.filter(pl.col("name") != "").with_columns(scope=pl.lit("group")))
    rows = pl.concat([pl.DataFrame(schema=_NAMES), *cells], how="diagonal").group_by(list(_NAMES))
    found = rows.agg(pl.col("post").unique().sort()).sort("scope", -pl.col("post").list.len().cast(int), "name", "iri")
    bounds = np.append(0, found["post"].list.len().to_numpy().cumsum(dtype=np.int64))
    members = sparse.csr_array((np.ones(bounds[-1]), found["post"].explode().to_numpy(), bounds), (len(found), size))
    return Groups(found.drop("post"), members)


def share_table(groups: Groups, gold: np.ndarray, verdicts: Mapping[str, Verdicts]) -> pl.DataFrame:
    """A row for each group, basis, system and share. A group with too few labels has only the counted rows."""
    members = groups.members
    estimates = {("counted", name): counted_shares(own.classes, members) for name, own in verdicts.items()}
    if not np.isnan(gold).all():
        estimates |= {("corrected", name): estimated_shares(gold, members, own) for name, own in verdicts.items()}
        estimates["labels", ""] = estimated_shares(gold, members)
    counts = {"posts": members.sum(axis=1).astype(int), "labelled": (members @ ~np.isnan(gold)).astype(int)}
    described = groups.names.with_columns(**counts).with_row_index()
    parts = [
        described.with_columns(
            basis=pl.lit(basis),
            system=pl.lit(system or None, pl.String),
            share=pl.lit(share),
            **{
                name: column[:, place].round(6) + 0.0
                for name, column in zip(("value", "low", "high"), found, strict=True)
            },
            interval_covers=pl.lit(_COVERS[basis]),
        )
        for (basis, system), found in estimates.items()
        for place, share in enumerate(SHARES)
    ]
    return pl.concat(parts).filter(pl.col("value").is_not_nan()).sort("index", maintain_order=True).drop("index")
