from pathlib import Path

import pytest

from kg_sentiment import Lexicon
from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import builtin
from kg_sentiment.text import ENGLISH
from tests.lexicon.readings import check_readings


def test_the_default_reads_what_other_tools_misread():
    check_readings(Lexicon.load())


def test_contrast_works_by_position_even_among_equal_scores():
    lexicon = Lexicon.load("vader")
    assert lexicon.score("nice but okay") == pytest.approx(0.5 * lexicon["nice"] + 1.5 * lexicon["okay"])
    assert lexicon.score("nice nice but nice") == pytest.approx(2.5 * lexicon["nice"])


def test_an_emoji_is_a_term_and_not_its_name():
    lexicon = Lexicon.load()
    assert lexicon["fire"] < 0 < lexicon.score("🔥")
    assert lexicon.with_pins({"🔥": -2}).score("🔥") == -2


def test_capitals_add_the_same_emphasis_whatever_surrounds_them():
    assert Lexicon.load("vader").score(["we LOVE it", "WE LOVE IT", "we love it"]).tolist() == [4, 4, 3.2]


def test_emoticons_keep_their_case_and_duplicates_are_reported():
    lexicon = Lexicon({":P": 2, ":p": -1, "Brexit": -2, "brexit": -3})
    assert lexicon.score([":P", ":p", "Brexit"]).tolist() == [2, -1, -3]
    assert [(hidden.term, kept.term) for hidden, kept in lexicon.duplicates()] == [("Brexit", "brexit")]


def test_a_post_of_a_million_words_is_scored():
    assert Lexicon.load("vader").score("this is good " * 333_334) == pytest.approx(1.9 * 333_334)


def test_the_default_scores_no_group_of_people_and_holds_no_user_name():
    lexicon = Lexicon.load("default")
    assert not lexicon.score(sorted(ENGLISH.group_words)).any()
    assert not [entry.term for entry in lexicon if entry.term[0] in "@#" and entry.term[1:2].isalpha()]
    assert Path(builtin.__file__).with_name("default.tsv").stat().st_size < 2_000_000


@pytest.mark.parametrize(("name", "good"), [("vader", 1.9), ("AFINN", 3)])
def test_built_in_scores_come_from_their_packages(name, good):
    assert Lexicon.load(name)["good"] == good


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="default, vader, afinn"):
        Lexicon.load("vadar")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("without a doubt excellent", "positive"),
        ("low reliability", "negative"),
        ("low noise", "positive"),
        ("a hassle-free return", "positive"),
        ("dying to see it", "positive"),
        ("their service is second to none", "positive"),
        ("no crashes, nothing to worry about", "positive"),
        ("the bug has been fixed", "positive"),
        ("it should have been more helpful", "negative"),
        ("Acme tops forecasts", "positive"),
        ("Acme misses forecasts", "negative"),
    ],
)
def test_the_default_knows_valence_shifters_and_idioms(text, label):
    assert Lexicon.load().predict(text) == label


def test_a_long_plain_post_does_not_drift():
    sentences = [
        "The committee met on Tuesday to go through the timetable.",
        "The bus leaves from the station at seven and stops at the library.",
        "We moved the table to the other room and put the boxes in the car.",
        "The form asks for a name, an address and a date.",
        "She said that the report would be sent in the morning.",
    ]
    assert Lexicon.load().predict(" ".join(sentences * 4)) == "neutral"
