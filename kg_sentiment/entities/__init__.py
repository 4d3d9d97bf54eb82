"""Sentiment by entity: mentions and a lexicon's reading in, tables out."""

from kg_sentiment.entities.mentions import corpus_mentions, mention_table, read_mentions, shared_posts
from kg_sentiment.entities.summary import by_property, by_subtype, entity_table
from kg_sentiment.entities.surfaces import count_surfaces, name_entries

__all__ = [
    "by_property",
    "by_subtype",
    "corpus_mentions",
    "count_surfaces",
    "entity_table",
    "mention_table",
    "name_entries",
    "read_mentions",
    "shared_posts",
]
