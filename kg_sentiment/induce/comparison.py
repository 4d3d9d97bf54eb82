"""What changed between two lexicons, such as those of two periods."""

import math

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import SCORED_KINDS, Entry, Kind, Lexicon, LexiconSource
from kg_sentiment.lexicon.formats.cells import number_in

_SCHEMA = {"key": pl.String, "term": pl.String, "score": pl.Float64, "support": pl.Int64}
_HALF_SUPPORT = 50  # a move seen in this many posts on its thinner side ranks as one of half the size


def compare_lexicons(before: LexiconSource, after: LexiconSource, min_support: int = 0) -> pl.DataFrame:
    """The terms of both lexicons whose scores differ, the surest large moves first.

    The columns are `term`, `before`, `after`, `change`, and `support_before` and `support_after`: the posts that
    held the term, where a lexicon records them. Scores are on the scale of `before`. A name, which scores 0, is
    compared by its `tone`. Terms with a recorded support below `min_support` are left out.

    >>> compare_lexicons({"sick": -2, "fine": 1, "vile": -3}, {"sick": 3, "fine": 1}).row(0)
    ('sick', -2.0, 3.0, 5.0, None, None)
    """
    first, second = Lexicon.load(before), Lexicon.load(after)
    scale = first.settings.scale
    both = _scores(first, scale).join(_scores(second, scale), on="key", suffix="_after")
    if both.is_empty():
        raise InputError("The two lexicons have no term in common. Are they of the same language?")
    moves = both.select(
        "term",
        before="score",
        after="score_after",
        change=(pl.col("score_after") - pl.col("score")).round(4),
        support_before="support",
        support_after="support_after",
    )
    # Rare terms move most by chance, and would fill the top of the list.
    support = pl.min_horizontal("support_before", "support_after")
    weight = (support / (support + _HALF_SUPPORT)).fill_null(1)
    moves = moves.filter(pl.col("change") != 0, (support >= min_support).fill_null(True))
    return moves.sort(-pl.col("change").abs() * weight, "term")


def _scores(lexicon: Lexicon, scale: float) -> pl.DataFrame:
    entries = [entry for entry in lexicon.without_duplicates() if entry.kind in (*SCORED_KINDS, Kind.SUBTYPE)]
    factor = scale / lexicon.settings.scale
    rows = []
    for entry in entries:
        key = f"{entry.kind}:{entry.term}" if entry.kind in (Kind.NAME, Kind.SUBTYPE) else entry.term.lower()
        score, support = entry.score or _detail(entry, "tone") or 0.0, _detail(entry, "support")
        rows.append((key, entry.term, round(score * factor, 4), support and math.floor(support)))
    return pl.DataFrame(rows, _SCHEMA, orient="row").unique("key", keep="last", maintain_order=True)


def _detail(entry: Entry, name: str) -> float | None:
    return number_in(str(entry.details.get(name, "")))
