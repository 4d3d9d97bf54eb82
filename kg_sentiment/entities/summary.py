"""The table of entities, and its roll-ups by subtype and by a property of the graph."""

from collections.abc import Mapping, Sequence

import polars as pl

from kg_sentiment.entities.smoothing import smoothed
from kg_sentiment.entities.tallies import SCORE_UNITS, EntityTally
from kg_sentiment.errors import SettingError
from kg_sentiment.graph import Graph, local_name
from kg_sentiment.graph.results import Pair
from kg_sentiment.linking import Entity
from kg_sentiment.linking.entities import labels_of

SEPARATOR = "; "
_MOST_NAMES = 8
_Z = 1.96  # for 95%
_COUNTS = ("posts", "positive", "neutral", "negative")
_FIGURES = ("net_sentiment", "net_low", "net_high", "mean_score")


def entity_table(
    tally: EntityTally, entities: Sequence[Entity], path_counts: Mapping[Pair, Sequence[int]] | None = None
) -> pl.DataFrame:
    """A row for each entity that is mentioned, most posts first.

    `path_counts` holds the numbers of paths, by length, between pairs of IRIs (`PathCounts.exact`). Without it, the
    smoothed figure borrows from subtypes alone.
    """
    rows = tally.sentiment.total().sort("entity")
    found = [entities[number] for number in rows["entity"]]
    names = (
        tally.surfaces.total()
        .sort("count", "surface", descending=[True, False])
        .group_by(pl.col("entity").cast(pl.Int64))
        .agg(names=pl.col("surface").head(_MOST_NAMES))
    )
    described = {
        "iri": [entity.iri for entity in found],
        "label": [entity.label for entity in found],
        "subtypes": [SEPARATOR.join(dict.fromkeys(map(local_name, entity.subtypes))) for entity in found],
    }
    rows = rows.hstack(pl.DataFrame(described, dict.fromkeys(described, pl.String)))
    rows = rows.with_columns(in_graph=pl.Series([entity.in_graph for entity in found], dtype=pl.Boolean))
    rows = rows.join(names, "entity", maintain_order="left").with_columns(
        pl.col("names").list.join(SEPARATOR),
        neutral=pl.col("posts") - pl.col("positive") - pl.col("negative"),
    )
    estimates = smoothed(found, rows["posts"].to_numpy(), (rows["positive"] - rows["negative"]).to_numpy(), path_counts)
    relative = (pl.col("score") / pl.col("posts") - pl.col("score").sum() / pl.col("posts").sum()) / SCORE_UNITS
    rows = with_figures(rows).with_columns(
        net_smoothed=_rounded(pl.lit(pl.Series(estimates))), relative_score=_rounded(relative)
    )
    columns = (
        "label",
        "names",
        "subtypes",
        *_COUNTS,
        *_FIGURES[:3],
        "net_smoothed",
        "mean_score",
        "relative_score",
        "iri",
        "in_graph",
    )
    return rows.select(columns).sort("posts", "iri", descending=[True, False])


def by_subtype(table: pl.DataFrame) -> pl.DataFrame:
    """Roll an `entity_table` up by subtype. A post counts once for each of its entities."""
    typed = table.filter(pl.col("subtypes") != "")
    return _roll_up(typed.with_columns(subtype=pl.col("subtypes").str.split(SEPARATOR)).explode("subtype"), "subtype")


def by_property(table: pl.DataFrame, graph: Graph | None, predicate: str) -> pl.DataFrame:
    """Roll an `entity_table` up by what a property, such as `dbo:party`, leads to. Entities without it are left out."""
    if graph is None:
        raise SettingError(f"A roll-up by {predicate} needs a graph. Give --graph.")
    stated = graph.values(table.filter("in_graph")["iri"].to_list(), predicate)
    resolved = graph.resolve(value for values in stated.values() for value in values)
    labels = labels_of(graph, sorted(set(resolved.values())))
    facts = {(iri, labels[resolved[value]], resolved[value]) for iri, values in stated.items() for value in values}
    groups = pl.DataFrame(sorted(facts), dict.fromkeys(("iri", "value", "value_iri"), pl.String), orient="row")
    return _roll_up(table.join(groups, "iri", maintain_order="left"), "value", "value_iri")


def _rounded(figure: pl.Expr) -> pl.Expr:
    return figure.round(4) + 0.0  # no "-0.0"


def _roll_up(rows: pl.DataFrame, *keys: str) -> pl.DataFrame:
    groups = rows.group_by(keys).agg(
        pl.col(_COUNTS).sum(),
        entities=pl.len(),
        score=((pl.col("mean_score") * SCORE_UNITS).round() * pl.col("posts")).sum(),
    )
    groups = with_figures(groups).select(keys[0], "entities", *_COUNTS, *_FIGURES, *keys[1:])
    return groups.sort("posts", *keys, descending=[True, *[False] * len(keys)])


def with_figures(rows: pl.DataFrame) -> pl.DataFrame:
    """Add the net share, the mean score, and the adjusted Wald interval of a difference of paired proportions."""
    posts, positive, negative = pl.col("posts"), pl.col("positive"), pl.col("negative")
    centre = (positive - negative) / (posts + 2)
    margin = _Z * (((positive + negative + 2) / (posts + 2) - centre**2) / (posts + 2)).sqrt()
    net = (positive - negative) / posts
    figures = (
        net,
        (centre - margin).clip(-1, net),
        (centre + margin).clip(net, 1),
        pl.col("score") / posts / SCORE_UNITS,
    )
    return rows.with_columns(_rounded(figure).alias(name) for name, figure in zip(_FIGURES, figures, strict=True))
