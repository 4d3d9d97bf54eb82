"""The sentiment figures of any set of posts: an entity's, a group's, a day's or all of them."""

import polars as pl

from kg_sentiment.intervals import net_interval
from kg_sentiment.lexicon.scoring import DECIMALS

SCORE_UNITS = 10**DECIMALS  # scores add up as whole numbers, so that their order cannot matter
COUNTS = ("posts", "positive", "neutral", "negative")
FIGURES = ("net_sentiment", "net_low", "net_high", "mean_score")
REPEATS = ("distinct_posts", "effective_posts")


def sentiment_by(posts: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """`COUNTS`, `FIGURES` and `REPEATS` for each value of the keys, in no set order.

    `posts` has a row for each post under each key, with its `sentiment_score`, its `side` (1, 0 or -1) and the
    `fingerprint` that it shares with its repeats. Copies of one post are one observation of larger weight, so the
    interval is that of Kish's effective sample size: (Σ copies)² / Σ copies².
    """
    side, copies = pl.col("side"), pl.col("posts").cast(pl.Float64)
    distinct = posts.group_by(*keys, "fingerprint").agg(
        posts=pl.len(),
        positive=(side > 0).sum(),
        neutral=(side == 0).sum(),
        negative=(side < 0).sum(),
        score=(pl.col("sentiment_score") * SCORE_UNITS).round().cast(pl.Int64).sum(),
    )
    sums = distinct.group_by(keys).agg(
        pl.col(*COUNTS, "score").cast(pl.Int64).sum(),
        distinct_posts=pl.len().cast(pl.Int64),
        effective_posts=copies.sum() ** 2 / (copies**2).sum(),
    )
    return _with_figures(sums).select(*keys, *COUNTS, *FIGURES, *REPEATS)


def roll_up(table: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """Add up the rows of `sentiment_by` that agree in the keys. `entities` counts them."""
    posts = pl.col("posts").cast(pl.Float64)
    table = table.with_columns(pl.col("posts").alias(name) for name in REPEATS if name not in table.columns)
    sums = table.group_by(keys).agg(
        pl.col(*COUNTS, "distinct_posts").sum(),
        entities=pl.len(),
        score=((pl.col("mean_score") * SCORE_UNITS).round() * posts).sum(),
        effective_posts=posts.sum() ** 2 / (posts**2 / pl.col("effective_posts")).round().sum(),
    )
    return _with_figures(sums)


def rounded(figure: pl.Expr) -> pl.Expr:
    return figure.round(DECIMALS) + 0.0  # no "-0.0"


def _with_figures(sums: pl.DataFrame) -> pl.DataFrame:
    positive, negative = ((sums[side] / sums["posts"]).to_numpy() for side in ("positive", "negative"))
    bounds = net_interval(positive, negative, sums["effective_posts"].to_numpy())
    figures = (positive - negative, *bounds, sums["score"] / sums["posts"] / SCORE_UNITS)
    sums = sums.with_columns(pl.Series(name, figure) for name, figure in zip(FIGURES, figures, strict=True))
    return sums.with_columns(rounded(pl.col(*FIGURES, "effective_posts")))
