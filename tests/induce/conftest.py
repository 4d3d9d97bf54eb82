import os

import pytest

from kg_sentiment.induce.estimator import LexiconInducer
from tests.induce.synthetic import posts_of


@pytest.fixture(scope="session")
def inducer():
    return LexiconInducer().fit(posts_of())


@pytest.fixture(scope="session")
def folder(inducer, tmp_path_factory):
    path = tmp_path_factory.mktemp("induced")
    inducer.save(path)
    return path


@pytest.fixture(scope="session")
def spacy_model():
    import spacy

    if not spacy.util.is_package("en_core_web_sm"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("en_core_web_sm is not installed")
    return "en_core_web_sm"
