"""How near the main entities' figures stay to the teacher's on 100,000 posts: python benchmarks/mention_sampling.py.

The posts are read from the folder that KG_SENTIMENT_DATA names: tweets on airlines, an election, stocks and daily life.
"""

import gzip
import os
import random
from pathlib import Path

import polars as pl

from kg_sentiment import Lexicon, Linker
from kg_sentiment.adapt.options import Options
from kg_sentiment.adapt.pipeline import adapt
from kg_sentiment.entities import corpus_mentions
from kg_sentiment.entities.towards import judge_mentions
from kg_sentiment.stream import stream_texts
from kg_sentiment.teacher.targets import MAIN_ENTITIES

DATA = Path(os.environ["KG_SENTIMENT_DATA"])
POSTS = 100_000
UNLABELLED = {"nltk-ukelection": 10_000, "stocknet": 10_000, "emoticons2011": POSTS}


def read_posts() -> list[str]:
    rng = random.Random(0)
    tables = (pl.read_csv(DATA / f"labelled/{name}.csv", infer_schema=False) for name in ("airline", "hcr", "omd"))
    posts = [post for table in tables for post in table["text"]]
    for name, count in UNLABELLED.items():
        posts += rng.sample(
            gzip.decompress((DATA / f"unlabelled/en-{name}.txt.gz").read_bytes()).decode().split("\n"), count
        )
    return rng.sample(posts[:POSTS], POSTS)


def net_sentiment(mentions: pl.DataFrame, name: str) -> pl.DataFrame:
    said = mentions.unique(["post", "entity"]).group_by("entity")
    return said.agg(pl.col("name").min(), (100 * pl.col("side").mean()).round(1).alias(name), posts=pl.len())


def main() -> None:
    stream = stream_texts(read_posts())
    links = Linker(None).link_corpus(stream)
    adaptation = adapt(stream, Lexicon.load(), Options(), links)
    mentions = corpus_mentions(stream, links, adaptation.lexicon, adaptation.teacher)
    sampled = net_sentiment(mentions, "sampled").top_k(MAIN_ENTITIES, by="posts")
    own = corpus_mentions(stream, links, adaptation.lexicon.with_settings(mention_teacher="none"))
    teacher = adaptation.teacher.working(None, reads_all=True)
    whole = judge_mentions(own.join(sampled, "entity", "semi"), stream, links, adaptation.lexicon, teacher)
    table = sampled.join(net_sentiment(whole, "whole").select("entity", "whole"), "entity")
    table = table.select("name", "posts", "whole", "sampled", error=(pl.col("sampled") - pl.col("whole")).round(1))
    with pl.Config(tbl_rows=-1):
        print(table.sort("posts", descending=True))


if __name__ == "__main__":
    main()
