import numpy as np
import polars as pl
import pytest

from kg_sentiment.entities import (
    by_property,
    by_subtype,
    corpus_mentions,
    entity_table,
    read_mentions,
)
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import Linker
from kg_sentiment.stream import Chunk, Stream, stream_texts
from kg_sentiment.text import in_chunks, tokenize
from tests.linking.helpers import EXAMPLES, example_graph

SCORES = {"excellent": 3, "love": 3, "awful": -3, "fine": 0.5, "happy": 2, "best": 3, "great": 3, "cancer": -3}
LEXICON = Lexicon.from_scores(SCORES, threshold=0.1, neutral_band=1.0)
POSTS = pl.read_csv(EXAMPLES / "posts.csv")["text"].to_list()


@pytest.fixture(scope="module")
def graph():
    return example_graph()


def linked(linker, posts):
    corpus = tokenize(posts)
    table = linker.link_corpus(stream_texts(posts))
    return corpus, table, table.mentions(corpus)


def table_of(linker, posts, path_counts=None):
    corpus, links, _ = linked(linker, posts)
    return entity_table(read_mentions(links, LEXICON, LEXICON.read(corpus)), links.entities, path_counts)


@pytest.mark.parametrize("rule", ["sum", "strongest"])
@pytest.mark.parametrize(
    ("post", "classes"),
    [
        ("Ann was excellent, Bob was awful", [1, -1]),
        ("Ann was excellent but Bob was awful", [1, -1]),
        ("Ann was not excellent and Bob was excellent", [-1, 1]),
        ("Ann and Bob were excellent, Cy was awful", [1, 1, -1]),
        ("I love Ann, Bob and Cy", [1, 1, 1]),
        ("I love Ann and Bob, Cy is awful", [1, 1, -1]),
        ("Excellent, Ann. Awful, Bob.", [1, -1]),
        ("Ann spoke. Bob spoke, and it was awful", [0, -1]),
        ("Ann was fine, Bob was awful", [0, -1]),
        ("Ann spoke. It was awful", [-1]),
        ("Ann, Bob", [0, 0]),
    ],
)
def test_a_post_is_divided_by_clause(post, classes, rule):
    lexicon = LEXICON.with_settings(decision_rule=rule)
    if rule == "strongest" and " not " in post:
        lexicon = lexicon.with_settings(negated_positive=-1.0)
    corpus, links, _ = linked(Linker(None, ["Ann", "Bob", "Cy"]), ["Cy is awful", None, post, "Ann"])
    scored = read_mentions(links, lexicon, lexicon.read(corpus)).filter(post=3).unique("entity").sort("start")
    assert scored["side"].to_list() == classes


def test_a_clause_scores_as_it_would_alone():
    corpus, links, _ = linked(Linker(None, ["Ann", "Bob"]), ["Ann was very excellent but Bob was awful"])
    scored = read_mentions(links, LEXICON, LEXICON.read(corpus))
    assert scored["sentiment_score"].to_list() == LEXICON.score(["very excellent", "awful"]).tolist()


@pytest.mark.parametrize(("other", "net"), [("Denver", -1), ("Bluejay Airways", 0)])
def test_an_addressee_answers_for_all_but_its_rivals(graph, other, net):
    rows = table_of(Linker(graph), [f"@CorvidAir hello. The desk of {other} was awful"])
    assert dict(rows.select("label", "net_sentiment").iter_rows()) == {"Corvid Air": net, other: -1}


def test_a_name_is_no_opinion_of_itself_but_a_disease_is(graph):
    rows = table_of(Linker(graph), ["We fly Happy Skies", "it is cancer"])
    assert dict(rows.select("label", "net_sentiment").iter_rows()) == {"Happy Skies": 0, "Cancer": -1}


