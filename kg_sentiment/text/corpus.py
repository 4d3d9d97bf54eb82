"""Posts as integer-coded tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kg_sentiment.arrays import bounds_from, number_distinct, take_ragged
from kg_sentiment.errors import InputError
from kg_sentiment.text.characters import characters
from kg_sentiment.text.compiled import (
    as_lines,
    bounds_of,
    code_points,
    extend_key,
    find_all,
    kernel,
    key_table,
    text_keys,
)
from kg_sentiment.text.language import ENGLISH, Language
from kg_sentiment.text.patterns import Token
from kg_sentiment.text.posts import Posts, as_texts
from kg_sentiment.text.scanner import ALL_CAPITALS, CAPITALISED, IN_HASHTAG, OPENS_SENTENCE, scan
from kg_sentiment.text.spelling import dictionary

if TYPE_CHECKING:
    import polars as pl
    from scipy import sparse

LONGEST_POST = 50_000_000  # characters


@dataclass
class Vocabulary:
    """The distinct terms of a corpus, in order of first use. A term is a token in lower case, in its plain spelling."""

    keys: np.ndarray  # uint64; a term has the same key in every corpus, so counts made apart can merge
    kinds: np.ndarray  # `Token` values
    letters: np.ndarray  # the code points of all terms
    bounds: np.ndarray  # term i is letters[bounds[i] : bounds[i + 1]]

    @classmethod
    def of(cls, terms: list[str]) -> "Vocabulary":
        """These terms as they are spelt, all taken for words."""
        kinds = np.full(len(terms), Token.WORD, np.uint8)
        return cls(text_keys(terms), kinds, code_points("".join(terms)), bounds_of(terms))

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, ids: np.ndarray) -> "Vocabulary":
        letters, bounds = take_ragged(self.bounds, ids)
        return Vocabulary(self.keys[ids], self.kinds[ids], self.letters[letters], bounds)

    def positions_in(self, terms: list[str]) -> np.ndarray:
        """The position of each of our terms in another list, or -1."""
        return find_all(key_table(text_keys(terms)), self.keys)

    def is_among(self, terms: Iterable[str]) -> np.ndarray:
        return self.positions_in(list(terms)) >= 0

    @cached_property
    def terms(self) -> list[str]:
        return as_lines(self.letters, self.bounds[:-1], self.bounds[1:]).split("\n")[:-1]

    def column(self) -> "pl.Series":
        return text_column(self.letters, self.bounds[:-1], self.bounds[1:])


def text_column(letters: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> "pl.Series":
    """Slices of code points as a column of strings, without a Python object for each."""
    import polars as pl

    return pl.Series([as_lines(letters, starts, ends)]).str.split("\n").explode().head(len(starts))


@dataclass
class Corpus:
    """Tokenised posts. Post i holds the tokens from `bounds[i]` up to `bounds[i + 1]`.

    A hashtag's token is followed by its words, which are marked `IN_HASHTAG`.
    """

    texts: Sequence[str | None]
    language: Language
    vocabulary: Vocabulary
    ids: np.ndarray  # each token's place in the vocabulary
    marks: np.ndarray  # how it was written: the bits of `scanner`
    starts: np.ndarray  # its span within its post, in code points
    ends: np.ndarray
    bounds: np.ndarray
    rows: np.ndarray  # each post's row in the whole input, from 0
    repeats: np.ndarray  # how many posts of the input it stands for: 1, unless `distinct` has merged some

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

    @cached_property
    def frequencies(self) -> np.ndarray:
        """The number of tokens of each term."""
        return np.bincount(self.ids, minlength=len(self.vocabulary))

    def terms(self, post: int) -> list[str]:
        return [self.vocabulary.terms[term] for term in self.ids[self.bounds[post] : self.bounds[post + 1]]]

    def spellings(self, post: int) -> list[str]:
        """A post's tokens as they were written."""
        tokens, text = slice(*self.bounds[post : post + 2]), self.texts[post] or ""
        return [text[start:end] for start, end in zip(self.starts[tokens], self.ends[tokens], strict=True)]

    def term_counts(self) -> "sparse.csr_array":
        """Posts by terms: how often each post holds each term."""
        from scipy import sparse

        ones = np.ones(len(self.ids), np.float32)
        return sparse.csr_array((ones, (self.posts, self.ids)), (len(self), len(self.vocabulary)))

    def take(self, posts: np.ndarray) -> "Corpus":
        """The posts at these positions, with only the terms that they use."""
        tokens, bounds = take_ragged(self.bounds, posts)
        part = self._with_tokens(tokens, bounds)
        is_used = part.frequencies > 0
        return replace(
            part,
            texts=[self.texts[post] for post in posts.tolist()],
            vocabulary=self.vocabulary.take(np.flatnonzero(is_used)),
            ids=(np.cumsum(is_used, dtype=np.int32) - 1)[part.ids],
            rows=self.rows[posts],
            repeats=self.repeats[posts],
        )

    def filter_tokens(self, is_kept: np.ndarray) -> "Corpus":
        """The same posts and vocabulary, with only some of the tokens."""
        return self._with_tokens(is_kept, bounds_from(is_kept)[self.bounds])

    def with_vocabulary(self, terms: list[str]) -> "Corpus":
        """The same posts coded by other terms, without the tokens that are none of them."""
        ids = self.vocabulary.positions_in(terms)[self.ids]
        return replace(self, vocabulary=Vocabulary.of(terms), ids=ids).filter_tokens(ids >= 0)

    def _with_tokens(self, tokens: np.ndarray, bounds: np.ndarray) -> "Corpus":
        columns = {name: getattr(self, name)[tokens] for name in ("ids", "marks", "starts", "ends")}
        return replace(self, bounds=bounds, **columns)

    def fingerprints(self, also_ignored: Sequence[Token] = ()) -> np.ndarray:
        """A hash of each post, shared by its retweets and repeats: it ignores "RT", handles, links and stops."""
        vocabulary = self.vocabulary
        is_ignored = np.isin(vocabulary.kinds, (Token.HANDLE, Token.URL, Token.STOP, *also_ignored))
        is_ignored |= vocabulary.keys == text_keys(["rt"])[0]
        return _fingerprints(vocabulary.keys, is_ignored, self.ids, self.bounds)

    def distinct(self, also_ignored: Sequence[Token] = ()) -> tuple["Corpus", np.ndarray]:
        """The first post of each fingerprint, with its `repeats`; and for each post here, its position there."""
        firsts, originals = number_distinct(self.fingerprints(also_ignored))
        repeats = np.bincount(originals, self.repeats).astype(np.int64)
        return replace(self.take(firsts), repeats=repeats), originals

    def is_case_informative(self) -> np.ndarray:
        """Which tokens are words whose case shows if they are names: not first in a sentence, nor in a headline."""
        is_inner = (self.kinds == Token.WORD) & (self.marks & (OPENS_SENTENCE | IN_HASHTAG) == 0)
        words = np.bincount(self.posts[is_inner], minlength=len(self))
        capitals = np.bincount(self.posts[is_inner & (self.marks & CAPITALISED > 0)], minlength=len(self))
        return is_inner & (2 * capitals <= words + 1)[self.posts] & (self.marks & ALL_CAPITALS == 0)


