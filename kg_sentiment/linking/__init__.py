"""Corpus and graph in, mentions of entities out. This package knows no sentiment."""

from kg_sentiment.linking.corpus import LinkedCorpus
from kg_sentiment.linking.entities import Entity
from kg_sentiment.linking.linker import Linker
from kg_sentiment.linking.mentions import Mentions
from kg_sentiment.linking.names import Names, detect_names

__all__ = ["Entity", "LinkedCorpus", "Linker", "Mentions", "Names", "detect_names"]
