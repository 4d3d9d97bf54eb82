"""Themes beside the reasons that people gave for complaints to airlines: python benchmarks/themes.py

KG_SENTIMENT_DATA names the data folder. The themes are found from the texts alone.
"""

import os
from pathlib import Path

import numpy as np
import polars as pl

from kg_sentiment import LexiconAdapter

TWEETS = Path(os.environ["KG_SENTIMENT_DATA"], "labelled-other", "airline-themes.csv")


def main() -> None:
    tweets = pl.read_csv(TWEETS, infer_schema=False).with_row_index("post", 1).cast({"post": pl.Int64})
    adapter = LexiconAdapter(teacher="none").fit(tweets["text"])
    mentions = adapter.mentions_.filter(pl.col("iri").str.starts_with("topic:")).cast({"post": pl.Int64})
    found = mentions.select("post", found=pl.col("iri").str.strip_prefix("topic:")).unique().join(tweets, "post")

    judged, figures = found.drop_nulls("theme"), []
    for reason in sorted(set(tweets["theme"]) - {None, "other"}):
        f1 = 200 * (pl.col("theme") == reason).sum() / (pl.len() + (tweets["theme"] == reason).sum())
        theme, figure = judged.group_by("found").agg(f1=f1).sort("f1").row(-1)
        figures.append(figure)
        print(f"{reason:30}{figure:6.1f}  {theme}")
    print(f"mean F1 {np.mean(figures):.1f}\n")

    def commonest(rows: pl.DataFrame, column: str) -> str:
        return "; ".join(rows[column].value_counts().sort("count", column, descending=[True, False])[column].head(2))

    complaints = found.filter(adapter.predict(found["text"]) == "negative")
    for (airline,), rows in tweets.filter(pl.col("theme") != "other").sort("airline").group_by("airline"):
        print(f"{airline:16}{commonest(rows, 'theme'):50}{commonest(complaints.filter(airline=airline), 'found')}")


if __name__ == "__main__":
    main()
