import json
import shutil
from pathlib import Path

import polars as pl
import pytest

from benchmarks.servers import Oxigraph
from kg_sentiment import Lexicon
from tests.programs import require
from tests.report.runs import GRAPH, POSTS, contents, run

RECIPES = [
    f"Whisk the {food} with butter and flour, then bake {n} minutes" for food in ("eggs", "cream") for n in range(30)
]


def summary(folder):
    return json.loads(Path(folder, "run.json").read_text("utf-8"))


def page(folder):
    return Path(folder, "report.html").read_text("utf-8")


def test_a_frozen_lexicon_is_written_unchanged_and_scores_alike(adapted):
    targets = POSTS.with_name("targets.tsv")
    done = run("report", POSTS, "--lexicon", adapted, "--graph", GRAPH, "--targets", targets, "--out", "out")
    before, after = contents(adapted), contents(Path("out"))
    for name in ("lexicon.tsv", "scores.csv", "baseline.json", "by_date.csv", "subtypes.csv"):
        assert after[name] == before[name], name
    assert pl.read_csv("out/changes.csv").is_empty()
    assert summary("out")["drift"] == {"share": 0, "words": [], "has_enough_words": True, "adapt_again": False}
    assert "No sign of drift" in done.stderr
    assert "net sentiment, from" in page("out")
    assert 'id="relations"' in page("out")
    assert str(adapted.parent) not in page("out")


def test_roll_up_and_groups_are_written_and_later_removed(adapted):
    entities = pl.read_csv(adapted / "entities.csv").filter(pl.col("label").str.contains("^(Bluejay|Northwind)"))
    alliance = pl.read_csv(adapted / "roll_up.csv").filter(value="Compass Alliance")
    assert alliance["posts"].item() == entities["posts"].sum()
    assert pl.read_csv(adapted / "by_group.csv").sort("net_sentiment")["group"][0] == "negative"
    shutil.copytree(adapted, "out")
    Path("posts.txt").write_text("good\nbad\n")
    run("adapt", "posts.txt", "--lexicon", "afinn", "--out", "out")
    assert set(contents(adapted)) - set(contents(Path("out"))) >= {"roll_up.csv", "by_group.csv", "by_date.csv"}


def test_another_topic_is_drift_and_another_mood_is_not(adapted, posts):
    Path("recipes.txt").write_text("\n".join(RECIPES))
    done = run("-q", "report", "recipes.txt", "--lexicon", adapted / "lexicon.tsv", "--out", "out")
    assert "Adapt again" in done.stderr
    assert "butter" in summary("out")["drift"]["words"]
    posts.filter(label="negative").write_csv("angry.csv")
    assert run("-q", "report", "angry.csv", "--lexicon", "out", "--out", "angry").stderr == ""


def test_a_lexicon_alone_gets_no_verdict_on_drift(adapted):
    shutil.copy(adapted / "lexicon.tsv", "lexicon.tsv")
    Path("recipes.txt").write_text("\n".join(RECIPES))
    assert "Drift was not measured" in run("report", "recipes.txt", "--lexicon", "lexicon.tsv", "--out", "out").stderr
    assert summary("out")["drift"] is None
    assert "<li><bdi>whisk</bdi></li>" in page("out")


def test_an_edited_lexicon_is_not_compared_with_the_old_scores(adapted):
    shutil.copytree(adapted, "edited")
    Lexicon.load("edited").with_pins({"help": 4}).save("edited/lexicon.tsv")
    run("report", POSTS, "--lexicon", "edited", "--out", "out")
    assert "was edited" in page("out")
    assert "net sentiment, from" not in page("out")


@pytest.mark.parametrize(("record", "message"), [('{"format_version": 2}', "Upgrade"), ("[1", "damaged")])
def test_a_baseline_that_cannot_be_read(adapted, record, message):
    shutil.copytree(adapted, "copy")
    Path("copy/baseline.json").write_text(record)
    assert message in run("report", POSTS, "--lexicon", "copy", "--out", "out", status=1).stderr


def test_a_report_does_not_overwrite_the_run_that_made_its_lexicon(adapted):
    shutil.copytree(adapted, "copy")
    assert "another --out" in run("report", POSTS, "--lexicon", "copy/lexicon.tsv", "--out", "./copy", status=2).stderr
    assert contents(Path("copy")) == contents(adapted)


@pytest.mark.parametrize(
    ("option", "value", "status", "message"),
    [
        ("--date-column", "label", 1, "'neutral', which is no date"),
        ("--group-column", "airline", 1, "no column 'airline'"),
        ("--roll-up", "dbo:party", 2, "needs a graph"),
    ],
)
def test_wrong_options_fail_before_any_output(option, value, status, message):
    assert message in run("adapt", POSTS, "--out", "out", option, value, status=status).stderr
    assert not Path("out").exists()


def test_ambiguous_dates_are_not_guessed():
    Path("posts.csv").write_text("date,text\n01/02/2024,a good day\n03/02/2024,a bad day\n")
    call = ("report", "posts.csv", "--lexicon", "afinn", "--out", "out")
    assert "--date-order" in run("-q", *call).stderr
    assert not Path("out/by_date.csv").exists()
    assert "01/02/2024" in page("out")
    run(*call, "--date-order", "month-first")
    assert pl.read_csv("out/by_date.csv")["day"].to_list() == ["2024-01-02", "2024-03-02"]


def test_relations_come_from_the_cache_and_never_fail_a_run(adapted, tmp_path):
    require("oxigraph")
    with Oxigraph(tmp_path / "server", {"http://example.org/graph": [GRAPH]}) as server:
        call = ("report", POSTS, "--lexicon", adapted, "--graph", server.url)
        run(*call, "--out", "first")
        run("link", POSTS, "--graph", server.url, "--cache", "names-only", "--out", "links.jsonl")
    run(*call, "--out", "again")
    assert page("again") == page("first")
    assert "Compass Alliance" in page("again")
    assert summary("again")["graph"]["requests"] == 0
    assert "fewer relations" in run(*call, "--cache", "names-only", "--offline", "--out", "partial").stderr
    assert "some relations are not shown" in page("partial")


@pytest.mark.real_data
def test_a_frozen_lexicon_shows_the_fall_in_the_airline_tweets(real_data):
    tweets = pl.read_csv(real_data / "labelled" / "airline.csv").sort("id")
    early, late = tweets.head(len(tweets) // 2), tweets.tail(len(tweets) // 2)
    early.write_csv("early.csv")
    late.write_csv("late.csv")
    run("adapt", "early.csv", "--teacher", "none", "--out", "early")
    run("report", "late.csv", "--lexicon", "early", "--out", "late")

    def fall(column):
        labels = [pl.read_csv(f"{name}/scores.csv")[column] for name in ("early", "late")]
        before, after = ((found == "positive").mean() - (found == "negative").mean() for found in labels)
        return before - after

    assert fall("label") > 0.1
    assert fall("sentiment_label") == pytest.approx(fall("label"), abs=0.05)
    assert not summary("late")["drift"]["adapt_again"]
    run("report", real_data / "labelled" / "hcr.csv", "--lexicon", "early", "--out", "other")
    assert summary("other")["drift"]["adapt_again"]


@pytest.mark.parametrize("count", [1, 30])
def test_too_few_posts_get_no_verdict_that_the_lexicon_fits(adapted, posts, count):
    posts.head(count).write_csv("few.csv")
    assert "too few posts" in run("report", "few.csv", "--lexicon", adapted, "--out", "out").stderr
    assert "<b>Too few</b>" in Path("out/report.html").read_text("utf-8")
