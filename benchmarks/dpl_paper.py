"""Our supervised classifier beside the figures in the text of Castellucci, Croce and Basili.

    python benchmarks/dpl_paper.py [--spaces DIR] [semeval] [sentipolc] [astd]

Skip-gram takes most of the time (five epochs, about seven minutes of one core), so --spaces keeps its vectors for the
next run. The SVM's settings, and the best mix, are chosen on dev rows; the test rows are scored once for each mix.
"""

import argparse
import logging
import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.metrics import accuracy_score, f1_score

from kg_sentiment.induce.estimator import LexiconInducer
from kg_sentiment.induce.features import (
    BagOfWords,
    LexiconFeatures,
    PolarityFeatures,
    PostFeatures,
    SpaceFeatures,
    sentiment_classifier,
)
from kg_sentiment.stream import read_posts

DATA = Path(os.environ["KG_SENTIMENT_DATA"])
FIVE = "BoW+WS+DPL+LSA+LDPL"
MIXES = ("BoW", "BoW+DPL", "BoW+LDPL", "BoW+WS", "BoW+WS+DPL", FIVE, f"{FIVE}+IND")
COSTS = (0.25, 0.5, 1.0, 2.0)
POLAR = {"F1pn": partial(f1_score, labels=["positive", "negative"], average="macro")}
POLAR["F1pnn"] = partial(f1_score, average="macro")
OVERALL = {"accuracy": accuracy_score, "F1": partial(f1_score, average="weighted")}

# Each pair is in the order of the task's two measures; the text gives no figure where there is None.
PAPER: dict[str, dict[str, tuple[float | None, float | None]]] = {
    "SemEval 2013": {
        "BoW": (None, 63.5), "BoW+DPL": (None, 64.1), "BoW+LDPL": (None, 64.7), "BoW+WS": (None, 68.6),
        "BoW+WS+DPL": (66.4, 68.7),
    },
    "SemEval 2014": {
        "BoW+DPL": (None, 64.0), "BoW+LDPL": (None, 63.6), "BoW+WS": (65.2, 66.4), "BoW+WS+DPL": (66.1, 67.1),
    },
    "Sentipolc": {
        "BoW": (None, 58.6), "BoW+STX": (None, 59.2), "BoW+DPL": (None, 60.8), "BoW+LDPL": (None, 60.0),
        "BoW+WS": (None, 63.1), "BoW+WS+DPL": (None, 63.4), FIVE: (None, 63.5),
    },
    "ASTD balanced, 3 classes": {"BoW+WS": (56.6, 54.9), "BoW+WS+DPL": (55.3, 54.9)},
    "ASTD unbalanced, 3 classes": {"BoW+WS+DPL": (60.5, 57.9)},
    "ASTD balanced, 4 classes": {"BoW+WS+DPL": (52.5, 52.6)},
    "ASTD unbalanced, 4 classes": {"BoW+WS+DPL": (None, 63.0), FIVE: (69.3, None)},
}  # fmt: skip


def induced_features(language: str, spaces: Path, **settings: Any) -> dict[str, PostFeatures]:
    """The paper's five kinds of feature, and IND: the sums of the ordinary lexicon that LSA gives."""

    def induce(**space: Any) -> LexiconInducer:
        posts, _ = read_posts(sorted(DATA.glob(f"unlabelled/{language}-*")))
        return LexiconInducer(language=language, **settings, **space).fit(posts)

    lsa, kept = induce(), spaces / language
    skipgram = induce(vectors=kept) if kept.exists() else induce(space="skipgram", epochs=5)
    if not kept.exists():
        skipgram.space_.save(kept)
    return {
        "BoW": BagOfWords(),
        "WS": SpaceFeatures(skipgram.space_),
        "DPL": PolarityFeatures(skipgram.polarity_),
        "LSA": SpaceFeatures(lsa.space_),
        "LDPL": PolarityFeatures(lsa.polarity_),
        "IND": LexiconFeatures(lsa.lexicon_),
    }


