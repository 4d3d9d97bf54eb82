"""One interface to a knowledge graph: an embedded index, or a SPARQL endpoint behind a cache."""

from kg_sentiment.graph.base import Graph
from kg_sentiment.graph.classes import Classification, Classifier, classify_closure
from kg_sentiment.graph.errors import BudgetError, UnansweredError, UnknownEntityError
from kg_sentiment.graph.opening import open_graph
from kg_sentiment.graph.results import Candidate, PathCounts, RankedPath
from kg_sentiment.graph.schema import DBPEDIA, GraphSchema
from kg_sentiment.graph.settings import DEFAULT_EXCLUDED
from kg_sentiment.graph.terms import local_name

__all__ = [
    "DBPEDIA",
    "DEFAULT_EXCLUDED",
    "BudgetError",
    "Candidate",
    "Classification",
    "Classifier",
    "Graph",
    "GraphSchema",
    "PathCounts",
    "RankedPath",
    "UnansweredError",
    "UnknownEntityError",
    "classify_closure",
    "local_name",
    "open_graph",
]
