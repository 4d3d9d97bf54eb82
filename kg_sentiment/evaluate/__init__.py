"""Did adapting help? Lexicons and methods measured against labels, and sentiment shares corrected by them."""

from kg_sentiment.evaluate.evaluation import Evaluation
from kg_sentiment.evaluate.running import evaluate

__all__ = ["Evaluation", "evaluate"]
