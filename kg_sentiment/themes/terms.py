"""The terms that themes are made of: a word in all its inflections, or a collocation of two."""

from dataclasses import dataclass

import numpy as np
import Stemmer
from scipy import sparse

from kg_sentiment.arrays import expand_ranges, number_distinct
from kg_sentiment.linking import LinkedCorpus
from kg_sentiment.text import Corpus, Token
from kg_sentiment.text.compiled import text_keys
from kg_sentiment.text.scanner import ALL_CAPITALS, CAPITALISED, IN_HASHTAG
from kg_sentiment.text.word_vectors import WordVectors
from kg_sentiment.themes.spellings import Spellings

PASSAGE_TOKENS = 40  # terms co-occur within a passage, since a long review speaks of everything
MIN_PASSAGES = 4
_MOST_TERMS = 1500
_SHORTEST_WORD = 3
_UNLISTED_ZIPF, _UNLISTED_TOPICALITY = 2.5, 0.7
_MIN_TOPICALITY = 0.05
_INFLECTION_SIMILARITY = 0.6
_NAME_SHARE, _PLAIN_SHARE = 0.7, 0.25  # of a word's uses that have capitals: here, and in the language at large
_MIN_NPMI, _MIN_COLLOCATION_USES, _MIN_COLLOCATION_SHARE = 0.6, 5, 0.002  # the share is of the posts
_NO_TERM = -1


@dataclass(frozen=True)
class Terms:
    """The commonest terms of a corpus, commonest first."""

    spellings: list[Spellings]
    incidence: sparse.csr_array  # passages by terms: 1 where the passage holds the term
    keyness: np.ndarray  # log10 of how much commoner it is here than in everyday posts
    topicality: np.ndarray
    meanings: np.ndarray  # the sum of its words' pretrained vectors; 0 if none has one


def find_terms(corpus: Corpus, links: LinkedCorpus, known: WordVectors) -> Terms:
    """Count the content words and their collocations. Names, mentions, filler and pure opinion are left out."""
    words = corpus.vocabulary.terms
    meanings, topicality = _word_meanings(corpus, known)
    is_word = (corpus.kinds == Token.WORD) & (corpus.marks & IN_HASHTAG == 0)
    n_words = max(is_word.sum(), 1)
    is_content = np.array([word.isalpha() and len(word) >= _SHORTEST_WORD for word in words], bool)
    is_content &= (topicality > _MIN_TOPICALITY) & ~_is_name(
        corpus.filter_tokens(is_word), links, abs(meanings).sum(axis=1) > 0
    )
    is_used = is_word & is_content[corpus.ids] & ~_is_mentioned(corpus, links)

    heads = _inflection_groups(corpus, meanings, is_content)
    token_terms = np.where(is_used, heads[corpus.ids], _NO_TERM)
    phrase_starts, phrase_ids = _collocations(corpus, token_terms, n_words)
    token_terms[phrase_starts] = token_terms[phrase_starts + 1] = len(words) + phrase_ids

    tokens = np.flatnonzero(token_terms != _NO_TERM)
    passages = _passages(corpus)
    shape = passages.max(initial=0) + 1, len(words) + len(phrase_starts)
    incidence = sparse.csr_array((np.ones(len(tokens)), (passages[tokens], token_terms[tokens])), shape).sign()
    support = incidence.sum(axis=0)
    kept = np.argsort(-support, kind="stable")[: min(_MOST_TERMS, (support >= MIN_PASSAGES).sum())]

    # A term's facts are the means of those of its tokens.
    uses = sparse.csr_array((np.ones(len(tokens)), (token_terms[tokens], corpus.ids[tokens])), (shape[1], len(words)))
    shares = uses[kept] / uses[kept].sum(axis=1)[:, None]
    expected = n_words * 10.0 ** (np.maximum([corpus.language.zipf(word) for word in words], _UNLISTED_ZIPF) - 9)
    observed = np.bincount(corpus.ids[is_used], minlength=len(words))
    ratios = np.bincount(heads, observed)[heads] / np.bincount(heads, expected)[heads]
    keyness = np.log10(ratios.clip(min=1e-9))

    spellings = {term: Spellings() for term in kept.tolist()}
    term_of, ids = token_terms.tolist(), corpus.ids.tolist()
    for token in tokens[~np.isin(tokens, phrase_starts + 1) & np.isin(token_terms[tokens], kept)].tolist():
        term = term_of[token]
        spellings[term][words[ids[token]] + (f" {words[ids[token + 1]]}" if term >= len(words) else "")] += 1
    return Terms(list(spellings.values()), incidence[:, kept], shares @ keyness, shares @ topicality, shares @ meanings)


