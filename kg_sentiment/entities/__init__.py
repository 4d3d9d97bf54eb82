"""Sentiment by entity: mentions and a lexicon's reading in, tables out."""

from kg_sentiment.entities.mentions import corpus_mentions, mention_table, read_mentions, shared_posts
from kg_sentiment.entities.summary import by_property, by_subtype, entity_table

__all__ = [
    "by_property",
    "by_subtype",
    "corpus_mentions",
    "entity_table",
    "mention_table",
    "read_mentions",
    "shared_posts",
]
