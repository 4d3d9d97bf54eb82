"""The second step: from the counts, the graph's answers and the user's targets to what each name stands for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from kg_sentiment.counts import Counts
from kg_sentiment.graph import Classifier, Graph
from kg_sentiment.linking.candidates import CandidateGenerator
from kg_sentiment.linking.counting import MentionCounts
from kg_sentiment.linking.entities import DECISION_COLUMNS, TOPIC, Entity, describe
from kg_sentiment.linking.matching import OPTION_COLUMNS, NameMatcher
from kg_sentiment.linking.mentions import ALMOST_CERTAIN, FORBIDDEN, Matcher, Overlay
from kg_sentiment.linking.model import CERTAIN, IMPOSSIBLE, SETTLED_USES, Model, shape_confidences
from kg_sentiment.linking.patterns import PatternMatcher
from kg_sentiment.linking.spans import Shape, name_keys
from kg_sentiment.linking.statistics import SHAPE_COLUMNS
from kg_sentiment.linking.targets import Target, identify_targets
from kg_sentiment.text import tokenize


class Resolution(NamedTuple):
    entities: list[Entity]
    matcher: Matcher
    decisions: pl.DataFrame  # `DECISION_COLUMNS`
    full_labels: list[int]  # the keys of the names that spell an organisation or place capital for capital


def candidates_of(
    counts: MentionCounts,
    names: pl.DataFrame,
    graph: Graph,
    classifier: Classifier,
    model: Model,
    pinned: dict[int, str],
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """See `CandidateGenerator.generate`."""
    keys = names["key"].implode()
    pairs = counts.pairs.rows().filter(pl.col("left").is_in(keys), pl.col("right").is_in(keys))
    pairs = Counts.of(pairs, "left", "right").total()
    return CandidateGenerator(graph, classifier, model, counts.language, names, pairs, pinned).generate()


def resolve_names(
    counts: MentionCounts,
    names: pl.DataFrame,
    graph: Graph | None,
    targets: Sequence[Target],
    model: Model,
    min_confidence: float,
) -> Resolution:
    """Link the `names` to the graph, but where the targets decide. With no names, only the targets are linked."""
    language = counts.language
    pins = pl.DataFrame(
        targets,
        {"written": pl.String, "target": pl.String, "needs_capitals": pl.Boolean, "typed": pl.String},
        orient="row",
    )
    iris, held = identify_targets(targets, graph)
    pins = pins.with_columns(
        key=name_keys(tokenize(pins["written"], language)),
        iri=pl.Series(iris, dtype=pl.String),
        has_stem=pl.Series([row.has_stem for row in targets], dtype=pl.Boolean),
        family=pl.lit(None, pl.String),
        confidence=1.0,
    )
    rows, logits = pl.DataFrame(schema=OPTION_COLUMNS | DECISION_COLUMNS), np.empty((0, len(Shape)))
    ties = pl.DataFrame(schema={"iri": pl.String, "other": pl.String})
    classifier, full_labels = Classifier(graph) if graph else None, []
    if graph and classifier and len(names):
        given, is_held = pins.drop_nulls("target"), pl.col("iri").is_in(list(held)).fill_null(False)
        pinned = dict(given.filter(is_held).select("key", "iri").iter_rows())
        rows, ties = candidates_of(
            counts, names.join(given.filter(~is_held), "key", "anti"), graph, classifier, model, pinned
        )
        is_full_label = (pl.col("label") == pl.col("text")) & (pl.col("words") > 1) & (pl.col("lone_capitals") > 0)
        full_labels = rows.filter(is_full_label, pl.col("family").is_in(["Organisation", "Place"]))["key"].to_list()
        logits = model.settled_logits(rows)
        # A name is linked if it is in its commonest capitalised shape, whatever its uses in lower case mean.
        usual = (rows.select(SHAPE_COLUMNS).to_numpy() * np.where(np.arange(len(Shape)) > Shape.MIXED, 1, 1e-6)).argmax(
            axis=1
        )
        rows = rows.with_columns(
            confidence=shape_confidences(rows, logits)[np.arange(len(rows)), usual].clip(0, ALMOST_CERTAIN)
        )
        # A frequent name without a link has a row of its own, which a few of its uses must not split off from.
        is_unlinked = (pl.col("confidence").max().over("name") < min_confidence) & pl.col("is_proper")
        is_unlinked &= pl.col("count") >= SETTLED_USES
        is_kept = _could_matter(rows, logits, model, min_confidence) & ~rows.select(is_unlinked).to_series().to_numpy()
        rows, logits = rows.filter(is_kept), logits[is_kept]
        held.update(rows["iri"])

    decisions = rows.select(list(DECISION_COLUMNS)).filter(pl.col("confidence") >= min_confidence)
    decisions = decisions.sort("confidence", "iri").unique("key", keep="last")
    tracked = pins.filter(pl.col("target").is_null(), pl.col("written") == pl.col("typed")).select("key", "typed")
    linked = dict(tracked.join(decisions, "key").select("typed", "iri").iter_rows())
    pins = pins.with_columns(
        iri=pl.when(pl.col("target").is_null())
        .then(pl.col("typed").replace_strict(linked, default=pl.col("iri"), return_dtype=pl.String))
        .otherwise("iri")
    )
    stems, pins = (
        pins.filter("has_stem"),
        pins.filter(~pl.col("has_stem")).unique("key", keep="first", maintain_order=True),
    )
    pin_logits = np.full((len(pins), len(Shape)), CERTAIN)
    pin_logits[pins["needs_capitals"].to_numpy(), : Shape.MIXED] = IMPOSSIBLE

    is_free = ~rows["key"].is_in(pins["key"].implode()).to_numpy()
    options = pl.concat(part.select(list(OPTION_COLUMNS)) for part in (rows.filter(is_free), pins))
    entities = describe(pl.concat([options["iri"], stems["iri"]]).drop_nulls().unique().sort(), graph, held, classifier)
    numbers = {entity.iri: number for number, entity in enumerate(entities)}
    all_logits = np.concatenate([logits[is_free], pin_logits])
    matcher: Matcher = NameMatcher.of(options, all_logits, numbers, language, model.context, min_confidence, ties)
    # A stem is a wide net: as a topic it takes no name's place. To pin or forbid, it must.
    is_topic = pl.col("iri").str.starts_with(TOPIC).fill_null(False)
    for part, is_lower in ((stems.filter(~is_topic), False), (stems.filter(is_topic), True)):
        if len(part):
            found = PatternMatcher.of(
                part["written"].to_list(), [numbers.get(iri, FORBIDDEN) for iri in part["iri"]], language
            )
            matcher = Overlay(matcher, found) if is_lower else Overlay(found, matcher)
    return Resolution(
        entities,
        matcher,
        pl.concat([decisions.join(pins, "key", "anti"), pins.select(list(DECISION_COLUMNS))]),
        full_labels,
    )


def _could_matter(rows: pl.DataFrame, logits: np.ndarray, model: Model, min_confidence: float) -> np.ndarray:
    """Which candidates the two best signs in a post could lift to the least confidence."""
    is_used = rows.select(SHAPE_COLUMNS).to_numpy() > 0
    best = np.where(is_used, logits + np.sort(model.context.clip(0), axis=0)[-2:].sum(axis=0), IMPOSSIBLE).max(axis=1)
    return 1 / (1 + np.exp(-best)) >= min_confidence
