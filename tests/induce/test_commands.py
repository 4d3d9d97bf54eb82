import io
import os
import subprocess
import sys

import polars as pl
import pytest
from click.testing import CliRunner

from kg_sentiment import Lexicon
from kg_sentiment.cli import main
from kg_sentiment.errors import InputError
from kg_sentiment.induce.comparison import compare_lexicons
from kg_sentiment.lexicon import Entry, Settings
from tests.induce.synthetic import ENGLISH, assert_signs, posts_of, unmarked_posts


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame({"text": posts_of()}).write_csv("posts.csv")


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_another_process_writes_the_same_bytes(folder, tmp_path):
    posts = posts_of()
    (tmp_path / "first.txt").write_text("\n".join(posts[:250]))
    call = [sys.executable, "-m", "kg_sentiment", "induce", "first.txt", "-", "--out", "out"]
    environment = os.environ | {"PYTHONHASHSEED": "7", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(call, input="\n".join(posts[250:]), env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert "200 positive, 200 negative and 200 neutral" in done.stderr
    assert contents(tmp_path / "out") == contents(folder)


def test_score_takes_the_folder(inducer, folder):
    scored = pl.read_csv(io.StringIO(run("score", "posts.csv", "--lexicon", folder).stdout))
    assert scored["sentiment_score"].to_list() == inducer.decision_function(posts_of()).tolist()


def test_a_saved_space_gives_the_same_lexicon(folder, tmp_path):
    run("induce", "posts.csv", "--vectors", folder, "--out", "again")
    assert contents(tmp_path / "again") == contents(folder)


def test_a_refusal_writes_nothing_and_a_label_column_is_the_way_out(tmp_path):
    posts, labels = unmarked_posts()
    pl.DataFrame({"text": posts[:90], "Mood": labels[:90]}).write_csv("few.csv")
    pl.DataFrame({"text": posts[90:]}).write_csv("rest.csv")
    refused = run("induce", "rest.csv", "few.csv", "--out", "out")
    assert (refused.exit_code, (tmp_path / "out").exists()) == (1, False)
    assert "0 positive, 0 negative" in refused.stderr
    assert "30 positive" in run("induce", "rest.csv", "few.csv", "--label-column", "mood", "--out", "out").stderr
    assert_signs(Lexicon.load("out"))


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--label-column", "mood"], 1, "no column 'mood'"),
        (["--label-column", "mood", "--seed-lexicon", "afinn"], 2, "Leave one out"),
        (["--vectors", "posts.csv"], 1, "word2vec"),
        (["--seed-lexicon", "absent.tsv"], 1, "no lexicon"),
        (["--dimensions", "0"], 2, "at least 2"),
    ],
)
def test_wrong_calls(options, status, message):
    result = run("induce", "posts.csv", "--out", "out", *options)
    assert result.exit_code == status
    assert message in result.stderr


def test_compare_finds_the_word_that_changed_sides(folder):
    later = ENGLISH | {"positive": "good great lovely happy superb", "negative": ENGLISH["negative"] + " smooth"}
    posts = posts_of(later)
    pl.DataFrame({"text": posts}).write_csv("later.csv")
    run("induce", "later.csv", "--out", "later")
    moves = pl.read_csv(io.StringIO(run("compare", folder, "later", "--top", 3).stdout))
    top = moves.row(0, named=True)
    assert (moves.height, top["term"]) == (3, "smooth")
    assert top["after"] < 0 < top["before"]
    assert top["support_after"] == sum("smooth" in post for post in posts)


def test_compare_weighs_support_scales_and_names():
    def lexicon(sign, scale):
        rare = Entry("rare", sign * scale, details={"support": "2"})
        common = Entry("common", sign * scale / 2, details={"support": "900"})
        name = Entry("monti", 0, details={"support": "900", "tone": str(sign * scale / 4)})
        return Lexicon([rare, common, name, Entry("still", scale)], Settings(scale=scale))

    moves = compare_lexicons(lexicon(-1, 4), lexicon(1, 1))
    assert moves.select("term", "change").rows() == [("common", 4), ("monti", 2), ("rare", 8)]
    assert compare_lexicons(lexicon(-1, 4), lexicon(1, 1), min_support=3)["term"].to_list() == ["common", "monti"]
    with pytest.raises(InputError, match="no term in common"):
        compare_lexicons({"good": 1}, {"buono": 1})
