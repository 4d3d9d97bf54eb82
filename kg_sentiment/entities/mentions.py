"""The table of mentions, from which every figure about entities derives."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from kg_sentiment.entities.clauses import mention_scores
from kg_sentiment.entities.towards import judge_mentions
from kg_sentiment.lexicon import LABELS, Lexicon, Reading
from kg_sentiment.linking import Entity, LinkedCorpus
from kg_sentiment.linking.surface_forms import SurfaceForms
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.teacher import Teacher


def read_mentions(links: LinkedCorpus, lexicon: Lexicon, reading: Reading) -> pl.DataFrame:
    """A row for each mention in a chunk, with the sentiment towards it, given `lexicon`'s reading of the chunk.

    `post` counts from 1, `entity` is a place in `links.entities`, and `side` is 1, 0 or -1. The mentions of one entity
    in one post have the same sentiment.
    """
    corpus = reading.corpus
    mentions = links.mentions(corpus)
    scores, sides = mention_scores(reading, mentions, lexicon)
    if not (is_entity := mentions.entities < links.first_theme).all():  # an edit of the themes must move no entity
        scores[is_entity], sides[is_entity] = mention_scores(reading, mentions.take(is_entity), lexicon)
    columns = {
        "post": (corpus.rows[mentions.posts] + 1, pl.Int64),
        "start": (mentions.starts, pl.Int32),
        "end": (mentions.ends, pl.Int32),
        "name": (SurfaceForms(corpus, mentions.posts, mentions.starts, mentions.ends).texts(), pl.String),
        "entity": (mentions.entities, pl.Int32),
        "confidence": (mentions.confidences, pl.Float64),
        "sentiment_score": (scores, pl.Float64),
        "side": (sides, pl.Int8),
        "fingerprint": (corpus.fingerprints()[mentions.posts], pl.UInt64),
    }
    return pl.DataFrame(pl.Series(name, values).cast(kind) for name, (values, kind) in columns.items())


def corpus_mentions(
    stream: Stream, links: LinkedCorpus, lexicon: Lexicon, at_hand: Teacher | None = None
) -> pl.DataFrame:
    """`read_mentions` for a whole corpus, as the lexicon's teacher judges them if it names one."""
    mentions = pl.concat(stream.map(partial(_chunk_mentions, links, lexicon), "Scoring entities"))
    return judge_mentions(mentions, stream, links, lexicon, at_hand)


def mention_table(mentions: pl.DataFrame, entities: Sequence[Entity]) -> pl.DataFrame:
    """The rows of `read_mentions` as `mentions.csv` has them."""
    return mentions.select(
        "post",
        "start",
        "end",
        "name",
        iri=pl.Series([entity.iri for entity in entities], dtype=pl.String).gather(mentions["entity"]),
        confidence="confidence",
        sentiment_score="sentiment_score",
        sentiment_label=pl.Series(LABELS.tolist()).gather(mentions["side"] % 3),
    )


def shared_posts(mentions: pl.DataFrame) -> pl.DataFrame:
    """For each two entities that share `posts`, their number. `left` is the lesser `entity`, and `right` the other."""
    cells = (mentions["post"].to_numpy(), mentions["entity"].to_numpy())
    shape = tuple(int(places.max(initial=0)) + 1 for places in cells)
    holds = sparse.csr_array((np.ones(len(mentions), int), cells), shape).sign()
    shared = sparse.triu(holds.T @ holds, 1)
    return pl.DataFrame({"left": shared.row, "right": shared.col, "posts": shared.data}).sort("left", "right")


def _chunk_mentions(links: LinkedCorpus, lexicon: Lexicon, chunk: Chunk) -> pl.DataFrame:
    return read_mentions(links, lexicon, lexicon.read(chunk.corpus))
