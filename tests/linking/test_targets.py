import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg_sentiment.errors import InputError
from kg_sentiment.linking import Linker
from kg_sentiment.stream import stream_texts
from kg_sentiment.text import tokenize
from tests.linking.helpers import links


@pytest.mark.parametrize(
    ("targets", "post", "expected"),
    [
        ({"@hs": "http://example.org/resource/Happy_Skies"}, "hi @HS", [("@HS", "Happy_Skies")]),
        ({"@hs": "Happy Skies"}, "hi @hs", [("@hs", "Happy_Skies")]),
        (
            {"big apple": "dbr:NYC"},
            "the Big Apple #bigapple",
            [("Big Apple", "New_York_City"), ("#bigapple", "New_York_City")],
        ),
        ({"Boston": "-"}, "from Boston to Miami", [("Miami", "Miami")]),
        ({"boston butt": "-"}, "a Boston butt in Boston", [("Boston", "Boston")]),
        ({"Boston": "dbr:Miami"}, "in Boston", [("Boston", "Miami")]),
        ({"On hold": "Queue"}, "still on hold", [("on hold", "topic:Queue")]),
        ({"on hold": "Help"}, "still on hold", [("on hold", "topic:Help")]),
        ({"beans": "topic:Boston"}, "beans", [("beans", "topic:Boston")]),
        ({"Best Buy": "dbr:Best_Buy"}, "the best buy at Best Buy", [("Best Buy", "Best_Buy")]),
        (["nyc", "lost_bag"], "a lost bag in NYC", [("lost bag", "topic:lost_bag"), ("NYC", "New_York_City")]),
        (
            {"denver": "dbr:Miami"},
            "at Denver International Airport",
            [("Denver International Airport", "Denver_International_Airport")],
        ),
    ],
)
def test_targets(graph, targets, post, expected):
    assert links(Linker(graph, targets), post) == expected


@pytest.mark.parametrize(
    ("targets", "post", "expected"),
    [
        ({"delay*": "Late"}, "Delayed, delay #delays relay", ["Delayed", "delay", "#delays"]),
        (
            {"lost bag*": "Bags", "cancel* flight": "Bags"},
            "lost bags, lost. bag cancelled flight",
            ["lost bags", "cancelled flight"],
        ),
        ({"bos*": "Chief"}, "my boss in Boston", ["boss", "Boston"]),
        ({"bos*": "-"}, "from Boston to Miami", ["Miami"]),
        ({"f**k": "Oaths"}, "f**k this fork", ["f**k"]),
    ],
)
def test_stems(graph, targets, post, expected):
    found = links(Linker(graph, targets), post)
    assert [text for text, _ in found] == expected
    assert dict(found).get("Boston", "Boston") == "Boston"


def test_the_case_of_a_topics_name_makes_no_difference():
    targets = {"lost bag": "Baggage", "my bag": "baggage", "case": "topic:BAGGAGE", "baggage": None}
    found = links(Linker(None, targets), "lost bag, my bag, case, baggage")
    assert [iri for _, iri in found] == ["topic:Baggage"] * 4


def test_several_files_are_one_list(tmp_path):
    (tmp_path / "a.csv").write_text("name,target\nbag,Bags\n")
    (tmp_path / "b.csv").write_text("name,target\ncase,bags\n")
    assert links(Linker(None, sorted(tmp_path.glob("*.csv"))), "bag, case") == [
        ("bag", "topic:Bags"),
        ("case", "topic:Bags"),
    ]


def test_added_topics_take_no_names_place(graph):
    posts = ["We fly Happy Skies, so happy", "delays", None]
    before = Linker(graph).link_corpus(stream_texts(posts))
    after = before.with_topics({"happy": "topic:Joy", "skies": "topic:Joy", "delay*": "topic:Late"})
    found = after.mentions(tokenize(posts))
    assert [after.entities[number].label for number in found.entities] == ["Happy Skies", "Joy", "Late"]
    assert found.are_names.tolist() == [True, False, False]
    assert after.entities[: len(before.entities)] == before.entities


@settings(max_examples=12, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(["ab", "abc", "b", "bc", "c"]), max_size=6).map(" ".join), max_size=4))
def test_stems_match_what_a_regular_expression_does(posts):
    found = Linker(None, {"ab* b*": "T"}).link(posts)
    expected = [[match.span() for match in re.finditer(r"\bab\w* b\w*", post)] for post in posts]
    assert [[(mention["start"], mention["end"]) for mention in post] for post in found] == expected


def test_what_the_graph_lacks_is_marked(graph, caplog):
    linker = Linker(graph, {"@va": "dbr:Virgin_America", "on hold": None})
    entities = linker.link_corpus(stream_texts([])).entities
    assert [(e.label, e.is_name, e.in_graph) for e in entities] == [
        ("Virgin America", True, False),
        ("on hold", False, False),
    ]
    assert "dbr:Virgin_America" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "name\ttarget\non hold\tQueue\n",
        "\ufeffMy topics\r\n\r\nTarget;NAME\r\n Queue ;on hold\r\n;\r\n",
        "name,target\non hold,Queue\nOn hold,Queue\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (tmp_path / "targets.csv").write_text(text, "utf-8", newline="")
    assert links(Linker(None, tmp_path / "targets.csv"), "on hold") == [("on hold", "topic:Queue")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,target\nbag,A\nBAG,B\n", "line 3.*two targets"),
        ("name,target\nbag,A\n,B\n", "line 3.*no name"),
        ("name,iri\nbag,dbr:Bag\n", "no column 'target'"),
    ],
)
def test_bad_files_are_explained(tmp_path, text, message):
    (tmp_path / "targets.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        Linker(None, tmp_path / "targets.csv")
