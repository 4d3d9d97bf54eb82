"""Sentiment by date and by group."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from kg_sentiment.entities.summary import _with_figures as with_figures
from kg_sentiment.entities.tallies import SCORE_UNITS
from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import Reading
from kg_sentiment.linking.counts import Counts
from kg_sentiment.report.dates import date_share, days_and_hours, find_date_column, read_days
from kg_sentiment.stream import Stream
from kg_sentiment.tables import find_column

NO_GROUP = "(empty)"
_SAMPLE_ROWS = 200
_PERIODS = {"hour": "1h", "day": "1d", "week": "1w", "month": "1mo", "year": "1y"}
_FEWEST_PERIODS, _MOST_PERIODS, _FEW_POSTS = 6, 72, 20
_SUMS = ("posts", "positive", "neutral", "negative", "score")


@dataclass(frozen=True)
class Slicing:
    """The columns by which posts are divided."""

    date_column: str | None = None
    group_column: str | None = None
    date_order: str | None = None

    def checked(self, stream: Stream) -> "Slicing":
        """With the columns spelt as the stream has them, and the date column found if none was named."""
        date, group = (
            None if name is None else find_column(stream.columns, name, stream.name)
            for name in (self.date_column, self.group_column)
        )
        first = next(stream.chunks(), None) if len(stream.columns) > 1 else None
        if first is None or first.rows is None:
            return Slicing(None, group)
        sample = first.rows.head(_SAMPLE_ROWS)
        if group is not None and sample[group].dtype.is_nested():
            raise InputError(f"Column {group!r} of {stream.name} holds lists or records. Name one of plain values.")
        if date is None:
            date = find_date_column(sample.drop(stream.text_column or []))
        elif len(filled := first.rows[date].drop_nulls().head(_SAMPLE_ROWS)) and not date_share(filled):
            raise InputError(
                f"Column {date!r} of {stream.name} holds {filled[0]!r:.60}, which is no date. "
                "Write dates as 2025-01-31, or give the column as --group-column."
            )
        return Slicing(date, group, self.date_order)

    def count_dates(self, rows: pl.DataFrame | None, reading: Reading) -> Counts | None:
        if rows is None or self.date_column is None:
            return None
        return _count(days_and_hours(rows[self.date_column]), reading)

    def count_groups(self, rows: pl.DataFrame | None, reading: Reading) -> Counts | None:
        if rows is None or self.group_column is None:
            return None
        groups = rows[self.group_column].cast(pl.String).str.strip_chars().replace("", None).fill_null(NO_GROUP)
        return _count(groups.to_frame("group"), reading)


def _count(keys: pl.DataFrame, reading: Reading) -> Counts:
    classes = reading.classes
    sums = (np.ones(len(classes)), classes > 0, classes == 0, classes < 0, np.rint(reading.scores * SCORE_UNITS))
    rows = keys.hstack(pl.DataFrame(dict(zip(_SUMS, sums, strict=True))).cast(pl.Int64))
    return Counts.of(rows.filter(np.diff(reading.corpus.bounds) > 0), *keys.columns)


def _summed(rows: pl.DataFrame, key: str) -> pl.DataFrame:
    sums = rows.group_by(key).agg(pl.col(_SUMS).sum()).with_columns(pl.col("score") / SCORE_UNITS)
    return with_figures(sums).drop("score")


def by_group(counts: Counts) -> pl.DataFrame:
    """A row for each group, most posts first."""
    return _summed(counts.total(), "group").sort("posts", "group", descending=[True, False])


def by_date(counts: Counts, order: str | None) -> pl.DataFrame:
    """A row for each period that has posts, by its start. The first column is named for the length of the periods."""
    rows = counts.total()
    times = read_days(rows["day"], order).cast(pl.Datetime) + rows.select(pl.duration(hours="hour")).to_series()
    if not times.count():
        raise InputError("None of its cells is a date. Write dates as 2025-01-31.")
    periods = list(_PERIODS)[1:] if times.dt.date().drop_nulls().n_unique() > 2 or not rows["hour"].any() else _PERIODS
    period = next((name for name in periods if times.dt.truncate(_PERIODS[name]).n_unique() <= _MOST_PERIODS), "year")
    # Periods of a few posts each would show mostly noise.
    longer = dict(pairwise(_PERIODS)).get(period, period)
    is_thin = rows["posts"].sum() < _FEW_POSTS * times.dt.truncate(_PERIODS[period]).n_unique()
    if is_thin and times.dt.truncate(_PERIODS[longer]).n_unique() >= _FEWEST_PERIODS:
        period = longer
    starts = times.dt.truncate(_PERIODS[period]).cast(pl.Datetime if period == "hour" else pl.Date)
    return _summed(rows.select(*_SUMS, starts.alias(period)).drop_nulls(period), period).sort(period)
