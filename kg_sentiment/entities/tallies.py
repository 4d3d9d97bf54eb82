"""Sentiment by entity, counted per chunk."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kg_sentiment.counts import Counts
from kg_sentiment.entities.clauses import entity_scores
from kg_sentiment.entities.surfaces import count_surfaces
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.lexicon.scoring import DECIMALS, Reading
from kg_sentiment.linking import Mentions

SCORE_UNITS = 10**DECIMALS  # scores add up as whole numbers, so that the order of the chunks cannot matter


@dataclass(frozen=True)
class EntityTally:
    """Tallies of chunks merge with `+`."""

    sentiment: Counts
    surfaces: Counts

    def __add__(self, other: "EntityTally") -> "EntityTally":
        return EntityTally(self.sentiment + other.sentiment, self.surfaces + other.surfaces)


def tally(reading: Reading, mentions: Mentions, lexicon: Lexicon) -> EntityTally:
    """Count the posts for and against each entity of a chunk, given `lexicon`'s reading of it."""
    scored = entity_scores(reading, mentions, lexicon)
    columns = {
        "entity": scored.entities,
        "posts": np.ones(len(scored.posts)),
        "positive": scored.classes > 0,
        "negative": scored.classes < 0,
        "score": np.rint(scored.scores * SCORE_UNITS),
    }
    rows = pl.DataFrame(columns).cast(pl.Int64)
    return EntityTally(Counts.of(rows, "entity"), count_surfaces(reading.corpus, mentions))
