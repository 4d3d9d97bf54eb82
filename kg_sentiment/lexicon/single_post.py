"""One post at a time: through the kernels that a corpus goes through, but with none of its objects."""

import math

import numpy as np

from kg_sentiment.lexicon.matching import Trie, match_tokens
from kg_sentiment.lexicon.scoring import Rules, score_tokens
from kg_sentiment.text import Language, Token
from kg_sentiment.text.characters import characters
from kg_sentiment.text.compiled import Monomorphic, code_points, kernel
from kg_sentiment.text.corpus import refuse_long_posts
from kg_sentiment.text.scanner import scan
from kg_sentiment.text.spelling import dictionary

_VADER_SCALE, _VADER_ALPHA = 4, 15
_MOST_NEUTRAL, _LEAST_POLAR = 0.0499, 0.0501  # so that it does not matter whether a caller tests > 0.05 or ≥ 0.05


class PostScorer:
    def __init__(self, trie: Trie, rules: Rules, language: Language, scale: float) -> None:
        self._trie, self._rules, self._to_vader = trie, rules, _VADER_SCALE / scale
        self._characters, self._dictionary = characters(), dictionary(language.spelling)
        self._scan, self._match, self._score = map(Monomorphic, (scan, match_tokens, score_tokens))

    def read(self, text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The contributions, spans and ids of the tokens, the terms' kinds, and the post's score and class."""
        refuse_long_posts((text,))
        fields = self._scan.call(code_points(text), np.array((0, len(text))), self._characters, self._dictionary)
        keys, kinds, letters, letter_bounds, ids, marks, _, _, bounds = fields
        entries, spans = self._match.call(self._trie, keys, kinds, letters, letter_bounds, ids, marks, bounds)
        columns = self._score.call(self._rules, kinds, letters, letter_bounds, ids, marks, bounds, entries, spans)
        _, _, _, contributions, _, scores, _, classes, _ = columns
        return contributions, spans, ids, kinds, scores, classes

    def vader_keys(self, text: str | None) -> dict[str, float]:
        """The reading under VADER's keys and cut-offs."""
        figures = (math.nan,) * 4 if text is None else _figures(*self.read(text), self._to_vader)
        return {"neg": figures[0], "neu": figures[1], "pos": figures[2], "compound": figures[3]}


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
