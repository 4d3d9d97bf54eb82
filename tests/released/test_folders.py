"""`adapted` and `induced` were written by version 0.1.0, from synthetic posts. Never write them anew."""

from pathlib import Path

import networkx
import numpy as np
import polars as pl

from kg_sentiment import Lexicon, explain_term, make_report
from kg_sentiment.induce.space import WordSpace
from kg_sentiment.integrations.folders import folder_network
from kg_sentiment.tables import open_posts

HERE = Path(__file__).parent


def read(path):
    return pl.concat(open_posts(path, "text").chunks(1000))


def assert_same_scores(lexicon, path):
    stored = read(path)
    found = Lexicon.load(lexicon).score_table(stored["text"])
    assert found.equals(stored.select(found.columns).cast(found.schema))
    assert found["sentiment_label"].n_unique() == 3


def test_an_adapted_lexicon_scores_as_it_did():
    assert_same_scores(HERE / "adapted", HERE / "adapted" / "scores.csv")


def test_an_adapted_folder_keeps_its_reasons_its_baseline_and_its_network():
    folder = HERE / "adapted"
    change = pl.read_csv(folder / "changes.csv").filter(pl.col("rule") != "name").row(0, named=True)
    explained = explain_term(folder, change["term"])
    assert (explained.reason, len(explained.examples)) == (change["reason"], 3)

    report = make_report(folder, read(folder / "scores.csv")["text"])
    assert (report.drift.share, report.notes) == (0, [])

    network, stored = folder_network(folder), networkx.read_graphml(HERE / "adapted.graphml")
    assert dict(network.nodes(data="net_low")) == dict(stored.nodes(data="net_low"))
    assert networkx.utils.edges_equal(network.edges(data=True), stored.edges(data=True))


def test_an_induced_lexicon_and_its_word_space_open():
    assert_same_scores(HERE / "induced", HERE / "induced-scores.csv")
    space, stored = WordSpace.load(HERE / "induced"), (HERE / "induced" / "space.bin").read_bytes()
    rows = (term.encode() + b" " + vector.tobytes() for term, vector in zip(space.terms, space.vectors, strict=True))
    assert b"\n".join([b"%d %d" % np.shape(space.vectors), *rows, b""]) == stored
