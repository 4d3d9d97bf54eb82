import json
import pickle
from importlib.util import find_spec

import numpy as np
import polars as pl
import pytest
import rdflib
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.servers import Oxigraph, Virtuoso, find_program
from kg_sentiment import counts
from kg_sentiment.cli import main
from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.graph import open_graph
from kg_sentiment.linking import Linker, statistics
from kg_sentiment.stream import Chunk, Stream, stream_texts
from kg_sentiment.text import in_chunks, tokenize
from tests.linking.helpers import EXAMPLES, example_graph, links
from tests.programs import require_present

MORE = """
dbr:Barack_Obama a dbo:Person ; rdfs:label "Barack Obama"@en ; dbo:birthPlace dbr:United_States .
dbr:Beyoncé a dbo:Person ; rdfs:label "Beyoncé"@en ; dbo:birthPlace dbr:Houston .
<http://dbpedia.org/resource/AT&T> a dbo:Company ; rdfs:label "AT&T"@en .
<http://dbpedia.org/resource/McDonald's> a dbo:Company ; rdfs:label "McDonald's"@en .
<http://dbpedia.org/resource/St._Louis> a dbo:City ; rdfs:label "St. Louis"@en .
dbr:No_Way a dbo:Film ; rdfs:label "No Way"@en .
dbr:Works a dbo:Person ; rdfs:label "Works"@en .
dbr:Portland rdfs:label "Portland"@en ; dbo:wikiPageDisambiguates ex:Portland_East, ex:Portland_West .
ex:Portland_East a dbo:City ; rdfs:label "Portland East"@en ; dbo:twinTown dbr:Boston .
ex:Portland_West a dbo:City ; rdfs:label "Portland West"@en ; dbo:twinTown dbr:Seattle .
"""


@pytest.fixture(scope="module")
def linker():
    return Linker(example_graph(MORE))


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("We met Barack Obama", [("Barack Obama", "Barack_Obama")]),
        ("we met barack obama", [("barack obama", "Barack_Obama")]),
        ("hi #BarackObama", [("#BarackObama", "Barack_Obama")]),
        ("hi #barackobama", [("#barackobama", "Barack_Obama")]),
        ("hi @Barack_Obama", [("@Barack_Obama", "Barack_Obama")]),
        ("off to NYC", [("NYC", "New_York_City")]),
        ("home with the flu", [("flu", "Influenza")]),
        ("at Denver International Airport", [("Denver International Airport", "Denver_International_Airport")]),
        ("lunch at McDonald’s in St. Louis", [("McDonald’s", "McDonald's"), ("St. Louis", "St._Louis")]),
        ("Best Buy opened a store", [("Best Buy", "Best_Buy")]),
        ("😀👩‍👩‍👧 I saw Chicago", [("Chicago", "Chicago")]),
        ("Cafe\u0301 with Beyonce\u0301 in Miami", [("Beyonce\u0301", "Beyoncé"), ("Miami", "Miami")]),
        ("&lt;3 &amp;amp; AT&amp;T in Boston", [("AT&amp;T", "AT&T"), ("Boston", "Boston")]),
        ("broken \ud83d text in Boston", [("Boston", "Boston")]),
        ("the best buy I ever made", []),
        ("no way this works", []),
        ("Love it. Help me! #love", []),
        ("Best\nBuy", []),
    ],
)
def test_mentions(linker, post, expected):
    assert links(linker, post) == expected


def test_a_full_name_elsewhere_lends_its_surname(linker):
    assert links(linker, "I heard Obama") == []
    assert links(linker, "I heard Obama", "We met Barack Obama") == [("Obama", "Barack_Obama")]


@pytest.mark.parametrize(("neighbour", "expected"), [("Boston", "Portland_East"), ("Seattle", "Portland_West")])
def test_the_graph_settles_namesakes_by_their_neighbours(linker, neighbour, expected):
    assert links(linker, f"We drove from Portland towards {neighbour}")[0] == ("Portland", expected)


def test_the_example_links_every_airline_and_city(graph, posts):
    found = Linker(graph, EXAMPLES / "targets.tsv").link(posts)
    for word in ("Bluejay", "Northwind", "Corvid", "Chicago", "Boston", "Miami", "Phoenix"):
        held = [mentions for post, mentions in zip(posts, found, strict=True) if word.lower() in post.lower()]
        assert held
        assert all(any(word in mention["iri"] for mention in mentions) for mentions in held), word


@pytest.mark.parametrize("size", [7, 100])
def test_chunks_and_pickling_change_nothing(graph, posts, size, monkeypatch):
    monkeypatch.setattr(counts, "_FEW_ROWS", 1000)
    linker, corpus = Linker(graph), tokenize(posts)
    whole = linker.link_corpus(stream_texts(posts), 2)
    backwards = Stream("posts", lambda: map(Chunk, reversed(list(in_chunks(posts, size)))))
    merged = pickle.loads(pickle.dumps(linker.link_corpus(backwards, 2)))
    assert merged.paths == whole.paths
    assert any(map(any, whole.paths.exact.values()))
    assert merged.entities == whole.entities
    assert merged.unlinked.equals(whole.unlinked)
    parts = [merged.mentions(tokenize(chunk)) for chunk in in_chunks(posts, size)]
    for column in ("starts", "entities", "confidences"):
        joined = np.concatenate([getattr(part, column) for part in parts])
        assert joined.tolist() == getattr(whole.mentions(corpus), column).tolist()


