"""Adapt a sentiment lexicon to unlabelled posts, with the help of a knowledge graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kg_sentiment.adapt.estimator import LexiconAdapter as LexiconAdapter
    from kg_sentiment.entities.towards import score_towards as score_towards
    from kg_sentiment.errors import KgSentimentError as KgSentimentError
    from kg_sentiment.explain import explain_post as explain_post
    from kg_sentiment.explain import explain_relation as explain_relation
    from kg_sentiment.explain import explain_term as explain_term
    from kg_sentiment.graph import open_graph as open_graph
    from kg_sentiment.induce.estimator import LexiconInducer as LexiconInducer
    from kg_sentiment.integrations.vader import polarity_scores as polarity_scores
    from kg_sentiment.lexicon import Lexicon as Lexicon
    from kg_sentiment.linking import Linker as Linker
    from kg_sentiment.report import make_report as make_report

__version__ = "0.2.0"

# Public names load on first use, so that the command starts without numba or scikit-learn.
_HOMES = {
    "KgSentimentError": "errors",
    "Lexicon": "lexicon",
    "LexiconAdapter": "adapt.estimator",
    "LexiconInducer": "induce.estimator",
    "Linker": "linking",
    "explain_post": "explain",
    "explain_relation": "explain",
    "explain_term": "explain",
    "make_report": "report",
    "open_graph": "graph",
    "polarity_scores": "integrations.vader",
    "score_towards": "entities.towards",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
