"""An index, a cache and a cache export that version 0.1 wrote from its example graph, with the results that it gave."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from kg_sentiment.cli import main
from kg_sentiment.graph import open_graph

FILES = Path(__file__).with_name("graph")
ENDPOINT = "http://127.0.0.1:18877/query"  # where the cache's answers came from; it is never asked


def run(*words):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("stored", ["index", "cache", "export"])
def test_the_same_counts_and_paths(stored, tmp_path):
    source = ["--graph", ENDPOINT, "--offline", "--cache", tmp_path / "cache"]
    if stored == "index":
        source = ["--graph", FILES / "index"]
    elif stored == "cache":
        shutil.copytree(FILES / "cache", tmp_path / "cache")
    else:
        run("cache", "import", FILES / "pairs.cache", "--cache", tmp_path / "cache")
    run(
        "relations",
        FILES / "pairs.tsv",
        *source,
        "--out",
        tmp_path / "counts.tsv",
        "--paths-out",
        tmp_path / "paths.tsv",
    )
    for name in ("counts.tsv", "paths.tsv"):
        assert (tmp_path / name).read_text("utf-8") == (FILES / name).read_text("utf-8")


def test_the_index_keeps_its_names_and_its_place_in_the_cache(tmp_path):
    with open_graph(FILES / "index", cache=shutil.copytree(FILES / "cache", tmp_path / "cache")) as graph:
        assert graph.candidates(["Bluejay"]) == {"Bluejay": (("http://example.org/resource/Bluejay_Airways", "alias"),)}
        graph.count_paths([("Chicago", "New York City")])
        assert graph.summary()["cache_hits"] == 1
