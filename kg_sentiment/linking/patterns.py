"""Find phrases whose words may be stems, such as `delay*` and `lost bag*`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from kg_sentiment.arrays import bounds_from, expand_ranges
from kg_sentiment.linking.mentions import Matches, longest_matches
from kg_sentiment.linking.targets import STEM
from kg_sentiment.text import Corpus, Language, tokenize
from kg_sentiment.text.scanner import IN_HASHTAG, NEW_LINE

_LAST_CHARACTER = "\U0010ffff"


@dataclass(frozen=True)
class PatternMatcher:
    """Pattern i has the slots from `bounds[i]` up to `bounds[i + 1]`. A slot takes the terms from `least` to `most`."""

    least: pl.Series
    most: pl.Series
    bounds: np.ndarray
    entities: np.ndarray  # by pattern

    @classmethod
    def of(cls, patterns: Sequence[str], entities: Sequence[int], language: Language) -> "PatternMatcher":
        corpus = tokenize([STEM.sub(" ", pattern) for pattern in patterns], language)
        slots = np.flatnonzero(corpus.marks & IN_HASHTAG == 0)
        posts, terms = (
            corpus.posts[slots],
            corpus.vocabulary.column().gather(corpus.ids[slots]),
        )
        endings = [
            _LAST_CHARACTER * bool(STEM.match(patterns[post], end))
            for post, end in zip(posts, corpus.ends[slots], strict=True)
        ]
        bounds = bounds_from(np.bincount(posts, minlength=len(patterns)))
        return cls(terms, terms + pl.Series(endings, dtype=pl.String), bounds, np.array(entities, np.int32))

    def matches(self, corpus: Corpus) -> Matches:
        # In the sorted vocabulary, the terms that fit a slot are one range of ranks.
        terms = corpus.vocabulary.column()
        terms = terms.gather(order := terms.arg_sort())
        lows, highs = (terms.search_sorted(*end).to_numpy() for end in ((self.least, "left"), (self.most, "right")))
        tokens = np.flatnonzero(corpus.marks & IN_HASHTAG == 0)
        ranks = np.argsort(order.to_numpy())[corpus.ids[tokens]]
        first_slots, sizes = self.bounds[:-1], np.diff(self.bounds)
        is_opener = np.zeros(len(terms), bool)
        is_opener[expand_ranges(lows[first_slots].astype(int), highs[first_slots].astype(int))[1]] = True
        openers = np.flatnonzero(is_opener[ranks])
        by_rank = openers[np.argsort(ranks[openers])]
        rank_bounds = bounds_from(np.bincount(ranks[openers], minlength=len(terms)))
        patterns, places = expand_ranges(rank_bounds[lows[first_slots]], rank_bounds[highs[first_slots]])
        starts = by_rank[places]

        continues = np.append(
            (np.diff(corpus.posts[tokens], prepend=-1) == 0) & (corpus.marks[tokens] & NEW_LINE == 0), False
        )
        ranks = np.append(ranks, -1)
        for offset in range(1, sizes.max(initial=0)):
            is_done = sizes[patterns] <= offset
            slots, here = first_slots[patterns] + offset * ~is_done, np.minimum(starts + offset, len(tokens))
            is_kept = is_done | (continues[here] & (lows[slots] <= ranks[here]) & (ranks[here] < highs[slots]))
            patterns, starts = patterns[is_kept], starts[is_kept]
        ends = np.append(tokens, len(corpus.ids))[starts + sizes[patterns]]
        # Of patterns with the same span, the one that spells out more of it wins.
        letters = (
            np.add.reduceat(self.least.str.len_chars().to_numpy().astype(int), first_slots) if len(sizes) else sizes
        )
        return longest_matches(
            Matches(tokens[starts], ends, self.entities[patterns], np.ones(len(starts))), letters[patterns]
        )
