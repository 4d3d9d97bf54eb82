"""Mentions of entities in a chunk of posts."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from kg_sentiment.linking.spans import longest_first
from kg_sentiment.text import Corpus
from kg_sentiment.text.compiled import ABSENT

FORBIDDEN = ABSENT  # in place of an entity
ALMOST_CERTAIN = 0.9999  # a confidence of 1 is for targets alone


@dataclass(frozen=True)
class Mentions:
    """The mentions of a chunk, in order. None overlap, and that of a hashtag covers the tag and its parts."""

    posts: np.ndarray
    first_tokens: np.ndarray  # positions in the chunk's corpus
    end_tokens: np.ndarray
    starts: np.ndarray  # within the post, in code points
    ends: np.ndarray
    entities: np.ndarray  # places in `LinkedCorpus.entities`
    confidences: np.ndarray
    are_names: np.ndarray  # `is_name` of each one's entity
    subtype_ids: np.ndarray  # equal for entities with the same subtypes

    def __len__(self) -> int:
        return len(self.posts)

    def take(self, chosen: np.ndarray) -> "Mentions":
        return Mentions(*(column[chosen] for column in vars(self).values()))


class Matches(NamedTuple):
    """Ranges of tokens that do not overlap. Those of forbidden names are still among them."""

    firsts: np.ndarray
    ends: np.ndarray
    entities: np.ndarray
    confidences: np.ndarray

    def take(self, chosen: np.ndarray) -> "Matches":
        return Matches(*(column[chosen] for column in self))

    def joined(self, other: "Matches") -> "Matches":
        return Matches(*map(np.concatenate, zip(self, other, strict=True)))


class Matcher(Protocol):
    """Finds mentions without the graph. It can be pickled, and used from several threads."""

    def matches(self, corpus: Corpus) -> Matches: ...


@dataclass(frozen=True)
class Overlay:
    """The matches of `upper`, and those of `lower` that overlap none of them."""

    upper: Matcher
    lower: Matcher

    def matches(self, corpus: Corpus) -> Matches:
        upper, lower = self.upper.matches(corpus), self.lower.matches(corpus)
        is_free = np.searchsorted(upper.ends, lower.firsts, "right") == np.searchsorted(upper.firsts, lower.ends)
        both = upper.joined(lower.take(is_free))
        return both.take(np.argsort(both.firsts))


def longest_matches(matches: Matches, preference: np.ndarray) -> Matches:
    """Of matches that overlap, the longest stays; then the earlier, then the preferred."""
    order = np.lexsort((-preference, matches.ends, matches.firsts))
    return matches.take(
        order[longest_first(matches.firsts[order].astype(np.int32), matches.ends[order].astype(np.int32))]
    )
