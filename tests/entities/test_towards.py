import polars as pl
import pytest
from click.testing import CliRunner

from kg_sentiment import Lexicon, LexiconAdapter, make_report, score_towards
from kg_sentiment.cli import main
from kg_sentiment.entities.towards import first_occurrence
from kg_sentiment.errors import InputError

POST = "The room was lovely but the food was awful"
ROWS = {"text": [POST, POST, POST, POST, None], "Aspect": ["room", " FOOD ", "pool", None, "room"]}
LABELS = ["positive", "negative", None, None, None]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame(ROWS).write_csv("posts.csv")
    return lambda *arguments: CliRunner().invoke(main, arguments)


@pytest.mark.parametrize(
    ("text", "target", "span"),
    [
        ("start of art", "art", (9, 12)),
        ("Apple or apple", "apple", (9, 14)),
        ("in New\nYork", "new york", (3, 11)),
        ("C++ (a.b)", "(a.b)", (4, 9)),
        ("axb", "a.b", None),
        ("这家酒店很好", "酒店", (2, 4)),
    ],
)
def test_where_a_target_stands(text, target, span):
    assert first_occurrence(text, target) == span


@pytest.mark.parametrize("lexicon", ["default", "vader"])
def test_the_command_and_python_agree(run, lexicon, caplog):
    expected = score_towards(ROWS["text"], ROWS["Aspect"], lexicon)
    assert expected["sentiment_label"].to_list() == LABELS
    assert "3 of 5 posts do not hold their target" in caplog.text
    assert (
        run("score", "posts.csv", "--towards-column", "aspect", "--lexicon", lexicon, "--out", "a.csv").exit_code == 0
    )
    assert pl.read_csv("a.csv")["sentiment_score", "sentiment_label"].equals(expected.drop("start", "end"))


@pytest.mark.parametrize("teacher", ["auto", "none"])
def test_the_adapted_lexicon_reproduces_the_scores(run, teacher):
    assert run("adapt", "posts.csv", "--towards-column", "aspect", "--teacher", teacher, "--out", "out").exit_code == 0
    assert run("score", "posts.csv", "--towards-column", "aspect", "--lexicon", "out", "--out", "a.csv").exit_code == 0
    assert pl.read_csv("out/scores.csv")["sentiment_label"].to_list() == LABELS
    assert pl.read_csv("a.csv").equals(pl.read_csv("out/scores.csv"))
    assert Lexicon.load("out").settings.mention_teacher == {"auto": "built-in", "none": ""}[teacher]


def test_a_wrong_column_is_refused(run):
    pl.DataFrame({"text": [POST], "city": ["Leeds"]}).write_csv("posts.csv")
    assert "No post holds the text of its column 'city'" in run("score", "posts.csv", "--towards-column", "city").output
    assert "city" in run("score", "posts.csv", "--towards-column", "brand").output
    with pytest.raises(InputError, match="2 posts and 1 targets"):
        score_towards([POST, POST], ["room"])


def test_mentions_are_the_teachers_and_a_report_agrees():
    posts = [f"Acme is much better than Bolt, day {day}" for day in range(5)]
    adapter = LexiconAdapter(targets=["Acme", "Bolt"]).fit(posts)
    said = adapter.mentions_.filter(pl.col("name").is_in(["Acme", "Bolt"]))
    assert set(said["name", "sentiment_label"].rows()) == {("Acme", "positive"), ("Bolt", "negative")}
    assert make_report(adapter, posts).tables["mentions"].equals(adapter.mentions_)


def test_a_lexicon_cannot_name_a_model_to_download():
    with pytest.raises(InputError, match="mention teacher"):
        Lexicon({"good": 1}).with_settings(mention_teacher="someone/model")


def test_the_words_of_a_name_are_no_opinion_of_it():
    posts = [f"We saw {name} at {hour} pm" for name in ("Dana Love", "Victor Savage") for hour in range(1, 9)]
    mentions = LexiconAdapter().fit(posts).mentions_.filter(pl.col("iri").str.starts_with("name:"))
    assert set(mentions["name", "sentiment_label"].rows()) == {("Dana Love", "neutral"), ("Victor Savage", "neutral")}
