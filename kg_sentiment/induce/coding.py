"""Posts as the terms that a word space is made of."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from kg_sentiment.errors import InputError
from kg_sentiment.induce.labels import Evidence, find_evidence
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.progress import progress
from kg_sentiment.text import Corpus, Posts, Token, in_chunks, map_in_threads, tokenize
from kg_sentiment.text.scanner import CAPITALISED

if TYPE_CHECKING:
    from kg_sentiment.induce.tagging import Tagger

# Handles, addresses and numbers can identify people, and have no polarity to learn.
LEFT_OUT = (Token.HANDLE, Token.URL, Token.NUMBER)
_CHUNK_POSTS = 20_000
_TAGGED_CHUNK_POSTS = 1000


@dataclass
class Terms:
    """Posts as places in `names`. Post i holds the tokens from `bounds[i]` up to `bounds[i + 1]`."""

    names: list[str]
    ids: np.ndarray
    bounds: np.ndarray

    @cached_property
    def posts(self) -> np.ndarray:
        """The post of each token."""
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int32), np.diff(self.bounds))

    @cached_property
    def frequencies(self) -> np.ndarray:
        return np.bincount(self.ids, minlength=len(self.names))

    def counts(self) -> sparse.csr_array:
        """How often each post holds each term."""
        shape = len(self.bounds) - 1, len(self.names)
        return sparse.csr_array((np.ones(len(self.ids), np.float32), (self.posts, self.ids)), shape)

    def select(self, is_kept: np.ndarray) -> "Terms":
        """The same posts with only some of their tokens."""
        return Terms(self.names, self.ids[is_kept], np.concatenate(([0], np.cumsum(is_kept)))[self.bounds])

    def places_in(self, names: list[str]) -> np.ndarray:
        """The place of each of our names among other names, or -1."""
        places = {name: place for place, name in enumerate(names)}
        return np.array([places.get(name, -1) for name in self.names], np.int32)

    def within(self, names: list[str]) -> "Terms":
        """The same posts coded by other names, without the tokens that have none."""
        ids = self.places_in(names)[self.ids]
        return Terms(names, ids, self.bounds).select(ids >= 0)

    def commonest(self, min_count: int, most: int) -> list[str]:
        order = np.argsort(-self.frequencies, kind="stable")[:most]
        return [self.names[term] for term in order[self.frequencies[order] >= min_count]]


def terms_of(corpus: Corpus, tagger: "Tagger | None" = None) -> Terms:
    """Each token as its word, or with a tagger as `lemma::pos`."""
    return tagger(corpus) if tagger else Terms(corpus.vocabulary.terms, corpus.ids, corpus.bounds)


@dataclass
class CodedPosts:
    """Posts without their retweets and repeats, and without handles, links and numbers."""

    words: Terms
    terms: Terms  # the same tokens as the word space knows them
    matches: np.ndarray  # by token: the marker or seed that it is part of, or -1
    capitals: np.ndarray  # by token: 1 where its capital suggests a name, -1 where the lack of one denies it
    evidence: Evidence
    originals: np.ndarray  # by post of the input: the post here that it is, or repeats


class _Chunk(NamedTuple):
    words: Terms
    terms: Terms
    by_token: tuple[np.ndarray, ...]
    by_post: tuple[np.ndarray, ...]


def code_posts(posts: Posts, markers: Lexicon, tagger: "Tagger | None" = None) -> CodedPosts:
    """Tokenise posts chunk by chunk, and find the markers (or a seed lexicon's terms) in them."""
    code = partial(_code_chunk, markers=markers, tagger=tagger)
    coded = (
        map(code, in_chunks(posts, _TAGGED_CHUNK_POSTS))
        if tagger
        else map_in_threads(code, in_chunks(posts, _CHUNK_POSTS))
    )
    word_places: dict[str, int] = {}
    term_places: dict[str, int] = {}
    by_token, by_post = [], []
    with progress(desc="Reading", unit=" posts") as bar:
        for chunk in coded:
            words = _merged_ids(chunk.words, word_places)
            by_token.append((words, _merged_ids(chunk.terms, term_places) if tagger else words, *chunk.by_token))
            by_post.append(chunk.by_post)
            bar.update(len(chunk.by_post[0]))
    if not by_post:
        raise InputError("There are no posts to learn from.")
    lengths, fingerprints, *evidence = map(np.concatenate, zip(*by_post, strict=True))
    is_first = np.zeros(len(lengths), bool)
    _, firsts, groups = np.unique(fingerprints, return_index=True, return_inverse=True)
    is_first[firsts] = True
    is_kept = np.repeat(is_first, lengths)
    word_ids, term_ids, matches, capitals = (np.concatenate(part)[is_kept] for part in zip(*by_token, strict=True))
    bounds = np.concatenate(([0], np.cumsum(lengths[is_first])))
    all_words = Terms(list(word_places), word_ids, bounds)
    all_terms = Terms(list(term_places), term_ids, bounds) if tagger else all_words
    kept_evidence = Evidence(*(column[is_first] for column in evidence))
    return CodedPosts(all_words, all_terms, matches, capitals, kept_evidence, (is_first.cumsum() - 1)[firsts][groups])


def _code_chunk(texts: list[str | None], markers: Lexicon, tagger: "Tagger | None") -> _Chunk:
    corpus = tokenize(texts)
    evidence, matches = find_evidence(corpus, markers)
    is_kept = ~np.isin(corpus.kinds, LEFT_OUT)
    words = terms_of(corpus).select(is_kept)
    capitals = (corpus.is_case_informative() * np.where(corpus.marks & CAPITALISED, 1, -1)).astype(np.int8)
    # Bots repeat one text with other figures, so numbers are passed over as stops are.
    kinds = corpus.vocabulary.kinds.copy()
    kinds[kinds == Token.NUMBER] = Token.STOP
    fingerprints = replace(corpus, vocabulary=replace(corpus.vocabulary, kinds=kinds)).fingerprints()
    terms = tagger(corpus).select(is_kept) if tagger else words
    return _Chunk(words, terms, (matches[is_kept], capitals[is_kept]), (np.diff(words.bounds), fingerprints, *evidence))


def _merged_ids(terms: Terms, places: dict[str, int]) -> np.ndarray:
    used = np.flatnonzero(terms.frequencies)
    merged = np.zeros(len(terms.names), np.int32)
    merged[used] = [places.setdefault(terms.names[term], len(places)) for term in used.tolist()]
    return merged[terms.ids]
