"""A record of the posts that a lexicon was adapted on, and how far later posts have drifted from them."""

import hashlib
from dataclasses import dataclass, fields
from itertools import islice

import polars as pl

from kg_sentiment.lexicon import Lexicon

DRIFT_LIMIT = 0.05
_FIRST_SETTINGS = 14  # those of lexicon format 1
_FEWEST_WORDS = 2000  # with fewer, posts on another topic often stay below the limit
_MOST_WORDS = 10_000
_RISE = 3  # a word has risen if it is this many times as frequent as it was
_LEAST_SURPRISE = 15.13  # p = 0.0001
_LEAST_USES = 3
_EVERYDAY_ZIPF = 5.5
_SHOWN_WORDS = 12


@dataclass(frozen=True)
class Baseline:
    lexicon: str  # its fingerprint: after an edit, the scores below no longer compare
    mix: dict[str, int]  # posts by label
    parts: dict[str, float]  # each term's part in the mean score
    words: dict[str, int]  # the uses of the most frequent words
    total_words: int

    @classmethod
    def of(cls, lexicon: Lexicon, mix: dict[str, int], parts: dict[str, float], words: pl.DataFrame) -> "Baseline":
        frequent = words.top_k(_MOST_WORDS, by=["uses", "key"]).sort("uses", "word", descending=[True, False])
        return cls(fingerprint(lexicon), mix, parts, dict(frequent["word", "uses"].rows()), int(words["uses"].sum()))


def fingerprint(lexicon: Lexicon) -> str:
    """A checksum of all that decides a score. A later setting counts only if it is set, so that old records hold."""
    values = (
        value
        for place, field in enumerate(fields(lexicon.settings))
        if (value := getattr(lexicon.settings, field.name)) != field.default or place < _FIRST_SETTINGS
    )
    settings = [value if isinstance(value, str) else float(value) + 0.0 for value in values]
    terms = "\n".join(entry.term for entry in lexicon)
    numbers = (lexicon.scores + 0.0).tobytes() + (lexicon.opinions + 0.0).tobytes() * bool(lexicon.opinions.any())
    return hashlib.sha256(f"{settings}{terms}".encode(errors="replace") + numbers).hexdigest()


def unlisted_words(words: pl.DataFrame, lexicon: Lexicon) -> list[str]:
    """The frequent words that the lexicon lacks, but for everyday ones: all that can be said without a baseline."""
    frequent = words.filter(pl.col("uses") >= _LEAST_USES).top_k(500, by=["uses", "key"])
    ranked = frequent.sort("uses", "word", descending=[True, False])["word"]
    lacking = (word for word in ranked if lexicon.language.zipf(word) < _EVERYDAY_ZIPF and word not in lexicon)
    return list(islice(lacking, _SHOWN_WORDS))


@dataclass(frozen=True)
class Drift:
    """The share of the posts' words that have risen since the baseline, and the chief of those words."""

    share: float
    words: list[str]
    has_enough_words: bool  # in both sets of posts, for a drift to show

    @classmethod
    def of(cls, words: pl.DataFrame, baseline: Baseline) -> "Drift":
        """A word counts only if chance cannot explain its rise, by Dunning's log-likelihood ratio."""
        total = max(int(words["uses"].sum()), 1)
        unlisted = min(baseline.words.values()) if len(baseline.words) == _MOST_WORDS else 0
        listed = pl.DataFrame(list(baseline.words.items()), {"word": pl.String, "before": pl.Int64}, orient="row")
        ratio = total / max(baseline.total_words, 1)
        uses, before = pl.col("uses"), pl.col("before").fill_null(unlisted)
        expected = (uses + before) / (1 + ratio)  # in the baseline, if nothing had changed
        surprise = 2 * (uses * (uses / (ratio * expected)).log() + (before * (before / expected).log()).fill_nan(0))
        risen = words.filter(uses >= _LEAST_USES).join(listed, "word", "left")
        risen = risen.filter(uses > _RISE * ratio * before, surprise > _LEAST_SURPRISE)
        risen = risen.sort("uses", "word", descending=[True, False])
        share, is_enough = round(int(risen["uses"].sum()) / total, 4), min(total, baseline.total_words) >= _FEWEST_WORDS
        return cls(share, risen["word"].head(_SHOWN_WORDS).to_list(), is_enough)

    @property
    def is_large(self) -> bool:
        return self.share >= DRIFT_LIMIT

    def describe(self) -> str:
        risen = f"{self.share:.1%} of the words in these posts were far rarer when the lexicon was adapted"
        if self.is_large:
            return f"The vocabulary has drifted: {risen} (such as {', '.join(self.words[:6])}). Adapt again."
        if not self.has_enough_words:
            return (
                "There are too few posts to tell whether the vocabulary has drifted. It takes "
                f"{_FEWEST_WORDS:,} words, both here and in the posts that the lexicon was adapted on."
            )
        return f"No sign of drift: {risen}. From {DRIFT_LIMIT:.0%}, it is time to adapt again."
