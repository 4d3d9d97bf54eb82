"""A teacher's own accuracy and speed: python benchmarks/teachers.py [TEACHER] [--rows N].

Sets are read from the folder that KG_SENTIMENT_DATA names. No teacher was trained on any of these rows.
"""

import argparse
import os
import time
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import f1_score, roc_auc_score

from kg_sentiment.teacher import NEGATIVE, NEUTRAL, POSITIVE, Teacher, load_teacher

DATA = Path(os.environ["KG_SENTIMENT_DATA"])
CLASSES = {"negative": NEGATIVE, "neutral": NEUTRAL, "positive": POSITIVE}


def drawn(table: pl.DataFrame, rows: int) -> tuple[pl.DataFrame, np.ndarray]:
    table = table.sample(min(rows, len(table)), seed=0)
    return table, table["label"].replace_strict(CLASSES).to_numpy()


def post_figures(teacher: Teacher, path: Path, rows: int) -> np.ndarray:
    """Macro-F1 and AUC on the positive and negative rows, and macro-F1 with the neutral ones."""
    table, gold = drawn(pl.read_csv(path, infer_schema=False), rows)
    readings, is_polar = teacher.read(table["text"]), gold != NEUTRAL
    odds, is_positive = (readings[:, POSITIVE] - readings[:, NEGATIVE])[is_polar], gold[is_polar] == POSITIVE
    three = np.nan if is_polar.all() else f1_score(gold, readings.argmax(axis=1), average="macro")
    return 100 * np.array([f1_score(is_positive, odds > 0, average="macro"), roc_auc_score(is_positive, odds), three])


def target_figures(teacher: Teacher, path: Path, rows: int) -> np.ndarray:
    table, gold = drawn(pl.read_ndjson(path).filter(split="test"), rows)
    readings = teacher.read_targets(table["text"], np.arange(len(table)), table["start"], table["end"])
    return 100 * np.array([f1_score(gold, readings.argmax(axis=1), average="macro")])


def main(name: str, rows: int, languages: bool) -> None:
    teacher = load_teacher(name, "es" if languages else "en")
    assert teacher
    teacher.prepare()
    with_tests = [path for path in DATA.glob("targeted/*.jsonl") if "topics" not in path.name]
    groups = [(post_figures, DATA.glob("labelled/*.csv")), (target_figures, with_tests)]
    groups.append((post_figures, DATA.glob("labelled-other/drug-reviews.csv")))
    for measure, paths in [(post_figures, DATA.glob("multilingual/*.csv"))] if languages else groups:
        figures = []
        for path in sorted(paths):
            figures.append(measure(teacher, path, rows))
            print(f"{path.stem:26}", *(f"{figure:6.1f}" for figure in figures[-1]), flush=True)
        print(f"{'mean':26}", *(f"{figure:6.1f}" for figure in np.nanmean(figures, axis=0)), "\n")

    tweets = pl.read_csv(DATA / "labelled/airline.csv")["text"].unique(maintain_order=True).head(rows)
    wall, cpu = time.perf_counter(), time.process_time()
    Teacher(teacher.model).read(tweets)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{len(tweets) / wall:.0f} tweets a second; {1000 * cpu / len(tweets):.1f} ms of CPU each")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="auto")
    parser.add_argument("--rows", type=int, default=1000, help="of each set, drawn at random")
    parser.add_argument("--languages", action="store_true", help="measure Arabic, Spanish and Italian instead")
    main(**vars(parser.parse_args()))
