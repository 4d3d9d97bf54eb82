import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from kg_sentiment.errors import InputError
from kg_sentiment.graph import UnansweredError, open_graph
from kg_sentiment.graph.cache import FILE_NAME, Cache
from kg_sentiment.graph.cache_admin import list_usage
from tests.graph import world
from tests.graph.world import HUB, PAIRS, R

FEW = PAIRS[:6]


def ask_everything(graph):
    names = graph.candidates(["obama", "no such name", "Oh"])
    facts = graph.labels([R + "Obama"]), graph.types([R + "Obama"]), graph.class_tree()
    return names, facts, graph.count_paths([*FEW, ("Nobody", HUB)]), graph.paths(*FEW[2])


def start_relations(pairs_file, url, out):
    command = ["-m", "kg_sentiment", "-q", "relations", pairs_file, "--graph", url, "--out", out]
    command += ["--strategy", "neighbours"]  # it takes the most requests
    return subprocess.Popen([sys.executable, *command])


def test_a_warm_cache_needs_no_server(proxy_for):
    proxy = proxy_for()
    cold = ask_everything(open_graph(proxy.url))
    proxy.stop()
    warm = open_graph(proxy.url)
    assert ask_everything(warm) == cold
    assert warm.summary()["requests"] == 0
    assert warm.summary()["cache_hits"] > 0


def test_a_cached_absence_gives_its_date(oxigraph, run, tmp_path):
    (tmp_path / "pairs.csv").write_text("source,target\nObama,Nobody\n")
    fresh, cached = (run("relations", tmp_path / "pairs.csv", "--graph", oxigraph.url).stderr for _ in range(2))
    assert "Nobody\n" in fresh
    assert re.search(r"Nobody \(by answers cached on \d{4}-\d\d-\d\d; --refresh asks again\)", cached)
    with closing(sqlite3.connect(tmp_path / "cache" / FILE_NAME)) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)  # WAL fails on network disks


def test_refresh_asks_again_once(oxigraph):
    open_graph(oxigraph.url).degrees([HUB])
    fresh = open_graph(oxigraph.url, refresh=True)
    fresh.degrees([HUB])
    fresh.degrees([HUB])
    assert fresh.summary()["requests"] == 3  # with the ping and the survey


@pytest.mark.parametrize("setting", [{"excluded": ["dbo:p0"]}, {"namespace": "dbo:"}, {"named_graph": world.COPY}])
def test_a_setting_that_changes_the_answer_is_part_of_the_key(oxigraph, setting):
    open_graph(oxigraph.url).count_paths(FEW)
    assert open_graph(oxigraph.url, offline=True).count_paths(pair[::-1] for pair in FEW).exact
    with pytest.raises(UnansweredError, match="--offline"):
        open_graph(oxigraph.url, offline=True, **setting).count_paths(FEW)


def test_an_export_replays_elsewhere(oxigraph, run, tmp_path):
    open_graph(oxigraph.url, dataset="earlier").count_paths(PAIRS[:30])
    answers = ask_everything(open_graph(oxigraph.url, dataset="paper"))
    assert run("cache", "export", "paper", "--out", tmp_path / "paper.cache").exit_code == 0
    elsewhere = tmp_path / "reader"
    for _ in range(2):
        assert run("cache", "import", tmp_path / "paper.cache", "--cache", elsewhere).exit_code == 0
    assert f"paper,{oxigraph.url},counts,{len(FEW)}," in run("cache", "list", "--cache", elsewhere).stdout
    replay = open_graph(oxigraph.url, cache=elsewhere, offline=True)
    assert ask_everything(replay) == answers
    assert list(replay.count_paths([FEW[0], PAIRS[20]]).unknown) == [PAIRS[20]]


def test_clearing_keeps_what_another_dataset_uses(oxigraph, run):
    open_graph(oxigraph.url, dataset="one").degrees([HUB, R + "Obama"])
    open_graph(oxigraph.url, dataset="two").degrees([HUB])
    assert "It has: one, two" in run("cache", "clear", "three").stderr
    assert run("cache", "clear").exit_code == 2
    run("cache", "clear", "one")
    offline = open_graph(oxigraph.url, offline=True)
    assert offline.degrees([HUB]) == {HUB: 130}
    with pytest.raises(UnansweredError):
        offline.degrees([R + "Obama"])
    run("cache", "clear", "--all")
    assert list_usage(Cache()) == []


def test_a_local_graph_saves_counts_only_when_given_a_cache(index_folder, tmp_path):
    open_graph(index_folder).count_paths(FEW)
    assert list_usage(Cache()) == []
    graph = open_graph(index_folder, cache=tmp_path / "named", dataset="mine")
    assert graph.count_paths(FEW) == graph.count_paths(FEW) == open_graph(index_folder).count_paths(FEW)
    assert graph.summary()["cache_hits"] == len(FEW)
    assert [held[:4] for held in list_usage(Cache(tmp_path / "named"))] == [("mine", graph.identity, "counts", 6)]


def test_damaged_foreign_and_newer_files_are_refused(oxigraph, run, tmp_path):
    with open_graph(oxigraph.url, dataset="one") as graph:
        graph.degrees([HUB])
    path, exported = tmp_path / "cache" / FILE_NAME, tmp_path / "one.cache"
    run("cache", "export", "one", "--out", exported)
    for content in (exported.read_bytes()[:5000], b"source\ttarget\n" * 20, b""):
        exported.write_bytes(content)
        assert run("cache", "import", exported).exit_code == 1
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format 99"):
        graph.degrees([HUB])
    path.write_bytes(b"half-written" * 100)
    with pytest.raises(InputError, match=r"damaged.*Delete it"):
        graph.degrees([HUB])


def test_two_runs_at_once(oxigraph, pairs_file, tmp_path):
    outs = [tmp_path / "one.tsv", tmp_path / "two.tsv"]
    runs = [start_relations(pairs_file, oxigraph.url, out) for out in outs]
    assert [process.wait() for process in runs] == [0, 0]
    assert outs[0].read_bytes() == outs[1].read_bytes()
    assert open_graph(oxigraph.url, offline=True).count_paths(PAIRS).exact == world.expected()


def test_a_killed_run_resumes(proxy_for, pairs_file, tmp_path):
    proxy = proxy_for(lambda *_: process.kill() if len(proxy.requests) == 16 else None, "virtuoso")
    process = start_relations(pairs_file, proxy.url, tmp_path / "counts.tsv")
    assert process.wait() == -9
    with closing(sqlite3.connect(tmp_path / "cache" / FILE_NAME)) as database:
        saved = database.execute("SELECT id, fetched FROM entries").fetchall()
        assert len(saved) > 50
        proxy.tamper = None
        assert open_graph(proxy.url).count_paths(PAIRS).exact == world.expected()
        # Whatever is asked again gets a new date.
        assert set(saved) < set(database.execute("SELECT id, fetched FROM entries"))


def test_a_run_resumes_after_the_server_was_killed(proxy_for, oxigraph):
    proxy = proxy_for(lambda *_: oxigraph.kill() if len(proxy.requests) == 50 else None)
    try:
        partial = open_graph(proxy.url, strategy="patterns", concurrency=1).count_paths(FEW)
    finally:
        oxigraph.kill()
        oxigraph.start()
    assert partial.unknown
    assert partial.exact.items() <= world.expected().items()
    resumed = open_graph(proxy.url, strategy="patterns")
    assert resumed.count_paths(FEW).exact == {pair: world.expected()[pair] for pair in FEW}
    texts = [request.query for request in proxy.requests if "hello" not in request.query]
    assert len(texts) == len(set(texts))