@kernel
def _fingerprints(keys: np.ndarray, is_ignored: np.ndarray, ids: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    prints = np.zeros(len(bounds) - 1, np.uint64)
    for post in range(len(prints)):
        for term in ids[bounds[post] : bounds[post + 1]]:
            if not is_ignored[term]:
                prints[post] = extend_key(prints[post], keys[term])
    return prints


def tokenize(posts: Posts, language: Language = ENGLISH, *, first_row: int = 0) -> Corpus:
    """Split posts into words, numbers, handles, hashtags, links, emoji, emoticons and punctuation.

    >>> tokenize(["Sooo GOOOOD😍 &amp; I don’t care :-) #WorstAirlineEver"]).terms(0)
    ['so', 'good', '😍', '&', 'i', "don't", 'care', ':-)', '#worstairlineever', 'worst', 'airline', 'ever']
    """
    texts = as_texts(posts)
    present = [text or "" for text in texts]
    joined = "".join(present)
    if len(joined) > LONGEST_POST:
        refuse_long_posts(present)
    bounds = np.array((0, len(joined))) if len(present) == 1 else bounds_of(present)
    fields = scan(code_points(joined), bounds, characters(), dictionary(language.spelling))
    rows = np.arange(first_row, first_row + len(texts))
    return Corpus(texts, language, Vocabulary(*fields[:4]), *(*fields[4:], rows, np.ones(len(texts), np.int64)))


def refuse_long_posts(texts: Iterable[str]) -> None:
    for text in texts:
        if len(text) > LONGEST_POST:
            raise InputError(
                f"The post that begins {text[:40]!r} has {len(text):,} characters, and the limit is {LONGEST_POST:,}. "
                "Split it into several posts."
            )
