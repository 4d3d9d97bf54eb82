"""The lexicon: the whole model, which a person can read and edit."""

import logging
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon.builtin import BUILT_IN
from kg_sentiment.lexicon.entries import OWN_SPELLING, SCORED_KINDS, Entry, Kind, Settings, kind_of
from kg_sentiment.lexicon.formats import read_lexicon
from kg_sentiment.lexicon.formats.contents import Contents
from kg_sentiment.lexicon.formats.native import write_native
from kg_sentiment.lexicon.function_words import function_words
from kg_sentiment.lexicon.matching import KIND_CODES, Trie, build_trie, match
from kg_sentiment.lexicon.scoring import LABELS, Reading, Rules, length_factor, score_matches
from kg_sentiment.lexicon.single_post import PostScorer
from kg_sentiment.text import ENGLISH, Corpus, Language, Posts, as_texts, in_chunks, map_in_threads, tokenize
from kg_sentiment.text.posts import like

if TYPE_CHECKING:
    import polars as pl

logger = logging.getLogger(__name__)

LexiconSource: TypeAlias = "Lexicon | str | os.PathLike[str] | Mapping[str, float]"
SCORE_COLUMNS = ("sentiment_score", "sentiment_label", "sentiment_matches")
_BAND_SHARE = 0.05  # of the scale, for a lexicon that states no neutral band


