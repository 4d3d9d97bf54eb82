"""The sets of posts whose sentiment shares are estimated: all of them, each entity's, and each group's."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from kg_sentiment.entities import corpus_mentions
from kg_sentiment.entities.figures import sentiment_by
from kg_sentiment.evaluate.measures import Verdicts
from kg_sentiment.evaluate.shares import SHARES, counted_shares, estimated_shares
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.stream import Stream

NOISE_ONLY = "sampling noise only"
_COVERS = {"counted": NOISE_ONLY, "corrected": "sampling noise and the lexicon's errors", "labels": "sampling noise"}
_NAMES = dict.fromkeys(("scope", "name", "iri"), pl.String)


def share_table(
    stream: Stream,
    links: LinkedCorpus | None,
    groups: Sequence[str | None],
    gold: np.ndarray,
    lexicons: Mapping[str, Lexicon],
    verdicts: Mapping[str, Verdicts],
) -> pl.DataFrame:
    """A row for each set of posts, basis, system and share. A set with too few labels has only the counted rows."""
    posts = pl.DataFrame(
        {
            "post": np.arange(len(gold)) + 1,
            "fingerprint": np.concatenate([chunk.corpus.fingerprints() for chunk in stream.chunks()]),
            "name": pl.Series(groups, dtype=pl.String).str.strip_chars(),
        }
    )
    estimates = {}
    for name, own in verdicts.items():
        scored = posts.with_columns(sentiment_score=own.scores, side=own.classes)
        rows = _scoped_rows(scored, links, corpus_mentions(stream, links, lexicons[name]) if links else None)
        figures = sentiment_by(rows, *_NAMES).sort("scope", -pl.col("posts"), "name", "iri")
        estimates["counted", name] = counted_shares(figures)
    described = figures.select(*_NAMES, "posts").with_row_index()
    cells = rows.join(described, list(_NAMES), nulls_equal=True)
    members = sparse.csr_array((np.ones(len(cells)), (cells["index"], cells["post"] - 1)), (len(described), len(gold)))
    if not np.isnan(gold).all():
        estimates |= {("corrected", name): estimated_shares(gold, members, own) for name, own in verdicts.items()}
        estimates["labels", ""] = estimated_shares(gold, members)
    described = described.with_columns(labelled=(members @ ~np.isnan(gold)).astype(int))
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


def _scoped_rows(posts: pl.DataFrame, links: LinkedCorpus | None, mentions: pl.DataFrame | None) -> pl.DataFrame:
    """A row for each post in each set. In an entity's set, its sentiment is that towards the entity."""
    parts = [
        pl.DataFrame(schema=_NAMES),
        posts.with_columns(scope=pl.lit("all"), name=pl.lit("all posts")),
        posts.filter(pl.col("name") != "").with_columns(scope=pl.lit("group")),
    ]
    if links and mentions is not None:
        entities = pl.DataFrame([("entity", e.label, e.iri) for e in links.entities], _NAMES, orient="row")
        said = mentions.unique(["post", "entity"])
        parts.append(said.select(posts.columns).drop("name").hstack(entities[said["entity"]]))
    return pl.concat(parts, how="diagonal_relaxed")
