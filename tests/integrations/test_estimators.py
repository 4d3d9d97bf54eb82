"""One contract for every estimator that learns a lexicon."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from kg_sentiment import Lexicon, LexiconAdapter, open_graph
from kg_sentiment.induce.estimator import LexiconInducer
from kg_sentiment.linking import Linker

ESTIMATORS = {
    "adapter": lambda graph: LexiconAdapter("afinn", teacher="none", pinned={"gate": -1}),
    "graph file": lambda graph: LexiconAdapter("afinn", teacher="none", graph=graph),
    "open graph": lambda graph: LexiconAdapter(Lexicon.load("afinn"), graph=open_graph(graph), method="relations"),
    "linker": lambda graph: LexiconAdapter("afinn", teacher="none", linker=Linker(graph, ["on hold"])),
    "inducer": lambda graph: LexiconInducer(dimensions=8),
}
PROBES = ["love the upgrade", None, "lost my bag, so angry"]


def frozen():
    return LexiconAdapter("afinn", method="none")


@pytest.fixture(scope="module", params=ESTIMATORS)
def estimator(request, examples):
    return ESTIMATORS[request.param](examples / "graph.ttl")


@pytest.fixture(scope="module")
def fitted(estimator, posts):
    return clone(estimator).fit(posts["text"], posts["label"])


@pytest.fixture
def table(posts):
    return pd.DataFrame(posts.to_dict(as_series=False), index=np.arange(len(posts))[::-1] * 3)


def test_a_clone_has_the_settings_and_not_the_results(fitted, posts):
    twin = clone(fitted)
    assert twin.get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        twin.predict(PROBES)
    assert twin.fit(iter(posts["text"]), posts["label"]).lexicon_ == fitted.lexicon_


def test_a_pickled_estimator_predicts_and_fits_again(fitted, posts):
    back = pickle.loads(pickle.dumps(fitted))
    np.testing.assert_array_equal(back.decision_function(PROBES), fitted.decision_function(PROBES))
    assert back.fit(posts["text"], posts["label"]).lexicon_ == fitted.lexicon_


def test_it_ends_a_pipeline(estimator, fitted, table):
    pipeline = make_pipeline(FunctionTransformer(lambda rows: rows["text"]), clone(estimator))
    pd.testing.assert_series_equal(pipeline.fit(table, table["label"]).predict(table), fitted.predict(table["text"]))


@pytest.mark.parametrize("scoring", [None, "f1_macro"])
def test_a_grid_search_tunes_it(estimator, table, scoring):
    grid = {"mode": ["update", "expand"]} if isinstance(estimator, LexiconAdapter) else {"dimensions": [2, 8]}
    search = GridSearchCV(estimator, grid, scoring=scoring, cv=2, error_score="raise")
    scores = search.fit(table["text"], table["label"]).cv_results_["mean_test_score"]
    assert scores[0] != scores[1]
    assert search.best_score_ > 0.4


def test_pandas_keeps_its_index(fitted):
    series = pd.Series(PROBES, index=["x", "y", "x"])
    labels = fitted.predict(series)
    assert labels.index.equals(series.index)
    assert labels.fillna("").tolist() == ["positive", "", "negative"]


def test_polars_gives_polars(fitted):
    assert fitted.predict(pl.Series(PROBES)).to_list() == ["positive", None, "negative"]


def test_probabilities_decisions_and_predictions_agree(fitted, posts):
    texts = [*posts["text"], "", "table"]
    probabilities = fitted.predict_proba(texts)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    for columns in (probabilities, fitted.decision_function(texts)):
        assert fitted.classes_[columns.argmax(axis=1)].tolist() == fitted.lexicon_.predict(texts).tolist()


def test_without_labels_the_decision_is_the_signed_score():
    adapter = frozen().fit(["love"])
    assert adapter.decision_function(pl.Series(PROBES)).sign().to_list() == [1, None, -1]
    assert adapter.classes_[adapter.predict_proba(PROBES).argmax(axis=1)].tolist() == [
        "positive",
        "neutral",
        "negative",
    ]


@pytest.mark.parametrize(
    "labels",
    [["POS", "neg"], [1, 0], [0, 1], [4, 0], [True, False], ["good", "sad"], [2, 0, 1], [1, 2, 0], [1, -1, 0]],
    ids=str,
)
def test_the_classes_are_the_callers_own(labels):
    texts = ["love it", "so angry", "a table"][: len(labels)]
    adapter = frozen().fit(texts, labels)
    assert adapter.classes_.tolist() == sorted(labels)
    assert adapter.predict(texts).tolist() == labels
    assert adapter.score(texts, labels) == 1
    if len(labels) == 2:
        assert adapter.classes_[(adapter.decision_function(texts) > 0).astype(int)].tolist() == labels


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("make", [frozen, lambda: LexiconInducer(dimensions=8)], ids=["adapter", "inducer"])
def test_meta_estimators_keep_its_accuracy(make, n_classes, table):
    table = table[table["label"] != "neutral"] if n_classes == 2 else table
    texts, labels = table["text"], table["label"]
    alone = cross_val_predict(make(), texts, labels, cv=2)
    assert (alone == labels).mean() > 0.5
    for method in ("predict_proba", "decision_function"):
        columns = cross_val_predict(make(), texts, labels, cv=2, method=method)
        assert np.array_equal(
            np.unique(labels)[columns.argmax(axis=1) if columns.ndim > 1 else 1 * (columns > 0)], alone
        )
    own = make().fit(texts, labels).predict(texts)
    for voting in ("hard", "soft"):
        assert (VotingClassifier([("own", make())], voting=voting).fit(texts, labels).predict(texts) == own).all()
    for meta in (CalibratedClassifierCV(make(), cv=2), StackingClassifier([("own", make())], cv=2)):
        assert meta.fit(texts, labels).score(texts, labels) > (own == labels).mean() - 0.05


def test_the_adapter_is_a_feature_of_another_model(table):
    features = ColumnTransformer([("lexicon", frozen(), "text"), ("words", TfidfVectorizer(), "text")])
    model = make_pipeline(features, LogisticRegression()).fit(table, table["label"])
    assert model[0].get_feature_names_out()[0] == "lexicon__sentiment_score"
    assert model[1].coef_[2, 0] > 0 > model[1].coef_[0, 0]


def test_transform_follows_set_output(table):
    adapter = clone(frozen().set_output(transform="pandas"))
    scores = adapter.fit_transform(table["text"])
    pd.testing.assert_series_equal(scores["sentiment_score"], adapter.decision_function(table["text"]))
    assert adapter.set_output(transform="polars").fit_transform(iter(table["text"])).shape == (len(table), 1)


def test_score_reads_labels_as_evaluate_does(table):
    adapter = LexiconAdapter({"love": 3, "awful": -3}, method="none").fit(["love"])
    assert adapter.score(["love", "table", "awful", "love"], [4, 0, 4, None]) == pytest.approx(2 / 3)
    assert adapter.score(["love", "table", "chair"], ["pos", "neu", "neg"]) == pytest.approx(2 / 3)
    polar = table[table["label"] != "neutral"]
    assert cross_val_score(frozen(), polar["text"], polar["label"], scoring="roc_auc", cv=2).min() > 0.8


def test_a_connection_is_shared_by_clones_and_left_out_of_pickles():
    adapter = LexiconAdapter(
        client=(chunk for chunk in ())
    )  # like a client, a generator can be neither copied nor pickled
    assert clone(adapter).client is adapter.client
    assert pickle.loads(pickle.dumps(adapter)).client is None
    assert adapter.client is not None
