import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from kg_sentiment import Lexicon
from kg_sentiment.integrations.vader import polarity_scores
from kg_sentiment.lexicon.formats.sentistrength import SETTINGS

WORDS = {"good": 2, "fine": 0.25, "great": 3, "bad": -2, "awful": -4}
LEXICONS = [
    Lexicon(WORDS),
    Lexicon(WORDS).with_settings(threshold=2.0, neutral_band=1.5, length_damping=0.5),
    Lexicon(WORDS, SETTINGS),
]
TEXTS = st.lists(st.sampled_from([*WORDS, "not", "but", "very", "seat", "!"]), max_size=12).map(" ".join)


@pytest.mark.parametrize("lexicon", LEXICONS)
@given(text=TEXTS)
def test_vaders_cut_offs_give_our_label(lexicon, text):
    found = polarity_scores(text, lexicon)
    compound = found.pop("compound")
    assert abs(compound) <= 1 and abs(compound) != 0.05
    assert ("positive" if compound > 0.05 else "negative" if compound < -0.05 else "neutral") == lexicon.predict(text)
    assert sum(found.values()) == pytest.approx(1.0 if text.strip("! ") else 0.0, abs=0.002)


@pytest.mark.parametrize("text", ["the seat is good.", "a bad seat and a great crew", "a seat", ""])
def test_plain_posts_get_vaders_own_keys_and_shares(text):
    ours, theirs = polarity_scores(text, "vader"), SentimentIntensityAnalyzer().polarity_scores(text)
    assert list(ours) == list(theirs)
    assert ours.pop("compound") == pytest.approx(theirs.pop("compound"), abs=0.051)
    assert ours == theirs


@pytest.mark.parametrize("missing", [None, math.nan])
def test_a_missing_post_gives_nan(missing):
    assert all(map(math.isnan, polarity_scores(missing).values()))


@pytest.mark.parametrize("name", [".", "lexicon.tsv"])
def test_a_file_is_read_again_when_it_changes(tmp_path, name):
    for score in (2, -2):
        Lexicon({"gate": score}).save(tmp_path / "lexicon.tsv")
        assert polarity_scores("gate", tmp_path / name)["compound"] * score > 0
