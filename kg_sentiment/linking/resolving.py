"""The second step: from the counts and the graph's answers to a `NameMatcher`."""

import numpy as np
import polars as pl

from kg_sentiment.counts import Counts
from kg_sentiment.graph import Graph
from kg_sentiment.linking.candidates import CandidateGenerator
from kg_sentiment.linking.corpus import LinkedCorpus
from kg_sentiment.linking.counting import MentionCounts
from kg_sentiment.linking.entities import describe
from kg_sentiment.linking.matching import NameMatcher, tie_codes
from kg_sentiment.linking.mentions import FORBIDDEN
from kg_sentiment.linking.model import CERTAIN, IMPOSSIBLE, Model, usual_confidences
from kg_sentiment.linking.names import LINK_COLUMNS, names_of
from kg_sentiment.linking.spans import Shape, prefix_keys
from kg_sentiment.linking.statistics import used_shapes
from kg_sentiment.linking.targets import FORBID, Target, identify_targets, topic_id
from kg_sentiment.text import tokenize
from kg_sentiment.text.compiled import key_table

_MOST_UNLINKED, _LEAST_UNLINKED_USES = 50, 3
_OPTION_COLUMNS = {"key": pl.UInt64, "written": pl.String, "iri": pl.String, "confidence": pl.Float64}
_TIE_COLUMNS = {"iri": pl.String, "other": pl.String}


def resolve_names(
    counts: MentionCounts,
    names: pl.DataFrame,
    graph: Graph | None,
    targets: list[Target],
    model: Model,
    min_confidence: float,
    look_up: bool = True,
) -> tuple[LinkedCorpus, pl.DataFrame]:
    """The table, and the evidence for each of its options that is no target. Without `look_up`, it has only targets."""
    ids, held = identify_targets(targets, graph)
    rows, ties = pl.DataFrame(schema=_OPTION_COLUMNS), pl.DataFrame(schema=_TIE_COLUMNS)
    logits = np.empty((0, len(Shape)))
    decided = pl.Series([row.key for row in targets if row.target], dtype=pl.UInt64).implode()
    if graph and look_up:
        undecided = names.filter(~pl.col("key").is_in(decided))
        asked = undecided["key"].implode()
        pairs = counts.pairs.rows().filter(pl.col("left").is_in(asked), pl.col("right").is_in(asked))
        rows, ties = CandidateGenerator(graph, model, undecided, counts.language).generate(
            Counts.of(pairs, "left", "right").total(), _pinned_uses(names, targets, ids, held)
        )
        logits = model.logits(rows)
        is_kept = _could_matter(rows, logits, model, min_confidence)
        rows, logits = rows.with_columns(confidence=usual_confidences(model, rows)).filter(is_kept), logits[is_kept]

    linked = rows.filter(pl.col("confidence") >= min_confidence)
    pins, pin_logits = _pins(targets, ids, linked)
    is_free = ~rows["key"].is_in(pins["key"].implode()).to_numpy()
    all_options = pl.concat([rows.filter(is_free).select(pins.columns), pins])
    logits = np.concatenate([logits[is_free], pin_logits])
    order = np.argsort(all_options["key"].to_numpy(), kind="stable")
    all_options, logits = all_options[order], logits[order]

    iris = all_options["iri"].drop_nulls().unique().sort().to_list()
    numbers = {iri: number for number, iri in enumerate(iris)}
    ties = ties.select(pl.all().replace_strict(numbers, default=None, return_dtype=pl.Int32)).drop_nulls()
    keys, firsts = np.unique(all_options["key"].to_numpy(), return_index=True)
    prefixes = np.union1d(keys, prefix_keys(tokenize(all_options["written"].gather(firsts).to_list(), counts.language)))
    matcher = NameMatcher(
        prefixes=key_table(prefixes),
        is_whole=np.isin(prefixes, keys),
        keys=keys,
        bounds=np.append(firsts, len(all_options)),
        option_entities=all_options["iri"].replace_strict(numbers, default=FORBIDDEN, return_dtype=pl.Int32).to_numpy(),
        logits=logits,
        context_weights=model.context,
        ties=np.sort(tie_codes(ties["iri"].to_numpy(), ties["other"].to_numpy())),
        min_confidence=min_confidence,
    )
    entities = describe(iris, graph, held.union(rows["iri"].to_list()))
    unlinked = unlinked_names(names, pl.concat([linked["key"], pins["key"]]))
    best = pl.concat([linked.select("key", "iri", "confidence"), pins.select("key", "iri", confidence=1.0)])
    best = best.sort("confidence", "iri").unique("key", keep="last").drop_nulls()
    best = best.with_columns(is_name=pl.col("iri").is_in([entity.iri for entity in entities if entity.is_name]))
    found = names_of(names, best.select(list(LINK_COLUMNS)), counts.language)
    return LinkedCorpus(entities, matcher, unlinked, found, graph), rows.filter(is_free)


def unlinked_names(names: pl.DataFrame, linked_keys: pl.Series) -> pl.DataFrame:
    """The handles, and the names that stand alone with capitals, that are frequent and have no link."""
    is_handle = pl.col("written").str.starts_with("@")
    is_proper = (
        (pl.col("is_proper") | pl.col("is_acronym")) & ~pl.col("is_calendar") & (2 * pl.col("alone") >= pl.col("count"))
    )
    return (
        names.filter(is_handle | is_proper, ~pl.col("key").is_in(linked_keys.implode()))
        .filter(pl.col("count") >= _LEAST_UNLINKED_USES)
        .sort("count", "written", descending=[True, False])
        .select(name="usual", target=pl.lit(None, pl.String), mentions="count")
        .head(_MOST_UNLINKED)
    )


def _could_matter(rows: pl.DataFrame, logits: np.ndarray, model: Model, min_confidence: float) -> np.ndarray:
    """Which options the best of contexts could lift to the least confidence."""
    best = np.where(used_shapes(rows), logits + model.context.clip(0).max(axis=0), IMPOSSIBLE).max(axis=1)
    return 1 / (1 + np.exp(-best)) >= min_confidence


def _pinned_uses(names: pl.DataFrame, targets: list[Target], ids: dict[str, str], held: set[str]) -> dict[str, int]:
    pinned = {row.key: ids[row.target] for row in targets if row.target in ids and ids[row.target] in held}
    uses = dict.fromkeys(pinned.values(), 1)
    used = names.filter(pl.col("key").is_in(pl.Series(list(pinned), dtype=pl.UInt64).implode()))
    for key, count in used.select("key", "count").iter_rows():
        uses[pinned[key]] += count
    return uses


def _pins(targets: list[Target], ids: dict[str, str], linked: pl.DataFrame) -> tuple[pl.DataFrame, np.ndarray]:
    """The one option of each target's name, and its logits. That of a forbidden name has no IRI."""
    best = dict(linked.sort("confidence", "iri").select("key", "iri").iter_rows()) if targets else {}
    keys = {row.name: row.key for row in targets}
    iris = [
        None
        if row.target == FORBID
        else ids[row.target]
        if row.target
        else best.get(keys[row.typed], topic_id(row.typed))
        for row in targets
    ]
    logits = np.full((len(targets), len(Shape)), CERTAIN)
    logits[np.array([row.needs_capitals for row in targets], bool), : Shape.MIXED] = IMPOSSIBLE
    columns = {"key": list(keys.values()), "written": list(keys), "iri": iris}
    return pl.DataFrame(columns, {name: _OPTION_COLUMNS[name] for name in columns}), logits
