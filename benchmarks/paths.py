"""Path counts a second: the index, an endpoint from a cold and a warm cache, and the paper's client.

Run: python benchmarks/paths.py. It needs Virtuoso, and the DBpedia slice in $KG_SENTIMENT_DATA/dbpedia.
"""

import argparse
import csv
import json
import os
import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from servers import Virtuoso
from SPARQLWrapper import JSON, POST, SPARQLWrapper

from kg_sentiment.graph import Graph, open_graph
from kg_sentiment.graph.endpoint.path_queries import patterns
from kg_sentiment.graph.index.build import build_index
from kg_sentiment.graph.terms import expand

Counts = dict[tuple[str, str], tuple[int, ...]]

PAPER_THREADS = 8
TYPE = expand("rdf:type")


class Result(NamedTuple):
    pairs: int
    exact: int
    seconds: float
    requests: int
    bytes: int

    @property
    def rate(self) -> float:
        return self.pairs / self.seconds


def time_ours(graph: Graph, truth: Counts) -> Result:
    start = time.perf_counter()
    counts = graph.count_paths(truth).exact
    seconds = time.perf_counter() - start
    spent = graph.summary()
    exact = sum(counts.get(pair) == row for pair, row in truth.items())
    return Result(len(truth), exact, seconds, spent["requests"], spent["bytes"])


def paper_queries(source: str, target: str) -> Iterator[tuple[int, str]]:
    """Yield the 14 SELECT queries, with no more filters than the slice needs."""
    for pattern in patterns(3):
        nodes = [f"<{source}>", *(f"?n{step}" for step in range(1, len(pattern))), f"<{target}>"]
        parts = []
        for step, direction in enumerate(pattern):
            subject, value = nodes[step : step + 2][:: 1 if direction == ">" else -1]
            parts.append(f"{subject} ?p{step} {value} . FILTER(?p{step} != <{TYPE}>)")
        parts += [f"FILTER(!isLiteral({node}))" for node in nodes[1:-1]]
        parts += [f"FILTER({one} != {other})" for one, other in combinations(nodes, 2) if "?" in one[0] + other[0]]
        yield len(pattern), f"SELECT * WHERE {{ {' '.join(parts)} }}"


def time_paper(url: str, truth: Counts) -> Result:
    def ask(query: str) -> tuple[int, int]:
        client = SPARQLWrapper(url, returnFormat=JSON)
        client.setMethod(POST)
        client.setQuery(query)
        body = client.query().response.read()
        return len(json.loads(body)["results"]["bindings"]), len(body)

    jobs = [(pair, length, query) for pair in truth for length, query in paper_queries(*pair)]
    start = time.perf_counter()
    with ThreadPoolExecutor(PAPER_THREADS) as threads:
        replies = list(threads.map(ask, [query for _, _, query in jobs]))
    seconds = time.perf_counter() - start
    counts = {pair: [0, 0, 0] for pair in truth}
    for (pair, length, _), (rows, _) in zip(jobs, replies, strict=True):
        counts[pair][length - 1] += rows
    exact = sum(tuple(counts[pair]) == row for pair, row in truth.items())
    return Result(len(truth), exact, seconds, len(jobs), sum(size for _, size in replies))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--endpoint", help="a Virtuoso of your own that already serves the slice")
    parser.add_argument("--sample", type=int, default=40, help="pairs on which the paper's client is timed")
    arguments = parser.parse_args()
    data = Path(os.environ["KG_SENTIMENT_DATA"], "dbpedia")
    with (data / "path-counts.tsv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    truth = {(row[0], row[1]): tuple(map(int, row[2:])) for row in rows}
    sample = dict(random.Random(0).sample(list(truth.items()), arguments.sample))
    files = sorted(data.glob("*.nt.gz"))

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        start = time.perf_counter()
        build_index(files).save(scratch / "index")
        print(f"Built the index in {time.perf_counter() - start:.0f} s.", flush=True)
        if not (url := arguments.endpoint):
            start = time.perf_counter()
            server = Virtuoso(scratch / "virtuoso", {"http://dbpedia.org": files}, buffers=340_000)
            url = stack.enter_context(server).url
            print(f"Virtuoso loaded the same files in {time.perf_counter() - start:.0f} s.", flush=True)

        index = open_graph(scratch / "index")
        index.count_paths(sample)  # loads the compiled code
        results = {"index": time_ours(index, truth)}
        for state in ("cold", "warm"):
            with open_graph(url, cache=scratch / "cache") as graph:
                results[f"endpoint, {state} cache"] = time_ours(graph, truth)
        # Last, so that it finds the server's buffers warm.
        paper = results["the paper's client"] = time_paper(url, sample)

    print(f"{'':22}{'pairs':>7}{'exact':>7}{'pairs/s':>11}{'× paper':>10}{'requests':>10}{'MB':>8}{'kB/pair':>9}")
    for name, result in results.items():
        print(
            f"{name:22}{result.pairs:7,}{result.exact:7,}{result.rate:11,.1f}{result.rate / paper.rate:10,.1f}"
            f"{result.requests:10,}{result.bytes / 1e6:8.1f}{result.bytes / 1e3 / result.pairs:9.0f}"
        )


if __name__ == "__main__":
    main()