class Lexicon:
    """Scored terms, and the settings that turn them into a post's score and label.

    >>> lexicon = Lexicon({"smooth": 2, "delay*": -2, "fed up": -3})
    >>> lexicon.score(["Fed up with delays", "not smooth", "boarding now"]).tolist()
    [-5.0, -1.5, 0.0]
    >>> lexicon["smooth"]
    2.0
    """

    def __init__(self, entries: Iterable[Entry] | Mapping[str, float], settings: Settings | None = None) -> None:
        """Take entries as they are, or plain scores by term, which are completed as in `from_scores`."""
        if isinstance(entries, Mapping):
            entries, settings = _complete(_plain_entries(entries), vars(settings) if settings else {})
        self.entries = tuple(entries)
        self.settings = settings or Settings()

    @classmethod
    def from_scores(cls, entries: Iterable[Entry] | Mapping[str, float], **settings: Any) -> "Lexicon":
        """A lexicon from scored terms alone: it gains its language's function words, and settings from its values."""
        return cls(*_complete(_plain_entries(entries) if isinstance(entries, Mapping) else list(entries), settings))

    @classmethod
    def load(cls, source: LexiconSource = "default") -> "Lexicon":
        """Load `default`, `vader` or `afinn`, a file or folder in a known format, or a mapping of terms to scores."""
        if isinstance(source, Lexicon):
            return source
        if isinstance(source, Mapping):
            return cls(source)
        if isinstance(source, str) and source.lower() in BUILT_IN:
            return _built_in(source.lower())
        if not Path(source).exists():
            raise InputError(
                f"There is no lexicon at {source}. Name a file, a folder, or one of {', '.join(BUILT_IN)}."
            )
        lexicon = _from_contents(read_lexicon(Path(source)))
        if conflicts := [pair for pair in lexicon.duplicates() if pair[0].score != pair[1].score]:
            hidden, kept = conflicts[0]
            logger.warning(
                "%s: %d terms are listed again with another score, and one of each counts (%r: %g, not %g).",
                source, len(conflicts), kept.term, kept.score, hidden.score,
            )  # fmt: skip
        return lexicon

    def save(self, path: str | os.PathLike[str]) -> None:
        write_native(self.entries, self.settings, Path(path))

    def with_settings(self, **settings: Any) -> "Lexicon":
        return Lexicon(self.entries, replace(self.settings, **settings))

    def with_entries(self, entries: Iterable[Entry]) -> "Lexicon":
        """A copy in which these entries are added, or take the place of those with the same spelling."""
        return Lexicon((*self.entries, *entries), self.settings).without_duplicates()

    def with_pins(self, terms: Iterable[str] | Mapping[str, float | None]) -> "Lexicon":
        """A copy in which adaptation leaves these terms alone: at the score given, else at the one that they have."""
        scores = terms if isinstance(terms, Mapping) else dict.fromkeys([terms] if isinstance(terms, str) else terms)
        pins = []
        for term, score in scores.items():
            known = self.entry(term)
            (pin,) = _plain_entries({term: (known.score if known else 0) if score is None else score})
            is_same = known is not None and (known.kind is not Kind.STEM or known.term == term)
            kept = known if known and is_same else pin
            pins.append(kept._replace(score=pin.score, pinned=True, opinion=kept.opinion if score is None else 0.0))
        return self.with_entries(pins) if pins else self

    def duplicates(self) -> list[tuple[Entry, Entry]]:
        """Each entry that can never match, with the one that takes its place: "Good" and "good" are one term."""
        return [(self.entries[hidden], self.entries[hider]) for hidden, hider in self._hiders().items()]

    def without_duplicates(self) -> "Lexicon":
        hidden = self._hiders()
        return Lexicon((entry for position, entry in enumerate(self.entries) if position not in hidden), self.settings)

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __contains__(self, term: str) -> bool:
        return self.entry(term) is not None

    def __getitem__(self, term: str) -> float:
        if (entry := self.entry(term)) is None:
            raise KeyError(term)
        return entry.score

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and (self.entries, self.settings) == (other.entries, other.settings)

    def __reduce__(self) -> tuple:
        return Lexicon, (self.entries, self.settings)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} terms, {self.settings.language}, within ±{self.settings.scale:g}>"

    def entry(self, term: str) -> Entry | None:
        """The entry that is spelt so, or else the one that would match the whole of this text."""
        if term in self._by_term:
            return self._by_term[term]
        entries, spans = match(self._compiled[0], self.tokenize([term]))
        return self.entries[entries[0]] if len(entries) and entries[0] >= 0 and spans[0] == len(spans) else None

    def tokenize(self, posts: Posts) -> Corpus:
        return tokenize(posts, self.language)

    def read(self, corpus: Corpus) -> Reading:
        """Score a tokenised corpus, keeping each token's part in the result."""
        return score_matches(self._rules, corpus, *match(self._compiled[0], corpus))

    def term_scores(self, terms: list[str]) -> np.ndarray:
        """Each term's score if it is listed, or else what its words add up to, before length damping."""
        reading = self.read(self.tokenize(terms))
        sums = np.bincount(reading.corpus.posts, reading.contributions, len(terms))
        sums = sums / length_factor(self.settings.length_damping, reading.matches.clip(1))
        return np.array(
            [self._by_term[t].score if t in self._by_term else s for t, s in zip(terms, sums, strict=True)], float
        )

    def score(self, posts: Posts) -> Any:
        """Each post's score, above 0 if it leans positive, and NaN if it is missing. One string gives one number."""
        if isinstance(posts, str):
            *_, scores, _ = self._post_scorer.read(posts)
            return scores.item()
        return like(posts, self._column(posts, lambda reading: reading.scores, np.nan), SCORE_COLUMNS[0])

    def predict(self, posts: Posts) -> Any:
        """Each post's label: "positive", "negative" or "neutral", and None if it is missing."""
        if isinstance(posts, str):
            *_, classes = self._post_scorer.read(posts)
            return LABELS[classes[0]]
        return like(posts, self._column(posts, lambda reading: LABELS[reading.classes], None), SCORE_COLUMNS[1])

    def polarity_scores(self, text: str | None) -> dict[str, float]:
        """The shares `neg`, `neu` and `pos` of a post, and its `compound` score from −1 to 1, as VADER gives them.

        `compound` is above 0.05 for a positive post, below −0.05 for a negative one, and between the two for a neutral
        one. Within a label it rises with the score. A missing post gives NaN.
        """
        return self._post_scorer.vader_keys(text if isinstance(text, str) else as_texts([text])[0])

    def score_table(self, posts: Posts) -> Any:
        """Score, label and number of matches: a pandas frame with the same index for pandas, else a Polars frame."""
        import polars as pl

        table = pl.concat([score_columns(reading) for reading in self._readings(posts)])
        if hasattr(posts, "iloc"):
            import pandas as pd

            types = dict(zip(SCORE_COLUMNS, ("float64", "str", "Int32"), strict=True))
            return pd.DataFrame(table.to_dict(as_series=False), index=posts.index).astype(types)  # type: ignore[attr-defined]
        return table

    def _hiders(self) -> dict[int, int]:
        hidden_by = self._compiled[1]
        return {int(entry): int(hidden_by[entry]) for entry in np.flatnonzero(hidden_by >= 0)}

    def _readings(self, posts: Posts) -> Iterator[Reading]:
        chunks = in_chunks(posts)
        yield self.read(self.tokenize(next(chunks, [])))  # a few posts need no threads
        if (second := next(chunks, None)) is not None:
            yield from map_in_threads(lambda chunk: self.read(self.tokenize(chunk)), chain([second], chunks))

    def _column(self, posts: Posts, values_of: Callable[[Reading], np.ndarray], missing: Any) -> np.ndarray:
        columns = []
        for reading in self._readings(posts):
            columns.append(values_of(reading))
            if None in reading.corpus.texts:
                columns[-1][[text is None for text in reading.corpus.texts]] = missing
        return np.concatenate(columns)

    @cached_property
    def language(self) -> Language:
        spelling = self.settings.spelling_repairs
        return Language.of(self.settings.language, None if spelling == OWN_SPELLING else spelling)

    @cached_property
    def scores(self) -> np.ndarray:
        """The entries' scores, in order."""
        return np.array([entry.score for entry in self.entries], np.float64)

    @cached_property
    def opinions(self) -> np.ndarray:
        """The entries' opinions, in order."""
        return np.array([entry.opinion for entry in self.entries], np.float64)

    @cached_property
    def _rules(self) -> Rules:
        kinds = np.array([KIND_CODES[entry.kind] for entry in self.entries], np.int8)
        return Rules.of(self.settings, self.scores, self.opinions, kinds)

    @cached_property
    def _compiled(self) -> tuple[Trie, np.ndarray]:
        return build_trie(self.entries, self._rules.kinds, self.language)

    @cached_property
    def _post_scorer(self) -> PostScorer:
        return PostScorer(self._compiled[0], self._rules, self.language, self.settings.scale)

    @cached_property
    def _by_term(self) -> dict[str, Entry]:
        return {entry.term: entry for entry in self.entries}


