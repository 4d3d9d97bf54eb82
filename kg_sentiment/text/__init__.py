"""Posts in, integer-coded corpus out. This package knows no lexicon and no graph."""

from kg_sentiment.text.corpus import Corpus, Vocabulary, tokenize
from kg_sentiment.text.language import ENGLISH, Language
from kg_sentiment.text.merging import concatenate
from kg_sentiment.text.patterns import Token
from kg_sentiment.text.posts import Posts, as_texts, in_chunks, map_in_threads

__all__ = [
    "ENGLISH", "Corpus", "Language", "Posts", "Token", "Vocabulary", "as_texts", "concatenate",
    "in_chunks", "map_in_threads", "tokenize",
]  # fmt: skip
