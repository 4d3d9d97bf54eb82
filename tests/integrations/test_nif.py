from pathlib import Path
from urllib.parse import unquote

import polars as pl
import pytest
from pyoxigraph import NamedNode, Store

from kg_sentiment.integrations.nif import ITSRDF, NIF
from kg_sentiment.tables import read_table
from tests.report.runs import EXAMPLES, GRAPH, POSTS, run

AWKWARD = [None, '=😍 "Corvid Air" \\ is\r\ngreat &amp; <b>', "", "Seattle", "@FlyHappy on hold"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("nif")
    pl.DataFrame({"text": [*AWKWARD, *pl.read_csv(POSTS)["text"][:200]]}).write_parquet(home / "posts.parquet")
    options = ("--graph", GRAPH, "--targets", EXAMPLES / "targets.tsv", "--roll-up", "dbo:alliance")
    run("adapt", home / "posts.parquet", "--lexicon", "afinn", "--method", "none", *options, "--out", home / "out")
    run("export", home / "out", "--format", "nif", "--out", home / "posts.ttl")
    return home / "out"


def store_of(*paths):
    store = Store()
    for path in paths:
        store.load(path=path)
    return store


def answer(store, name):
    return [[cell.value for cell in row] for row in store.query((EXAMPLES.parent / "queries" / name).read_text())]


def values(store, predicate):
    return [quad.object.value for quad in store.quads_for_pattern(None, NamedNode(str(predicate)), None)]


def test_the_shipped_queries_give_the_figures_of_the_tables(folder):
    alone, beside = store_of(folder.parent / "posts.ttl"), store_of(folder.parent / "posts.ttl", GRAPH)
    expected = sorted(pl.read_csv(folder / "entities.csv")["iri", "posts", "positive", "neutral", "negative"].rows())
    for store in (alone, beside):
        rows = answer(store, "sentiment_by_entity.rq")
        assert sorted((unquote(iri), *map(int, counts)) for iri, *counts in rows) == expected
    rows = [(iri, int(n), int(posts), float(net)) for iri, n, posts, net in answer(beside, "sentiment_by_alliance.rq")]
    table = pl.read_csv(folder / "roll_up.csv")["value_iri", "entities", "posts", "net_sentiment"]
    assert [(*row[:3], round(row[3], 4)) for row in rows] == table.rows()
    assert [float(score) < 0 for _, score, _ in answer(alone, "harshest_posts.rq")] == [True] * 10


def test_each_linked_mention_has_one_reference_and_its_place_in_the_text(folder):
    store, mentions = store_of(folder.parent / "posts.ttl"), read_table(folder / "mentions.csv", ["iri"]).frame
    assert sorted(values(store, ITSRDF.taIdentRef)) == sorted(iri for iri in mentions["iri"] if iri.startswith("http"))
    assert set(filter(None, AWKWARD)) < set(values(store, NIF.isString))
    spans = store.query(
        f"PREFIX : <{NIF}> SELECT ?text ?start ?end ?name "
        "{ ?m :anchorOf ?name; :beginIndex ?start; :endIndex ?end; :referenceContext/:isString ?text }"
    )
    fits = [text.value[int(start.value) : int(end.value)] == name.value for text, start, end, name in spans]
    assert fits == [True] * len(mentions)


def test_link_writes_the_same_references_to_an_rdf_file(folder, tmp_path):
    options = ("--graph", GRAPH, "--targets", EXAMPLES / "targets.tsv")
    run("link", folder.parent / "posts.parquet", *options, "--out", tmp_path / "links.nt")
    linked, exported = (
        {quad for quad in store_of(path) if quad.predicate.value == str(ITSRDF.taIdentRef)}
        for path in (tmp_path / "links.nt", folder.parent / "posts.ttl")
    )
    assert linked == exported != set()


def test_sorted_scores_are_refused(folder, tmp_path):
    for name in ("run.json", "mentions.csv", "entities.csv"):
        Path(tmp_path, name).write_bytes((folder / name).read_bytes())
    pl.read_csv(folder / "scores.csv", infer_schema=False).sort("text").write_csv(tmp_path / "scores.csv")
    assert "does not fit" in run("export", tmp_path, "--format", "nif", "--out", tmp_path / "a.ttl", status=1).stderr
    assert not (tmp_path / "a.ttl").exists()