def run(
    rows: pl.DataFrame, tests: dict[str, str], features: dict[str, PostFeatures], measures: dict[str, Callable]
) -> None:
    """Print a table for each of `tests`, which maps a task's name to its value in the column `split`."""
    labels, splits = rows["label"].to_numpy(), rows["split"].to_numpy()
    train, dev = splits == "train", splits == "dev"
    blocks = {
        name: sparse.csr_matrix(feature.fit(rows["text"].filter(train | dev)).transform(rows["text"]))
        for name, feature in features.items()
    }
    hand_made = [mix for name in ("SBJ", "STX") if name in features for mix in (f"BoW+{name}", f"{FIVE}+IND+{name}")]
    weightings = ("balanced",) if measures is POLAR else ("balanced", None)  # accuracy favours the largest class

    def measure(svm: Any, matrix: sparse.csr_matrix, chosen: np.ndarray) -> list[float]:
        predicted = svm.predict(matrix[chosen])
        return [100 * score(labels[chosen], predicted) for score in measures.values()]

    on_dev, on_test = {}, {}
    for mix in (*MIXES, *hand_made):
        names = mix.split("+")
        matrix = sparse.hstack([blocks[name] for name in names], format="csr")
        svms = [
            sentiment_classifier(*(features[name] for name in names), cost=cost)[-1].set_params(class_weight=weighting)
            for cost in COSTS
            for weighting in weightings
        ]
        results = [np.mean(measure(svm.fit(matrix[train], labels[train]), matrix, dev)) for svm in svms]
        svm = svms[np.argmax(results)].fit(matrix[train | dev], labels[train | dev])
        on_dev[mix] = float(max(results))
        on_test[mix] = {task: measure(svm, matrix, splits == split) for task, split in tests.items()}
    for task, split in tests.items():
        print(f"\n{task}: {(train | dev).sum():,} training and {(splits == split).sum():,} test rows")
        print(f"{'':30}{'dev':>6}" + "".join(f"{name:>10}{'paper':>7}" for name in measures))
        for mix in on_dev:
            pairs = zip(on_test[mix][task], PAPER[task].get(mix, (None, None)), strict=True)
            cells = "".join(f"{ours:10.1f}{theirs or '':>7}" for ours, theirs in pairs)
            print(f"{mix:30}{on_dev[mix]:6.1f}{cells}" + "  best on dev" * (on_dev[mix] == max(on_dev.values())))


def read(name: str) -> pl.DataFrame:
    return pl.read_csv(DATA / name, infer_schema=False)


def semeval(spaces: Path) -> None:
    later = read("labelled-other/semeval2014.csv").with_columns(split=pl.lit("2014"))
    features = induced_features("en", spaces) | {"SBJ": LexiconFeatures(DATA / "lexicons/mpqa")}
    rows = pl.concat([read("labelled/semeval2013.csv"), later])
    run(rows, {"SemEval 2013": "test", "SemEval 2014": "2014"}, features, POLAR)
    print("The paper had 20 million tweets, and other test rows: 3,814 for 2013, and 1,562 for 2014.")


def sentipolc(spaces: Path) -> None:
    lines = (line for path in DATA.glob("raw/sentipolc2016-*") for line in path.read_text("utf-8").split("\n"))
    flags = (line.replace('"', "").split(",") for line in lines)
    ironic = [cells[0] for cells in flags if cells[4:5] == ["1"]]
    rows = read("labelled-other/it-sentipolc2016.csv")
    rows = rows.filter(pl.col("label") != "objective", ~pl.col("id").is_in(ironic))
    is_dev = (pl.col("split") == "train") & (pl.int_range(pl.len()) % 5 == 0)
    rows = rows.with_columns(split=pl.when(is_dev).then(pl.lit("dev")).otherwise("split"))
    sentix = DATA / "lexicons/sentix"
    features = induced_features("it", spaces, seed_lexicon=sentix) | {"STX": LexiconFeatures(sentix)}
    run(rows, {"Sentipolc": "test"}, features, POLAR)
    print("Not comparable: the paper had the 2014 edition, and emoticons in 9 million tweets. We have Sentix as seeds.")


def astd(spaces: Path) -> None:
    features = induced_features("ar", spaces)
    for balance in ("balanced", "unbalanced"):
        rows = read(f"labelled-other/ar-astd-{balance}.csv")
        run(rows.filter(pl.col("label") != "objective"), {f"ASTD {balance}, 3 classes": "test"}, features, OVERALL)
        run(rows, {f"ASTD {balance}, 4 classes": "test"}, features, OVERALL)
    print("The paper had 2 million tweets, cut into segments by a parser. Ours have no links, so no neutral class.")


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (semeval, sentipolc, astd)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", nargs="*", default=list(tasks))
    parser.add_argument("--spaces", type=Path, help="a folder that keeps the skip-gram vectors between runs")
    arguments = parser.parse_args()
    logging.getLogger("kg_sentiment").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.tasks:
            tasks[name](arguments.spaces or Path(scratch))
