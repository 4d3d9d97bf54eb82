import polars as pl
import pytest

from tests.linking.helpers import EXAMPLES, example_graph


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KG_SENTIMENT_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def graph():
    return example_graph()


@pytest.fixture(scope="session")
def posts():
    return pl.read_csv(EXAMPLES / "posts.csv")["text"].to_list()
