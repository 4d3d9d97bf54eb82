"""Published lexicons with a layout of their own: MPQA, Hu and Liu's word lists, SentiWordNet and Sentix."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kg_sentiment.lexicon.entries import Entry, Settings, kind_of
from kg_sentiment.lexicon.formats.cells import bad_row, mean_by_term, number_in
from kg_sentiment.lexicon.formats.contents import Contents
from kg_sentiment.lexicon.function_words import function_words
from kg_sentiment.tables.source import Source

# δ for scores within ±1 that are means or estimates, where nearly every word leans a little.
FAINT = 0.1

MPQA_ROW = re.compile(r"^type=\w+subj ", re.MULTILINE)
SENTIWORDNET_ROW = re.compile(r"^[anrvs]\t\d{8}\t", re.MULTILINE)
SENTIX_ROW = re.compile(r"^[^\t\n]+\t[anrv]\t\d{8}(\t[^\t\n]+){4}", re.MULTILINE)

_MPQA_STRENGTHS = {"strongsubj": 2, "weaksubj": 1}
_MPQA_SIGNS = {"positive": 1, "negative": -1, "weakneg": -1, "neutral": 0, "both": 0}


def numbered_lines(source: Source, comment: str | None = None) -> Iterator[tuple[str, str]]:
    """Each line that is neither blank nor a comment, after its place for a message."""
    for number, line in enumerate(source.text().split("\n"), 1):
        if (line := line.strip()) and not (comment and line.startswith(comment)):
            yield f"{source.name}, line {number}", line


def read_mpqa(source: Source) -> Contents:
    """Wilson, Wiebe and Hoffmann's subjectivity clues: ±2 if strongly subjective, else ±1."""
    listed, inflected = [], []
    for place, line in numbered_lines(source, "#"):
        clue = dict(re.findall(r"(\w+)=(\S+)", line))
        try:
            word, score = clue["word1"], _MPQA_STRENGTHS[clue["type"]] * _MPQA_SIGNS[clue["priorpolarity"]]
        except KeyError:
            raise bad_row(place, line, "a clue with type=, word1= and priorpolarity=") from None
        listed.append((word, score, 1))
        if clue.get("stemmed1") == "y":
            inflected += [(form, score, 1) for form in _regular_forms(word, is_noun=clue.get("pos1") == "noun")]
    scores = mean_by_term(inflected) | mean_by_term(listed)
    return Contents(_entries(scores), {"scale": 2.0}, drops_duplicates=True)


def _regular_forms(word: str, is_noun: bool) -> list[str]:
    """MPQA marks the clues that stand for their inflections too. As a stem, "war" would take in "warm"."""
    root = re.sub("(?<=[^aeiou])y$", "i", word)
    plural = root + "es" if re.search("(s|x|z|ch|sh|i)$", root) else root + "s"
    return [plural] if is_noun else [plural, root.removesuffix("e") + "ed", re.sub("(?<!e)e$", "", word) + "ing"]


def word_list_sign(path: Path) -> int:
    """+1 or -1 for a file named like Hu and Liu's `positive-words.txt`, else 0."""
    match = re.fullmatch(r"(?i)(pos|neg)(itive|ative)?([-_ ]?words)?\.txt(\.gz)?", path.name)
    return 0 if match is None else 1 if match[1].lower() == "pos" else -1


def read_word_lists(paths: Iterable[Path]) -> Contents:
    """Lists of positive and negative words. One that is in both is neutral."""
    words = ((word, word_list_sign(path), 1) for path in paths for _, word in numbered_lines(Source(path), ";"))
    return Contents(_entries(mean_by_term(words)), {"scale": 1.0}, drops_duplicates=True)


def read_sentiwordnet(source: Source) -> Contents:
    """A word's score is the mean of its senses' positive minus negative, each weighted by 1 / its rank."""
    senses = []
    for place, line in numbered_lines(source, "#"):
        try:
            _, _, positive, negative, words, *_ = line.split("\t")
            ranked = (word.rsplit("#", 1) for word in words.split())
            senses += [(word, _difference(positive, negative), 1 / int(rank)) for word, rank in ranked]
        except (ValueError, ZeroDivisionError):
            raise bad_row(place, line, "a part of speech, an id, two scores and words such as able#1") from None
    return wordnet_lexicon(mean_by_term(senses), "en")


def sentix_scores(source: Source) -> dict[str, float]:
    """A lemma's score is the mean of its senses' positive minus negative."""
    senses = []
    for place, line in numbered_lines(source):
        try:
            *lemma, _, _, positive, negative, _, _ = line.split("\t")  # the published file has a blank lemma
            senses.append(("".join(lemma).lower(), _difference(positive, negative), 1))
        except ValueError:
            raise bad_row(place, line, "a lemma, a part of speech, an id and four scores") from None
    return mean_by_term(senses)


def wordnet_lexicon(scores: dict[str, float], language: str) -> Contents:
    """WordNet joins a phrase with underscores."""
    spaced = {term.replace("_", " ").strip(): score for term, score in scores.items()}
    entries = _entries(spaced, language)
    return Contents(entries, {"language": language, "scale": 1.0, "neutral_prior": FAINT}, drops_duplicates=True)


def _difference(positive: str, negative: str) -> float:
    plus, minus = number_in(positive), number_in(negative)
    if plus is None or minus is None:
        raise ValueError(positive, negative)
    return plus - minus


def _entries(scores: dict[str, float], language: str = "en") -> list[Entry]:
    """These lists score "although" and "very" too, which must keep their functions. None has stems: "f*" is masked."""
    skipped = {"", *(entry.term for entry in function_words(Settings(language=language)))}
    return [Entry(term, score, kind_of(term.rstrip("*"))) for term, score in scores.items() if term not in skipped]
