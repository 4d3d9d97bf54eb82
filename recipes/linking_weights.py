"""Fit kg_sentiment/linking/weights.tsv: python recipes/linking_weights.py INDEX

INDEX is the DBpedia slice's index, and KG_SENTIMENT_DATA names the data folder. The sets other than `FITTED_ON` are
held out. Each set is seen whole and in small corpora, so that the weights suit any size.
"""

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

import kg_sentiment.linking
from kg_sentiment.graph import Graph, open_graph
from kg_sentiment.linking.counting import MentionCounts, count_mentions
from kg_sentiment.linking.model import CONTEXT, FEATURES, RECOGNISED, Model, feature_matrix, is_ruled_out, shares
from kg_sentiment.linking.names import judged_names
from kg_sentiment.linking.resolving import resolve_names
from kg_sentiment.linking.spans import Shape, span_ends
from kg_sentiment.text import Corpus, tokenize

FITTED_ON = {"neel2016-train": 1.0, "brian": 1.0, "mena": 3.0}  # with the weight of a mention
SMALL_CORPUS = 400
ROUNDS = 3  # the evidence from the corpus depends on the weights
SHARED_PENALTY, SHAPE_PENALTY = 0.5, 6.0
NAMES = [*FEATURES, *CONTEXT]
START = {"bias": -1.0, "popularity": 1.0, "capitals in the corpus": 3.0, "one word": -1.0}


class Examples(NamedTuple):
    """A row for each option of each span."""

    features: np.ndarray
    shapes: np.ndarray
    spans: np.ndarray
    is_right: np.ndarray
    weights: np.ndarray


def examples(
    graph: Graph, model: Model, posts: list[dict], corpus: Corpus, counts: MentionCounts, weight: float
) -> Examples:
    links, options = resolve_names(counts, judged_names(counts, graph), graph, [], model, 1e-9)
    spans, readings = links.matcher.read(corpus)
    owners, starts, ends = (
        corpus.posts[spans.firsts],
        corpus.starts[spans.firsts],
        span_ends(corpus, spans.firsts, spans.ends),
    )
    iris = options["iri"].to_list()
    is_right = np.array(
        [
            any(
                gold["iri"] == iris[option] and gold["start"] < ends[span] and starts[span] < gold["end"]
                for gold in posts[owners[span]]["mentions"]
            )
            for span, option in zip(readings.spans, readings.options, strict=True)
        ]
    )
    # The longest span wins, so what lies within a right one is never decided.
    longest = np.zeros(len(corpus.ids), int)
    for span in readings.spans[is_right]:
        covered = longest[spans.firsts[span] : spans.ends[span]]
        np.maximum(covered, len(covered), out=covered)
    is_decided = (spans.ends - spans.firsts >= longest[spans.firsts])[readings.spans]
    is_kept = is_decided & ~is_ruled_out(options)[readings.options, readings.shapes]
    # A name that fills a set must not outweigh the rest.
    _, names, uses = np.unique(spans.keys, return_inverse=True, return_counts=True)
    weights = weight / np.sqrt(uses[names])[readings.spans]
    features = np.hstack([feature_matrix(options)[readings.options], readings.context])
    return Examples(*(column[is_kept] for column in (features, readings.shapes, readings.spans, is_right, weights)))


def joined(parts: list[Examples]) -> Examples:
    offsets = np.cumsum([0, *(part.spans.max() + 1 for part in parts)])
    parts = [part._replace(spans=part.spans + offset) for part, offset in zip(parts, offsets, strict=False)]
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def fit(data: Examples) -> np.ndarray:
    """Weights by feature and shape: a shared one, plus a departure for each shape that the penalty keeps small."""
    rows = [np.flatnonzero(data.shapes == shape) for shape in Shape]
    blocks = [data.features[chosen] for chosen in rows]
    penalties = np.array([SHARED_PENALTY, *[SHAPE_PENALTY] * len(Shape)]) * np.ones((len(NAMES), 1))
    penalties[0] = SHARED_PENALTY
    sizes = np.bincount(data.spans)[data.spans]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        parts = flat.reshape(penalties.shape)
        logits = np.empty(len(data.spans))
        for shape in Shape:
            logits[rows[shape]] = blocks[shape] @ (parts[:, 0] + parts[:, 1 + shape])
        normaliser = np.log1p(np.bincount(data.spans, np.exp(logits)))[data.spans] / sizes
        errors = data.weights * (shares(logits, data.spans) - data.is_right)
        slopes = np.stack([errors[rows[shape]] @ blocks[shape] for shape in Shape], axis=1)
        gradient = np.hstack([slopes.sum(axis=1, keepdims=True), slopes]) + penalties * parts
        return data.weights @ (normaliser - logits * data.is_right) + (penalties * parts**2).sum() / 2, gradient.ravel()

    parts = minimize(loss, np.zeros(penalties.size), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    parts = parts.reshape(penalties.shape)
    return parts[:, :1] + parts[:, 1:]


def main(index: str, ner: str | None = "en_core_web_sm") -> None:
    graph, corpora = open_graph(index), []
    for name, weight in FITTED_ON.items():
        lines = Path(os.environ["KG_SENTIMENT_DATA"], "linking", f"{name}.jsonl").read_text("utf-8").split("\n")
        posts = [json.loads(line) for line in lines if line]
        count = -(-len(posts) // SMALL_CORPUS)
        for part in (posts, *(posts[start::count] for start in range(count))):
            corpus = tokenize([post["text"] for post in part])
            corpora.append((part, corpus, count_mentions(corpus), weight / 2))

    def as_model(weights: np.ndarray) -> Model:
        return Model(weights[: len(FEATURES)], weights[len(FEATURES) :])

    weights = np.array([[START.get(name, 0.0)] * len(Shape) for name in NAMES])
    for _ in range(ROUNDS):
        weights = fit(joined([examples(graph, as_model(weights), *corpus) for corpus in corpora]))
    if ner:
        seen = [(part, corpus, count_mentions(corpus, ner), weight) for part, corpus, _, weight in corpora]
        row = NAMES.index(RECOGNISED)
        weights[row] = fit(joined([examples(graph, as_model(weights), *corpus) for corpus in seen]))[row]

    lines = ["\t".join(["feature", *(shape.name.lower() for shape in Shape)])]
    lines += ["\t".join([name, *(f"{weight:.2f}" for weight in row)]) for name, row in zip(NAMES, weights, strict=True)]
    Path(kg_sentiment.linking.__file__).with_name("weights.tsv").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
