"""Time each feature through each interface, as whole processes beside VADER: python benchmarks/speed.py INDEX

INDEX is the index of the DBpedia slice, and KG_SENTIMENT_DATA names the data folder. "real" is its English tweets.
Any other size is spliced from halves of those, with new words from a Zipf law, so that the vocabulary keeps growing.
"""

import argparse
import gzip
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

PYTHON, COMMAND = (sys.executable, "-c"), (sys.executable, "-m", "kg_sentiment")
READ = "import sys; posts = open(sys.argv[1], encoding='utf-8', newline='').read().split('\\n')[:-1]\n"
VADER = """
import csv, sys
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
score = SentimentIntensityAnalyzer().polarity_scores
with open(sys.argv[1], encoding="utf-8", newline="\\n") as posts, open(sys.argv[2], "w", encoding="utf-8") as out:
    csv.writer(out).writerows((post[:-1], score(post)["compound"]) for post in posts)
"""
LEXICON = READ + "from kg_sentiment import Lexicon; lexicon = Lexicon.load()\n"
SPACY = READ + "import spacy; nlp = spacy.blank('en')\n"
MOST_ONE_BY_ONE = 500_000  # posts; beyond this, VADER's time is scaled up and the slow interfaces are left out


def jobs(posts: Path, index: str, out: Path) -> dict[str, tuple]:
    table = out / "scores.csv"
    return {
        "score, command": (*COMMAND, "score", posts, "--out", table),
        "score, Python": (*PYTHON, LEXICON + "lexicon.score(posts)", posts),
        "score, one by one": (*PYTHON, LEXICON + "for post in posts: lexicon.score(post)", posts),
        "polarity_scores, one by one": (*PYTHON, LEXICON + "for post in posts: lexicon.polarity_scores(post)", posts),
        "spaCy alone": (*PYTHON, SPACY + "for doc in nlp.pipe(posts): pass", posts),
        "spaCy with our pipe": (
            *PYTHON,
            SPACY + "nlp.add_pipe('kg_sentiment')\nfor doc in nlp.pipe(posts): pass",
            posts,
        ),
        "adapt, command": (*COMMAND, "adapt", posts, "--out", out / "adapted"),
        "adapt with no teacher": (*COMMAND, "adapt", posts, "--teacher", "none", "--out", out / "untaught"),
        "adapt, Python": (*PYTHON, READ + "import kg_sentiment; kg_sentiment.LexiconAdapter().fit(posts)", posts),
        "adapt with the graph": (*COMMAND, "adapt", posts, "--graph", index, "--out", out / "linked"),
        "report": (*COMMAND, "report", posts, "--lexicon", out / "adapted", "--out", out / "frozen"),
        "link": (*COMMAND, "link", posts, "--graph", index, "--out", out / "links.jsonl"),
        "induce": (*COMMAND, "induce", posts, "--out", out / "induced"),
    }


def timed(*command: object) -> tuple[float, float]:
    """The wall seconds, and the peak memory in MB."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed:\n{messages.decode()}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def spread(values: np.ndarray, decimals: int) -> str:
    """The median, and the range."""
    return "{1:.{0}f} ({2:.{0}f} to {3:.{0}f})".format(decimals, np.median(values), min(values), max(values))


def spliced(tweets: list[str], count: int) -> Iterator[str]:
    rng, ranks = random.Random(0), np.random.default_rng(0).zipf(1.15, count)
    for rank in map(int, ranks):
        first, second = (tweet.split() for tweet in rng.choices(tweets, k=2))
        word = "".join("bdfgklmnprstvz"[int(digit)] + "aeiou"[int(digit) % 5] for digit in str(rank))
        yield " ".join([*first[: len(first) // 2], word, *second[len(second) // 2 :]])


def write_posts(path: Path, size: str) -> int:
    files = sorted(Path(os.environ["KG_SENTIMENT_DATA"], "unlabelled").glob("en-*"))
    tweets = [
        line for file in files for line in gzip.decompress(file.read_bytes()).decode().split("\n") if line.strip()
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(post + "\n" for post in (tweets if size == "real" else spliced(tweets, int(size))))
    return len(tweets) if size == "real" else int(size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index")
    parser.add_argument("--sizes", nargs="+", default=["100", "10000", "real", "500000", "5000000"])
    parser.add_argument("--only", nargs="+", default=[""], help="the jobs whose names start so")
    parser.add_argument("--rounds", type=int, default=3, help="in each, VADER and then every job run once")
    arguments = parser.parse_args()
    for name, command in {"Python's own start": (*PYTHON, "pass"), "--help": (*COMMAND, "--help")}.items():
        print(f"{name:30}{spread(np.array([timed(*command)[0] for _ in range(5)]), 2)} s")

    vader_rate = np.nan
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            posts = Path(folder, "posts.txt")
            # In a process of its own, since a child's peak memory starts from its parent's.
            count = int(subprocess.check_output([sys.executable, __file__, "--write", posts, size]))
            is_large = count > MOST_ONE_BY_ONE
            chosen = {
                name: command
                for name, command in jobs(posts, arguments.index, Path(folder)).items()
                if name.startswith(tuple(arguments.only))
                and not (is_large and ("one by one" in name or "spaCy" in name))
                and not (name == "induce" and count < 10_000)
            }
            rounds = []
            for _ in range(arguments.rounds):
                vader = (count / vader_rate, 0.0) if is_large else timed(*PYTHON, VADER, posts, Path(folder, "v.csv"))
                rounds.append([vader, *(timed(*command) for command in chosen.values())])
            seconds, memory = np.array(rounds).T
            vader_rate = count / np.median(seconds[0])
            print(f"\n{count:,} posts ({size}): seconds, times VADER's speed in the same round, and memory")
            for row, name in enumerate(["VADER, scaled up" if is_large else "VADER", *chosen]):
                figures = f"{spread(seconds[row], 2):28}{spread(seconds[0] / seconds[row], 1):24}"
                print(f"{name:30}{figures}{memory[row].max():6.0f} MB", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--write"]:
        print(write_posts(Path(sys.argv[2]), sys.argv[3]))
    else:
        main()
