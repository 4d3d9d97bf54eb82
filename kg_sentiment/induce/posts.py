"""The posts that induction learns from."""

from operator import attrgetter
from typing import NamedTuple

import numpy as np

from kg_sentiment.errors import InputError
from kg_sentiment.induce.labels import MarkerSummary, find_markers
from kg_sentiment.induce.tagging import Tagger
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.linking import Names, detect_names
from kg_sentiment.stream import Stream
from kg_sentiment.text import Corpus, Token, concatenate

# Handles, addresses and numbers can identify people, and have no polarity to learn.
LEFT_OUT = (Token.HANDLE, Token.URL, Token.NUMBER)


class TrainingPosts(NamedTuple):
    """Posts without their retweets and repeats, and without handles, links and numbers."""

    words: Corpus
    terms: Corpus  # the same tokens as the word space knows them: words, or `lemma::pos`
    matches: np.ndarray  # by token: the marker or seed that it is part of, or -1
    markers: MarkerSummary
    names: Names
    originals: np.ndarray  # by post of the input: the post here that it is, or repeats


def training_posts(stream: Stream, markers: Lexicon, tagger: Tagger | None) -> TrainingPosts:
    """Tokenise the posts, and find the markers (or a seed lexicon's terms) in them."""
    # Bots repeat one text with other figures, so numbers make no post distinct.
    corpus, originals = concatenate(list(stream.map(attrgetter("corpus")))).distinct(also_ignored=[Token.NUMBER])
    if not len(corpus):
        raise InputError("There are no posts to learn from.")
    summary, matches = find_markers(corpus, markers)
    is_kept = ~np.isin(corpus.kinds, LEFT_OUT)
    words = corpus.filter_tokens(is_kept)
    return TrainingPosts(
        words, tagger(words) if tagger else words, matches[is_kept], summary, detect_names([corpus]), originals
    )
