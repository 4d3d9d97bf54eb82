"""The four adaptation rules of Saif, Fernandez, Kastler and Alani (their Table 1)."""

import math

import numpy as np

from kg_sentiment.lexicon import Settings

RULE_NAMES = ("", "strengthened", "flipped", "weakened", "added")  # by the paper's number


def step_of(settings: Settings) -> float:
    """α, by which a rule moves a score: a fifth of the scale."""
    return max(round(settings.scale / 5), 1) if settings.integer else settings.scale / 5


def threshold_of(settings: Settings) -> float:
    """θ, above which a strength is strong: half the scale."""
    return math.ceil(settings.scale / 2) if settings.integer else settings.scale / 2


def apply_rules(
    priors: np.ndarray, contexts: np.ndarray, is_listed: np.ndarray, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """Each term's new score, and the number of the rule that set it (0 for none).

    A strength above θ, half the scale, is strong. With a strong context, a listed term is (1) strengthened by α if
    the signs agree and the context is the stronger, (2) flipped to α if they differ and its prior is not strong, or
    (3) weakened by α if it is. (4) A term that is not listed is added with its context, if that is opinionated.

    >>> thelwall = Settings(scale=5, neutral_prior=1, integer=True)
    >>> scores, rules = apply_rules(np.array([3, 0]), np.array([-4, -3]), np.array([True, False]), thelwall)
    >>> scores.tolist(), rules.tolist()
    ([-1.0, -3.0], [2, 4])
    """
    strong, step, sign = threshold_of(settings), step_of(settings), np.sign(priors)
    agreement = sign * np.sign(contexts) * (is_listed & (abs(contexts) > strong))
    antecedents = [
        (agreement > 0) & (abs(contexts) > abs(priors)),
        (agreement < 0) & (abs(priors) <= strong),
        agreement < 0,
        ~is_listed & (abs(contexts) > settings.neutral_prior),
    ]
    consequents = [priors + sign * step, -sign * step, priors - sign * step, contexts]
    rules = np.select(antecedents, [1, 2, 3, 4], 0)
    scores = np.select(antecedents, consequents, priors).astype(float)
    return np.where(rules > 0, scores.clip(-settings.scale, settings.scale), scores), rules
