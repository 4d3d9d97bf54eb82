"""Sentiment by date and by group."""

from dataclasses import dataclass, replace

import polars as pl

from kg_sentiment.entities.figures import sentiment_by
from kg_sentiment.errors import InputError
from kg_sentiment.runs.dates import date_share, days_and_hours, find_date_column, is_plain, read_days
from kg_sentiment.stream import Stream
from kg_sentiment.tables import find_column

NO_GROUP = "(empty)"
_SAMPLE_ROWS = 200
PERIODS = {"hour": "1h", "day": "1d", "week": "1w", "month": "1mo", "year": "1y"}
_FEWEST_PERIODS, _MOST_PERIODS, _FEW_POSTS = 6, 72, 20


@dataclass(frozen=True)
class Slicing:
    """How posts are divided and counted."""

    date_column: str | None = None
    group_column: str | None = None
    date_order: str | None = None
    count_once: bool = False  # whether a post and its repeats count as one

    def checked(self, stream: Stream) -> "Slicing":
        """With the columns spelt as the stream has them, and the date column found if none was named."""
        date, group = (
            None if name is None else find_column(stream.columns, name, stream.name)
            for name in (self.date_column, self.group_column)
        )
        first = next(stream.chunks(), None) if len(stream.columns) > 1 or date else None
        if first is None or first.table is None:
            return replace(self, date_column=None, group_column=group)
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
        return replace(self, date_column=date, group_column=group)

    def counted(self, rows: pl.DataFrame, *keys: str) -> pl.DataFrame:
        """The rows that count: all of them, or those of the first post among each key's repeats."""
        if not self.count_once:
            return rows
        return rows.filter(pl.col("post") == pl.col("post").min().over(*keys, "fingerprint"))

    def columns(self, table: pl.DataFrame | None) -> list[pl.Series]:
        """The `day`, `hour` and `group` of a chunk's rows, as far as they have them."""
        found: list[pl.Series] = []
        if table is not None and self.date_column is not None:
            found += days_and_hours(table[self.date_column]).get_columns()
        if table is not None and self.group_column is not None:
            groups = table[self.group_column].cast(pl.String).str.strip_chars()
            found.append(groups.replace("", None).fill_null(NO_GROUP).alias("group"))
        return found


def by_group(posts: pl.DataFrame) -> pl.DataFrame:
    """A row for each group, most posts first."""
    return sentiment_by(posts, "group").sort("posts", "group", descending=[True, False])


def period_starts(posts: pl.DataFrame, order: str | None) -> pl.Series:
    """The start of each post's period, or null if it has no date. The name is `hour`, `day`, `week` and so on."""
    written = posts.select("day", "hour").unique()
    times = read_days(written["day"], order).cast(pl.Datetime) + written.select(pl.duration(hours="hour")).to_series()
    if not times.count():
        raise InputError("None of its cells is a date. Write dates as 2025-01-31.")
    period = _period(times.drop_nulls(), len(posts))
    written = written.with_columns(start=times.dt.truncate(PERIODS[period]))
    starts = posts.select("day", "hour").join(written, ["day", "hour"], "left", maintain_order="left")["start"]
    return starts.cast(pl.Datetime if period == "hour" else pl.Date).alias(period)


def _period(times: pl.Series, posts: int) -> str:
    """The shortest period that leaves a readable chart, or the next if it has so few posts as to show mostly noise."""
    counts = {name: times.dt.truncate(length).n_unique() for name, length in PERIODS.items()}
    if counts["day"] > 2 or not times.dt.hour().max():
        del counts["hour"]
    shortest, *longer = [name for name, count in counts.items() if count <= _MOST_PERIODS] or ["year"]
    is_thin = posts < _FEW_POSTS * counts[shortest]
    return longer[0] if is_thin and longer and counts[longer[0]] >= _FEWEST_PERIODS else shortest
