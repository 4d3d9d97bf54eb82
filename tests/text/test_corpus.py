from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_sentiment.stream import Chunk, Stream, distinct_sample, stream_texts
from kg_sentiment.text import concatenate, in_chunks, tokenize

POSTS = st.lists(st.none() | st.lists(st.sampled_from(["Late", "bag", "@ann", "#SoLate", ":)", "RT"])).map(" ".join))


def contents(corpus):
    return [
        (corpus.texts[post], corpus.terms(post), corpus.spellings(post), corpus.rows[post], corpus.repeats[post])
        for post in range(len(corpus))
    ]


def chunks(posts, size):
    return [tokenize(posts[start : start + size], first_row=start) for start in range(0, len(posts), size)]


@given(POSTS, st.integers(1, 5))
def test_chunks_concatenate_to_the_whole(posts, size):
    merged, whole = concatenate(chunks(posts, size)), tokenize(posts)
    assert contents(merged) == contents(whole)
    assert merged.vocabulary.terms == whole.vocabulary.terms
    assert np.array_equal(merged.marks, whole.marks)


@given(POSTS, st.integers(1, 5), st.integers(1, 6))
def test_a_sample_counts_all_repeats_however_the_posts_are_cut(posts, size, most):
    whole = tokenize(posts)
    fingerprints = whole.fingerprints().tolist()
    counts = Counter(fingerprints)
    rows = sorted(fingerprints.index(fingerprint) for fingerprint in sorted(counts)[:most])
    expected = [(*contents(whole)[row][:-1], counts[fingerprints[row]]) for row in rows]
    stream = Stream("posts", lambda: map(Chunk, in_chunks(posts, size)))
    assert contents(distinct_sample(stream, most)) == expected


def test_tokens_and_terms_can_be_left_out():
    corpus = tokenize(["late bag late", "", "lost bag"]).with_vocabulary(["lost", "late", "unused"])
    assert corpus.term_counts().toarray().tolist() == [[0, 2, 0], [0, 0, 0], [1, 0, 0]]
    assert corpus.starts.tolist() == [0, 9, 0]


def test_rows_run_on_across_the_chunks_of_a_stream():
    rows = [chunk.corpus.rows for chunk in stream_texts(["a"] * 10_002).chunks()]
    assert len(rows) == 2
    assert np.concatenate(rows).tolist() == list(range(10_002))


@pytest.mark.parametrize(("limit", "reads"), [(10**6, 2), (100, 4)])
def test_a_cached_stream_is_read_once_if_it_is_small(limit, reads, monkeypatch):
    monkeypatch.setattr("kg_sentiment.stream.chunks.CACHED_CHARACTERS", limit)
    opened = []
    stream = Stream("posts", lambda: opened.append(1) or (Chunk([text] * 2) for text in ("a", "b", "c"))).cached()
    next(stream.chunks())  # a look at the first chunk is no pass
    passes = [[chunk.corpus for chunk in stream.chunks()] for _ in range(3)]
    assert all(concatenate(corpora).texts == list("aabbcc") for corpora in passes)
    assert len(opened) == reads
    assert (passes[0][0] is passes[2][0]) == (reads == 2)
