"""Make kg_sentiment/linking/templates.txt: python recipes/label_templates.py INDEX

A template is a label with its first or last word left open, such as "{} F.C." or "John {}". It is worth the log
popularity of each entity that it finds for a word which posts use as a name, where that entity is one of the word's
best known. INDEX is the DBpedia slice's index, and KG_SENTIMENT_DATA names the data folder.
"""

import os
import sys
from pathlib import Path

import polars as pl

import kg_sentiment.linking
from kg_sentiment.graph import open_graph
from kg_sentiment.text import ENGLISH

TEMPLATES, BEST_KNOWN, LEAST_POPULARITY, NAME_SHARE = 400, 3, 8, 0.4


def main(index: str) -> None:
    lines = pl.read_csv(
        Path(os.environ["KG_SENTIMENT_DATA"], "dbpedia", "labels.nt.gz"),
        separator="\x01",
        quote_char=None,
        has_header=False,
    )
    labels = lines.select(pl.first().str.extract_groups(r'^<(?<iri>.+?)> <.+?> "(?<label>.+)"').struct.unnest())
    name_words = [word.title() for word in ENGLISH.words if (ENGLISH.capitalised_share(word) or 0) >= NAME_SHARE]
    label = pl.col("label")
    ends = ((r"^(\w+)[ ,]", r"^\w+"), (r" (\w+)$", r"\w+$"))
    rows = pl.concat(
        labels.select("iri", word=label.str.extract(word), template=label.str.replace(slot, "{}"))
        for word, slot in ends
    )
    rows = rows.filter(pl.col("word").is_in(name_words))
    popularity = open_graph(index).popularity(rows["iri"])
    rows = rows.with_columns(popularity=pl.col("iri").replace_strict(popularity)).filter(
        pl.col("popularity") >= LEAST_POPULARITY
    )
    best = rows.sort("popularity", "iri", descending=True).group_by("word").head(BEST_KNOWN)
    worth = best.group_by("template").agg(worth=pl.col("popularity").log().sum().round(6))
    templates = worth.sort("worth", "template", descending=True)["template"].head(TEMPLATES)
    templates = templates.filter(~templates.str.contains(r"^\{\} .+, "))  # nobody calls a county by its first word
    Path(kg_sentiment.linking.__file__).with_name("templates.txt").write_text("\n".join(templates) + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
