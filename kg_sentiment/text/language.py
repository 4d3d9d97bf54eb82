"""What the package knows of each language. No other module holds a language's words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from kg_sentiment.errors import SettingError
from kg_sentiment.text import english_words as english
from kg_sentiment.text.other_group_words import group_words_of

_NEGATORS = {
    "ar": "لا لم لن ليس ليست لست مش مو غير بدون مفيش",
    "de": "nicht nie niemals nichts kein keine keinen keinem keiner keines ohne weder",
    "es": "no nunca jamás ni nada nadie tampoco sin ningún ninguno ninguna",
    "fr": "ne n' pas jamais ni rien sans aucun aucune",
    "it": "non mai senza né nessun nessuno nessuna niente nulla neanche nemmeno neppure mica",
    "nl": "niet nooit niets niks geen zonder noch",
    "pt": "não nao nunca jamais nem nada ninguém sem nenhum nenhuma",
}
# Names travel between languages with their particles: "Bank of America", "Vincent van Gogh".
_NAME_PARTICLES = tuple("a al an and at bin da de del der di du for in la le of on the to van von".split())


@dataclass(frozen=True, eq=False, repr=False)
class Language:
    """A language's function words, word statistics and spelling repairs. What is not known of it is empty.

    >>> Language.of("es-MX").negators[:2], ENGLISH.zipf("the") > 7, Language.of("es").zipf("the")
    (('no', 'nunca'), True, 0.0)
    """

    tag: str
    spelling: str  # the tag of the language whose words undo stretched letters and split hashtags
    negators: tuple[str, ...] = ()
    boosters: Mapping[str, float] = field(default_factory=dict)  # the share that each adds to the next word's score
    contrasts: tuple[str, ...] = ()
    conjunctions: tuple[str, ...] = ()
    contractions: tuple[str, ...] = ()  # those that get their apostrophe back
    # Words for groups of people are never learnt: how a corpus speaks of a group is a finding about the corpus,
    # and as a score it would count every mention of the group against, or for, a post.
    group_words: frozenset[str] = frozenset()
    before_groups: tuple[str, ...] = ()  # these four help to find the words for groups that the list lacks
    after_groups: tuple[str, ...] = ()
    coordinators: tuple[str, ...] = ()
    group_ending: str | None = None  # a regular expression
    name_particles: tuple[str, ...] = _NAME_PARTICLES
    name_cues: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by kind: words that stand before a name
    always_capitalised: tuple[str, ...] = ()
    calendar_words: frozenset[str] = frozenset()
    demonym_endings: tuple[tuple[str, str], ...] = ()
    no_names: tuple[str, ...] = ()  # though they are written as names are
    handle_prefixes: tuple[str, ...] = ()
    handle_suffixes: tuple[str, ...] = ()
    abbreviations: Mapping[str, str] = field(default_factory=dict)  # of names, in lower case
    grammar_words: frozenset[str] = frozenset()
    statistics_file: str | None = None

    @staticmethod
    def of(tag: str, spelling: str | None = None) -> "Language":
        """The language of a tag such as "en" or "pt-BR". Its region makes no difference."""
        primary = re.split("[-_]", tag.lower())[0]
        return _language(primary, spelling or primary)

    def __reduce__(self) -> tuple:
        return _language, (self.tag, self.spelling)

    def __repr__(self) -> str:
        return f"<Language {self.tag}>"

    @cached_property
    def words(self) -> list[str]:
        """The words of everyday posts, commonest first."""
        return self._statistics[0::3]

    @cached_property
    def zipfs(self) -> np.ndarray:
        """Each word's Zipf frequency: log10 of its uses per billion words, from 3 (rare) to 7.5 ("the")."""
        return np.array(self._statistics[1::3], np.float32)

    @cached_property
    def capitalised_shares(self) -> np.ndarray:
        """Each word's `capitalised_share`."""
        return np.array(self._statistics[2::3], np.float32)

    def zipf(self, word: str) -> float:
        """The frequency of a lower-case word, or 0 if it is not listed."""
        row = self._rows.get(word)
        return 0.0 if row is None else float(self.zipfs[row])

    def capitalised_share(self, word: str) -> float | None:
        """How often a capital opens the word where it would show a name: within a sentence that is not a headline."""
        row = self._rows.get(word)
        return None if row is None else float(self._statistics[3 * row + 2])

    @cached_property
    def _statistics(self) -> list[str]:
        """The cells of a table of word, frequency and capitalised share, without its header."""
        name = self.statistics_file
        return files(__package__).joinpath(name).read_text("utf-8").split()[3:] if name else []

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


ENGLISH = Language(
    "en", "en", english.NEGATORS, english.BOOSTERS, english.CONTRASTS, english.CONJUNCTIONS, english.CONTRACTIONS,
    english.GROUP_WORDS, statistics_file="english.tsv", name_cues=english.NAME_CUES,
    always_capitalised=english.ALWAYS_CAPITALISED, calendar_words=english.CALENDAR_WORDS,
    demonym_endings=english.DEMONYM_ENDINGS, before_groups=english.BEFORE_GROUPS, after_groups=english.AFTER_GROUPS,
    coordinators=english.COORDINATORS, group_ending=english.GROUP_ENDING,
    handle_prefixes=english.HANDLE_PREFIXES, no_names=english.NO_NAMES,
    handle_suffixes=english.HANDLE_SUFFIXES, abbreviations=english.ABBREVIATIONS, grammar_words=english.GRAMMAR_WORDS,
)  # fmt: skip


@cache
def _language(tag: str, spelling: str) -> Language:
    if tag == ENGLISH.tag:
        return ENGLISH if spelling == tag else replace(ENGLISH, spelling=spelling)
    return Language(tag, spelling, tuple(_NEGATORS.get(tag, "").split()), group_words=group_words_of(tag))


def named_language(tag: str) -> Language:
    """The language that a user names. Unlike `Language.of`, it refuses what is no tag, such as "Spanish"."""
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", tag):
        raise SettingError(f"The language is {tag!r}. Give its code, such as en, it or ar.")
    return Language.of(tag)
