"""Sentiment by date and by group."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kg_sentiment.counts import Counts
from kg_sentiment.entities.summary import with_figures as with_figures
from kg_sentiment.entities.tallies import SCORE_UNITS
from kg_sentiment.errors import InputError
from kg_sentiment.lexicon import Reading
from kg_sentiment.report.dates import date_share, days_and_hours, find_date_column, is_plain, read_days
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
        first = next(stream.chunks(), None) if len(stream.columns) > 1 or date else None
        if first is None or first.table is None:
            return Slicing(None, group)
        sample = first.table.head(_SAMPLE_ROWS)
        if group is not None and not is_plain(sample[group]):
            raise InputError(
                f"Column {group!r} of {stream.name} has the type {sample[group].dtype}. Name one of text or numbers."
            )
        if date is None:
            date = find_date_column(sample.drop(stream.text_column or []))
        elif len(filled := first.table[date].drop_nulls().head(_SAMPLE_ROWS)) and not date_share(filled):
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
    return with_figures(rows.group_by(key).agg(pl.col(_SUMS).sum())).drop("score")


def net_interval(mix: dict[str, int]) -> tuple[float, ...]:
    """The 95% interval of the net sentiment of these counts by label."""
    return with_figures(pl.DataFrame([mix | {"posts": sum(mix.values()), "score": 0}]))["net_low", "net_high"].row(0)


def by_group(counts: Counts) -> pl.DataFrame:
    """A row for each group, most posts first."""
    return _summed(counts.total(), "group").sort("posts", "group", descending=[True, False])


def by_date(counts: Counts, order: str | None) -> pl.DataFrame:
    """A row for each period that has posts, by its start. The first column is named for the length of the periods."""
    rows = counts.total()
    times = read_days(rows["day"], order).cast(pl.Datetime) + rows.select(pl.duration(hours="hour")).to_series()
    if not times.count():
        raise InputError("None of its cells is a date. Write dates as 2025-01-31.")
    period = _period(times.drop_nulls(), int(rows["posts"].sum()))
    starts = times.dt.truncate(_PERIODS[period]).cast(pl.Datetime if period == "hour" else pl.Date)
    return _summed(rows.select(*_SUMS, starts.alias(period)).drop_nulls(period), period).sort(period)


def _period(times: pl.Series, posts: int) -> str:
    """The shortest period that leaves a readable chart, or the next if it has so few posts as to show mostly noise."""
    counts = {name: times.dt.truncate(length).n_unique() for name, length in _PERIODS.items()}
    if counts["day"] > 2 or not times.dt.hour().max():
        del counts["hour"]
    shortest, *longer = [name for name, count in counts.items() if count <= _MOST_PERIODS] or ["year"]
    is_thin = posts < _FEW_POSTS * counts[shortest]
    return longer[0] if is_thin and longer and counts[longer[0]] >= _FEWEST_PERIODS else shortest
