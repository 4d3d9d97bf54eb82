import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_sentiment import Lexicon
from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import Entry, Kind, Settings
from kg_sentiment.text import tokenize

SCORES = {"good": 2, "best": 3, "bad": -2, "up": 1, "fed up": -3, "delay*": -1, "delayed*": -2, "delays": -4, "😍": 3,
          ":p": 1, "\\o/": 2, "8)": 2, "#fail": -3, "facepalm": -2}  # fmt: skip
SMALL = Lexicon(SCORES).with_entries([Entry("Best Buy", 0, Kind.NAME), Entry("Band", 3, Kind.SUBTYPE)])
STRONGEST = Lexicon(
    [*(Entry(*row) for row in [("love", 3), ("adore", 4), ("dull", -2), ("hate", -4), ("okay", 1)]),
     Entry("very", 1, Kind.BOOSTER), Entry("not", 0, Kind.NEGATOR)],
    Settings(scale=5, neutral_prior=1, decision_rule="strongest", negation_window=1, negated_positive=-0.5,
             negated_negative=0, contrast=0, emphasis=1),
)  # fmt: skip
WORDS = [*SCORES, "not", "very", "but", "Best", "Buy", "GOOD", ".", ",", "\n", "#NotGood", "love", "hate", "table"]
posts = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("good good bad", 2),
        ("fed up", -3),
        ("fed, up", 1),
        ("delaying", -1),
        ("delayedly", -2),
        ("delays", -4),
        ("very good", 2.6),
        ("very long good", 2),
        ("not good", -1.5),
        ("not very good", -1.95),
        ("not bad", 0.4),
        ("not one of those good", 2),
        ("not now, good", 2),
        ("not now\ngood", 2),
        ("not now and good", 2),
        ("not only good", 2),
        ("not now 😍", 3),
        ("not #good", -1.5),
        ("#not #good", 2),
        ("#NotGood", -1.5),
        ("good but bad", -2),
        ("good. good but bad. bad", -2),
        ("GOOD", 2.5),
        ("goooood", 2.5),
        ("Best Buy opened", 0),
        ("#BestBuy", 0),
        ("the best buy", 3),
        ("Band band", 0),
        (":P", 1),
        ("yes \\o/", 2),
        ("(see 8)x", 0),
        ("#fail #FAIL", -6.75),
        ("#FacePalm", -2),
        ("😍‍🔥", 3),
        ("@good http://good.com/good", 0),
    ],
)
def test_the_sum_rule(text, score):
    assert SMALL.score(text) == pytest.approx(score)


@pytest.mark.parametrize(
    ("text", "score", "label"),
    [
        ("love love love", 1.5, "positive"),
        ("love dull", 0, "negative"),
        ("adore dull", 1, "positive"),
        ("very love hate", -2, "negative"),
        ("not adore", -2, "negative"),
        ("not hate love", 1.5, "positive"),
        ("okay", 0, "neutral"),
    ],
)
def test_the_strongest_rule(text, score, label):
    assert (STRONGEST.score(text), STRONGEST.predict(text)) == (score, label)


def test_the_threshold_applies_only_to_posts_with_a_match():
    table = SMALL.with_settings(threshold=2.5).score_table(["good", "table", "", None])
    assert table.rows() == [(-0.5, "negative", 1), (0, "neutral", 0), (0, "neutral", 0), (None, None, None)]


def test_the_band_looks_at_the_strongest_term_and_can_tilt():
    lexicon = SMALL.with_settings(neutral_band=1.8)
    assert lexicon.predict(["up up up", "good", "bad"]).tolist() == ["neutral", "positive", "negative"]
    assert lexicon.with_settings(band_tilt=0.5).predict(["good", "delaying"]).tolist() == ["neutral", "negative"]


def test_length_damping_counts_matches_and_not_other_words():
    lexicon = SMALL.with_settings(length_damping=1)
    assert lexicon.score(["good good good good", "good for @a table Best Buy"]).tolist() == [4, 2]


@given(
    st.lists(posts, max_size=6), st.sampled_from([SMALL.with_settings(threshold=0.3, length_damping=0.5), STRONGEST])
)
def test_contributions_add_up_to_the_score_in_bulk_and_alone(texts, lexicon):
    reading = lexicon.read(tokenize(texts))
    sums = np.bincount(reading.corpus.posts, reading.contributions, len(texts)) + reading.offsets
    assert sums == pytest.approx(reading.scores, abs=1e-4)
    assert reading.design_matrix(len(lexicon)) @ lexicon.scores + reading.offsets == pytest.approx(sums)
    assert [lexicon.score(text) for text in texts] == lexicon.score(texts).tolist()


@given(st.lists(posts, max_size=6), st.integers(0, 99))
def test_the_design_matrix_predicts_the_scores_of_other_strengths(texts, seed):
    lexicon, rng = SMALL.with_settings(threshold=0.3, length_damping=0.5), np.random.default_rng(seed)
    terms = (entry for entry in lexicon if entry.kind is not Kind.BOOSTER)
    changed = {entry.term: entry._replace(score=entry.score * rng.uniform(0.1, 2)) for entry in terms}
    other = Lexicon([changed.get(entry.term, entry) for entry in lexicon], lexicon.settings)
    reading = lexicon.read(tokenize(texts))
    predicted = reading.design_matrix(len(lexicon)) @ other.scores + reading.offsets
    assert predicted == pytest.approx(other.score(texts), abs=1e-4)


def test_many_chunks_keep_their_order():
    assert SMALL.score(["good", None, "bad"] * 9000)[-3:] == pytest.approx([2, np.nan, -2], nan_ok=True)


def test_series_come_back_as_series():
    series = pd.Series(["good", None], index=["b", "a"])
    assert SMALL.predict(series).to_dict()["b"] == "positive"
    assert SMALL.score_table(series).index.tolist() == ["b", "a"]
    assert SMALL.score(pl.Series(["good", None])).to_list() == [2, None]


def test_a_lexicon_survives_its_file_and_pickling(tmp_path):
    lexicon = SMALL.with_pins({"+1": 1, "=)": 2, '"so" so': -1}).with_settings(threshold=0.25)
    lexicon.save(tmp_path / "lexicon.tsv")
    assert Lexicon.load(tmp_path) == lexicon == pickle.loads(pickle.dumps(lexicon))


def test_a_score_for_not_leaves_negation_on():
    lexicon = Lexicon({"Not": -1, "dont": -1, "good": 2})
    assert lexicon.score(["not good", "don't good", "not"]).tolist() == [-2.5, -2.5, -1]


def test_english_function_words_stay_out_of_other_languages():
    assert Lexicon.from_scores({"bene": 2}, language="it").score("not very bene") == 2


def test_pins_take_the_known_score_or_the_given_one():
    lexicon = SMALL.with_pins({"GOOD": None, "delaying": None, "bad": 1, "gate": None})
    assert {entry.term: entry.score for entry in lexicon if entry.pinned} == {
        "good": 2,
        "delaying": -1,
        "bad": 1,
        "gate": 0,
    }
    assert not lexicon.entry("delay*").pinned


@pytest.mark.parametrize("scores", [{}, {"good": "high"}, {"good": float("nan")}, {"": 1}, {3: 1}])
def test_bad_scores_are_refused(scores):
    with pytest.raises(InputError):
        Lexicon(scores)
