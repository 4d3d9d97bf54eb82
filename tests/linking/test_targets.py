import pytest

from kg_sentiment.errors import InputError
from kg_sentiment.linking import Linker
from kg_sentiment.stream import stream_texts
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
