"""The words that change other words' scores, as entries."""

from kg_sentiment.lexicon.entries import Entry, Kind, Settings
from kg_sentiment.text import Language


def function_words(settings: Settings) -> list[Entry]:
    """The negators, boosters and clause boundaries for a lexicon that lists only scored terms."""
    language = Language.of(settings.language)
    return [
        *(Entry(word, 0.0, Kind.NEGATOR) for word in language.negators),
        *(Entry(word, boost, Kind.BOOSTER) for word, boost in language.boosters.items()),
        *(Entry(word, 0.0, Kind.CONTRAST) for word in language.contrasts),
        *(Entry(word, 0.0, Kind.CONJUNCTION) for word in language.conjunctions),
    ]