def _word_meanings(corpus: Corpus, known: WordVectors) -> tuple[np.ndarray, np.ndarray]:
    """For each word of the vocabulary, its vector at length 1 (or 0, if it has none), and its topicality."""
    rows = corpus.vocabulary.positions_in(known.words)
    vectors = known.vectors[rows].astype(np.float32)
    vectors *= (rows >= 0)[:, None] / np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors, np.where(rows >= 0, known.topicality[rows], _UNLISTED_TOPICALITY)


def _inflection_groups(corpus: Corpus, meanings: np.ndarray, is_content: np.ndarray) -> np.ndarray:
    """For each word, the commonest with its Snowball stem. One that means another thing stays apart: "department"."""
    order = np.argsort(-corpus.frequencies * is_content, kind="stable")[: is_content.sum()]
    words, heads = corpus.vocabulary.terms, np.arange(len(is_content))
    stems = Stemmer.Stemmer(corpus.language.tag, 0).stemWords([words[word] for word in order.tolist()])
    firsts, groups = number_distinct(text_keys(stems))
    heads[order] = order[firsts][groups]
    similarities = (meanings * meanings[heads]).sum(axis=1)  # 0 if either has no vector
    return np.where((similarities == 0) | (similarities > _INFLECTION_SIMILARITY), heads, np.arange(len(heads)))


def _is_name(corpus: Corpus, links: LinkedCorpus, has_vector: np.ndarray) -> np.ndarray:
    """Besides the corpus's names: the language's own, which have no vector, and codes and jargon such as "LAX"."""
    words = corpus.vocabulary.terms
    usual = np.array([corpus.language.capitalised_share(word) for word in words], float)  # NaN if it is not listed
    capitals, acronyms = (
        np.bincount(corpus.ids, corpus.marks & mark > 0, len(words)) > _NAME_SHARE * corpus.frequencies
        for mark in (CAPITALISED, ALL_CAPITALS)
    )
    is_plain = usual < _PLAIN_SHARE
    is_likely = (capitals | links.names.may_be_name(words)) & ~is_plain
    return links.names.is_name(words) | is_likely | acronyms | (~has_vector & ~np.isnan(usual))


def _is_mentioned(corpus: Corpus, links: LinkedCorpus) -> np.ndarray:
    mentions = links.mentions(corpus)
    is_mentioned = np.zeros(len(corpus.ids), bool)
    is_mentioned[expand_ranges(mentions.first_tokens, mentions.end_tokens)[1]] = True
    return is_mentioned


def _collocations(corpus: Corpus, terms: np.ndarray, n_words: int) -> tuple[np.ndarray, np.ndarray]:
    """The tokens that start a collocation, and its number. The test is normalised PMI (Bouma 2009)."""
    left, right = terms[:-1].astype(np.int64), terms[1:]
    is_pair = (left != _NO_TERM) & (right != _NO_TERM) & (left != right) & (corpus.posts[:-1] == corpus.posts[1:])
    starts = np.flatnonzero(is_pair)
    _, pairs, counts = np.unique(left[starts] << 32 | right[starts], return_inverse=True, return_counts=True)
    shares = np.bincount(terms[terms != _NO_TERM]) / n_words
    together = counts[pairs] / n_words
    npmi = np.log(together / shares[left[starts]] / shares[right[starts]]) / -np.log(together)
    is_kept = (npmi > _MIN_NPMI) & (counts[pairs] >= max(_MIN_COLLOCATION_USES, _MIN_COLLOCATION_SHARE * len(corpus)))
    is_kept &= ~np.isin(starts - 1, starts[is_kept])  # of two that overlap, the first
    return starts[is_kept], number_distinct(pairs[is_kept])[1]


def _passages(corpus: Corpus) -> np.ndarray:
    """The passage of each token."""
    offsets = np.arange(len(corpus.ids)) - corpus.bounds[corpus.posts]
    return np.cumsum(offsets % PASSAGE_TOKENS == 0) - 1
