"""The first step: count what could be names, chunk by chunk and without the graph."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kg_sentiment.counts import Counts
from kg_sentiment.linking.ner import recognised
from kg_sentiment.linking.spans import SHAPE_BITS, Shape, Spans, longest_first, possible_names, span_ends
from kg_sentiment.linking.surface_forms import SurfaceForms
from kg_sentiment.text import Corpus

NEIGHBOURS = 2  # how many names to each side of a mention are its context


@dataclass(frozen=True)
class MentionCounts:
    """What a corpus holds that could be linked. Counts of chunks merge with `+`."""

    uses: Counts  # of each way to write a name
    pairs: Counts  # of names that stand near each other
    texts: Counts  # the posts themselves, if a service is to read them

    def __add__(self, other: "MentionCounts") -> "MentionCounts":
        return MentionCounts(self.uses + other.uses, self.pairs + other.pairs, self.texts + other.texts)


def count_mentions(corpus: Corpus, ner: str | None = None, keeps_texts: bool = False) -> MentionCounts:
    """Count the possible names of a chunk. `ner` names a spaCy model whose verdicts are counted too."""
    spans = possible_names(corpus)
    posts, starts, ends = (
        corpus.posts[spans.firsts],
        corpus.starts[spans.firsts],
        span_ends(corpus, spans.firsts, spans.ends),
    )
    forms = SurfaceForms(corpus, posts, starts, ends)
    columns = {
        "use": forms.keys() + spans.case_flags,
        "recognised": recognised(ner, corpus.texts, posts, starts, ends),
    }
    uses = pl.DataFrame(columns).with_row_index().group_by("use")
    counted = uses.agg(pl.first("index"), pl.sum("recognised"), count=pl.len())
    examples = counted.drop_in_place("index").to_numpy()
    carried = {"key": spans.keys[examples], "case_flags": spans.case_flags[examples], "written": forms.texts(examples)}
    kept = [sendable(text) for text in corpus.texts if text and text.strip()] if keeps_texts else []
    texts = pl.DataFrame({"text": pl.Series(kept, dtype=pl.String), "count": np.ones(len(kept), np.uint32)})
    return MentionCounts(
        Counts((counted.hstack(pl.DataFrame(carried)),), ("use",), tuple(carried)),
        Counts.of(_pairs(spans, posts), "left", "right"),
        Counts.of(texts, "text"),
    )


def sendable(text: str) -> str:
    """The text with "?" for each half of a surrogate pair, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def near_pairs(posts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of the items, sorted by post, that are neighbours within one."""
    lefts = [np.flatnonzero(posts[:-gap] == posts[gap:]) for gap in range(1, NEIGHBOURS + 1)]
    return np.concatenate(lefts), np.concatenate([left + gap for gap, left in enumerate(lefts, 1)])


def _pairs(spans: Spans, posts: np.ndarray) -> pl.DataFrame:
    shapes = spans.case_flags & SHAPE_BITS
    is_alone = spans.case_flags == shapes
    named = np.flatnonzero(is_alone & (shapes >= Shape.OPENING) & (shapes != Shape.HANDLE))
    # "Lakers and Celtics" is a possible name too, and must not hide its halves.
    named = named[np.diff(spans.firsts[named], prepend=-1) > 0]
    named = named[longest_first(spans.firsts[named], spans.ends[named])]
    lefts, rights = near_pairs(posts[named])
    keys = spans.keys[named]
    return pl.DataFrame({"left": keys[lefts], "right": keys[rights], "count": np.ones(len(lefts), np.uint32)})
