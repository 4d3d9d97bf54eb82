import polars as pl
import pytest

from tests.report.runs import EXAMPLES, GRAPH, POSTS, run


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KG_SENTIMENT_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def posts():
    return pl.read_csv(POSTS)


@pytest.fixture(scope="session")
def adapted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    options = ("--group-column", "LABEL", "--roll-up", "dbo:alliance", "--targets", EXAMPLES / "targets.tsv")
    run("adapt", POSTS, "--graph", GRAPH, "--out", folder, *options)
    return folder
