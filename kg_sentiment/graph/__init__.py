"""One interface to a knowledge graph: an embedded index, or a SPARQL endpoint behind a cache."""

from kg_sentiment.graph.base import Graph
from kg_sentiment.graph.errors import BudgetError, UnansweredError, UnknownEntityError
from kg_sentiment.graph.opening import open_graph
from kg_sentiment.graph.results import Candidate, PathCounts, RankedPath
from kg_sentiment.graph.settings import DEFAULT_EXCLUDED

__all__ = [
    "DEFAULT_EXCLUDED",
    "BudgetError",
    "Candidate",
    "Graph",
    "PathCounts",
    "RankedPath",
    "UnansweredError",
    "UnknownEntityError",
    "open_graph",
]
