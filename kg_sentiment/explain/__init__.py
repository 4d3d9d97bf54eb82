"""The reasons: why a post has its score, why a term changed, and how two entities are related."""

from kg_sentiment.explain.entities import RelationExplanation, explain_relation
from kg_sentiment.explain.posts import PostExplanation, explain_post
from kg_sentiment.explain.terms import TermExplanation, explain_term

__all__ = [
    "PostExplanation",
    "RelationExplanation",
    "TermExplanation",
    "explain_post",
    "explain_relation",
    "explain_term",
]
