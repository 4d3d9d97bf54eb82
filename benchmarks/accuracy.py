"""Accuracy on labelled sets: python benchmarks/accuracy.py [INDEX]

INDEX is the index of the DBpedia slice, and KG_SENTIMENT_DATA names the data folder. F1 (macro) and AUC are taken on
the positive and negative posts, where a score of 0 counts as negative; VADER gets whichever class for 0 suits it best.
F1-3 is macro-F1 over all three classes. Only the row "200 labels" reads any label.
"""

import os
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import polars as pl
from sklearn.metrics import f1_score, roc_auc_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from kg_sentiment import Lexicon, Linker
from kg_sentiment.adapt import centroids
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import adapt
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.stream import stream_texts
from kg_sentiment.teacher import Teacher, load_teacher
from kg_sentiment.text import tokenize

DATA = Path(os.environ["KG_SENTIMENT_DATA"])
SIGNS = {"negative": -1, "neutral": 0, "positive": 1}
OTHER_SETS = ("semeval2014", "drug-reviews")
LABELS = 200


def labelled(path: Path) -> tuple[np.ndarray, np.ndarray]:
    rows = pl.read_csv(path, infer_schema=False).sample(fraction=1, shuffle=True, seed=0)
    return rows["text"].to_numpy(), rows["label"].replace_strict(SIGNS).to_numpy()


def measures(gold: np.ndarray, scores: np.ndarray, classes: np.ndarray) -> np.ndarray:
    polar = gold != 0
    truth, three_way = gold[polar] > 0, np.nan if polar.all() else f1_score(gold, classes, average="macro")
    return 100 * np.array(
        [f1_score(truth, scores[polar] > 0, average="macro"), roc_auc_score(truth, scores[polar]), three_way]
    )


def of_lexicon(lexicon: Lexicon, texts: np.ndarray, gold: np.ndarray) -> np.ndarray:
    reading = lexicon.read(tokenize(texts))
    return measures(gold, reading.scores, reading.classes)


def of_vader(texts: np.ndarray, gold: np.ndarray) -> np.ndarray:
    analyzer = SentimentIntensityAnalyzer()
    scores = np.array([analyzer.polarity_scores(text)["compound"] for text in texts])
    return np.fmax(*(measures(gold, scores + tie, np.sign(scores) * (abs(scores) >= 0.05)) for tie in (0, 1e-9)))


def adapted(
    posts: np.ndarray, teacher: Teacher | None, links: LinkedCorpus | None = None, labels: Any = None
) -> Lexicon:
    return adapt(stream_texts(posts), Lexicon.load(), Options(teacher=teacher), links, labels).lexicon


def systems(texts: np.ndarray, gold: np.ndarray, linker: Linker | None) -> dict[str, np.ndarray]:
    teacher = load_teacher()  # it remembers what it has read, so the systems share the work
    auto = adapted(texts, teacher)
    with patch.object(centroids, "GAIN", 0.0):
        without_contexts = adapted(texts, teacher)
    lexicons = {
        "none": Lexicon.load(),
        "contexts alone": adapted(texts, None),
        "teacher alone": without_contexts,
        "auto": auto,
    }
    if linker:
        lexicons["auto, graph"] = adapted(texts, teacher, linker.link_corpus(stream_texts(texts), Options.max_length))
    some = np.where(np.arange(len(gold)) < LABELS, gold, np.nan)
    rest, unseen = (texts[LABELS:], gold[LABELS:]), (texts[1::2], gold[1::2])
    return {
        "VADER itself": of_vader(texts, gold),
        **{name: of_lexicon(lexicon, texts, gold) for name, lexicon in lexicons.items()},
        "other rows: auto": of_lexicon(auto, *rest),
        "other rows: 200 labels": of_lexicon(adapted(texts, teacher, labels=some), *rest),
        "second half: none": of_lexicon(Lexicon.load(), *unseen),
        "second half: auto on the first": of_lexicon(adapted(texts[::2], teacher), *unseen),
        "auto on 50 posts": of_lexicon(adapted(texts[:50], teacher), texts, gold),
    }


def main(index: str | None = None) -> None:
    linker = Linker(index) if index else None
    for paths in (sorted(DATA.glob("labelled/*.csv")), [DATA / "labelled-other" / f"{n}.csv" for n in OTHER_SETS]):
        table = defaultdict(list)
        for path in paths:
            for name, figures in systems(*labelled(path), linker).items():
                table[name].append(figures)
        print(f"\n{'':32}   F1   AUC  F1-3 | F1/F1-3 by set: {' '.join(path.stem for path in paths)}")
        for name, rows in table.items():
            means = (f"{mean:5.1f}" for mean in np.nanmean(rows, axis=0))
            print(f"{name:31}", *means, "|", *(f"{row[0]:.1f}/{row[2]:.1f}" for row in rows), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
