"""A post's reading under VADER's keys and cut-offs."""

import math

import numpy as np

from kg_sentiment.lexicon.scoring import Reading
from kg_sentiment.text import Token
from kg_sentiment.text.compiled import kernel

_VADER_SCALE, _VADER_ALPHA = 4, 15
_MOST_NEUTRAL, _LEAST_POLAR = 0.0499, 0.0501  # so that it does not matter whether a caller tests > 0.05 or ≥ 0.05


def vader_keys(reading: Reading, scale: float) -> dict[str, float]:
    corpus = reading.corpus
    if corpus.texts[0] is None:
        return dict.fromkeys(("neg", "neu", "pos", "compound"), math.nan)
    negative, neutral, positive, compound = _figures(
        reading.contributions, reading.spans, corpus.ids, corpus.vocabulary.kinds, reading.scores, reading.classes,
        _VADER_SCALE / scale,
    )  # fmt: skip
    return {"neg": negative, "neu": neutral, "pos": positive, "compound": compound}


@kernel
def _figures(
    values: np.ndarray, spans: np.ndarray, ids: np.ndarray, kinds: np.ndarray, scores: np.ndarray, classes: np.ndarray,
    factor: float,
) -> tuple[float, float, float, float]:  # fmt: skip
    negative = neutral = positive = 0.0
    for token in range(len(ids)):  # as in VADER, a word weighs 1 plus its strength
        if values[token] > 0:
            positive += 1 + values[token] * factor
        elif values[token] < 0:
            negative += 1 - values[token] * factor
        elif spans[token] and kinds[ids[token]] != Token.STOP and kinds[ids[token]] != Token.SYMBOL:
            neutral += 1
    per_mille = 1000 / max(negative + neutral + positive, 1.0)
    score = scores[0] * factor
    compound = score / np.sqrt(score * score + _VADER_ALPHA)
    compound = classes[0] * _LEAST_POLAR + (1 - _LEAST_POLAR) * compound if classes[0] else _MOST_NEUTRAL * compound
    return (
        np.rint(negative * per_mille) / 1000, np.rint(neutral * per_mille) / 1000, np.rint(positive * per_mille) / 1000,
        np.rint(compound * 10_000) / 10_000 + 0.0,
    )  # fmt: skip
