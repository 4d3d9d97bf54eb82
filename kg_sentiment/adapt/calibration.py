"""Choose the threshold without labels."""

import numpy as np

from kg_sentiment.adapt.company import Company
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.lexicon.scoring import length_factor

_USUAL_WORDS = 5000


def usual_balance(lexicon: Lexicon) -> float | None:
    """How far the lexicon leans on everyday language, from −1 to 1. VADER, for one, finds it mostly positive."""
    reading = lexicon.read(lexicon.tokenize(lexicon.language.words[:_USUAL_WORDS]))
    weighted = reading.contributions * 10.0 ** lexicon.language.zipfs[reading.corpus.posts]
    return float(weighted.sum() / abs(weighted).sum()) if weighted.any() else None


def mood_of(company: Company, priors: np.ndarray, lexicon: Lexicon) -> float:
    """How far the corpus leans, from −1 to 1, beyond what the lexicon finds in any text."""
    balance = company.sums(priors).sum() / max(company.strengths(priors).sum(), 1e-9)
    usual = usual_balance(lexicon)
    # With nothing to compare to, the corpus and the lexicon are each taken to cause half of the lean.
    return float(balance / 2 if usual is None else balance - usual)


def post_scores(company: Company, scores: np.ndarray, length_damping: float) -> np.ndarray:
    """The scores, before any threshold, of the passages that have a match."""
    matches = company.matches(scores)
    return company.sums(scores)[matches > 0] * length_factor(length_damping, matches[matches > 0])
