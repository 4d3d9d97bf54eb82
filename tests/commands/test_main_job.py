import csv
import io
import json
import socket
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from benchmarks.servers import Oxigraph, Virtuoso
from kg_sentiment import Lexicon, LexiconAdapter
from kg_sentiment.output_folder import OutputFolder, all_of
from kg_sentiment.tables import read_table
from tests.adapt.corpora import EXAMPLES, example_posts
from tests.programs import require

POSTS, GRAPH = EXAMPLES / "posts.csv", EXAMPLES / "graph.ttl"


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("method", ["auto", "none", "context", "concepts", "relations", "so-pmi"])
def test_the_lexicon_is_the_whole_model(run, method):
    assert run("adapt", POSTS, "--graph", GRAPH, "--method", method, "--out", "out").exit_code == 0
    assert run("score", POSTS, "--lexicon", "out").stdout_bytes == Path("out/scores.csv").read_bytes()
    assert Lexicon.load("out") == LexiconAdapter(graph=GRAPH, method=method).fit(example_posts()).lexicon_


def test_a_run_counts_what_it_found_and_repeats_exactly(run):
    for out in ("one", "two"):
        run("adapt", POSTS, "--graph", GRAPH, "--method", "relations", "--out", out)
    assert files_in("one") == files_in("two")
    assert {"lexicon.tsv", "scores.csv", "changes.csv", "run.json", "report.html", "entities.csv"} <= set(
        files_in("one")
    )
    summary = json.loads(Path("one/run.json").read_bytes())
    assert summary["settings"]["method"] == "relations"
    assert all(summary[name] > 0 for name in ("entities", "subtypes", "pairs", "paths", "changed_terms"))


def test_without_a_graph_it_says_so_and_leaves_no_stale_entities(run):
    run("adapt", POSTS, "--graph", GRAPH, "--out", "out")
    result = run("adapt", POSTS, "--out", "out")
    assert result.stdout == ""
    assert result.stderr.count("context alone") == 1
    assert all(iri.startswith(("name:", "topic:")) for iri in pl.read_csv("out/entities.csv")["iri"])


def test_every_row_is_kept_and_counted(run):
    Path("posts.csv").write_text("id,text\n007,good\n008,\n009,RT @a: good\n010,null\n011,=bad\n")
    run("adapt", "posts.csv", "--lexicon", "vader", "--method", "none", "--out", "out")
    rows = list(csv.reader(io.StringIO(Path("out/scores.csv").read_text())))
    assert [row[:2] + row[3:] for row in rows[1:]] == [
        ["007", "good", "positive", "1"],
        ["008", "", "", ""],
        ["009", "RT @a: good", "positive", "1"],
        ["010", "null", "neutral", "0"],
        ["011", "'=bad", "negative", "1"],
    ]
    counts = json.loads(Path("out/run.json").read_bytes())["posts"]
    assert [counts[name] for name in ("total", "empty", "repeated", "unmatched")] == [5, 1, 1, 1]


def test_an_edit_to_the_lexicon_takes_effect(run):
    run("adapt", POSTS, "--pin", "legroom=3", "--out", "out")
    path = Path("out/lexicon.tsv")
    path.write_text(path.read_text("utf-8").replace("legroom\t3\t", "legroom\t-3\t"), "utf-8")
    assert ",negative," in run("score", "-", "--lexicon", "out", input="legroom\n").stdout


