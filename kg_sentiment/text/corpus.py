"""Posts as integer-coded tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from kg_sentiment.errors import InputError
from kg_sentiment.text.characters import characters
from kg_sentiment.text.compiled import bounds_of, code_points, extend_key, kernel
from kg_sentiment.text.patterns import Token
from kg_sentiment.text.posts import Posts, as_texts
from kg_sentiment.text.scanner import ALL_CAPITALS, CAPITALISED, IN_HASHTAG, OPENS_SENTENCE, scan
from kg_sentiment.text.spelling import dictionary

LONGEST_POST = 50_000_000  # characters


@dataclass
class Vocabulary:
    """The distinct terms of a corpus, in order of first use. A term is a token in lower case, in its plain spelling."""

    keys: np.ndarray  # uint64; a term has the same key in every corpus, so counts made apart can merge
    kinds: np.ndarray  # `Token` values
    letters: np.ndarray  # the code points of all terms
    bounds: np.ndarray  # term i is letters[bounds[i] : bounds[i + 1]]

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def terms(self) -> list[str]:
        joined = self.letters.tobytes().decode("utf-32-le", "replace")
        return [joined[start:end] for start, end in pairwise(self.bounds.tolist())]


@dataclass
class Corpus:
    """Tokenised posts. Post i holds the tokens from `bounds[i]` up to `bounds[i + 1]`.

    A hashtag's token is followed by its words, which are marked `IN_HASHTAG`.
    """

    texts: Sequence[str | None]
    vocabulary: Vocabulary
    ids: np.ndarray  # each token's place in the vocabulary
    marks: np.ndarray  # how it was written: the bits of `scanner`
    starts: np.ndarray  # its span within its post, in code points
    ends: np.ndarray
    bounds: np.ndarray
    rows: np.ndarray  # each post's row in the whole input, from 0

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def posts(self) -> np.ndarray:
        """The post of each token."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.bounds))

    @cached_property
    def kinds(self) -> np.ndarray:
        """The `Token` kind of each token."""
        return self.vocabulary.kinds[self.ids]

    def terms(self, post: int) -> list[str]:
        return [self.vocabulary.terms[term] for term in self.ids[self.bounds[post] : self.bounds[post + 1]]]

    def fingerprints(self) -> np.ndarray:
        """A key for each post, shared by its retweets and repeats: it ignores "RT", handles, links and stops."""
        vocabulary = self.vocabulary
        is_ignored = np.isin(vocabulary.kinds, (Token.HANDLE, Token.URL, Token.STOP))
        is_ignored |= vocabulary.keys == tokenize(["rt"]).vocabulary.keys[0]
        return _fingerprints(vocabulary.keys, is_ignored, self.ids, self.bounds)

    def is_case_informative(self) -> np.ndarray:
        """Which tokens are words whose case shows if they are names: not first in a sentence, nor in a headline."""
        tells = (self.kinds == Token.WORD) & (self.marks & (OPENS_SENTENCE | IN_HASHTAG) == 0)
        words = np.bincount(self.posts[tells], minlength=len(self))
        capitals = np.bincount(self.posts[tells & (self.marks & CAPITALISED > 0)], minlength=len(self))
        return tells & (2 * capitals <= words + 1)[self.posts] & (self.marks & ALL_CAPITALS == 0)


@kernel
def _fingerprints(keys: np.ndarray, is_ignored: np.ndarray, ids: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    prints = np.zeros(len(bounds) - 1, np.uint64)
    for post in range(len(prints)):
        for term in ids[bounds[post] : bounds[post + 1]]:
            if not is_ignored[term]:
                prints[post] = extend_key(prints[post], keys[term])
    return prints


def tokenize(posts: Posts, *, first_row: int = 0) -> Corpus:
    """Split posts into words, numbers, handles, hashtags, links, emoji, emoticons and punctuation.

    >>> tokenize(["Sooo GOOOOD😍 &amp; I don’t care :-) #WorstAirlineEver"]).terms(0)
    ['so', 'good', '😍', '&', 'i', "don't", 'care', ':-)', '#worstairlineever', 'worst', 'airline', 'ever']
    """
    texts = as_texts(posts)
    present = [text or "" for text in texts]
    joined = "".join(present)
    if len(joined) > LONGEST_POST:
        _refuse_long_posts(present)
    bounds = np.array((0, len(joined))) if len(present) == 1 else bounds_of(present)
    fields = scan(code_points(joined), bounds, characters(), dictionary())
    ids, marks, starts, ends, bounds = fields[4:]
    rows = np.arange(first_row, first_row + len(texts))
    return Corpus(texts, Vocabulary(*fields[:4]), ids, marks, starts, ends, bounds, rows)


def _refuse_long_posts(texts: Iterable[str]) -> None:
    for text in texts:
        if len(text) > LONGEST_POST:
            raise InputError(
                f"The post that begins {text[:40]!r} has {len(text):,} characters, and the limit is {LONGEST_POST:,}. "
                "Split it into several posts."
            )
