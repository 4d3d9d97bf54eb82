"""A real scheduler and two worker processes, on loopback."""

import gzip
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from distributed import Client, LocalCluster

from kg_sentiment import Lexicon, LexiconAdapter
from kg_sentiment.adapt.links import link_for
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import adapt
from kg_sentiment.stream import Chunk, chunks, partitions, stream_files, stream_texts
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
    monkeypatch.setattr(partitions, "PARTITION_BYTES", 9000)
    assert run(*job, "--out", "cluster", "--scheduler", client.scheduler.address).exit_code == 0
    for path in Path("alone").iterdir():
        assert path.read_bytes() == Path("cluster", path.name).read_bytes(), path.name
    scored = run("score", EXAMPLES / "posts.csv", "--lexicon", "alone", "--scheduler", client.scheduler.address)
    assert scored.stdout_bytes == Path("alone/scores.csv").read_bytes()
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


ROWS = [(number, f"post {number}, é" + '\nof "two" lines' * (number % 3 == 0)) for number in range(300)]
TABLE = pl.DataFrame(ROWS, ["id", "text"], orient="row")
FILES = {
    "quoted.csv": ("A title\n\n" + TABLE.write_csv()).encode("utf-8-sig"),
    "windows.tsv": TABLE.write_csv(separator="\t", line_terminator="\r\n").encode("cp1252"),
    "lines.txt": "".join(f'a "post {number}\n\n' for number in range(300)).encode(),
    "wide.csv": TABLE.write_csv().encode("utf-16"),
    "packed.csv.gz": gzip.compress(TABLE.write_csv().encode()),
}


def rows_and_chunks(stream):
    found = list(stream.map(lambda chunk: (chunk.table.with_row_index("row", chunk.first_row), chunk.table.height)))
    return pl.concat(rows for rows, _ in found), len(found)


@pytest.mark.parametrize("name", FILES)
def test_workers_read_their_own_parts_of_a_file(client, tmp_path, monkeypatch, name):
    monkeypatch.setattr(partitions, "PARTITION_BYTES", 1500)
    (path := tmp_path / name).write_bytes(FILES[name])
    stream = replace(stream_files([path, path], client=client), read=lambda: pytest.fail("The driver read the file"))
    rows, parts = rows_and_chunks(stream)
    assert rows.equals(rows_and_chunks(stream_files([path, path]))[0])
    assert (len(rows), parts > 2) == (600, name not in ("wide.csv", "packed.csv.gz"))


def test_a_cut_within_a_cell_loses_nothing(client, tmp_path, monkeypatch):
    monkeypatch.setattr(partitions, "PARTITION_BYTES", 800)
    long = '"' + "a line\n" * 400 + '"'
    (path := tmp_path / "posts.csv").write_text("id,text\n" + "1,short\n" * 500 + f"2,{long}\n3,short\n")
    rows, _ = rows_and_chunks(stream_files([path], client=client))
    assert rows["id"].to_list() == ["1"] * 500 + ["2", "3"]


def test_a_bad_row_is_named_by_its_line_in_the_whole_file(run, client, monkeypatch):
    monkeypatch.setattr(partitions, "PARTITION_BYTES", 200_000)
    Path("posts.csv").write_text("id,text\n" + "1,a post of some words\n" * 40_000 + "2,one,too,many\n")
    assert "line 40002" in run("score", "posts.csv", "--scheduler", client.scheduler.address, "--out", "a.csv").stderr


def test_workers_that_do_not_see_the_file_are_sent_its_posts(client, tmp_path):
    TABLE.write_csv(path := tmp_path / "posts.csv")
    stream = stream_files([path], client=client)
    elsewhere = [replace(part, stamp=(0, 0)) for part in stream.partitions()]
    assert len(rows_and_chunks(replace(stream, partitions=lambda: elsewhere))[0]) == len(TABLE)


def test_a_worker_killed_midway_changes_nothing(client):
    posts, workers = example_posts(), client.run(os.getpid)
    doomed = [min(workers.values())]

    def chunks_with_a_death():
        for number, texts in enumerate(in_chunks(posts, 20)):
            if number == 12 and doomed:
                os.kill(doomed.pop(), signal.SIGKILL)
            yield Chunk(texts)

    stream = replace(stream_texts(posts, client), read=chunks_with_a_death)
    adapted = adapt(stream, Lexicon.load(), Options(), link_for(stream_texts(posts), None))
    assert adapted.lexicon == LexiconAdapter().fit(posts).lexicon_
    assert min(workers.values()) not in client.run(os.getpid).values()


def test_workers_in_network_namespaces_of_their_own(tmp_path):
    probe = "unshare --net ip link add one type veth peer name other && unshare --net ip link add hub type bridge"
    if subprocess.run(probe, shell=True, capture_output=True).returncode:
        pytest.skip("This machine, or this user, cannot make network namespaces")
    (tmp_path / "posts.txt").write_text("\n".join(post.replace("\n", " ") for post in example_posts()))
    script = [sys.executable, EXAMPLES.parent / "benchmarks" / "cluster.py", tmp_path / "posts.txt", "--only", "score"]
    assert "same files: True" in subprocess.run(script, capture_output=True, text=True, check=True).stdout


def test_the_estimator_takes_a_client(client):
    posts = example_posts()
    assert LexiconAdapter(client=client).fit(posts).lexicon_ == LexiconAdapter().fit(posts).lexicon_


def test_a_wrong_address_gets_a_message(run):
    result = run("score", EXAMPLES / "posts.csv", "--scheduler", "nonsense://127.0.0.1:1")
    assert result.exit_code == 1
    assert "No Dask scheduler answers" in result.stderr
