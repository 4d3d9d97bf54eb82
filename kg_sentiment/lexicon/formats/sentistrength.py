"""SentiStrength's folder of lists (Thelwall et al.), which brings its own rules for deciding a post."""

import math
from collections.abc import Iterator
from pathlib import Path

from kg_sentiment.lexicon.entries import Entry, Kind, Settings, kind_of
from kg_sentiment.lexicon.formats.cells import bad_row, number_in
from kg_sentiment.lexicon.formats.contents import Contents
from kg_sentiment.lexicon.formats.published import numbered_lines
from kg_sentiment.tables.source import Source

TERMS, EMOTICONS, IDIOMS = "EmotionLookupTable.txt", "EmoticonLookupTable.txt", "IdiomLookupTable.txt"
BOOSTERS, NEGATORS = "BoosterWordList.txt", "NegatingWordList.txt"
SLANG, QUESTION_WORDS = "SlangLookupTable.txt", "QuestionWords.txt"
_LATER_TERMS = "SentimentLookupTable.txt"  # the name of TERMS in later releases
FILES = (TERMS, EMOTICONS, IDIOMS, BOOSTERS, NEGATORS, SLANG, QUESTION_WORDS)

SETTINGS = Settings(
    scale=5.0,
    neutral_prior=1.0,
    integer=True,
    decision_rule="strongest",
    neutral_band=0.0,
    negation_window=1,
    negated_positive=-0.5,
    negated_negative=0.0,
    contrast=0.0,
    emphasis=1.0,
)


def is_sentistrength(path: Path) -> bool:
    """Whether this is SentiStrength's folder, or one of the lists in it."""
    if not path.is_dir():
        return path.name.lower() in map(str.lower, (*FILES, _LATER_TERMS)) and is_sentistrength(path.parent)
    return any(file.name.lower() in (TERMS.lower(), _LATER_TERMS.lower()) for file in path.iterdir())


def read_sentistrength(path: Path) -> Contents:
    files = {file.name.lower(): file for file in (path if path.is_dir() else path.parent).iterdir()}

    def lines(name: str) -> Iterator[tuple[str, str]]:
        return numbered_lines(Source(files[name.lower()]), "##") if name.lower() in files else iter(())

    def scored(name: str) -> Iterator[tuple[str, float]]:
        for place, line in lines(name):
            term, _, rest = line.partition("\t")
            if (score := number_in(rest.partition("\t")[0])) is None:
                raise bad_row(place, line, "a term, a tab and a score")
            yield term.strip(), score

    terms = [*scored(_LATER_TERMS if _LATER_TERMS.lower() in files else TERMS), *scored(IDIOMS)]
    entries = [
        # An emoticon's ±1 is added to the neutral strength, which is ±1 too.
        *(Entry(face, score and score + math.copysign(1, score)) for face, score in scored(EMOTICONS)),
        # The program reads an exclamation as mildly positive. Without it, we score 5 points below the program.
        Entry("!", 2.0, pinned=True),
        *(Entry(term, score, kind_of(term)) for term, score in terms),
        *(Entry(word, boost, Kind.BOOSTER) for word, boost in scored(BOOSTERS)),
        *(Entry(line.partition("\t")[0].strip(), 0.0, Kind.NEGATOR) for _, line in lines(NEGATORS)),
    ]
    slang = (line.split("\t") for _, line in lines(SLANG))
    synonyms = {row[0].strip(): row[1].strip() for row in slang if row[1:]}
    return Contents(entries, vars(SETTINGS), is_complete=True, drops_duplicates=True, synonyms=synonyms)
