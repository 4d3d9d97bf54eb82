"""How common each word is in everyday English posts, and how often it is written as a name."""

from collections.abc import Iterable
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

_COMMON_ZIPF = 5.5
_LEAST_COMMON_SHARE = 0.25  # English posts have 0.35 to 0.6 of their tokens in such words, and Italian ones 0.1


class EnglishWords:
    """Words with their Zipf frequency: log10 of the uses per billion words, from 3 (rare) to 7.5 ("the")."""

    def __init__(self, table: str) -> None:
        cells = table.split()[3:]
        self.words = cells[0::3]
        self.zipfs = np.array(cells[1::3], np.float32)
        self._capitalised = cells[2::3]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def zipf(self, word: str) -> float:
        """The frequency of a lower-case word, or 0 if it is too rare to be listed."""
        row = self._rows.get(word)
        return 0.0 if row is None else float(self.zipfs[row])

    def could_be(self, words: Iterable[str], uses: np.ndarray) -> bool:
        """Whether a text that uses these words so often looks English."""
        is_common = np.array([self.zipf(word) >= _COMMON_ZIPF for word in words], bool)
        return bool(uses[is_common].sum() >= _LEAST_COMMON_SHARE * uses.sum())

    def capitalised_share(self, word: str) -> float | None:
        """How often a capital opens the word where it would show a name: within a sentence that is not a headline."""
        row = self._rows.get(word)
        return None if row is None else float(self._capitalised[row])


@cache
def english() -> EnglishWords:
    return EnglishWords(files(__package__).joinpath("english.tsv").read_text("utf-8"))
