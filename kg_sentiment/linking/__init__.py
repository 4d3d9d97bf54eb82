"""Corpus and graph in, mentions of entities out. This package knows no sentiment."""

from kg_sentiment.linking.linker import Linker
from kg_sentiment.linking.survey import Survey
from kg_sentiment.linking.table import Entity, LinkTable, Mentions

__all__ = ["Entity", "LinkTable", "Linker", "Mentions", "Survey"]
