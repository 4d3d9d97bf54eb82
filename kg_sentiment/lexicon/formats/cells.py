"""The cells of a lexicon's table, as people and spreadsheets type them."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon.entries import Kind
from kg_sentiment.tables.guard import FORMULA_START

KINDS = {kind.value: kind for kind in Kind}
_POLARITIES = {
    **dict.fromkeys(("positive", "pos", "compound_pos", "+"), 1.0),
    **dict.fromkeys(("negative", "neg", "compound_neg"), -1.0),
    **dict.fromkeys(("neutral", "neu"), 0.0),
}
_TRUTHS = {
    **dict.fromkeys(("yes", "y", "x", "1", "true", "pinned", "wahr", "vrai", "vero", "verdadero"), True),
    **dict.fromkeys(("no", "n", "", "0", "false", "falsch", "faux", "falso"), False),
}
_NEEDS_GUARD = re.compile(f"{FORMULA_START}|'*# ")


def number_in(cell: str) -> float | None:
    """A finite number, with a decimal point or comma and any minus sign.

    >>> number_in("−1,5"), number_in("+2"), number_in("NaN")
    (-1.5, 2.0, None)
    """
    if not cell.isascii():
        cell = re.sub("[−–]", "-", unicodedata.normalize("NFKC", cell))
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in cell else None


def score_in(cell: str) -> float | None:
    """A number, a word such as "negative", or the shares "positive,negative,neutral".

    >>> score_in("Negative"), score_in("0.75,0.25,0")
    (-1.0, 0.5)
    """
    if (number := number_in(cell)) is not None:
        return number
    return score_of_shares(cell.split(",")) if "," in cell else _POLARITIES.get(keyword_in(cell))


def score_of_shares(cells: Sequence[str]) -> float | None:
    shares = [share for cell in cells if (share := number_in(cell)) is not None and 0 <= share <= 1]
    return round(shares[0] - shares[1], 6) if len(cells) == len(shares) == 3 else None


def keyword_in(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().rstrip(".").lower()


def truth_in(cell: str) -> bool | None:
    return _TRUTHS.get(keyword_in(cell))


def guarded(text: str) -> str:
    """Guard as tables do, and also what would be read as a comment, or as a number: the term +2 is not 2."""
    return "'" + text if _NEEDS_GUARD.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell) else cell


def bad_row(place: str, found: str, expected: str) -> InputError:
    return InputError(f"{place}: expected {expected}, and found {found[:80]!r}. Correct or remove that row.")


def mean_by_term(scores: Iterable[tuple[str, float, float]]) -> dict[str, float]:
    """One score a term, from (term, score, weight) for each of its senses or parts of speech."""
    senses = defaultdict(list)
    for term, score, weight in scores:
        senses[term].append((score, weight))
    return {term: round(fmean(*zip(*pairs, strict=True)), 4) for term, pairs in senses.items()}
