"""A real scheduler and two worker processes, on loopback."""

import os
import signal
from dataclasses import replace
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from kg_sentiment import Lexicon, LexiconAdapter
from kg_sentiment.adapt.links import link_for
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import adapt
from kg_sentiment.stream import Chunk, chunks, stream_texts
from kg_sentiment.text import in_chunks
from tests.adapt.corpora import EXAMPLES, example_posts


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


def test_the_commands_write_what_one_process_writes(run, client, monkeypatch):
    job = ("adapt", EXAMPLES / "posts.csv", "--graph", EXAMPLES / "graph.ttl")
    run(*job, "--out", "alone")
    monkeypatch.setattr(chunks, "CHUNK_POSTS", 70)
    assert run(*job, "--out", "cluster", "--scheduler", client.scheduler.address).exit_code == 0
    for path in Path("alone").iterdir():
        assert path.read_bytes() == Path("cluster", path.name).read_bytes(), path.name
    scored = run("score", EXAMPLES / "posts.csv", "--lexicon", "alone", "--scheduler", client.scheduler.address)
    assert scored.stdout_bytes == Path("alone/scores.csv").read_bytes()
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_worker_killed_midway_changes_nothing(client):
    posts, workers = example_posts(), client.run(os.getpid)

    def chunks_with_a_death():
        for number, texts in enumerate(in_chunks(posts, 20)):
            if number == 12:
                os.kill(min(workers.values()), signal.SIGKILL)
            yield Chunk(texts)

    stream = replace(stream_texts(posts, client), read=chunks_with_a_death)
    adapted = adapt(stream, Lexicon.load(), Options(), link_for(stream_texts(posts), None))
    assert adapted.lexicon == LexiconAdapter().fit(posts).lexicon_
    assert min(workers.values()) not in client.run(os.getpid).values()


def test_the_estimator_takes_a_client(client):
    posts = example_posts()
    assert LexiconAdapter(client=client).fit(posts).lexicon_ == LexiconAdapter().fit(posts).lexicon_


def test_a_wrong_address_gets_a_message(run):
    result = run("score", EXAMPLES / "posts.csv", "--scheduler", "nonsense://127.0.0.1:1")
    assert result.exit_code == 1
    assert "No Dask scheduler answers" in result.stderr
