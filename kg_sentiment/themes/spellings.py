"""How a term is written in a targets file."""

from bisect import bisect_left
from collections import Counter
from itertools import compress
from os.path import commonprefix
from typing import TypeAlias

import numpy as np

from kg_sentiment.text import Corpus

Spellings: TypeAlias = Counter[str]  # the uses of each inflection of one term

_SHORTEST_STEM = 4
_MIN_USES = 2
_COMMON_ZIPF = 3.5  # a word this common in the language may turn up in next month's posts


class TargetNames:
    """Writes a term as one stem (`delay*`) where that matches no other word, and else as its inflections."""

    def __init__(self, corpus: Corpus) -> None:
        used = np.array(corpus.vocabulary.terms, object)[corpus.frequencies >= _MIN_USES]
        self._words = sorted({*used, *compress(corpus.language.words, corpus.language.zipfs >= _COMMON_ZIPF)})

    def __call__(self, spellings: Spellings) -> list[str]:
        listed = [text for rank, (text, uses) in enumerate(spellings.most_common()) if uses >= _MIN_USES or not rank]
        start, space, stem = commonprefix(listed).rpartition(" ")  # noqa: RUF071 (these are no paths)
        if len(listed) == 1 or len(stem) < _SHORTEST_STEM:
            return listed
        matched = self._words[bisect_left(self._words, stem) : bisect_left(self._words, stem + "\U0010ffff")]
        return [f"{start}{space}{stem}*"] if all(start + space + word in spellings for word in matched) else listed
