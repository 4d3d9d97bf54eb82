"""The two ways to learn word vectors from posts."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from kg_sentiment.errors import MissingExtraError
from kg_sentiment.progress import progress
from kg_sentiment.text import Corpus

DIMENSIONS = 250
WINDOW = 5
_MOST_CONTEXTS = 10_000
_CONTEXT_SMOOTHING = 0.75  # keeps rare contexts from having the highest PMI (Levy, Goldberg and Dagan 2015)
_SINGULAR_VALUE_POWER = 0.25
_BLOCK_TOKENS = 2_000_000
_NEGATIVES = 10


def scaled_min_count(n_tokens: int) -> int:
    """The paper's minimum count of 50, for some 300 million tokens, scaled by the square root of the size.

    >>> [scaled_min_count(n) for n in (10**4, 10**6, 10**7, 10**9)]
    [2, 2, 7, 50]
    """
    return int(np.clip(np.sqrt(n_tokens) / 400, 2, 50))


def commonest_terms(posts: Corpus, min_count: int, most: int) -> list[str]:
    order = np.argsort(-posts.frequencies, kind="stable")[:most]
    return [posts.vocabulary.terms[term] for term in order[posts.frequencies[order] >= min_count]]


def cooccurrences(posts: Corpus, n_contexts: int) -> sparse.csr_array:
    """How often each term is within `WINDOW` tokens of each of the first `n_contexts` terms, in the same post."""
    size = len(posts.vocabulary)
    counts = sparse.csr_array((size, size), dtype=np.float32)
    for start in progress(range(0, len(posts.ids), _BLOCK_TOKENS), desc="Counting contexts"):
        here = np.arange(start, min(start + _BLOCK_TOKENS, len(posts.ids)))
        lefts, rights = [], []
        for distance in range(1, WINDOW + 1):
            here = here[here + distance < posts.bounds[posts.posts[here] + 1]]
            lefts.append(posts.ids[here])
            rights.append(posts.ids[here + distance])
        pairs = np.concatenate(lefts), np.concatenate(rights)
        counts += sparse.csr_array((np.ones(len(pairs[0]), np.float32), pairs), (size, size))
    return counts[:, :n_contexts] + counts[:n_contexts].T


def lsa_vectors(posts: Corpus, dimensions: int = DIMENSIONS) -> np.ndarray:
    """Latent semantic analysis: the truncated SVD of the word-by-context matrix of positive PMI.

    The terms of `posts` are in order of frequency. Time is linear in the tokens and in the matrix's cells.
    """
    matrix = cooccurrences(posts, _MOST_CONTEXTS)
    word_totals = np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr))
    context_shares = matrix.sum(axis=0) ** _CONTEXT_SMOOTHING
    context_shares /= max(context_shares.sum(), 1)
    matrix.data = np.maximum(np.log(matrix.data / word_totals / context_shares[matrix.indices]), 0)
    matrix.eliminate_zeros()
    with threadpool_limits(1):  # the order of a sum, and so its last digits, would depend on the number of cores
        left, values, _ = randomized_svd(
            matrix, min(dimensions, *matrix.shape), n_iter=2, power_iteration_normalizer="LU", random_state=0
        )
    return left * values**_SINGULAR_VALUE_POWER


def skipgram_vectors(posts: Corpus, dimensions: int = DIMENSIONS, epochs: int = 10) -> np.ndarray:
    """Skip-gram with negative sampling (Mikolov et al. 2013), on one thread: more would make the result vary."""
    try:
        from gensim.models import Word2Vec
    except ImportError:
        raise MissingExtraError("The skip-gram space", "skipgram") from None
    model = Word2Vec(vector_size=dimensions, window=WINDOW, sg=1, negative=_NEGATIVES, min_count=0, workers=1, seed=0)
    model.build_vocab_from_freq(dict(enumerate(posts.frequencies.tolist())))
    order = np.random.default_rng(0).permutation(len(posts.bounds) - 1)  # files are often sorted by class

    class Sentences:
        def __iter__(self) -> Iterator[list[int]]:
            for post in order:
                bar.update()
                yield posts.ids[posts.bounds[post] : posts.bounds[post + 1]].tolist()

    with progress(desc="Skip-gram", total=epochs * len(order), unit=" posts") as bar, threadpool_limits(1):
        model.train(Sentences(), total_examples=len(order), epochs=epochs)
    return model.wv.vectors[[model.wv.key_to_index[term] for term in range(len(posts.vocabulary))]]
