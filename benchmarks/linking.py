"""Accuracy and speed of entity linking: python benchmarks/linking.py INDEX [--without-aliases] [--endpoint URL]

INDEX is the index of the DBpedia slice, and KG_SENTIMENT_DATA names the data folder.
"""

import argparse
import gzip
import json
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import polars as pl
from click.testing import CliRunner

from kg_sentiment.cli import main as command
from kg_sentiment.graph import open_graph
from kg_sentiment.linking import Linker
from kg_sentiment.linking.ner import load_model

DATA = Path(os.environ["KG_SENTIMENT_DATA"])
MODEL = "en_core_web_sm"
NER_POSTS = 3000


def gold_sets() -> dict[str, list[dict]]:
    paths = sorted((DATA / "linking").glob("*.jsonl"))
    return {path.stem: [json.loads(line) for line in path.read_bytes().splitlines()] for path in paths}


def print_accuracy(title: str, linker: Linker) -> None:
    """Micro precision, recall and F1 over the set of entities of each post."""
    print(f"\n{title:22}     P      R     F1")
    f1s = []
    for name, posts in gold_sets().items():
        found = [{mention["iri"] for mention in post} for post in linker.link(post["text"] for post in posts)]
        gold = [{mention["iri"] for mention in post["mentions"]} - {None} for post in posts]
        right = 100 * sum(len(ours & theirs) for ours, theirs in zip(found, gold, strict=True))
        n_found, n_gold = sum(map(len, found)), sum(map(len, gold))
        f1s.append(2 * right / (n_found + n_gold))
        print(f"  {name:19}{right / n_found:7.1f}{right / n_gold:7.1f}{f1s[-1]:7.1f}")
    print(f"  {'mean':33}{sum(f1s) / len(f1s):7.1f}", flush=True)


def rates(work: Callable[[list[str]], object], posts: list[str]) -> tuple[float, float]:
    """Posts a second of wall time and of CPU time, after a warm-up."""
    work(posts[:200])
    wall, cpu = time.perf_counter(), time.process_time()
    work(posts)
    return len(posts) / (time.perf_counter() - wall), len(posts) / (time.process_time() - cpu)


def print_speed(linker: Linker) -> None:
    semeval = pl.read_csv(DATA / "labelled" / "semeval2013.csv", infer_schema=False)["text"].to_list()
    files = sorted((DATA / "unlabelled").glob("en-*"))
    tweets = [line.decode() for path in files for line in gzip.decompress(path.read_bytes()).splitlines()]
    print(f"\n{'posts a second':22}{'linker':>9}{'spaCy NER':>11}{'ratio':>7}{'by CPU time':>13}")
    for posts in (semeval, tweets):
        ours = rates(linker.link, posts)
        theirs = rates(lambda texts: list(load_model(MODEL).pipe(texts)), posts[:: len(posts) // NER_POSTS])
        print(f"  {len(posts):>7,} tweets      {ours[0]:9,.0f}{theirs[0]:11,.0f}", end="")
        print(f"{ours[0] / theirs[0]:7.1f}{ours[1] / theirs[1]:13.1f}", flush=True)


def print_agreement(linker: Linker, endpoint: str) -> None:
    posts = pl.read_csv(DATA / "labelled" / "sts-gold.csv", infer_schema=False)["text"]
    with tempfile.TemporaryDirectory() as cache, open_graph(endpoint, cache=cache) as graph:
        start = time.perf_counter()
        remote = Linker(graph).link(posts)
        cost = f"{graph.summary()['requests']:,} requests, {time.perf_counter() - start:.0f} s"
    same = sum(ours == theirs for ours, theirs in zip(linker.link(posts), remote, strict=True))
    print(f"\nsts-gold: {same:,} of {len(posts):,} posts have the same mentions from the endpoint ({cost})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index")
    parser.add_argument("--without-aliases", action="store_true", help="also index the slice without its aliases")
    parser.add_argument("--endpoint", help="a local server that holds the same slice")
    arguments = parser.parse_args()

    linker = Linker(arguments.index)
    print_accuracy("default", linker)
    print_accuracy("with spaCy's NER", Linker(arguments.index, ner=MODEL))
    print_speed(linker)
    if arguments.endpoint:
        print_agreement(linker, arguments.endpoint)
    if arguments.without_aliases:
        files = [str(path) for path in sorted((DATA / "dbpedia").glob("*.nt.gz")) if path.name != "aliases.nt.gz"]
        with tempfile.TemporaryDirectory() as folder:
            CliRunner().invoke(command, ["-q", "index", *files, "--out", f"{folder}/index"], catch_exceptions=False)
            print_accuracy("without aliases", Linker(f"{folder}/index"))


if __name__ == "__main__":
    main()
