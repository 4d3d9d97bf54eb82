"""Fit kg_sentiment/linking/weights.tsv: python recipes/linking_weights.py INDEX [SPACY_MODEL]

INDEX is the DBpedia slice's index, and KG_SENTIMENT_DATA names the data folder. There are two kinds of examples:

- The mentions of the gold sets in `GOLD_SETS`. Each set is seen whole and in small corpora, so that the weights suit
  any size. The other gold sets are held out.
- The frequent names of the corpora in `frequent_names.tsv`, which a model labelled. They teach what gold sets are too
  small for: how a name that fills a corpus is decided, and that a disease is an entity. Their commonest ordinary
  words count as no entities.

The evidence from a corpus depends on the weights, so a run starts from the present ones: after a change of features,
run it two or three times. The weight of a recogniser's verdict is refitted only if a spaCy model is named.
"""

import gzip
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.optimize import Bounds, minimize

import kg_sentiment.linking
from kg_sentiment.graph import DBPEDIA, Classifier, Graph, open_graph
from kg_sentiment.graph.classes import NAME_FAMILIES
from kg_sentiment.linking.counting import MentionCounts, count_mentions
from kg_sentiment.linking.matching import OPTION_COLUMNS, NameMatcher
from kg_sentiment.linking.model import CONTEXT, FEATURES, RECOGNISED, Model, feature_matrix, softmax_with_none
from kg_sentiment.linking.names import judged_names
from kg_sentiment.linking.resolving import candidates_of
from kg_sentiment.linking.spans import SHAPE_BITS, Shape, Spans, name_keys, span_ends
from kg_sentiment.linking.spellings import Route, by_route
from kg_sentiment.linking.words import NAME_WORD_SHARE
from kg_sentiment.text import Corpus, tokenize

GOLD_SETS = {"neel2016-train": 1.0, "brian": 1.0, "mena": 3.0}  # with the weight of a mention
SMALL_CORPUS = 400
MOST_POSTS, USES_OF_A_NAME, NAME_WEIGHT = 12_000, 12, 4.0  # of the corpora with labelled names
ORDINARY_WORDS, ORDINARY_SHARE = 250, 0.8  # of each such corpus, taken for no entities; their share in lower case
SHARED_PENALTY, SHAPE_PENALTY = 0.3, 5.0
WEIGHTS = Path(kg_sentiment.linking.__file__).with_name("weights.tsv")
NAMES = [*FEATURES, *CONTEXT]
# Evidence that can only speak for a candidate, or only against. Free to take either sign, features that go together
# would cancel on the examples and mislead on a name that fills a corpus.
FOR = ("named in full", "named otherwise", "share of its other", "ties", "shared neighbours", "subtype", "family")
AGAINST = ("a rival is named", "ends another full name", "behind the most", "part of longer names")


class Sample(NamedTuple):
    """A corpus, with the gold mentions of each post or with the entity, or None, of some of its names."""

    corpus: Corpus
    counts: MentionCounts
    gold: list[list[dict]] | dict[int, str | None]
    weight: float


class Examples(NamedTuple):
    """A row for each candidate of each span."""

    features: np.ndarray
    shapes: np.ndarray
    spans: np.ndarray
    is_right: np.ndarray
    weights: np.ndarray


def data_file(name: str) -> Path:
    return Path(os.environ["KG_SENTIMENT_DATA"], name)


