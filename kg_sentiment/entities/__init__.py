"""Sentiment by entity: mentions and a lexicon's reading in, tables out."""

from kg_sentiment.entities.clauses import EntityScores, entity_scores
from kg_sentiment.entities.summary import by_property, by_subtype, entity_table
from kg_sentiment.entities.surfaces import count_surfaces, name_entries
from kg_sentiment.entities.tallies import EntityTally, tally

__all__ = [
    "EntityScores",
    "EntityTally",
    "by_property",
    "by_subtype",
    "count_surfaces",
    "entity_scores",
    "entity_table",
    "name_entries",
    "tally",
]
