"""Time to count paths: the index, an endpoint from a cold cache, and the paper's client, for jobs of several sizes.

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

import live_like
from servers import Virtuoso
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from kg_sentiment.graph import Graph, open_graph
from kg_sentiment.graph.endpoint.path_queries import patterns
from kg_sentiment.graph.endpoint.planner import paths_forecast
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
        try:
            body = client.query().response.read()
        except (SPARQLWrapperException, OSError):  # the server's time limit: the pair then has a wrong count
            return -1, 0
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


def read_pairs(path: Path) -> list[tuple[str, ...]]:
    with path.open(encoding="utf-8", newline="") as file:
        return [tuple(row) for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)][1:]


def sample_of(truth: Counts, size: int) -> Counts:
    return dict(random.Random(0).sample(list(truth.items()), min(size, len(truth))))


def show(name: str, result: Result, paper: Result | None = None) -> None:
    ratio = f"{result.rate / paper.rate:.1f}" if paper else ""
    figures = f"{result.seconds:9.2f}{result.rate:10,.1f}{ratio:>9}{result.requests:10,}{result.bytes / 1e6:8.2f}"
    print(f"{name:20}{result.pairs:7,}{result.exact:7,}{figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--endpoint", help="a Virtuoso of your own that already serves the slice")
    parser.add_argument("--index", type=Path, help="an index of the slice, if you have one")
    parser.add_argument("--sizes", type=int, nargs="*", default=[3, 100, 566, 3579], help="pairs of each random job")
    parser.add_argument("--pairs", type=Path, help="one more job: a TSV file of sources and targets")
    parser.add_argument("--sample", type=int, default=100, help="the most pairs on which the paper's client is timed")
    parser.add_argument("--restarts", type=int, default=0, help="how often to restart Virtuoso and repeat --pairs")
    parser.add_argument("--live-like", action="store_true", help="add page links and the like, and a limit of 30 s")
    arguments = parser.parse_args()
    data = Path(os.environ["KG_SENTIMENT_DATA"], "dbpedia")
    truth = {(row[0], row[1]): tuple(map(int, row[2:])) for row in read_pairs(data / "path-counts.tsv")}
    files = sorted(data.glob("*.nt.gz"))

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if arguments.live_like:
            files.append(live_like.write(data, scratch / "live.nt.gz"))
        if not (folder := arguments.index):
            build_index(files).save(folder := scratch / "index")
        index = open_graph(folder)
        if arguments.live_like:  # its dbp: twins are paths too
            truth = index.count_paths(truth).exact
        jobs = [sample_of(truth, size) for size in arguments.sizes]
        jobs += [index.count_paths(read_pairs(arguments.pairs)).exact] if arguments.pairs else []
        if not (url := arguments.endpoint):
            limit = 30 if arguments.live_like else 120
            server = Virtuoso(scratch / "virtuoso", {"http://dbpedia.org": files}, buffers=340_000, time_limit=limit)
            url = stack.enter_context(server).url

        def time_endpoint(job: Counts) -> Result:
            with open_graph(url, cache=tempfile.mkdtemp(dir=scratch)) as graph:
                return time_ours(graph, job)

        print(f"{'':20}{'pairs':>7}{'exact':>7}{'seconds':>9}{'pairs/s':>10}{'× paper':>9}{'requests':>10}{'MB':>8}")
        index.count_paths(jobs[0])  # loads the compiled code
        show("index", time_ours(index, truth))
        if arguments.pairs and not arguments.endpoint:
            estimate = paths_forecast(len(jobs[-1]), 3, "joins")[1] / 2
            for restart in range(arguments.restarts + 1):
                if restart:
                    server.kill()
                    server.start()
                show("after a restart" if restart else "freshly loaded", time_endpoint(jobs[-1]))
                print(f"  estimated: {estimate:.0f} s; the server's peak: {server.peak_gigabytes():.1f} GB")
        time_endpoint(jobs[0])  # neither client pays for the server's first look at its disk
        for job in jobs if arguments.sample else ():
            ours = time_endpoint(job)
            paper = time_paper(url, sample_of(job, arguments.sample))  # second, so it finds the buffers warm
            show("endpoint", ours, paper)
            show("the paper's client", paper)


if __name__ == "__main__":
    main()