def posts_of(name: str) -> list[str]:
    """Posts spread evenly over a file. Of a set with a split, only its training rows."""
    if name.endswith(".csv"):
        texts = pl.read_csv(data_file(name), infer_schema=False)["text"].to_list()
    elif name.endswith(".jsonl"):
        texts = pl.read_ndjson(data_file(name)).filter(split="train")["text"].unique(maintain_order=True).to_list()
    else:
        texts = gzip.decompress(data_file(name).read_bytes()).decode().split("\n")
    return texts[:: -(-len(texts) // MOST_POSTS)]


def samples(ner: str | None = None) -> Iterator[Sample]:
    for name, weight in GOLD_SETS.items():
        posts = [json.loads(line) for line in data_file(f"linking/{name}.jsonl").read_text("utf-8").split("\n") if line]
        count = -(-len(posts) // SMALL_CORPUS)
        for part in (posts, *(posts[start::count] for start in range(count))):
            corpus = tokenize([post["text"] for post in part])
            yield Sample(corpus, count_mentions(corpus, ner), [post["mentions"] for post in part], weight / 2)
    labels = pl.read_csv(Path(__file__).with_name("frequent_names.tsv"), separator="\t", quote_char=None)
    for (name,), rows in () if ner else labels.partition_by("corpus", as_dict=True).items():
        corpus, keys = tokenize(posts_of(name)), name_keys(tokenize(rows["name"])).tolist()
        iris = [None if title == "-" else DBPEDIA.entity_iri(title) for title in rows["entity"]]
        yield Sample(corpus, count_mentions(corpus), dict(zip(keys, iris, strict=True)), NAME_WEIGHT)


def examples(graph: Graph, model: Model, sample: Sample) -> Examples:
    corpus, counts, gold, weight = sample
    rows, ties = candidates_of(counts, judged_names(counts, graph), graph, Classifier(graph), model, {})
    numbers = {iri: number for number, iri in enumerate(rows["iri"].unique().sort())}
    matcher = NameMatcher.of(
        rows.select(list(OPTION_COLUMNS)), model.logits(rows), numbers, corpus.language, model.context, 1, ties
    )
    spans, readings = matcher.read(corpus)
    iris = rows["iri"].to_numpy()[readings.options]
    if isinstance(gold, dict):
        gold = dict.fromkeys(_ordinary_words(rows)) | gold
        is_right = iris == np.array([gold.get(key) for key in spans.keys.tolist()], object)[readings.spans]
        weights = weight * _name_weights(spans, list(gold))[readings.spans]
    else:
        is_right, weights = _judged_by_mentions(corpus, spans, readings.spans, iris, gold)
        # These sets mark names only, so an unmarked disease is no example of a wrong link.
        is_affliction = rows["family"].eq_missing("Affliction").to_numpy()[readings.options] & ~is_right
        weights *= (
            weight
            * (np.bincount(readings.spans, is_affliction & (readings.shapes <= Shape.OPENING)) == 0)[readings.spans]
        )
    kept = np.flatnonzero(weights)
    features = np.hstack([feature_matrix(rows)[readings.options[kept]], readings.context[kept]]).astype(np.float32)
    return Examples(features, *(column[kept] for column in (readings.shapes, readings.spans, is_right, weights)))


def _ordinary_words(rows: pl.DataFrame) -> list[int]:
    """The keys of the commonest everyday words that the corpus writes in lower case, and of their hashtags."""
    names_nothing = ~pl.col("family").is_in(list(NAME_FAMILIES)).fill_null(False).filter(
        by_route(Route.LABEL)
    ).any().over("name")
    is_common = pl.col("is_everyday") | (names_nothing & (pl.col("most_share") < NAME_WORD_SHARE))
    is_ordinary = is_common & (pl.col("small") > ORDINARY_SHARE * pl.col("count")) & (pl.col("words") == 1)
    is_ordinary |= pl.col("is_filler") & (pl.col("words") == 1) & (2 * pl.col("after_sentence_start") > pl.col("count"))
    words = rows.filter(is_ordinary, pl.col("family").ne_missing("Affliction").all().over("name"))
    words = words.unique("key").top_k(ORDINARY_WORDS, by=["count", "key"])
    return rows.filter(~pl.col("is_handle")).join(words, "spelling_group", "semi")["key"].unique().sort().to_list()


def _judged_by_mentions(
    corpus: Corpus, spans: Spans, owners: np.ndarray, iris: np.ndarray, gold: list[list[dict]]
) -> tuple[np.ndarray, np.ndarray]:
    posts, starts, ends = (
        corpus.posts[spans.firsts],
        corpus.starts[spans.firsts],
        span_ends(corpus, spans.firsts, spans.ends),
    )
    is_right = np.array(
        [
            any(
                found["iri"] == iri and found["start"] < ends[span] and starts[span] < found["end"]
                for found in gold[posts[span]]
            )
            for span, iri in zip(owners, iris, strict=True)
        ]
    )
    # The longest span wins, so what lies within a right one is never decided.
    longest = np.zeros(len(corpus.ids), int)
    for span in owners[is_right]:
        covered = longest[spans.firsts[span] : spans.ends[span]]
        np.maximum(covered, len(covered), out=covered)
    is_decided = spans.ends - spans.firsts >= longest[spans.firsts]
    # A name that fills a set must not outweigh the rest.
    _, names, uses = np.unique(spans.keys, return_inverse=True, return_counts=True)
    return is_right, (is_decided / np.sqrt(uses[names]))[owners]


def _name_weights(spans: Spans, keys: list[int]) -> np.ndarray:
    """Weights that add up to 1 over a few uses of each labelled name, none of them a part of a longer name."""
    weights = np.zeros(len(spans.keys))
    for key in keys:
        uses = np.flatnonzero((spans.keys == np.uint64(key)) & (spans.case_flags <= SHAPE_BITS))
        chosen = uses[:: len(uses) // USES_OF_A_NAME + 1]
        weights[chosen] = 1 / max(len(chosen), 1)
    return weights


def joined(parts: list[Examples]) -> Examples:
    offsets = np.cumsum([0, *(part.spans.max(initial=0) + 1 for part in parts)])
    parts = [part._replace(spans=part.spans + offset) for part, offset in zip(parts, offsets, strict=False)]
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def fit(data: Examples) -> np.ndarray:
    """Weights by feature and shape: a shared one, plus a departure for each shape that the penalty keeps small."""
    rows = [np.flatnonzero(data.shapes == shape) for shape in Shape]
    blocks = [data.features[chosen] for chosen in rows]
    penalties = np.array([SHARED_PENALTY, *[SHAPE_PENALTY] * len(Shape)]) * np.ones((len(NAMES), 1))
    penalties[0] = SHARED_PENALTY
    spans = np.unique(data.spans, return_inverse=True)[1]
    sizes = np.bincount(spans)[spans]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        parts = flat.reshape(penalties.shape)
        logits = np.empty(len(spans))
        for shape in Shape:
            logits[rows[shape]] = blocks[shape] @ (parts[:, 0] + parts[:, 1 + shape]).astype(np.float32)
        normaliser = np.log1p(np.bincount(spans, np.exp(logits)))[spans] / sizes
        errors = (data.weights * (softmax_with_none(logits, spans) - data.is_right)).astype(np.float32)
        slopes = np.stack([errors[rows[shape]] @ blocks[shape] for shape in Shape], axis=1)
        gradient = np.hstack([slopes.sum(axis=1, keepdims=True), slopes]) + penalties * parts
        return data.weights @ (normaliser - logits * data.is_right) + (penalties * parts**2).sum() / 2, gradient.ravel()

    bounds = np.full((2, *penalties.shape), np.inf) * [[[-1]], [[1]]]
    for side, starts in enumerate((FOR, AGAINST)):
        is_signed = [name.startswith(starts) and ", " not in name for name in NAMES]
        bounds[side, is_signed, 0] = bounds[:, is_signed, 1:] = 0
    limits = Bounds(*bounds.reshape(2, -1))
    parts = minimize(loss, np.zeros(penalties.size), jac=True, bounds=limits, options={"ftol": 1e-7}).x
    parts = parts.reshape(penalties.shape)
    return parts[:, :1] + parts[:, 1:]


def as_model(weights: np.ndarray) -> Model:
    return Model(weights[: len(FEATURES)], weights[len(FEATURES) :])


def save(weights: np.ndarray) -> None:
    lines = ["\t".join(["feature", *(shape.name.lower() for shape in Shape)])]
    lines += ["\t".join([name, *(f"{weight:.2f}" for weight in row)]) for name, row in zip(NAMES, weights, strict=True)]
    WEIGHTS.write_text("\n".join(lines) + "\n", "utf-8")


def main(index: str, ner: str | None = None) -> None:
    graph, row = open_graph(index), NAMES.index(RECOGNISED)
    old = {name: cells for name, *cells in pl.read_csv(WEIGHTS, separator="\t", quote_char=None).rows()}
    weights = np.array([old.get(name, [0.0] * len(Shape)) for name in NAMES])
    weights = fit(joined([examples(graph, as_model(weights), sample) for sample in samples()]))
    weights[row] = old[RECOGNISED]
    if ner:
        weights[row] = fit(joined([examples(graph, as_model(weights), sample) for sample in samples(ner)]))[row]
    save(weights)


if __name__ == "__main__":
    main(*sys.argv[1:])
