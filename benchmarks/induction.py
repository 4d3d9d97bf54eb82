"""How fast induction is beside gensim's skip-gram, and how good its lexicons are as they stand.

    python benchmarks/induction.py

Skip-gram is timed on every tenth post, with the whole corpus's vocabulary, and its time multiplied by ten.
"""

import logging
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import Word2Vec
from sklearn.metrics import f1_score, roc_auc_score

from kg_sentiment import Lexicon
from kg_sentiment.induce.estimator import LexiconInducer
from kg_sentiment.induce.labels import TooFewLabelsError
from kg_sentiment.induce.polarity import PolarityLexicon
from kg_sentiment.stream import read_posts
from kg_sentiment.text import tokenize

DATA = Path(os.environ["KG_SENTIMENT_DATA"])
SAMPLE_STEP = 10


def files(language: str) -> list[Path]:
    return sorted(DATA.glob(f"unlabelled/{language}-*"))


def posts(language: str) -> list[str | None]:
    return list(read_posts(files(language))[0])


def quality(lexicon: Lexicon, rows: pl.DataFrame) -> np.ndarray:
    """AUC and macro-F1 on the polar rows, and macro-F1 on all three classes where there are three."""
    truth = rows["label"].replace("objective", "neutral").to_numpy()
    is_polar = np.isin(truth, ("positive", "negative"))
    scores, is_positive = lexicon.score(rows["text"].to_list())[is_polar], truth[is_polar] == "positive"
    three = np.nan if is_polar.all() else f1_score(truth, lexicon.predict(rows["text"].to_list()), average="macro")
    return 100 * np.array(
        (roc_auc_score(is_positive, scores), f1_score(is_positive, scores > 0, average="macro"), three)
    )


def show(title: str, lexicons: dict[str, Lexicon], *sets: pl.DataFrame) -> None:
    print(f"\n{title:52}{'AUC':>6}{'F1':>6}{'F1 of 3':>9}")
    for name, lexicon in lexicons.items():
        auc, two, three = np.nanmean([quality(lexicon, rows) for rows in sets], axis=0)
        print(f"  {name:50}{auc:6.1f}{two:6.1f}{three:9.1f}")


def test_rows(name: str) -> pl.DataFrame:
    return pl.read_csv(DATA / "labelled-other" / name, infer_schema=False).filter(split="test")


def skipgram_seconds() -> tuple[float, float]:
    corpus = tokenize(posts("en"))
    sentences = [corpus.terms(post) for post in range(len(corpus))]
    model = Word2Vec(vector_size=250, window=5, sg=1, negative=10, min_count=5, workers=os.cpu_count())
    model.build_vocab(sentences)
    sample = sentences[::SAMPLE_STEP]
    wall, cpu = time.perf_counter(), time.process_time()
    model.train(sample, total_examples=len(sample), epochs=5)
    return SAMPLE_STEP * (time.perf_counter() - wall), SAMPLE_STEP * (time.process_time() - cpu)


def english(out: str) -> None:
    Lexicon.load("vader").score(["compiled before the clock starts"])
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "kg_sentiment", "-q", "induce", *files("en"), "--out", out], check=True)
    wall, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu, gigabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    peer_wall, peer_cpu = skipgram_seconds()
    print(f"The whole induce command, LSA  {wall:6.1f} s, {cpu:6.1f} s of CPU, {gigabytes:.2f} GB")
    print(f"gensim's skip-gram, 5 epochs   {peer_wall:6.1f} s, {peer_cpu:6.1f} s of CPU")
    print(f"Ours is quicker by             {peer_wall / wall:6.1f}×,  {peer_cpu / cpu:6.1f}×\n")
    polarity, lexicon = PolarityLexicon.load(out), Lexicon.load(out)
    for word in ("good", "bad", "pain", "article"):
        print(
            f"{word:8}", *(f"{name} {share:.2f} " for name, share in polarity[word].items()), f"score {lexicon[word]}"
        )
    sets = [pl.read_csv(path, infer_schema=False) for path in sorted(DATA.glob("labelled/*.csv"))]
    peers = {"the paper's shares, positive minus negative": Lexicon.load(Path(out, "dpl.tsv"))}
    peers["VADER's entries"] = Lexicon.load("vader")
    show(f"English, mean of {len(sets)} sets", {"induced": lexicon, **peers}, *sets)


def arabic() -> None:
    lexicons = {"induced": LexiconInducer(language="ar").fit(posts("ar")).lexicon_}
    lexicons["NileULex, made by hand"] = Lexicon.load(DATA / "lexicons/nileulex")
    for balance in ("balanced", "unbalanced"):
        show(f"Arabic, ASTD's {balance} test rows", lexicons, test_rows(f"ar-astd-{balance}.csv"))
    rest = pl.read_csv(DATA / "labelled-other/ar-astd-unbalanced.csv", infer_schema=False).filter(
        pl.col("split") != "test"
    )
    show("Arabic, ASTD's other rows", lexicons, rest.join(test_rows("ar-astd-balanced.csv"), on="text", how="anti"))


def italian() -> None:
    texts, sentix = posts("it"), Lexicon.load(DATA / "lexicons/sentix")
    try:
        LexiconInducer(language="it").fit(texts)
    except TooFewLabelsError as refusal:
        print(f"\nItalian, from markers: {refusal}")
    seeded = LexiconInducer(language="it", seed_lexicon=sentix).fit(texts).lexicon_
    lexicons = {"induced, with Sentix as seeds": seeded, "Sentix": sentix}
    show("Italian, Sentipolc's test rows", lexicons, test_rows("it-sentipolc2016.csv"))


if __name__ == "__main__":
    logging.getLogger("kg_sentiment").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        english(folder)
    arabic()
    italian()
