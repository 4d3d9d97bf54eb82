"""The English words that change other words' scores. Other languages bring theirs as rows of their lexicon."""

from kg_sentiment.lexicon.entries import Entry, Kind, Settings
from kg_sentiment.text.spelling import CONTRACTIONS

_NEGATORS = [
    *CONTRACTIONS,
    *"not no never none nothing nobody nowhere neither nor cannot without hardly barely scarcely rarely seldom".split(),
    *("n't", "non", "far from", "w/o", "no longer"),
]
_BOOSTERS = {
    0.3: """absolutely completely deeply entirely especially extremely hella highly hugely incredibly majorly most
        particularly quite really remarkably so soo such terribly thoroughly too totally truly utterly very""".split(),
    -0.4: [*"almost fairly kinda marginally mildly partly slightly somewhat sorta".split(), "kind of", "sort of"],
}
_CONTRASTS = ("but", "however")
_CONJUNCTIONS = ("and", "&", "because", "cause", "cuz", "since", "until", "unless", "while", "although", "though")
# These hold a negator and negate nothing.
_IDIOMS = ("not only", "not just", "no doubt", "no matter", "no wonder", "nothing but", "or not")


def function_words(settings: Settings) -> list[Entry]:
    """The negators, boosters and clause boundaries for a lexicon that lists only scored terms."""
    if settings.language != "en":
        return []
    return [
        *(Entry(word, 0.0, Kind.NEGATOR) for word in _NEGATORS),
        *(Entry(word, boost, Kind.BOOSTER) for boost, words in _BOOSTERS.items() for word in words),
        *(Entry(word, 0.0, Kind.CONTRAST) for word in _CONTRASTS),
        *(Entry(word, 0.0, Kind.CONJUNCTION) for word in (*_CONJUNCTIONS, *_IDIOMS)),
    ]
