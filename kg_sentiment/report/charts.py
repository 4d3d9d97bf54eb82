"""The report's charts. Each function lays one out, and a macro of the same name draws it."""

import math
from collections.abc import Mapping, Sequence

import polars as pl

from kg_sentiment.lexicon import Lexicon
from kg_sentiment.report.circles import Circle, Frame
from kg_sentiment.report.relations import Relation, in_words
from kg_sentiment.report.rendering import Figure, macro
from kg_sentiment.runs.slices import PERIODS

MOST_ROWS = 100
_SHIFT_TERMS, _CLOUD_TERMS, _TICKS = 20, 44, 4
_PERIOD_FORMATS = {"hour": "%d %b %H:00", "day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y", "year": "%Y"}


def _figure(title: str, name: str, *arguments: object) -> Figure:
    return Figure(title, macro("charts", name, *arguments))


def net_of(mix: Mapping[str, int]) -> float:
    return (mix["positive"] - mix["negative"]) / sum(mix.values())


def mix(mixes: Mapping[str, Mapping[str, int]]) -> Figure:
    """A bar for each set of counts by label."""
    bars = [
        (name, [(label, counts[label], counts[label] / sum(counts.values())) for label in counts], net_of(counts))
        for name, counts in mixes.items()
    ]
    return _figure("Sentiment mix", "mix", bars)


def shifts(parts: Mapping[str, float], reference: Mapping[str, float]) -> pl.DataFrame:
    """Each term's part in the move of the mean score, the largest first. The empty term stands for the threshold."""
    moves = {term: parts.get(term, 0.0) - reference.get(term, 0.0) for term in {*parts, *reference}}
    table = pl.DataFrame({"term": list(moves), "shift": list(moves.values())})
    return table.sort(-pl.col("shift").abs(), "term")


def word_shift(parts: Mapping[str, float], reference: Mapping[str, float], against: str | None) -> Figure:
    """The terms that move the mean score most from that of `reference`, with rows that make up the sum."""
    table = shifts(parts, reference)
    terms = table.filter(pl.col("term") != "", pl.col("shift") != 0)
    rows = terms.head(_SHIFT_TERMS).rows()
    rest = terms.slice(_SHIFT_TERMS)
    others = [(f"{len(rest):,} other terms", rest["shift"].sum())] if len(rest) else []
    if offset := parts[""] - reference.get("", 0.0):
        others.append(("Threshold and decision rule", offset))
    widest = max((abs(shift) for _, shift in rows), default=1)
    means = (sum(reference.values()), sum(parts.values()))
    return _figure("Word shift", "word_shift", rows, others, widest, means, against)


def cloud(terms: pl.DataFrame, lexicon: Lexicon) -> Figure:
    """The clearly scored terms that weigh most on each side, with the largest in the middle."""
    weighed = terms.filter(pl.col("new_score").abs() >= lexicon.settings.scale / 4, pl.col("kind") != "negator")
    weighed = weighed.select("term", "new_score", "support", weight=pl.col("new_score").abs() * pl.col("support"))
    weighed = weighed.sort("weight", "term", descending=[True, False])
    weighed = weighed.with_columns((pl.col("weight") / pl.col("weight").max()).sqrt())
    sides = {}
    for side, sign in (("negative", -1), ("positive", 1)):
        words = weighed.filter(pl.col("new_score") * sign > 0).head(_CLOUD_TERMS).rows()
        sides[side] = words[1::2][::-1] + words[::2]
    return _figure("Polarity cloud", "cloud", sides)


def intervals(title: str, heading: str, table: pl.DataFrame) -> Figure:
    """The net sentiment of the first rows, each named by its first column, with its interval."""
    rows = table.head(MOST_ROWS).with_columns(name=pl.first()).to_dicts()
    rows = [row | {"subtypes": in_words(row.get("subtypes", ""))} for row in rows]
    return _figure(title, "intervals", heading, rows, len(table))


def period_name(period: str) -> pl.Expr:
    return pl.col(period).dt.strftime(_PERIOD_FORMATS[period]).str.strip_chars_start("0")


def trend(table: pl.DataFrame) -> Figure:
    """Net sentiment by period, from `by_date`. Places are shares of the plot's width and height.

    The line joins the periods of one `run`, in which none is missing.
    """
    period = table.columns[0]
    top = math.ceil(max(*table["net_high"], 0.1) * 4) / 4
    bottom = math.floor(min(*table["net_low"], -0.1) * 4) / 4
    time = pl.first().cast(pl.Datetime).dt.epoch("s")
    first, last = table[period][0], table[period][-1]
    slots = len(pl.datetime_range(first, last, PERIODS[period], eager=True))  # the periods with no posts too
    margin = 0.5 / slots
    rows = table.with_columns(
        name=period_name(period),
        run=(pl.first() != pl.first().shift().dt.offset_by(PERIODS[period])).fill_null(False).cum_sum(),
        x=(margin + (1 - 2 * margin) * (time - time.min()) / (time.max() - time.min())).fill_nan(0.5),
        volume=pl.col("posts") / pl.col("posts").max(),
        **{place: (top - pl.col(f"net_{place}")) / (top - bottom) for place in ("low", "high", "sentiment")},
    ).to_dicts()
    step = 1 if top - bottom <= 1 else 2
    quarters = [quarter / 4 for quarter in range(int(4 * bottom), int(4 * top) + 1) if quarter % step == 0]
    levels = [(level, (top - level) / (top - bottom)) for level in quarters]
    ticks = [rows[0]]
    for row in rows:
        if row["x"] - ticks[-1]["x"] >= 1 / _TICKS:
            ticks.append(row)
    return _figure(f"Net sentiment by {period}", "trend", period, rows, levels, ticks, slots)


def relations(found: Sequence[Relation]) -> Figure:
    return _figure("Relations", "relations", found)


def circle(term: str, marks: Circle, frame: Frame) -> Figure:
    return _figure(f"SentiCircle of “{term}”", "circle", marks, frame)
