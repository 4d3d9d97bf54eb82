"""What a lexicon holds: entries, and the settings that say how they decide a post."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from kg_sentiment.errors import InputError


class Kind(StrEnum):
    WORD = "word"  # one token: a word, a number, a hashtag, an emoji or an emoticon
    PHRASE = "phrase"  # several tokens; the longest match wins
    STEM = "stem"  # ends in *; an exact entry beats it, and the longest stem wins
    NAME = "name"  # matches only where the text has its capitals, and then hides the words within it
    SUBTYPE = "subtype"  # a class of the graph; never matches text
    NEGATOR = "negator"  # its own score counts unless it negates a negative term
    BOOSTER = "booster"  # its score changes the next word's strength
    CONTRAST = "contrast"  # "but": ends a clause, and shifts weight to what follows
    CONJUNCTION = "conjunction"  # ends a clause


SCORED_KINDS = frozenset({Kind.WORD, Kind.PHRASE, Kind.STEM, Kind.NAME})
NO_DETAILS: Mapping[str, str] = MappingProxyType({})
MENTION_TEACHERS = ("built-in", "multilingual")  # a file from someone else must not name a model to download
RULES = ("sum", "strongest")
OWN_SPELLING = "own"


class Entry(NamedTuple):
    term: str
    score: float
    kind: Kind = Kind.WORD
    pinned: bool = False  # adaptation leaves it alone
    details: Mapping[str, str] = NO_DETAILS  # further columns of the file, such as `iri`
    opinion: float = 0.0  # how far it makes a post an opinion, above 0, or a neutral statement, below 0

    def __reduce__(self) -> tuple:
        return Entry, tuple(self._replace(details=dict(self.details)))


def kind_of(term: str) -> Kind:
    """The kind of a term whose file names none."""
    if term.endswith("*") and term[-2:-1].isalpha() and not term.startswith("*"):
        return Kind.STEM
    return Kind.PHRASE if " " in term else Kind.WORD


@dataclass(frozen=True)
class Settings:
    """The `# key: value` lines of a lexicon's file."""

    language: str = "en"
    scale: float = 4.0  # λ: scores lie within ±λ
    neutral_prior: float = 0.0  # δ: a term is opinionated if its score is beyond ±δ
    integer: bool = False  # the paper's rules keep the scores whole
    decision_rule: str = "sum"  # or "strongest": the strongest positive against 1.5 × the strongest negative
    threshold: float = 0.0  # subtracted from the score of every post with a match
    neutral_band: float = 0.0  # a post is neutral if its intensity is no more than this
    band_tilt: float = 0.0  # the band is this share wider for positive posts, and this share narrower for negative ones
    length_damping: float = 0.0  # the sum over n matches is divided by √(1 + this × (n − 1))
    negation_window: int = 3  # how many words a negator reaches, within its clause
    negated_positive: float = -0.75  # the factor on a negated positive term
    negated_negative: float = -0.2  # "not the worst" is far from "the best"
    contrast: float = 0.5  # a sentence counts this much less before "but", and this much more after it
    emphasis: float = 1.25  # the factor on a term in capitals or with stretched letters
    spelling_repairs: str = OWN_SPELLING  # or the tag of another language, whose words are to repair spellings
    labelled_posts: str = ""  # hashes of some of the posts whose labels it learnt from, for `evaluate` to know them by
    mention_teacher: str = ""  # who judges the sentiment towards a mention; with none, its clause is scored

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type in (float, int) and not math.isfinite(value):
                raise InputError(f"The lexicon's {field.name} is {value}; it must be a finite number.")
        if self.decision_rule not in RULES:
            raise InputError(f"The lexicon's decision rule is {self.decision_rule!r}; use one of {', '.join(RULES)}.")
        if self.mention_teacher not in ("", "none", *MENTION_TEACHERS):
            choices = ", ".join(MENTION_TEACHERS)
            raise InputError(f"The lexicon's mention teacher is {self.mention_teacher!r}; use {choices} or none.")
        if abs(self.band_tilt) > 1:
            raise InputError(f"The lexicon's band tilt is {self.band_tilt}; it is a share, so must lie within ±1.")
        if self.length_damping < 0:
            raise InputError(f"The lexicon's length damping is {self.length_damping}; it must be 0 or more.")
        if self.scale <= 0:
            raise InputError(f"The lexicon's scale is {self.scale}; it is the largest strength, so must be above 0.")
