"""The table of entities, and its roll-ups by subtype and by a property of the graph."""

from collections.abc import Mapping, Sequence

import polars as pl

from kg_sentiment.entities.figures import COUNTS, FIGURES, REPEATS, roll_up, rounded, sentiment_by
from kg_sentiment.entities.smoothing import smoothed
from kg_sentiment.errors import SettingError
from kg_sentiment.graph import Graph, local_name
from kg_sentiment.graph.results import Pair
from kg_sentiment.linking import Entity
from kg_sentiment.linking.entities import labels_of

SEPARATOR = "; "
_NO_LABEL = "(no label in the graph)"
_MOST_NAMES, _MOST_MEMBERS = 8, 100


def entity_table(
    mentions: pl.DataFrame, entities: Sequence[Entity], path_counts: Mapping[Pair, Sequence[int]] | None = None
) -> pl.DataFrame:
    """A row for each entity among the rows of `read_mentions`, most posts first.

    `path_counts` holds the numbers of paths, by length, between pairs of IRIs (`PathCounts.exact`). Without it, the
    smoothed figure borrows from subtypes alone.
    """
    rows = sentiment_by(mentions.unique(["post", "entity"]), "entity").sort("entity")
    found = [entities[number] for number in rows["entity"]]
    names = (
        mentions.group_by("entity", pl.col("name").str.replace_all(r"\s+", " "))
        .len()
        .sort("len", "name", descending=[True, False])
        .group_by("entity")
        .agg(names=pl.col("name").head(_MOST_NAMES).str.join(SEPARATOR))
    )
    described = {
        "iri": [entity.iri for entity in found],
        "label": [entity.label for entity in found],
        "types": [" ".join(entity.types) for entity in found],
        "subtypes": [SEPARATOR.join(dict.fromkeys(entity.subtype_names)) for entity in found],
    }
    rows = rows.hstack(pl.DataFrame(described, dict.fromkeys(described, pl.String)))
    rows = rows.with_columns(in_graph=pl.Series([entity.in_graph for entity in found], dtype=pl.Boolean))
    estimates = smoothed(found, rows["posts"].to_numpy(), (rows["positive"] - rows["negative"]).to_numpy(), path_counts)
    overall = (pl.col("mean_score") * pl.col("posts")).sum() / pl.col("posts").sum()
    rows = rows.join(names, "entity", maintain_order="left").with_columns(
        net_smoothed=rounded(pl.lit(pl.Series(estimates))), relative_score=rounded(pl.col("mean_score") - overall)
    )
    figures = (*FIGURES[:3], "net_smoothed", "mean_score", "relative_score")
    rows = rows.select("label", "names", "subtypes", *COUNTS, *figures, "iri", "in_graph", *REPEATS, "types")
    return rows.sort("posts", "iri", descending=[True, False])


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
    # A serial number such as Q123 tells a reader nothing, so the values that have only that share a row.
    nameless = {iri for iri, label in labels.items() if graph.schema.is_opaque(iri) and label == local_name(iri)}
    rows = {value: (_NO_LABEL, "") if iri in nameless else (labels[iri], iri) for value, iri in resolved.items()}
    facts = {(iri, *rows[value]) for iri, values in stated.items() for value in values}
    groups = pl.DataFrame(sorted(facts), dict.fromkeys(("iri", "value", "value_iri"), pl.String), orient="row")
    return _roll_up(table.join(groups, "iri", maintain_order="left"), "value", "value_iri")


def _roll_up(rows: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """The totals, with each row's `members` and those of them that also stand in another row (`shared_members`)."""
    rows = rows.sort("posts", "iri", descending=[True, False]).with_columns(is_shared=pl.len().over("iri") > 1)
    members = rows.group_by(keys).agg(
        members=pl.col("label").head(_MOST_MEMBERS).str.join(SEPARATOR),
        shared_members=pl.col("label").filter("is_shared").head(_MOST_MEMBERS).str.join(SEPARATOR),
    )
    totals = roll_up(rows, *keys).select(keys[0], "entities", *COUNTS, *FIGURES, *keys[1:], *REPEATS)
    return totals.join(members, keys).sort("posts", *keys, descending=[True, *[False] * len(keys)])
