import numpy as np
import polars as pl
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from kg_sentiment import Lexicon, LexiconAdapter
from tests.lexicon.readings import check_readings

pytestmark = pytest.mark.real_data


@pytest.fixture(scope="module")
def airline(real_data):
    return pl.read_csv(real_data / "labelled" / "airline.csv")


@pytest.fixture(scope="module")
def adapted(airline):
    return LexiconAdapter().fit(airline["text"]).lexicon_


def test_politeness_no_longer_reads_as_praise(adapted):
    assert adapted["help"] < Lexicon.load()["help"] / 2
    assert "positive" not in adapted.predict(["help", "please", "credit", "kindly refund my ticket"])
    assert adapted.predict("been on hold for over an hour now") == "negative"
    assert adapted.predict("Please help, my suitcase never came off the belt") == "negative"
    assert adapted.predict("Your confirmation number and travel credit are in the email") == "neutral"


def test_negation_and_tokenising_survive(adapted):
    check_readings(adapted)


def test_swapping_the_airline_changes_no_score(adapted):
    airlines = ["@united", "@JetBlue", "United", "united", "Delta", "Southwest", "JetBlue", "#jetblue", "US Airways",
                "American Airlines", "Virgin America"]  # fmt: skip
    scores = adapted.score([f"Not happy with {airline} today" for airline in airlines])
    assert dict(zip(airlines, scores, strict=True)) == dict.fromkeys(airlines, scores[0])


def test_the_gain_carries_over_to_unseen_posts(airline):
    seen, unseen = airline[::2], airline[1::2].filter(pl.col("label") != "neutral")
    truth, texts = (unseen["label"] == "positive").to_numpy(), unseen["text"].to_list()
    before, after = Lexicon.load().score(texts), LexiconAdapter().fit(seen["text"]).decision_function(texts)
    assert roc_auc_score(truth, after) > roc_auc_score(truth, before)
    assert f1_score(truth, after > 0, average="macro") > f1_score(truth, before > 0, average="macro") + 0.015


def test_the_papers_update_rules_gain_on_semeval(real_data):
    posts = pl.read_csv(real_data / "labelled" / "semeval2013.csv").filter(pl.col("label") != "neutral")
    lexicon, truth = real_data / "lexicons" / "sentistrength", (posts["label"] == "positive").to_numpy()
    none, context = (
        np.mean(
            (
                LexiconAdapter(lexicon, method=method, mode="update")
                .fit(posts["text"])
                .decision_function(posts["text"].to_list())
                > 0
            )
            == truth
        )
        for method in ("none", "context")
    )
    assert context >= none + 0.03
