"""Synthetic posts, in which the right answer is known."""

import random
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
_BLAME = ["awful", "terrible", "horrible", "disgusting", "the worst", "furious"]
_PRAISE = ["wonderful", "excellent", "amazing", "lovely", "the best", "delighted"]


def posts_about(blamed=(), praised=(), each=40, seed=0):
    """Distinct posts in which each phrase comes with blame, or with praise."""
    rng = random.Random(seed)
    sides = [(phrase, _BLAME) for phrase in blamed] + [(phrase, _PRAISE) for phrase in praised]
    return [
        f"Today {phrase} at {rng.randrange(10**6)}, {rng.choice(words)}" for phrase, words in sides for _ in range(each)
    ]


def example_posts():
    import polars as pl

    return pl.read_csv(EXAMPLES / "posts.csv")["text"].to_list()
