"""Time and memory of `kg-sentiment index` on generated graphs with hubs, up to the size of DBpedia's core.

Run: python benchmarks/index_scale.py [MILLIONS_OF_TRIPLES ...]. The largest needs 10 GB of temporary disk space.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
import pyoxigraph

from kg_sentiment.graph import open_graph
from kg_sentiment.graph.terms import PREFIXES, expand

LABEL, TYPE = expand("rdfs:label"), expand("rdf:type")
ENTITY = f"<{PREFIXES['dbr']}Generated_entity_{{}}>"
# DBpedia has about 22.8 million relations, 7.7 million types and 16.9 million labels.
SHARES = {"relation": 0.48, "type": 0.16, "label": 0.36}
LINES = {
    "relation": f"{ENTITY} <{PREFIXES['dbo']}relation{{}}> {ENTITY} .",
    "type": f"{ENTITY} <{TYPE}> <{PREFIXES['dbo']}Class{{}}> .",
    "label": f'{ENTITY} <{LABEL}> "Generated entity {{}}"@en .',
}
CHUNK = 1_000_000


def generate(path: Path, triples: int) -> None:
    """Write a graph whose objects follow Zipf's law, so that the largest hub has about 4% of the relations."""
    chance = np.random.default_rng(0)
    entities = int(triples * SHARES["type"])

    def skewed(limit: int, size: int) -> np.ndarray:
        return (limit ** chance.random(size)).astype(np.int64)

    with path.open("wb") as file:
        for kind, share in SHARES.items():
            total = round(triples * share)
            for start in range(0, total, CHUNK):
                numbers = np.arange(start, min(start + CHUNK, total))
                if kind == "relation":
                    columns = [numbers // 3, skewed(600, len(numbers)), skewed(entities, len(numbers))]
                else:
                    columns = [numbers, skewed(750, len(numbers)) if kind == "type" else numbers]
                frame = pl.DataFrame(columns)
                lines = frame.select(pl.format(LINES[kind], *frame.columns))
                lines.write_csv(file, include_header=False, quote_style="never")


def measure(folder: Path, triples: int) -> tuple[float, float, float]:
    """Index a new graph. Return the wall seconds, the CPU seconds and the peak memory in GB."""
    generate(folder / "graph.nt", triples)
    command = ["-m", "kg_sentiment", "-q", "index", str(folder / "graph.nt"), "--out", str(folder / "index")]
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *command]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The index was not built.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak / 1e9


def main() -> None:
    sizes = [float(size) for size in sys.argv[1:]] or [4.5, 15, 45]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure(folder, 1_000_000)  # compiles
        start = time.process_time()
        pyoxigraph.Store().bulk_load(path=folder / "graph.nt")
        print(
            f"Oxigraph's in-memory store loads 1 million of these triples in {time.process_time() - start:.1f} CPU s."
        )
        print("million triples  wall s   CPU s  CPU s/million  peak GB  index GB  largest degree")
        for size in sizes:
            wall, cpu, peak = measure(folder, int(size * 1e6))
            on_disk = sum(path.stat().st_size for path in (folder / "index").iterdir()) / 1e9
            (degree,) = open_graph(folder / "index").degrees([ENTITY.format(1)[1:-1]]).values()
            print(
                f"{size:15g}{wall:8.0f}{cpu:8.0f}{cpu / size:15.2f}{peak:9.1f}{on_disk:10.1f}{degree:16,}", flush=True
            )


if __name__ == "__main__":
    main()
