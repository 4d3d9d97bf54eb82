"""The first step: count what could be names, chunk by chunk and without the graph."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import reduce
from operator import add

import numpy as np
import polars as pl

from kg_sentiment.arrays import HASH_MULTIPLIER
from kg_sentiment.counts import Counts
from kg_sentiment.linking.ner import recognised
from kg_sentiment.linking.spans import SHAPE_BITS, Shape, Spans, cues_of, longest_first, possible_names, span_ends
from kg_sentiment.linking.surface_forms import SurfaceForms
from kg_sentiment.linking.words import Cue
from kg_sentiment.text import Corpus, Language, Token, tokenize
from kg_sentiment.text.compiled import text_keys
from kg_sentiment.text.privacy import mask_private
from kg_sentiment.text.scanner import CAPITALISED, IN_HASHTAG

NEIGHBOURS = 2  # how many names to each side of a mention are its context
CUE_COLUMNS = {cue: f"after_{cue.name.lower()}" for cue in Cue if cue not in (Cue.NONE, Cue.SOURCE)}
_BUCKET_BITS = 19


@dataclass(frozen=True)
class MentionCounts:
    """What a corpus holds that could be linked. Counts of chunks merge with `+`."""

    language: Language
    posts: int
    uses: Counts  # of each way to write a name
    pairs: Counts  # of names that stand near each other
    small_bigrams: np.ndarray  # by hash bucket: the pairs of tokens that end in a word without a capital
    texts: Counts  # the posts themselves, if a service is to read them

    def __add__(self, other: "MentionCounts") -> "MentionCounts":
        sums = (getattr(self, field.name) + getattr(other, field.name) for field in fields(self)[1:])
        return MentionCounts(other.language, *sums)


def count_mentions(corpus: Corpus, ner: str | None = None, keeps_texts: bool = False) -> MentionCounts:
    """Count the possible names of a chunk. `ner` names a spaCy model whose verdicts are counted too."""
    spans = possible_names(corpus)
    places = corpus.posts[spans.firsts], corpus.starts[spans.firsts], span_ends(corpus, spans.firsts, spans.ends)
    forms, cues = SurfaceForms(corpus, *places), cues_of(corpus, spans)
    flags = {"recognised": recognised(ner, corpus.texts, *places)} | {
        name: cues == cue for cue, name in CUE_COLUMNS.items()
    }
    is_possessive = np.append((corpus.vocabulary.keys == text_keys(["'s"])[0])[corpus.ids], False)
    flags["possessives"] = is_possessive[spans.ends]
    uses = pl.DataFrame(flags | {"use": forms.keys() + spans.case_flags}).with_row_index().group_by("use")
    counted = uses.agg(pl.first("index"), pl.col(list(flags)).sum(), count=pl.len())
    examples = counted.drop_in_place("index").to_numpy()
    carried = {"key": spans.keys[examples], "case_flags": spans.case_flags[examples], "written": forms.texts(examples)}
    is_small = (corpus.kinds == Token.WORD) & (corpus.marks & (CAPITALISED | IN_HASHTAG) == 0)
    kept = [sendable(text) for text in corpus.texts if text and text.strip()] if keeps_texts else []
    return MentionCounts(
        corpus.language,
        len(corpus),
        Counts((counted.hstack(pl.DataFrame(carried)),), ("use",), tuple(carried)),
        Counts.of(_pairs(spans, places[0]), "left", "right"),
        np.bincount(bigram_buckets(corpus, is_small)[1], minlength=1 << _BUCKET_BITS).astype(np.uint32),
        Counts.of(pl.DataFrame({"text": pl.Series(kept, dtype=pl.String)}), "text"),
    )


def merge_counts(parts: Iterable[MentionCounts]) -> MentionCounts:
    return reduce(add, parts, count_mentions(tokenize([])))


def bigram_buckets(corpus: Corpus, is_chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chosen tokens that follow another of their post, and the hash bucket of each such pair."""
    tokens = np.flatnonzero(is_chosen[1:] & (corpus.posts[1:] == corpus.posts[:-1])) + 1
    before, own = (corpus.vocabulary.keys[corpus.ids[places]] for places in (tokens - 1, tokens))
    keys = (before * HASH_MULTIPLIER + own) * HASH_MULTIPLIER
    return tokens, (keys >> np.uint64(64 - _BUCKET_BITS)).astype(np.intp)


def sendable(text: str) -> str:
    """The text without what is private, and with "?" for half a surrogate pair, which UTF-8 cannot hold."""
    return mask_private(text).encode(errors="replace").decode()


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
