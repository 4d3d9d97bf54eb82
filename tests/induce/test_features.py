import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import cross_val_score

from kg_sentiment.errors import SettingError
from kg_sentiment.induce.features import (
    BagOfWords,
    LexiconFeatures,
    PolarityFeatures,
    SpaceFeatures,
    sentiment_classifier,
)
from kg_sentiment.induce.polarity import PolarityLexicon
from tests.induce.synthetic import ENGLISH, unmarked_posts

POSTS, LABELS = unmarked_posts(ENGLISH | {"filler": "the my today flight seat crew"}, size=30, seed=2)
HAND_MADE = dict.fromkeys(ENGLISH["positive"].split(), 2) | dict.fromkeys(ENGLISH["negative"].split(), -2)


@pytest.fixture
def features(folder):
    return [BagOfWords(), SpaceFeatures(folder), PolarityFeatures(folder), LexiconFeatures(HAND_MADE)]


@pytest.mark.parametrize("block", range(4))
def test_each_block_classifies_alone(features, block):
    assert cross_val_score(sentiment_classifier(features[block]), POSTS, LABELS, cv=3).mean() > 0.9


def test_blocks_side_by_side_are_the_sum_of_cosine_kernels(features):
    joined = sentiment_classifier(*features).fit(POSTS, LABELS)[:-1].transform(POSTS)
    kernels = sum(cosine_similarity(feature.fit_transform(iter(POSTS))) for feature in features)
    assert (joined @ joined.T).toarray() == pytest.approx(kernels, abs=1e-5)


def test_the_pipeline_survives_clone_pickle_and_odd_posts(features, inducer):
    model = clone(sentiment_classifier(*features, SpaceFeatures(inducer.space_))).fit(iter(POSTS), LABELS)
    predicted = pickle.loads(pickle.dumps(model)).predict(pl.Series(["awful and rude", None, "", "قطار"]))
    assert (predicted[0], len(predicted)) == ("negative", 4)
    assert [feature.fit(POSTS).transform([]).shape[0] for feature in features] == [0] * 4


def test_the_bag_is_binary_and_anonymous():
    bag = BagOfWords().fit(["@anna good good 5550123"])
    assert bag.terms_ == ["0", "@", "good"]
    assert bag.transform(["good good @bob unseen"]).toarray()[0] == pytest.approx([0, 0.5**0.5, 0.5**0.5])


def test_a_lexicon_gives_strong_and_weak_sums():
    row = LexiconFeatures({"superb": 2, "fine": 1, "vile": -2, "dull": -1}).fit_transform(["superb superb, dull"])[0]
    assert row / row[-1] == pytest.approx([0, 2, 0.5, 0, 1])


def test_only_content_words_are_summed(spacy_model):
    polarity = PolarityLexicon(["love::v", "the::det"], np.array([[0.8, 0.0, 0.2], [0.0, 1.0, 0.0]]))
    row = PolarityFeatures(polarity, spacy_model).fit_transform(["She loved the film"])[0]
    assert row / row.sum() == pytest.approx([0.8, 0, 0.2])
    with pytest.raises(SettingError, match="spaCy model"):
        PolarityFeatures(polarity).fit([])


def test_a_classifier_needs_features():
    with pytest.raises(SettingError, match="needs features"):
        sentiment_classifier()