def test_files_folders_and_standard_input_give_the_same_lexicon(run):
    posts = pl.read_csv(POSTS, infer_schema=False)
    Path("parts").mkdir()
    Path("parts/_SUCCESS").touch()
    posts[:200].write_parquet("parts/0.parquet")
    posts[200:].select(reversed(posts.columns)).write_parquet("parts/1.parquet")
    run("adapt", POSTS, "--out", "file")
    run("adapt", "parts", "--out", "folder")
    run("adapt", "-", "--out", "piped", input=POSTS.read_bytes())
    for name in ("lexicon.tsv", "scores.csv"):
        assert files_in("file")[name] == files_in("folder")[name] == files_in("piped")[name]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["missing.csv"], 1, "does not exist"),
        (["empty.csv"], 1, "no posts"),
        (["blank.csv"], 1, "text column"),
        (["blank.csv", "--method", "none"], 1, "empty"),
        (["two.csv"], 1, "'pros', 'cons'"),
        ([POSTS, "--text-column", "body"], 1, "no column 'body'"),
        ([POSTS, "blank.csv"], 1, "same ones"),
        ([POSTS, "--lexicon", "nowhere"], 1, "no lexicon"),
        ([POSTS, "--graph", "nowhere"], 1, "nowhere"),
        ([POSTS, "--graph", "CLOSED"], 1, "127.0.0.1"),
        ([POSTS, "--method", "relations"], 2, "--graph"),
        ([POSTS, "--method", "magic"], 2, "magic"),
        ([POSTS, "--graph", GRAPH, "--max-length", "0"], 2, "length"),
    ],
)
def test_bad_input_gets_one_message_and_harms_no_earlier_output(run, words, status, message):
    Path("empty.csv").touch()
    Path("blank.csv").write_text("id,text\n1,\n2,\n")
    Path("two.csv").write_text("pros,cons\nthe seat was wide,the food was cold\nwe left on time,they lost my bag\n")
    with OutputFolder(Path("out"), "adapt", ["lexicon.tsv"], all_of("none")).replacing() as staged:
        (staged / "lexicon.tsv").write_text("earlier")
    earlier = files_in("out")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/sparql"
        result = run("adapt", *(url if word == "CLOSED" else word for word in words), "--out", "out")
    assert (result.exit_code, result.stderr.count("Error:")) == (status, 1)
    assert message in result.stderr
    assert files_in("out") == earlier


@pytest.mark.parametrize(("server", "program"), [(Virtuoso, "virtuoso-t"), (Oxigraph, "oxigraph")])
def test_an_endpoint_gives_the_lexicon_of_the_index_and_then_so_does_its_cache(run, tmp_path, server, program):
    require(program)
    job = ("adapt", POSTS, "--method", "relations", "--cache", "cache")
    run("index", GRAPH, "--out", "index")
    run(*job, "--graph", "index", "--out", "local")
    with server(tmp_path / "server", {"http://example.org": [GRAPH]}) as running:
        assert run(*job, "--graph", running.url, "--out", "served").exit_code == 0
    assert run(*job, "--graph", running.url, "--out", "cached").exit_code == 0
    for name in ("lexicon.tsv", "entities.csv"):
        assert files_in("local")[name] == files_in("served")[name] == files_in("cached")[name]


def test_a_post_of_a_million_words_is_adapted_on(run):
    words = " ".join(example_posts()).split()
    Path("huge.txt").write_text(" ".join(words * (10**6 // len(words) + 1)) + "\nfine\n", "utf-8")
    assert run("adapt", "huge.txt", "--out", "out").exit_code == 0
    assert json.loads(Path("out/run.json").read_bytes())["posts"]["total"] == 2


@pytest.mark.parametrize(
    ("words", "unused"),
    [
        (["--help"], {"numpy", "polars", "numba"}),
        (["score", str(POSTS)], {"sklearn", "scipy.linalg", "scipy.sparse", "pandas", "aiohttp", "rdflib", "spacy"}),
    ],
)
def test_a_command_imports_only_what_it_uses(words, unused):
    command = [sys.executable, "-X", "importtime", "-m", "kg_sentiment", *words]
    subprocess.run(command, check=True, capture_output=True)  # compiles, if need be
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    assert not unused & {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_the_entities_derive_from_the_mentions(run):
    Path("posts.csv").write_text(POSTS.read_text("utf-8").replace("\n", "\n0,,,\n", 1), "utf-8")
    run("adapt", "posts.csv", "--graph", GRAPH, "--targets", EXAMPLES / "targets.tsv", "--out", "out")
    texts = read_table("out/scores.csv", ["text"]).frame["text"]
    mentions = read_table("out/mentions.csv", ["name"]).frame
    spans = mentions.select(pl.col("post", "start", "end").cast(int)).rows()
    assert [texts[post - 1][start:end] for post, start, end in spans] == mentions["name"].to_list()
    labels = ("positive", "neutral", "negative")
    counted = mentions.unique(["post", "iri"]).group_by("iri")
    counted = counted.agg((pl.col("sentiment_label") == label).sum().alias(label) for label in labels)
    tables = (pl.read_csv(f"out/{name}.csv").select("iri", *labels).rows() for name in ("entities", "themes"))
    assert set(counted.rows()) == {row for rows in tables for row in rows}
