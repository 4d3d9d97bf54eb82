from collections import Counter
from itertools import combinations

import networkx
import numpy as np
import polars as pl
import pytest
import rdflib
from click.testing import CliRunner
from sklearn.metrics import f1_score, roc_auc_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from kg_sentiment import LexiconAdapter
from kg_sentiment.cli import main
from kg_sentiment.cli.commands.export import FORMATS
from kg_sentiment.integrations.network import entity_network, write_graphml
from kg_sentiment.lexicon.formats.export import EXPORT_FORMATS

BLUEJAY, SEATTLE = "http://example.org/resource/Bluejay_Airways", "http://dbpedia.org/resource/Seattle"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def folder(examples, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    run("adapt", examples / "posts.csv", "--lexicon", "afinn", "--graph", examples / "graph.ttl", "--out", out)
    return out


def test_the_command_offers_every_format():
    assert (*EXPORT_FORMATS, "graphml", "nif") == FORMATS


def test_an_export_says_what_was_left_out(folder, tmp_path):
    result = run("export", folder, "--format", "VADER", "--out", tmp_path / "vader.txt")
    analyzer = SentimentIntensityAnalyzer(str(tmp_path / "vader.txt"))
    assert f"Wrote {len(analyzer.lexicon):,} terms" in result.stderr
    assert "negator" in result.stderr
    assert analyzer.polarity_scores("not good")["compound"] < 0


def test_rdf_is_told_by_its_extension_and_ties_names_to_entities(folder, tmp_path):
    run("export", folder, "--out", tmp_path / "lexicon.nt")
    assert rdflib.URIRef(BLUEJAY) in set(rdflib.Graph().parse(tmp_path / "lexicon.nt").objects())


def test_graphml_holds_the_entities_their_shared_posts_and_their_relations(folder, examples, posts, tmp_path):
    run("export", folder, "--out", tmp_path / "bare.graphml")
    run("export", folder, "--out", tmp_path / "full.graphml", "--graph", examples / "graph.ttl")
    bare, full = (networkx.read_graphml(tmp_path / f"{name}.graphml") for name in ("bare", "full"))
    entities = pl.read_csv(folder / "entities.csv")
    assert dict(bare.nodes(data="net_sentiment")) == dict(entities["iri", "net_sentiment"].rows())

    mentions = pl.read_csv(folder / "mentions.csv").join(entities, "iri", "semi")
    linked = mentions.group_by("post").agg(pl.col("iri").unique())["iri"]
    shared = Counter(frozenset(pair) for iris in linked for pair in combinations(iris, 2))
    estimated, *exact = (
        Counter({frozenset(ends): n for *ends, n in one.edges(data="weight")})
        for one in (entity_network(entities, posts["text"]), bare, full)
    )
    assert exact == [shared, shared]
    linked = entities.filter("in_graph")["iri"].to_list()
    estimated, shared = (Counter({p: n for p, n in one.items() if p <= set(linked)}) for one in (estimated, shared))
    assert (estimated & shared).total() > 0.9 * (estimated | shared).total()
    assert list(bare.edges[BLUEJAY, SEATTLE]) == ["weight"]
    assert full.edges[BLUEJAY, SEATTLE]["relations"] == "Bluejay Airways dbo:headquarter Seattle"
    assert full.edges[BLUEJAY, SEATTLE]["paths_1"] == 1


def test_a_topic_keeps_its_edges_beside_a_graph(examples, posts):
    entities = LexiconAdapter("afinn", graph=examples / "graph.ttl", targets=["gate"]).fit(posts["text"]).entities_
    assert entity_network(entities, posts["text"], examples / "graph.ttl").degree["topic:gate"] > 0


def test_names_stay_text_in_graphml(tmp_path):
    texts, label = ["Acme and Zenith are great"], "<b>A&b\x08</b>"
    entities = LexiconAdapter("afinn", targets=["Acme", "Zenith"]).fit(texts).entities_
    write_graphml(entity_network(entities.with_columns(label=pl.lit(label)), texts), tmp_path / "a.graphml")
    network = networkx.read_graphml(tmp_path / "a.graphml")
    assert {name for _, name in network.nodes(data="label")} == {"<b>A&b\ufffd</b>"}
    assert network.size("weight") == 1


def test_a_run_that_found_no_entities_gives_an_empty_network(examples, tmp_path):
    (tmp_path / "posts.txt").write_text("so very good\nso very bad\n")
    run("adapt", tmp_path / "posts.txt", "--lexicon", "afinn", "--graph", examples / "graph.ttl", "--out", tmp_path)
    run("export", tmp_path, "--out", tmp_path / "a.graphml", "--graph", examples / "graph.ttl")
    assert len(networkx.read_graphml(tmp_path / "a.graphml")) == 0


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["afinn", "--out", "a.txt"], 2, "Give --format"),
        (["afinn", "--out", "a.graphml"], 1, "holds no run.json"),
        (["afinn", "--out", "a.ttl", "--graph", "g.ttl"], 2, "GraphML only"),
        (["missing", "--out", "a.ttl"], 1, "no lexicon at missing"),
    ],
)
def test_a_wrong_call_names_its_cure_and_writes_nothing(arguments, status, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("export", *arguments)
    assert (result.exit_code, message in result.stderr, list(tmp_path.iterdir())) == (status, True, [])


def test_an_export_does_not_overwrite_its_source(folder):
    before = (folder / "lexicon.tsv").read_bytes()
    assert run("export", folder, "--format", "afinn", "--out", folder / "lexicon.tsv").exit_code == 2
    assert (folder / "lexicon.tsv").read_bytes() == before


@pytest.mark.real_data
def test_vader_scores_the_airline_posts_better_with_our_export(real_data, tmp_path):
    table = pl.read_csv(real_data / "labelled" / "airline.csv")
    LexiconAdapter(teacher="none").fit(table["text"]).lexicon_.save(tmp_path / "lexicon.tsv")
    run("export", tmp_path, "--format", "vader", "--out", tmp_path / "vader.txt")
    polar = table.filter(pl.col("label") != "neutral")
    is_positive = polar["label"] == "positive"

    def figures(analyzer):
        scores = np.array([analyzer.polarity_scores(text)["compound"] for text in polar["text"]])
        return np.array([f1_score(is_positive, scores > 0, average="macro"), roc_auc_score(is_positive, scores)])

    ours = SentimentIntensityAnalyzer(str(tmp_path / "vader.txt"))
    assert (figures(ours) > figures(SentimentIntensityAnalyzer()) + 0.02).all()
    assert ours.polarity_scores("not good")["compound"] <= -0.05
