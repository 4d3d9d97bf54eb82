"""The lexicon that an adaptation starts from, in the posts' language."""

from dataclasses import replace

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import Entry, Kind, Lexicon, Settings
from kg_sentiment.lexicon.function_words import function_words
from kg_sentiment.text import ENGLISH, Corpus, Token
from kg_sentiment.text.detection import other_language
from kg_sentiment.text.language import named_language

_LEAST_ENGLISH_SHARE = 0.2  # of a lexicon's words; VADER has twice this among the common ones
_BOOST = 0.3  # under the rule "sum", of one step of strength
_LENGTH_DAMPING, _NEUTRAL_BAND = 0.5, 0.25  # the band is a share of the scale


def states_language(lexicon: Lexicon) -> bool:
    """Whether the lexicon's language can be believed. A file that names none is taken for English, whatever it is."""
    if lexicon.language.tag != ENGLISH.tag:
        return True
    words = [entry.term for entry in lexicon if entry.kind in (Kind.WORD, Kind.STEM) and entry.term[0].isalpha()]
    return sum(ENGLISH.zipf(word.removesuffix("*")) > 0 for word in words) >= _LEAST_ENGLISH_SHARE * len(words)


def in_language(lexicon: Lexicon, tag: str | None) -> Lexicon:
    """The lexicon for posts in this language. Of one in another language, only the faces and the pins are kept."""
    if tag is None or (language := named_language(tag)).tag == lexicon.language.tag:
        return lexicon
    if states_language(lexicon):
        terms = lexicon.tokenize([entry.term for entry in lexicon])
        faces = set(terms.posts[(terms.kinds == Token.EMOJI) | (terms.kinds == Token.EMOTICON)].tolist())
        kept = [entry for place, entry in enumerate(lexicon) if entry.pinned or place in faces]
        settings = replace(lexicon.settings, language=language.tag, threshold=0.0)
    else:
        english = {entry[:3] for entry in function_words(lexicon.settings)}
        kept = [entry for entry in lexicon if entry[:3] not in english]
        settings = replace(lexicon.settings, language=language.tag)
    return Lexicon([*function_words(settings), *kept], settings).without_duplicates()


def check_language(corpus: Corpus, lexicon: Lexicon, name: str) -> bool:
    """Refuse posts that are plainly not in the lexicon's language. False if they are not, but it may be theirs."""
    if (found := other_language(corpus)) is None:
        return True
    if not states_language(lexicon):
        return False
    raise InputError(
        f"The posts in {name} are not in the lexicon's language, {lexicon.language.tag!r}: they look like {found!r}. "
        f"To learn a lexicon for them, run adapt with --language {found}. Or give one of theirs with --lexicon."
    )


def as_linear(lexicon: Lexicon) -> Lexicon:
    """The lexicon under the rule "sum", with length damping and a neutral band: the form that the learner fits."""
    old, entries = lexicon.settings, lexicon.entries
    if old.decision_rule != "sum":
        entries = tuple(_summed(entry, old.neutral_prior) for entry in lexicon)
        old = Settings(old.language, old.scale, old.neutral_prior, spelling_repairs=old.spelling_repairs)
    if not old.length_damping:  # so it was never fitted, and will hold many faint terms for the first time
        band = max(old.neutral_band, _NEUTRAL_BAND * old.scale)
        old = replace(old, length_damping=_LENGTH_DAMPING, neutral_band=band)
    settings = replace(old, integer=False)
    return lexicon if settings == lexicon.settings else Lexicon(entries, settings)


def _summed(entry: Entry, neutral_prior: float) -> Entry:
    if entry.kind is Kind.BOOSTER:
        return entry._replace(score=_BOOST * entry.score)
    return entry if entry.pinned or abs(entry.score) > neutral_prior else entry._replace(score=0.0)
