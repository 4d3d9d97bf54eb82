"""The `relations` command, and the planner behind it."""

import csv
import signal
import subprocess
import sys
from functools import partial
from itertools import combinations

import pyoxigraph
import pytest

from kg_sentiment.graph import open_graph
from kg_sentiment.graph.endpoint import planner
from kg_sentiment.graph.index.build import build_index
from kg_sentiment.graph.index.source import IndexGraph
from kg_sentiment.graph.settings import View
from tests.graph import world
from tests.graph.world import HUB, PAIRS, SPOKES, R


def read_counts(path):
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    assert header == ["source", "target", *(f"paths_{length}" for length in range(1, len(header) - 1))]
    return {(row[0], row[1]): tuple(map(int, row[2:])) for row in rows}


def test_counts_are_written_in_order(run, pairs_file, index_folder, tmp_path):
    run("relations", pairs_file, "--graph", index_folder, "--out", tmp_path / "counts.tsv", "--max-length", 4)
    assert list(read_counts(tmp_path / "counts.tsv").items()) == list(world.expected(4).items())


@pytest.mark.parametrize("header", ["source,target\n", "My pairs\n\nSource;TARGET\n", ""])
def test_pairs_as_people_type_them(run, index_folder, tmp_path, header):
    rows = "BHO,dbr:Democrats\n\nObama,Nobody\nBHO,dbr:Democrats\n"
    (tmp_path / "pairs.csv").write_text(header + rows.replace(",", ";" if ";" in header else ","))
    options = ["--exclude-predicate", "dbp:*", "--max-length", 1, "--paths-out", tmp_path / "paths.csv"]
    result = run("relations", tmp_path / "pairs.csv", "--graph", index_folder, *options)
    assert result.stdout.splitlines() == [
        "source\ttarget\tpaths_1",
        "BHO\tdbr:Democrats\t1",
        "Obama\tNobody\t0",
        "BHO\tdbr:Democrats\t1",
    ]
    assert "Not in the graph, so without paths (1): Nobody" in result.stderr
    assert "dbr:Obama -dbo:party-> dbr:Democrats" in (tmp_path / "paths.csv").read_text()


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--graph", "nowhere"], 1, "no graph at nowhere"),
        (["--graph", "http://"], 2, "malformed"),
        (["--max-length", "7"], 2, "range"),
        (["--exclude-predicate", "xyz:party"], 2, "no IRI"),
        (["--graph-language", 'en" }'], 2, "no language tag"),
        (["--refresh", "--offline"], 2, "Choose one"),
    ],
)
def test_wrong_calls(run, pairs_file, index_folder, options, status, words):
    result = run("relations", pairs_file, "--graph", index_folder, *options)
    assert result.exit_code == status
    assert words in result.stderr


def test_printed_queries_give_the_counts(run, world_file, tmp_path):
    (tmp_path / "pair.tsv").write_text("source\ttarget\n" + "\t".join(PAIRS[2]), encoding="utf-8")
    printed = run("relations", tmp_path / "pair.tsv", "--graph", world_file, "--print-queries").stdout
    store = pyoxigraph.Store()
    store.load(path=world_file)
    counts = [int(next(store.query(query))["paths"].value) for query in printed.strip().split("\n\n")]
    assert len(counts) == 14
    assert (sum(counts[:2]), sum(counts[2:6]), sum(counts[6:])) == world.expected()[PAIRS[2]] != (0, 0, 0)


def test_the_planner_lists_a_hub_only_when_many_pairs_share_it(proxy_for, monkeypatch, tmp_path):
    monkeypatch.setattr(planner, "patterns_cost", lambda *_: 140)  # just below the cost of this world's hub

    def patterns_sent(pairs):
        proxy = proxy_for()
        assert open_graph(proxy.url).count_paths(pairs).exact == world.count_with_networkx(world.RELATIONS, pairs, 3)
        return sum("?paths" in request.query for request in proxy.requests)

    assert patterns_sent([(SPOKES[0], SPOKES[1])]) == 14
    assert patterns_sent([(one, other) for one in SPOKES[:8] for other in [*SPOKES[8:16], HUB, R + "League"]]) == 0


def test_a_long_count_states_its_time_and_hears_ctrl_c(tmp_path):
    clique = combinations([f"{R}n{number}" for number in range(400)], 2)
    (tmp_path / "clique.nt").write_text(world.n_triples((one, world.DBO + "p", other) for one, other in clique))
    (tmp_path / "pair.csv").write_text("source,target\nn0,n1\n")
    words = [
        "-m",
        "kg_sentiment",
        "relations",
        tmp_path / "pair.csv",
        "--graph",
        tmp_path / "clique.nt",
        "--max-length=6",
    ]
    # A shell starts its background jobs with Ctrl-C ignored, and children inherit that.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([sys.executable, *words], stderr=subprocess.PIPE, text=True, preexec_fn=hear) as process:
        try:
            assert " h. Ctrl-C stops it" in process.stderr.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(2)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 1
        finally:
            process.kill()


@pytest.mark.real_data
def test_the_counts_of_the_dbpedia_slice(real_data):
    index = build_index(sorted((real_data / "dbpedia").glob("relations-*.nt.gz")))
    expected = read_counts(real_data / "dbpedia" / "path-counts.tsv")
    assert IndexGraph(index, View(), None).count_paths(expected).exact == expected
