"""All that a run keeps of the posts. It is collected chunk by chunk, in the pass that scores them."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import polars as pl

from kg_sentiment.adapt.pipeline import Adaptation
from kg_sentiment.counts import Counts
from kg_sentiment.entities import read_mentions
from kg_sentiment.entities.figures import SCORE_UNITS
from kg_sentiment.entities.towards import judge_mentions
from kg_sentiment.lexicon import Lexicon, Reading
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.runs.sample import PostSample
from kg_sentiment.runs.slices import Slicing
from kg_sentiment.stream import Chunk, Stream
from kg_sentiment.text import Corpus, Token


class _Summable:
    """A dataclass whose fields add up, one by one."""

    def __add__(self: Any, other: Any) -> Any:
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self))
        return type(self)(*(None if own is None else own + added for own, added in pairs))


@dataclass(frozen=True)
class Usage(_Summable):
    """What each entry of a lexicon did to the scores, in whole `SCORE_UNITS`, so that sums are exact."""

    uses: np.ndarray
    contributions: np.ndarray
    offsets: float

    @classmethod
    def of(cls, lexicon: Lexicon, reading: Reading) -> "Usage":
        tokens = np.flatnonzero(reading.entries >= 0)
        entries, units = reading.entries[tokens], np.rint(reading.contributions[tokens] * SCORE_UNITS)
        return cls(
            np.bincount(entries, minlength=len(lexicon)),
            np.bincount(entries, units, len(lexicon)),
            float(np.rint(reading.offsets * SCORE_UNITS).sum()),
        )

    def parts(self, lexicon: Lexicon, posts: int) -> dict[str, float]:
        """Each term's part in the mean score of a post. The offset's is under the empty string."""
        used = np.flatnonzero(self.contributions)
        terms = [*(lexicon.entries[entry].term for entry in used.tolist()), ""]
        parts = np.append(self.contributions[used], self.offsets) / (SCORE_UNITS * posts)
        return dict(zip(terms, parts.round(7).tolist(), strict=True))


@dataclass(frozen=True)
class Findings(_Summable):
    """The findings of chunks merge with `+`. They hold numbers for each post and mention, and some texts."""

    rows: int  # the posts, with or without a text
    posts: list[pl.DataFrame]
    mentions: list[pl.DataFrame]
    usage: Usage
    sample: PostSample
    words: Counts
    prior_usage: Usage | None
    relabelled: np.ndarray | None  # posts by their class under the prior lexicon and under the adapted one

    def judged(self, stream: Stream, adaptation: Adaptation, towards: pl.DataFrame | None = None) -> "Findings":
        """Those of a whole corpus, with the teacher's view of the mentions, and `judge_column`'s of the posts."""
        posts, mentions = self.posts, pl.concat(self.mentions)
        mentions = judge_mentions(mentions, stream, adaptation.linked, adaptation.lexicon, adaptation.teacher)
        if towards is not None:
            posts = [pl.concat(posts).update(towards.drop_nulls("side"), "post", "inner").sort("post")]
        return replace(self, posts=posts, mentions=[mentions], sample=self.sample.among(self.rows))


@dataclass(frozen=True)
class Collector:
    """Reads a chunk. It is small enough to send to a worker, which an `Adaptation` is not."""

    lexicon: Lexicon
    prior: Lexicon | None
    links: LinkedCorpus
    slicing: Slicing

    @classmethod
    def of(cls, adaptation: Adaptation, slicing: Slicing) -> "Collector":
        prior = None if adaptation.options.method == "none" else adaptation.prior
        return cls(adaptation.lexicon, prior, adaptation.linked, slicing)

    def __call__(self, chunk: Chunk) -> Findings:
        return self.collect(chunk, self.lexicon.read(chunk.corpus))

    def collect(self, chunk: Chunk, reading: Reading) -> Findings:
        corpus, fingerprints = chunk.corpus, chunk.corpus.fingerprints()
        prior_usage = relabelled = None
        has_text = np.diff(corpus.bounds) > 0
        if self.prior is not None:
            before = self.prior.read(corpus)
            moves = (before.classes % 3 * 3 + reading.classes % 3)[has_text]
            prior_usage, relabelled = Usage.of(self.prior, before), np.bincount(moves, minlength=9).reshape(3, 3)
        columns = {
            "post": corpus.rows.astype(np.int64) + 1,
            "fingerprint": fingerprints,
            "sentiment_score": reading.scores,
            "side": reading.classes,
            "is_matched": reading.matches > 0,
        }
        return Findings(
            len(corpus),
            [pl.DataFrame(columns).with_columns(self.slicing.columns(chunk.table)).filter(has_text)],
            [read_mentions(self.links, self.lexicon, reading)],
            Usage.of(self.lexicon, reading),
            PostSample.of(corpus),
            _count_words(corpus),
            prior_usage,
            relabelled,
        )


def _count_words(corpus: Corpus) -> Counts:
    vocabulary = corpus.vocabulary
    rows = pl.DataFrame(
        {
            "key": vocabulary.keys,
            "word": vocabulary.column(),
            "uses": np.bincount(corpus.ids, minlength=len(vocabulary)),
        }
    )
    return Counts((rows.filter(vocabulary.kinds == Token.WORD),), ("key",), ("word",))
