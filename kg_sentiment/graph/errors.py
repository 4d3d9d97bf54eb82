"""What can go wrong when a graph is asked. "No path" is none of these: it is a count of 0."""

from kg_sentiment.errors import InputError, KgSentimentError


class UnknownEntityError(InputError):
    """The graph does not hold this entity."""


class UnansweredError(KgSentimentError):
    """The endpoint could not be asked, or gave no complete answer. What did arrive is cached: run again."""


class BudgetError(UnansweredError):
    """The work needs more requests than the budget allows."""
