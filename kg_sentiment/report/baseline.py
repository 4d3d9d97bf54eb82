"""A record of the posts that a lexicon was adapted on, and how far later posts have drifted from them."""

import hashlib
import json
import os
from dataclasses import asdict, astuple, dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import Lexicon
from kg_sentiment.lexicon.builtin import BUILT_IN
from kg_sentiment.text import english

FILE_NAME = "baseline.json"
FORMAT_VERSION = 1
DRIFT_LIMIT = 0.05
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

    def save(self, folder: Path) -> None:
        record = {"format_version": FORMAT_VERSION, **asdict(self)}
        (folder / FILE_NAME).write_text(json.dumps(record, ensure_ascii=False) + "\n", "utf-8")


def fingerprint(lexicon: Lexicon) -> str:
    settings = [value if isinstance(value, str) else float(value) + 0.0 for value in astuple(lexicon.settings)]
    terms = "\n".join(entry.term for entry in lexicon)
    return hashlib.sha256(f"{settings}{terms}".encode(errors="replace") + (lexicon.scores + 0.0).tobytes()).hexdigest()


def folder_of(source: object) -> Path | None:
    """The output folder that a lexicon's source names, by itself or by its `lexicon.tsv`."""
    if not isinstance(source, str | os.PathLike) or (isinstance(source, str) and source.lower() in BUILT_IN):
        return None
    folder = Path(source).parent if Path(source).name == "lexicon.tsv" else Path(source)
    return folder if (folder / "run.json").is_file() else None


def load_baseline(source: object) -> Baseline | None:
    """The baseline that lies beside a lexicon, if there is one."""
    folder = folder_of(source)
    if folder is None or not (path := folder / FILE_NAME).is_file():
        return None
    try:
        record = json.loads(path.read_bytes())
        if (version := record.pop("format_version")) <= FORMAT_VERSION:
            return Baseline(**record)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged. Adapt again, or delete it to report without a comparison.") from None
    raise InputError(
        f"{path} has format version {version}, so a newer kg_sentiment wrote it; this one reads version "
        f"{FORMAT_VERSION}. Upgrade to open it."
    )


def unlisted_words(words: pl.DataFrame, lexicon: Lexicon) -> list[str]:
    """The frequent words that the lexicon lacks, but for everyday ones: all that can be said without a baseline."""
    frequent = words.filter(pl.col("uses") >= _LEAST_USES).top_k(500, by=["uses", "key"])
    ranked = frequent.sort("uses", "word", descending=[True, False])["word"]
    lacking = (word for word in ranked if english().zipf(word) < _EVERYDAY_ZIPF and word not in lexicon)
    return list(islice(lacking, _SHOWN_WORDS))


@dataclass(frozen=True)
class Drift:
    """The share of the posts' words that have risen since the baseline, and the chief of those words."""

    share: float
    words: list[str]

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
        return cls(round(int(risen["uses"].sum()) / total, 4), risen["word"].head(_SHOWN_WORDS).to_list())

    @property
    def is_large(self) -> bool:
        return self.share >= DRIFT_LIMIT

    def describe(self) -> str:
        risen = f"{self.share:.1%} of the words in these posts were far rarer when the lexicon was adapted"
        if self.is_large:
            return f"The vocabulary has drifted: {risen} (such as {', '.join(self.words[:6])}). Adapt again."
        return f"No sign of drift: {risen}. From {DRIFT_LIMIT:.0%}, it is time to adapt again."
