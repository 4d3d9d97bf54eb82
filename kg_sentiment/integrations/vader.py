"""`polarity_scores`, with VADER's keys and cut-offs, for code that was written for VADER."""

import math
import os
from functools import lru_cache

import numpy as np

from kg_sentiment.lexicon import Lexicon, LexiconSource
from kg_sentiment.lexicon.builtin import BUILT_IN
from kg_sentiment.text import Token, tokenize
from kg_sentiment.text.compiled import kernel

_VADER_SCALE, _VADER_ALPHA = 4, 15
_MOST_NEUTRAL, _LEAST_POLAR = 0.0499, 0.0501  # so that it does not matter whether a caller tests > 0.05 or ≥ 0.05


def polarity_scores(text: str | None, lexicon: LexiconSource = "default") -> dict[str, float]:
    """The shares `neg`, `neu` and `pos` of a post, and its `compound` score from −1 to 1. A missing post gives NaN.

    `compound` is above 0.05 for a post that the lexicon labels positive, below −0.05 for a negative one, and between
    the two for a neutral one. Within a label it rises with the score.

    >>> polarity_scores("a smooth flight", {"smooth": 2, "awful": -4})
    {'neg': 0.0, 'neu': 0.4, 'pos': 0.6, 'compound': 0.4859}
    """
    if not isinstance(lexicon, Lexicon):
        lexicon = _loaded(lexicon)
    corpus = tokenize([text])
    if corpus.texts[0] is None:
        return dict.fromkeys(("neg", "neu", "pos", "compound"), math.nan)
    reading = lexicon.read(corpus)
    negative, neutral, positive, compound = _figures(
        reading.contributions, reading.spans, corpus.ids, corpus.vocabulary.kinds, reading.scores, reading.classes,
        _VADER_SCALE / lexicon.settings.scale,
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


def _loaded(source: LexiconSource) -> Lexicon:
    if not isinstance(source, str | os.PathLike):
        return Lexicon.load(source)
    if isinstance(source, str) and source in BUILT_IN:
        return BUILT_IN[source]()
    # This is called for every post, so a file is read again only when it has changed.
    path = os.fspath(source)
    return _read(path, _version_of(f"{path}/lexicon.tsv") or _version_of(path))


def _version_of(path: str) -> tuple[int, ...]:
    try:
        facts = os.stat(path)  # noqa: PTH116 - a Path costs a third as much as scoring the post
    except OSError:
        return ()
    return facts.st_ino, facts.st_mtime_ns, facts.st_size


@lru_cache(maxsize=8)
def _read(path: str, version: tuple[int, ...]) -> Lexicon:
    return Lexicon.load(path)
