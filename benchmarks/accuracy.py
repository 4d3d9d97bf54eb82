"""Accuracy on labelled sets, with no labels used: python benchmarks/accuracy.py INDEX

INDEX is the index of the DBpedia slice, and KG_SENTIMENT_DATA names the data folder. F1 (macro) and AUC are taken on
the positive and negative posts, where a score of 0 counts as negative; VADER gets whichever class for 0 suits it best.
F1-3 is macro-F1 over all three classes.
"""

import os
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import f1_score, roc_auc_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from kg_sentiment import Lexicon, LexiconAdapter, Linker
from kg_sentiment.text import tokenize

DATA = Path(os.environ["KG_SENTIMENT_DATA"])
SIGNS = {"negative": -1, "neutral": 0, "positive": 1}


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


def systems(texts: np.ndarray, gold: np.ndarray, linker: Linker) -> dict[str, np.ndarray]:
    def adapted(posts: np.ndarray, **settings: object) -> Lexicon:
        return LexiconAdapter(**settings).fit(posts).lexicon_

    auto, with_graph = adapted(texts), adapted(texts, linker=linker)
    named = np.array([bool(mentions) for mentions in linker.link(texts)])
    return {
        "VADER itself": of_vader(texts, gold),
        "vader, none": of_lexicon(Lexicon.load("vader"), texts, gold),
        "vader, auto": of_lexicon(adapted(texts, lexicon="vader"), texts, gold),
        "default, none": of_lexicon(Lexicon.load(), texts, gold),
        "default, auto": of_lexicon(auto, texts, gold),
        "default, auto, graph": of_lexicon(with_graph, texts, gold),
        "posts with entities: auto": of_lexicon(auto, texts[named], gold[named]),
        "posts with entities: graph": of_lexicon(with_graph, texts[named], gold[named]),
        "second half: none": of_lexicon(Lexicon.load(), texts[1::2], gold[1::2]),
        "second half: auto on the first": of_lexicon(adapted(texts[::2]), texts[1::2], gold[1::2]),
        "auto on 50 posts": of_lexicon(adapted(texts[:50]), texts, gold),
    }


def main(index: str) -> None:
    linker = Linker(index)
    for paths in (sorted(DATA.glob("labelled/*.csv")), [DATA / "labelled-other" / "semeval2014.csv"]):
        table = defaultdict(list)
        for path in paths:
            for name, figures in systems(*labelled(path), linker).items():
                table[name].append(figures)
        print(f"\n{'':32}   F1   AUC  F1-3 | F1 by set: {' '.join(path.stem for path in paths)}")
        for name, rows in table.items():
            print(
                f"{name:31}",
                *(f"{mean:5.1f}" for mean in np.nanmean(rows, axis=0)),
                "|",
                *(f"{row[0]:.1f}" for row in rows),
            )


if __name__ == "__main__":
    main(sys.argv[1])
