import sys

import numpy as np
import pytest

from kg_sentiment.errors import InputError, KgSentimentError, MissingExtraError
from kg_sentiment.teacher import NEGATIVE, NEUTRAL, POSITIVE, load_teacher, minilm
from kg_sentiment.teacher.classifier import label_classes, merge_classes

SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ("NEGATIVE,POSITIVE", [0, 2]),
        ("positive,negative,neutral", [2, 0, 1]),
        ("NEG,NEU,POS", [0, 1, 2]),
        ("Very Negative,Negative,Neutral,Positive,very_positive", [0, 0, 1, 2, 2]),
        ("1 star,2 stars,3 stars,4 stars,5 stars", [0, 0, 1, 2, 2]),
        ("LABEL_0,LABEL_1,LABEL_2", [0, 1, 2]),
        ("1,0,-1", [2, 1, 0]),
        ("joy,anger,fear", None),
        ("entailment,neutral,contradiction", None),
        ("LABEL_0", None),
    ],
)
def test_labels_are_read_as_sentiments(labels, classes):
    found = label_classes(labels.split(","))
    assert (None if found is None else found.tolist()) == classes


def test_the_probabilities_of_stars_add_up():
    merged = merge_classes(np.log([0.1, 0.2, 0.3, 0.15, 0.25]), np.array([0, 0, 1, 2, 2]))
    assert np.exp(merged) == pytest.approx([0.3, 0.3, 0.4])


def test_a_model_of_two_classes_means_neutral_when_it_is_unsure():
    guesses = [merge_classes(np.log([1 - p, p]), np.array([0, 2])).argmax() for p in (0.02, 0.6, 0.98)]
    assert guesses == [NEGATIVE, NEUTRAL, POSITIVE]


def test_a_classifier_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingExtraError, match=r"\[models\]"):
        load_teacher("someone/some-model").prepare()


def test_a_failed_download_says_what_to_do(monkeypatch):
    def refuse(*args, **options):
        raise OSError("No connection.")

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *args, **options: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(KgSentimentError, match=r"No connection\. Try again"):
        minilm.MultilingualModel().load()


@pytest.mark.hub
def test_a_classifier_from_the_hub_reads_posts():
    pytest.importorskip("transformers")
    teacher = load_teacher(SST2)
    assert teacher.read(["What a joy", "What a mess " * 400]).argmax(axis=1).tolist() == [POSITIVE, NEGATIVE]
    assert teacher.read_targets(["The lens is superb"], [0], [4], [8]).argmax() == POSITIVE


@pytest.mark.hub
def test_a_model_that_is_no_classifier_is_refused(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(InputError, match="no trained classifier"):
        load_teacher("sentence-transformers/all-MiniLM-L6-v2").prepare()
    with pytest.raises(InputError, match="cannot be loaded"):
        load_teacher(tmp_path).prepare()


@pytest.mark.hub
def test_the_multilingual_teacher_reads_other_languages():
    posts = ["Me encanta este hotel", "Das Essen war furchtbar", "Il treno parte alle otto", "الخدمة سيئة جدا"]
    classes = load_teacher("auto", "es").read(posts).argmax(axis=1)
    assert classes.tolist() == [POSITIVE, NEGATIVE, NEUTRAL, NEGATIVE]
