"""How many posts a run saw, and how they came out."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from kg_sentiment.lexicon import Reading


@dataclass
class Totals:
    """The totals of chunks merge with `+`."""

    counts: Counter[str]
    fingerprints: list[np.ndarray]

    @classmethod
    def of(cls, reading: Reading, fingerprints: np.ndarray) -> "Totals":
        has_text = np.diff(reading.corpus.bounds) > 0
        classes = reading.classes[has_text]
        counts = {
            "total": len(has_text),
            "empty": (~has_text).sum(),
            "unmatched": (reading.matches[has_text] == 0).sum(),
            "positive": (classes > 0).sum(),
            "neutral": (classes == 0).sum(),
            "negative": (classes < 0).sum(),
        }
        return cls(Counter({name: int(count) for name, count in counts.items()}), [fingerprints[has_text]])

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(self.counts + other.counts, self.fingerprints + other.fingerprints)

    def summary(self) -> dict[str, int]:
        fingerprints = np.sort(np.concatenate([np.empty(0, np.uint64), *self.fingerprints]))
        counts = self.counts + Counter(repeated=int((fingerprints[1:] == fingerprints[:-1]).sum()))
        return {
            name: counts[name]
            for name in ("total", "empty", "repeated", "unmatched", "positive", "neutral", "negative")
        }
