"""The frequent names that have no link. Each becomes an entity of its own, with all its spellings."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from kg_sentiment.linking.entities import NAME, Entity
from kg_sentiment.linking.matching import NameMatcher
from kg_sentiment.linking.model import CONTEXT, IMPOSSIBLE
from kg_sentiment.linking.names import LEAST_USES, Names
from kg_sentiment.linking.spans import Shape
from kg_sentiment.linking.words import NAME_WORD_SHARE
from kg_sentiment.text import Language

MOST_NAMES, _MOST_LISTED = 2000, 50
_LEAST_ALONE, _MOSTLY_ALONE = 0.3, 0.6  # shares of a name's uses with no capitalised word beside them
# Logits. Beside another capital, a name that mostly stands alone is still a mention, and any other is not.
_USUAL, _STRONG, _BESIDE_CAPITAL, _LEAST_CONFIDENCE = 2.0, 6.0, -2.5, 0.5
_MOST_USES_OF_SURNAME, _MOST_USES_OF_FIRST_NAME = 30, 5  # for each use of a full name
_MOST_USES_OF_TAG = 5  # for each use of the name; a hashtag with more is an event's or a topic's


def unlinked_names(names: pl.DataFrame, decisions: pl.DataFrame, language: Language) -> pl.DataFrame:
    """The rows of the frequent handles, cashtags and proper names without a link, with their hashtags.

    Those that spell one name share a `label`: the commonest of their spellings, without a sign if there is one.
    """
    count, is_decided = pl.col("count"), pl.col("key").is_in(decisions["key"].implode())
    is_mostly_linked = 2 * (count * is_decided).sum().over("spelling_group") > pl.col("group_count")
    alone = count - pl.col("pieces")
    is_proper = (pl.col("is_proper") | pl.col("is_acronym")) & pl.col("is_one_phrase") & (alone >= _LEAST_ALONE * count)
    is_name = (is_proper & ~pl.col("is_calendar") & ~pl.col("is_title")) | pl.col("is_handle") | pl.col("is_cashtag")
    is_name &= ~pl.col("is_group_word") | pl.col("is_sign")  # "Finnish" has a capital, and names nothing
    is_name &= ~pl.col("usual").str.to_lowercase().is_in(list(language.no_names))
    is_variant = pl.col("is_sign") | (~pl.col("is_everyday") & (pl.col("capitals") > 0) & pl.col("is_one_phrase"))
    rows = names.filter(~is_decided, ~is_mostly_linked, is_name | is_variant).with_columns(is_name=is_name)
    rows = rows.filter((alone * pl.col("is_name")).sum().over("spelling_group") >= LEAST_USES)

    rows = rows.filter(
        pl.col("is_name") | (count <= _MOST_USES_OF_TAG * (count * pl.col("is_name")).sum().over("spelling_group"))
    )
    has_sign = pl.col("is_sign") | ~pl.col("is_name")
    rows = rows.sort([has_sign, "is_name", "count", "written"], descending=[False, True, True, False])
    spelling = (
        pl.when(pl.col("is_acronym") | pl.col("is_cashtag"))
        .then("usual")
        .when("is_sign")
        .then("written")
        .otherwise("text")
    )
    rows = _with_surnames_merged(rows.with_columns(label=spelling.first().over("spelling_group")))
    totals = rows.group_by("label").agg(mentions=pl.sum("count")).top_k(MOST_NAMES, by=["mentions", "label"])
    return rows.join(totals, "label").sort("mentions", "label", "count", "key", descending=[True, False, True, False])


def _with_surnames_merged(rows: pl.DataFrame) -> pl.DataFrame:
    """ "Obama" is "Barack Obama" if no other full name ends with it."""
    full = rows.filter("is_name", ~pl.col("is_sign"), pl.col("words") == 2, pl.col("first_share") >= NAME_WORD_SHARE)
    # A first name is seldom used alone, unlike the first word of "Google Uber".
    lone = (
        rows.filter("is_name", ~pl.col("is_sign"))
        .group_by(first="label")
        .agg(lone=(pl.col("count") - pl.col("pieces")).sum())
    )
    full = full.filter(pl.col("label").str.count_matches(" ") == 1).with_columns(
        first=pl.col("label").str.extract(r"^(\S+)")
    )
    full = full.join(lone, "first", "left").filter(
        pl.col("lone").fill_null(0) <= _MOST_USES_OF_FIRST_NAME * pl.col("count")
    )
    full = full.select(full="label", full_count="count", label=pl.col("label").str.split(" ").list.last())
    surnames = rows.filter("is_name", ~pl.col("is_sign"), pl.col("words") == 1).join(
        full.filter(pl.col("label").is_unique()), "label"
    )
    surnames = surnames.filter(pl.col("count") <= _MOST_USES_OF_SURNAME * pl.col("full_count"))
    return rows.with_columns(pl.col("label").replace(dict(surnames.select("label", "full").iter_rows())))


def as_targets(unlinked: pl.DataFrame) -> pl.DataFrame:
    """The commonest, as rows of a targets file."""
    rows = unlinked.filter("is_name", pl.col("count") >= LEAST_USES).sort("count", "written", descending=[True, False])
    return rows.select(name="usual", target=pl.lit(None, pl.String), mentions="count").head(_MOST_LISTED)


def as_entities(unlinked: pl.DataFrame, names: Names, others: Sequence[Entity]) -> tuple[list[Entity], NameMatcher]:
    """The entities, to be numbered after the `others`, and their matcher."""
    labels = unlinked["label"].unique(maintain_order=True)
    entities = [Entity(NAME + label, label, is_name=True, in_graph=False) for label in labels]
    numbers = {entity.iri: number for number, entity in enumerate(entities, len(others))}
    options = unlinked.select("key", "written", iri=NAME + pl.col("label"), family=pl.lit(None, pl.String))

    is_strong = unlinked.select(pl.col("count") - pl.col("pieces") >= _MOSTLY_ALONE * pl.col("count")).to_numpy()
    logits = np.where(is_strong, _STRONG, _USUAL).repeat(len(Shape), axis=1)
    needs_capitals = ~names.is_name(unlinked["text"].str.to_lowercase())
    logits[needs_capitals, : Shape.MIXED + 1] = IMPOSSIBLE
    logits[needs_capitals & unlinked["is_acronym"].to_numpy() & unlinked["is_listed"].to_numpy(), : Shape.ACRONYM] = (
        IMPOSSIBLE
    )
    context = np.array([[_BESIDE_CAPITAL * name.endswith("a capital")] * len(Shape) for name in CONTEXT])
    return entities, NameMatcher.of(options, logits, numbers, names.language, context, _LEAST_CONFIDENCE)
