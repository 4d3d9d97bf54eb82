import json
import shutil

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_sentiment import Lexicon, LexiconAdapter
from kg_sentiment.errors import SettingError
from kg_sentiment.explain import explain_post, explain_relation, explain_term
from kg_sentiment.graph import UnknownEntityError
from tests.report.runs import GRAPH, POSTS, run

SCORES = {"good": 2, "great": 3, "awful": -4, "delay*": -2, "fed up": -3, "meh": -0.5}
WORDS = "good GREAT awful delays fed up meh not very but and . , the #GoodDelay :) <b>"


@pytest.fixture(scope="module")
def adapter():
    return LexiconAdapter(graph=GRAPH, pinned={"gate": 1}).fit(pl.read_csv(POSTS)["text"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("adapted")
    run("adapt", POSTS, "--graph", GRAPH, "--pin", "gate=1", "--out", out)
    return out


@pytest.mark.parametrize(
    "settings",
    [{}, {"threshold": 0.7, "length_damping": 0.5}, {"decision_rule": "strongest", "threshold": -0.2}],
)
def test_the_parts_add_up_to_the_score(settings):
    lexicon = Lexicon.from_scores(SCORES, **settings)

    @given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
    def check(text):
        found = explain_post(lexicon, text)
        assert (found.score, found.label) == (lexicon.score(text), lexicon.predict(text))
        assert found.table["contribution"].sum() == pytest.approx(found.score, abs=1e-4)
        assert found.label in found.reason

    check()


def test_each_part_has_its_place_and_its_note():
    text = "😀 Not good. Very GREAT, fed  up"
    found = explain_post(Lexicon.from_scores(SCORES, threshold=0.5), text)
    notes = {text[part.start : part.end]: part.note for part in found.parts[:-1]}
    assert notes == {
        "Not": "only negates",
        "good": "negated",
        "GREAT": "boosted or softened, emphasised",
        "fed  up": "",
    }
    assert found.parts[-1][:3] == ("threshold", None, -0.5)


@pytest.mark.parametrize(
    ("text", "cause"), [("the table", "no term"), ("good delay", "cancel out"), ("meh", "neutral band of 1")]
)
def test_why_a_post_is_neutral(text, cause):
    assert cause in explain_post(Lexicon.from_scores(SCORES, neutral_band=1), text).reason


def test_control_characters_do_not_reach_the_terminal():
    assert str(explain_post(SCORES, "good\x1b[2J\rday")).startswith("good [2J day\n")


def test_a_folder_explains_a_term_as_its_adapter_does(adapter, folder):
    posts = pl.read_csv(POSTS)["text"]
    fitted, saved = explain_term(adapter, "HELP", posts), explain_term(folder, "help")
    assert fitted.to_dict() == saved.to_dict()
    assert fitted.change == adapter.changes_.row(by_predicate=pl.col("term") == "help", named=True)
    assert len(saved.examples) == 3
    assert all("".join(example[:3]) in posts for example in saved.examples)
    assert (fitted.circle is not None, saved.circle) == (True, None)


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("gate", "pinned"),
        ("women", "group of people"),
        ("zzyzx", "did not add"),
        ("very", "strength"),
        ("Happy Skies", "name"),
    ],
)
def test_why_a_term_has_its_score(adapter, term, cause):
    assert cause in explain_term(adapter, term).reason


def test_an_edit_or_a_missing_record_is_not_passed_off_as_adaptation(adapter, folder, tmp_path):
    assert "no record" in explain_term(adapter.lexicon_, "help").reason
    edited = shutil.copytree(folder, tmp_path / "edited")
    adapter.lexicon_.with_pins({"help": 4}).save(edited / "lexicon.tsv")
    assert "edited" in explain_term(edited, "help").reason
    assert explain_post(edited, "help").parts[0].note == ""


def test_entities_by_name_or_iri(adapter):
    found = explain_relation(adapter, "bluejay", "http://example.org/resource/Northwind_Airlines", max_length=2)
    assert found.counts == (0, 2)
    assert "Bluejay Airways -alliance-> Compass Alliance <-alliance- Northwind Airlines" in str(found)
    assert "Compass Alliance" in found._repr_html_()
    with pytest.raises(UnknownEntityError, match="Atlantis"):
        explain_relation(GRAPH, "Atlantis", "Boston")
    with pytest.raises(SettingError, match="need a graph"):
        explain_relation(LexiconAdapter(), "Seattle", "Boston")


def test_the_command(folder):
    text = pl.read_csv(folder / "scores.csv").row(3, named=True)
    call = ("explain", "-", "--term", "help", "--entities", "Bluejay", "Seattle", "--graph", GRAPH, "--lexicon", folder)
    post, term, relation = map(json.loads, run(*call, "--json", stdin=text["text"]).stdout.splitlines())
    assert (post["score"], post["label"]) == (text["sentiment_score"], text["sentiment_label"])
    assert relation["counts"][0] == 1
    printed = run(*call, stdin=text["text"]).stdout
    assert all(part in printed for part in ("threshold", term["reason"], "-headquarter-> Seattle"))
    assert "nothing to explain" in run("explain", status=2).stderr
    assert "--graph" in run("explain", "--entities", "a", "b", status=2).stderr
