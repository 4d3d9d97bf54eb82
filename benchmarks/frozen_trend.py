"""Does a frozen lexicon show a change in mood, and does it notice a change of topic? python benchmarks/frozen_trend.py

The airline tweets are split into early and late days, and the lexicon is adapted on the early ones. KG_SENTIMENT_DATA
names the data folder.
"""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from kg_sentiment import Lexicon, LexiconAdapter
from kg_sentiment.cli import main as command
from kg_sentiment.report import make_report

LABELLED = Path(os.environ["KG_SENTIMENT_DATA"]) / "labelled"
TWITTER_EPOCH = 1288834974657  # a tweet's id holds the milliseconds since then, above its lowest 22 bits
SIGNS = {"positive": 1, "neutral": 0, "negative": -1}


def signs(labels: Iterable[str]) -> np.ndarray:
    return np.array([SIGNS[label] for label in labels])


def main(scratch: Path) -> None:
    tweets = pl.read_csv(LABELLED / "airline.csv").sort("id")
    tweets = tweets.with_columns(day=pl.from_epoch(pl.col("id") // 2**22 + TWITTER_EPOCH, "ms").dt.date())
    days = tweets["day"].unique().sort()
    is_late = (tweets["day"] > days[(len(days) - 1) // 2]).to_numpy()
    texts, early, late = tweets["text"], tweets.filter(~is_late), tweets.filter(is_late)
    early.write_csv(scratch / "early.csv")
    command(["-q", "adapt", str(scratch / "early.csv"), "--out", str(scratch / "early")], standalone_mode=False)

    frozen = signs(Lexicon.load(scratch / "early").predict(texts))
    again = signs(LexiconAdapter().fit(late["text"]).predict(texts))
    vader = SentimentIntensityAnalyzer()
    compounds = np.array([vader.polarity_scores(text)["compound"] for text in texts])
    readers = {
        "People's labels": signs(tweets["label"]),
        "Frozen on the early days": frozen,
        "Adapted again on the late days": np.where(is_late, again, frozen),
        "VADER": np.sign(compounds) * (abs(compounds) >= 0.05),
    }
    daily = tweets.select("day", **readers).group_by("day").mean()
    print(f"Net sentiment of {len(early):,} tweets up to {early['day'].max()}, and of {len(late):,} after it")
    print(f"{'':32}{'early':>7}{'late':>7}{'change':>8}   correlation with people over {len(days)} days")
    for name, found in readers.items():
        before, after = 100 * found[~is_late].mean(), 100 * found[is_late].mean()
        correlation = np.corrcoef(daily[name], daily["People's labels"])[0, 1]
        print(f"{name:32}{before:+7.1f}{after:+7.1f}{after - before:+8.1f}   {correlation:.2f}")

    print("\nDrift from the early days")
    others = {path.stem: pl.read_csv(path, columns=["text"])["text"] for path in sorted(LABELLED.glob("*.csv"))}
    for name, posts in (others | {"airline": late["text"]}).items():
        drift = make_report(scratch / "early", posts).drift
        assert drift is not None
        print(f"{name:32}{drift.share:7.1%}   {'adapt again' if drift.is_large else 'quiet'}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