def test_a_rare_name_survives_the_limit_on_names(linker, posts, monkeypatch):
    monkeypatch.setattr(statistics, "MOST_NAMES", 20)
    assert links(linker, "We met Barack Obama", *posts) == [("Barack Obama", "Barack_Obama")]


PIECES = [
    "Boston",
    "New York City",
    "#NewYorkCity",
    "@Corvid",
    "flu",
    "of",
    "The",
    "I",
    "'s",
    "U.S.",
    "😀",
    "&amp;",
    "2",
]


@settings(max_examples=10)
@given(
    st.lists(
        st.none() | st.lists(st.sampled_from([*PIECES, *"   .,\n-"]) | st.text(max_size=3)).map("".join), max_size=5
    )
)
def test_mentions_lie_within_their_posts_and_never_overlap(linker, texts):
    for text, mentions in zip(texts, linker.link(texts), strict=True):
        edges = [edge for mention in mentions for edge in (mention["start"], mention["end"])]
        assert edges == sorted(edges)
        assert all(
            0 <= found["start"] < found["end"] <= len(text) and 0.3 <= found["confidence"] < 1 for found in mentions
        )


def test_a_higher_floor_drops_the_doubtful(graph, posts):
    confidences = [
        [m["confidence"] for post in Linker(graph, min_confidence=floor).link(posts) for m in post]
        for floor in (0.3, 0.9)
    ]
    assert min(confidences[0]) < 0.9 <= min(confidences[1])


@pytest.mark.parametrize(("server", "program"), [(Virtuoso, "virtuoso-t"), (Oxigraph, "oxigraph")])
def test_an_endpoint_gives_the_same_links_and_then_the_cache_does(graph, posts, tmp_path, server, program):
    require_present(find_program(program), program)
    rdflib.Graph().parse(EXAMPLES / "graph.ttl").serialize(tmp_path / "graph.nt", "nt", encoding="utf-8")
    (tmp_path / "server").mkdir()
    with server(tmp_path / "server", {"http://example.org/graph": [tmp_path / "graph.nt"]}) as running:
        url = running.url
        assert Linker(url).link(posts) == Linker(graph).link(posts)
    assert Linker(open_graph(url, offline=True)).link(posts) == Linker(graph).link(posts)


def test_ner_is_evidence(graph):
    require_present(find_spec("en_core_web_sm"), "spaCy's model")
    post = ["We flew to Chicago with her"]
    plain, helped = (Linker(graph, ner=model).link(post)[0][0]["confidence"] for model in (None, "en_core_web_sm"))
    assert helped > plain
    with pytest.raises(InputError, match="no model 'en_none'"):
        Linker(graph, ner="en_none")


@pytest.mark.parametrize("arguments", [{}, {"targets": ["a"], "min_confidence": 0}, {"targets": ["a"], "ner": "x"}])
def test_wrong_calls_are_refused(arguments):
    with pytest.raises(SettingError):
        Linker(None, **arguments).link(["a"])


def test_the_command_writes_a_line_a_post_and_names_to_paste(tmp_path):
    (tmp_path / "posts.csv").write_text("id,text\n1,😀 in Boston\n2,\n" + "3,hi @FlyHappy\n" * 3, "utf-8")
    out, unlinked = tmp_path / "links.jsonl", tmp_path / "unlinked.tsv"
    call = ["link", str(tmp_path / "posts.csv"), "--graph", str(EXAMPLES / "graph.ttl")]
    assert CliRunner().invoke(main, [*call, "--out", str(out), "--unlinked", str(unlinked)]).exit_code == 0
    first, *others = (json.loads(line)["mentions"] for line in out.read_text("utf-8").splitlines())
    assert [(found["start"], found["end"], found["types"]) for found in first] == [
        (5, 11, ["http://dbpedia.org/ontology/City"])
    ]
    assert others == [[]] * 4
    again = CliRunner().invoke(main, [*call, "--targets", str(unlinked)])
    assert json.loads(again.stdout.splitlines()[-1])["mentions"][0]["iri"] == "topic:@FlyHappy"
    refused = CliRunner().invoke(main, [*call, "--targets", str(unlinked), "--unlinked", str(unlinked)])
    assert (refused.exit_code, "overwritten" in refused.stderr) == (2, True)


def test_an_everyday_word_is_not_short_for_a_name_that_the_corpus_often_uses():
    posts = pl.read_csv(EXAMPLES / "posts.csv")["text"].to_list()
    links_by_post = zip(posts, Linker(example_graph()).link(posts), strict=True)
    written = {post[mention["start"] : mention["end"]] for post, mentions in links_by_post for mention in mentions}
    assert "Happy Skies" in written
    assert "happy" not in written