def score_columns(reading: Reading) -> "pl.DataFrame":
    """The three columns that scoring adds to a table of posts; empty where the text is missing."""
    import polars as pl

    labels = pl.Series(LABELS.tolist()).gather(reading.classes % 3)
    table = pl.DataFrame(dict(zip(SCORE_COLUMNS, (reading.scores, labels, reading.matches), strict=True)))
    if None not in reading.corpus.texts:
        return table
    return table.select(pl.when(pl.Series([text is not None for text in reading.corpus.texts])).then(pl.all()))


@cache
def _built_in(name: str) -> Lexicon:
    return _from_contents(BUILT_IN[name]())


def _from_contents(contents: Contents) -> Lexicon:
    if contents.is_complete:
        lexicon = Lexicon(contents.entries, Settings(**contents.settings))
    else:
        lexicon = Lexicon.from_scores(contents.entries, **contents.settings)
    synonyms = [
        Entry(term, entry.score, kind_of(term))
        for term, meaning in contents.synonyms.items()
        if term not in lexicon and (entry := lexicon.entry(meaning)) and entry.kind in SCORED_KINDS
    ]
    return lexicon.with_entries(synonyms) if synonyms or contents.drops_duplicates else lexicon


def _plain_entries(scores: Mapping[str, float]) -> list[Entry]:
    entries = []
    for term, score in scores.items():
        try:
            number = float(score)
        except (TypeError, ValueError):
            number = math.nan
        if not isinstance(term, str) or not term.strip() or not math.isfinite(number):
            raise InputError(f"A lexicon maps terms to numbers, such as {{'laggy': -2}}, and has {term!r}: {score!r}.")
        entries.append(Entry(term.strip(), number, kind_of(term.strip())))
    return entries


def _complete(entries: list[Entry], given: Mapping[str, Any]) -> tuple[list[Entry], Settings]:
    if not entries:
        raise InputError("The lexicon has no terms.")
    scale = given.get("scale") or max(abs(entry.score) for entry in entries) or 1.0
    is_whole = scale >= 3 and all(float(entry.score).is_integer() for entry in entries)
    settings = Settings(**{"scale": scale, "integer": is_whole, "neutral_band": _BAND_SHARE * scale, **given})
    # Of other languages only negators are known, and a lexicon that lists its own needs none.
    is_complete = Language.of(settings.language) is not ENGLISH and any(entry.kind is Kind.NEGATOR for entry in entries)
    words = [] if is_complete else function_words(settings)
    clashes = Lexicon([*words, *entries], settings)._hiders()
    for position, word in enumerate(words):
        own = clashes.get(position)
        while own is not None and word.kind is Kind.NEGATOR:  # a score for "not" must not switch negation off
            if entries[own - len(words)].kind in (Kind.WORD, Kind.PHRASE):
                entries[own - len(words)] = entries[own - len(words)]._replace(kind=Kind.NEGATOR)
            own = clashes.get(own)
    return [*(word for position, word in enumerate(words) if position not in clashes), *entries], settings
