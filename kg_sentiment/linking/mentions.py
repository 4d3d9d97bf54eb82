"""Mentions of entities in a chunk of posts."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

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


class Matches(NamedTuple):
    """Ranges of tokens that do not overlap. Those of forbidden names are still among them."""

    firsts: np.ndarray
    ends: np.ndarray
    entities: np.ndarray
    confidences: np.ndarray


class Matcher(Protocol):
    """Finds mentions without the graph. It can be pickled, and used from several threads."""

    def matches(self, corpus: Corpus) -> Matches: ...
