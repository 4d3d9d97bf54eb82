"""Sentiment by entity against people's labels, beside VADER: python benchmarks/entities.py INDEX

INDEX is the index of the DBpedia slice, and KG_SENTIMENT_DATA names the data folder.
"""

import os
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from kg_sentiment import LexiconAdapter, open_graph
from kg_sentiment.entities import corpus_mentions, entity_table, mention_table
from kg_sentiment.graph import Graph
from kg_sentiment.linking import Linker
from kg_sentiment.stream import stream_texts

DATA = Path(os.environ["KG_SENTIMENT_DATA"])
RESOURCE = "http://dbpedia.org/resource/"
AIRLINES = {
    "@VirginAmerica": "Virgin_America",
    "@JetBlue": "JetBlue",
    "@SouthwestAir": "Southwest_Airlines",
    "@united": "United_Airlines",
    "@AmericanAir": "American_Airlines",
    "@USAirways": "US_Airways",
}
SIGNS = {"positive": 1, "negative": -1}
FIGURES = ("net_sentiment", "mean_score", "relative_score")
VADER_BAND = 0.05


def labelled(name: str) -> pl.DataFrame:
    """A set's posts, with the sign of their label and VADER's score and class."""
    posts, vader = pl.read_csv(DATA / "labelled" / f"{name}.csv", infer_schema=False), SentimentIntensityAnalyzer()
    scores = pl.Series([vader.polarity_scores(text)["compound"] for text in posts["text"]])
    classes = scores.sign() * (scores.abs() >= VADER_BAND)
    return posts.with_columns(
        people=pl.col("label").replace_strict(SIGNS, default=0), vader=scores, vader_class=classes
    )


def print_ranking(name: str, graph: Graph, names: dict[str, str], is_pinned: bool) -> None:
    """Net sentiment by entity. For the labels and VADER, an entity's posts are those that hold its name."""
    posts, iris = labelled(name), {written: RESOURCE + title for written, title in names.items()}
    adapter = LexiconAdapter(graph=graph, targets=iris if is_pinned else None).fit(posts["text"])
    ours = dict(zip(adapter.entities_["iri"], adapter.entities_["net_sentiment"], strict=True))
    print(f"\n{name:18} people   ours  VADER")
    rows = []
    for written, iri in iris.items():
        own = posts.filter(pl.col("text").str.contains(f"(?i){written}"))
        rows.append((own["people"].mean(), ours[iri], own["vader_class"].mean()))
        print(f"  {written:16}" + "".join(f"{100 * net:7.0f}" for net in rows[-1]))
    swaps = [sum((a[0] - b[0]) * (a[side] - b[side]) < 0 for a, b in combinations(rows, 2)) for side in (1, 2)]
    print(f"  {'pairs out of order':23}{swaps[0]:7}{swaps[1]:7}")
    if is_pinned:
        first, *others = names
        texts = posts["text"].filter(posts["text"].str.contains(first))
        scores = np.asarray(adapter.decision_function(texts))
        changed = sum(
            (adapter.decision_function(texts.str.replace_all(first, other)) != scores).sum() for other in others
        )
        print(f"  scores changed by swapping {first} for another handle: {changed} of {len(texts) * len(others):,}")


def print_polarity(graph: Graph) -> None:
    """Each annotated entity of STS-Gold against its majority polar label, on the same posts for both systems."""
    posts = labelled("sts-gold")
    gold = pl.read_csv(DATA / "labelled-other" / "sts_gold_entity_aggregated.csv", separator=";")
    linker = Linker(graph, {name: f"topic:{name}" for name in gold["entity"]})
    adapter = LexiconAdapter(linker=linker).fit(posts["text"])
    table = {row["iri"]: row for row in pl.DataFrame(adapter.entities_).to_dicts()}
    found = [{mention["iri"] for mention in mentions} for mentions in linker.link(posts["text"])]
    vader_average = np.average(posts["vader"], weights=list(map(len, found)))
    rows = []
    for name, positive, negative in gold.select("entity", "#positive", "#negative").iter_rows():
        if positive != negative and (row := table.get(f"topic:{name}")):
            vader = posts["vader"].filter(pl.Series([row["iri"] in iris for iris in found])).mean()
            rows.append((positive > negative, *(row[column] for column in FIGURES), vader, vader - vader_average))
    truth, *columns = np.array(rows).T
    polar = (gold["#positive"] != gold["#negative"]).sum()
    print(f"\nsts-gold, {len(rows)} of {polar} entities   balanced accuracy    AUC")
    for title, column in zip((*FIGURES, "VADER, mean", "VADER, relative"), columns, strict=True):
        accuracy, area = balanced_accuracy_score(truth, column > 0), roc_auc_score(truth, column)
        print(f"  {title:38}{100 * accuracy:7.1f}{100 * area:7.1f}")


def print_smoothing(graph: Graph) -> None:
    """How well an entity's figure from a few posts foretells people's labels of its other posts."""
    posts = labelled("semeval2013")
    lexicon, linker = LexiconAdapter(graph=graph).fit(posts["text"]).lexicon_, Linker(graph)
    stream = stream_texts(posts["text"])
    links = linker.link_corpus(stream, max_length=3)
    mentions = corpus_mentions(stream, links, lexicon).unique(["post", "entity"])
    seen, later = (mentions.filter(pl.col("post") % 2 == parity) for parity in (1, 0))
    labels = mention_table(later, links.entities).with_columns(people=posts["people"].gather(later["post"] - 1))
    labels = labels.group_by("iri").agg(pl.mean("people"))

    untyped = [entity._replace(subtypes=()) for entity in links.entities]
    print("\nsemeval2013, entities with 1 to 3 posts in one half: squared error on the other half's labels")
    for title, column, entities, counts in (
        ("raw", "net_sentiment", untyped, None),
        ("borrowing from all", "net_smoothed", untyped, None),
        ("and from subtypes", "net_smoothed", links.entities, None),
        ("and along paths", "net_smoothed", links.entities, links.paths.exact),
    ):
        rows = entity_table(seen, entities, counts).filter(pl.col("posts") <= 3).join(labels, "iri")
        print(f"  {title:20}{((rows[column] - rows['people']) ** 2).mean():7.3f}")


if __name__ == "__main__":
    with open_graph(sys.argv[1]) as slice_graph:
        print_ranking("airline", slice_graph, AIRLINES, is_pinned=True)
        print_ranking("omd", slice_graph, {"Obama": "Barack_Obama", "McCain": "John_McCain"}, is_pinned=False)
        print_polarity(slice_graph)
        print_smoothing(slice_graph)