def test_the_ways_to_write_an_entity_are_one_row(graph):
    posts = ["I love Corvid Air, Corvid Air!", "Corvid is awful", "#corvidair is awful", "we fly @CorvidAir"]
    (row,) = table_of(Linker(graph), posts).to_dicts()
    assert row["names"] == "Corvid Air; #corvidair; @CorvidAir; Corvid"
    assert [row[name] for name in ("subtypes", "posts", "positive", "neutral", "negative")] == ["Airline", 4, 1, 1, 2]
    assert row["net_low"] < row["net_sentiment"] == -0.25 < row["net_high"]
    assert row["mean_score"] == pytest.approx(LEXICON.score(posts).mean(), abs=1e-4)


@pytest.mark.parametrize("posts_each", [3, 30])
def test_the_interval_covers_the_truth(posts_each):
    rng, names = np.random.default_rng(0), [f"x{number}" for number in range(400)]
    words = ["excellent", "here", "awful"]
    drawn = ((name, *draw) for name in names for draw in enumerate(rng.choice(words, posts_each, p=[0.5, 0.3, 0.2])))
    rows = table_of(Linker(None, names), [f"{name} {word} {number}" for name, number, word in drawn])
    assert ((rows["net_low"] <= 0.3) & (rows["net_high"] >= 0.3)).mean() >= 0.93
    assert (rows["net_high"] - rows["net_low"]).mean() < 3.2 / posts_each**0.5


def test_a_rare_entity_borrows_from_its_subtype_and_along_paths(graph):
    posts = ["news of Ebola", "news of Denver", "news of Corvid Air"] + ["awful flu", "I love Boston"] * 30

    def smoothed(path_counts=None):
        return dict(table_of(Linker(graph), posts, path_counts).select("label", "net_smoothed").iter_rows())

    alone = smoothed()
    assert alone["Ebola"] < -0.2 < alone["Corvid Air"] < 0.2 < alone["Denver"]
    assert alone["Boston"] > 0.85
    pair = ("http://example.org/resource/Corvid_Air", "http://dbpedia.org/resource/Boston")
    assert smoothed({pair: (1, 0, 0)})["Corvid Air"] > smoothed({pair: (0, 1, 0)})["Corvid Air"] > alone["Corvid Air"]


def test_roll_ups_add_their_entities(graph):
    rows = table_of(Linker(graph), POSTS)
    airlines = rows.filter(pl.col("subtypes") == "Airline")
    (rolled,) = by_subtype(rows).filter(pl.col("subtype") == "Airline").to_dicts()
    assert (rolled["entities"], rolled["negative"]) == (4, airlines["negative"].sum())
    alliances = by_property(rows, graph, "dbo:alliance").sort("value")
    assert alliances["value"].to_list() == ["Compass Alliance", "Meridian Alliance"]
    assert alliances["posts"].sum() == airlines["posts"].sum()
    assert alliances["net_sentiment"][0] > 0 > alliances["net_sentiment"][1]


def test_the_interval_covers_the_truth_when_posts_are_repeated():
    rng, names, posts = np.random.default_rng(0), [f"x{number}" for number in range(300)], []
    for name in names:
        for number, word in enumerate(rng.choice(["excellent", "here", "awful"], 20, p=[0.5, 0.3, 0.2])):
            posts += [f"RT @u{copy} {name} {word} {number}" for copy in range(20 if number == 0 else 1)]
    rows = table_of(Linker(None, names), posts).filter(pl.col("iri").str.starts_with("topic:"))
    assert rows["posts", "distinct_posts"].unique().rows() == [(39, 20)]
    assert ((rows["net_low"] <= 0.3) & (rows["net_high"] >= 0.3)).mean() >= 0.93


def test_chunks_change_nothing(graph):
    _, table, _ = linked(Linker(graph), POSTS)
    merged = corpus_mentions(Stream("posts", lambda: map(Chunk, in_chunks(POSTS, 37))), table, LEXICON)
    assert entity_table(merged, table.entities).equals(table_of(Linker(graph), POSTS))


@pytest.mark.parametrize("posts", [[], [None, "nothing here"]])
def test_no_mentions_give_empty_tables(graph, posts):
    rows = table_of(Linker(graph), posts)
    assert rows.schema == table_of(Linker(graph), POSTS[:5]).schema
    assert len(rows) == len(by_subtype(rows)) == len(by_property(rows, graph, "dbo:alliance")) == 0
