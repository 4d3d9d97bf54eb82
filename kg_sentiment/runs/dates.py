"""Dates as tables hold them. Whether the day or the month comes first is decided once, from all the rows."""

import logging
import re
from datetime import date, datetime

import polars as pl
from dateutil.parser import parse

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import list_columns, name_key

logger = logging.getLogger(__name__)

_DATE_NAMES = frozenset({"date", "day", "time", "datetime", "timestamp", "created", "createdat", "createdutc"})
_DATE_SHARE = 0.9  # of a column's filled cells
_TIME = r"(?i)[T ]+(?:at )?([0-9]{1,2}):\d\d(?::\d\d)?(?:[.,]\d+)? ?([ap]m)? ?(?:[a-z]{1,4})? ?(?:[+-]\d\d(?::?\d\d)?)?"
_EPOCH = r"^([0-9]{9,10})(?:\d{3})?(?:\.\d+)?$"  # seconds or milliseconds
_SERIAL = r"^([2-6][0-9]{4}(?:\.[0-9]+)?)$"  # a spreadsheet's count of days
_SERIAL_OF_EPOCH, _DAY_SECONDS = 25_569, 86_400
_YEAR = r"(?:19|20)\d\d"
_ORDERS = ("day-first", "month-first")
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)


def days_and_hours(cells: pl.Series) -> pl.DataFrame:
    """Each cell's `day`, as text that is not yet read, and its `hour`. A time zone is left as it was written."""
    text = pl.col("cell").cast(pl.String).str.strip_chars()
    serial = (text.str.extract(_SERIAL).cast(pl.Float64) - _SERIAL_OF_EPOCH) * _DAY_SECONDS
    seconds = pl.coalesce(text.str.extract(_EPOCH).cast(pl.Int64), serial.round().cast(pl.Int64))
    table = pl.DataFrame({"cell": cells}).select(cell=pl.coalesce(pl.from_epoch(seconds).cast(pl.String), text))
    table = table.with_columns(time=pl.col("cell").str.extract_groups(_TIME))
    hour, half = pl.col("time").struct[0].cast(pl.Int8), pl.col("time").struct[1].str.to_lowercase()
    return table.select(
        day=pl.col("cell").str.replace(_TIME, " ").str.head(32),
        hour=pl.when(half.is_null()).then(hour % 24).otherwise(hour % 12 + 12 * (half == "pm")).fill_null(0),
    )


def readings(days: pl.Series) -> dict[str, pl.Series]:
    """The days as dates, under each order of day and month. What is no date is null."""
    distinct = days.drop_nulls().unique().to_list()
    dates = {order: pl.Series([_read_day(day, order) for day in distinct], dtype=pl.Date) for order in _ORDERS}
    return {order: days.replace_strict(distinct, dates[order], default=None).cast(pl.Date) for order in _ORDERS}


def _read_day(text: str, order: str) -> date | None:
    leading = re.match(r"\D*(\d\d?)[\s./-]+\d\d?[\s./-]+\d", text)  # only such a date can be read in two ways
    is_day_first = bool(leading) and order == "day-first"
    try:
        day, other = (parse(text, default=default, dayfirst=is_day_first, ignoretz=True) for default in _DEFAULTS)
    except (ValueError, OverflowError):
        return None
    # The parser fills in what is missing, and swaps day and month where it must.
    is_swapped = leading and int(leading[1]) != (day.day if is_day_first else day.month)
    is_sure = day == other and not is_swapped and not re.fullmatch(r"\d{6}", text)  # 240105 has three readings
    return day.date() if is_sure and re.match(_YEAR, str(day.year)) else None


def read_days(days: pl.Series, order: str | None) -> pl.Series:
    """The days as dates. Without an `order`, raise `InputError` unless the days themselves settle it."""
    both = readings(days)
    if order is not None:
        return both[order]
    day_first, month_first = both.values()
    only_day_first = (day_first.is_not_null() & month_first.is_null()).any()
    only_month_first = (month_first.is_not_null() & day_first.is_null()).any()
    if only_day_first != only_month_first:
        return day_first if only_day_first else month_first
    if len(doubtful := days.filter(day_first.ne_missing(month_first))):
        raise InputError(
            f"Dates such as {str(doubtful.min()).strip()} do not show whether the day or the month comes first. "
            "Give --date-order day-first or month-first."
        )
    return day_first


def is_plain(cells: pl.Series) -> bool:
    """Whether the cells can be read as text."""
    return not cells.dtype.is_nested() and cells.dtype.base_type() not in (pl.Binary, pl.Duration, pl.Object)


def date_share(cells: pl.Series) -> float:
    """How many of the filled cells are dates."""
    if not is_plain(cells):
        return 0.0
    days = days_and_hours(cells)["day"].replace("", None).drop_nulls()
    if not days.str.contains(r"\d").any():
        return 0.0
    return max(dates.count() for dates in readings(days).values()) / len(days)


def find_date_column(sample: pl.DataFrame) -> str | None:
    """The one column that holds dates, or the one of several that has a plain name for it."""

    def may_hold_dates(cells: pl.Series) -> bool:
        if name_key(cells.name) in _DATE_NAMES or cells.dtype.is_temporal():
            return True
        # Under another name, digits alone are more likely an id, and two short numbers and a third a version.
        return cells.dtype == pl.String and cells.str.contains(rf"{_YEAR}[ /.-]|[ /.-]{_YEAR}|\d/\d+/\d").any()

    found = [cells.name for cells in sample if may_hold_dates(cells) and date_share(cells) >= _DATE_SHARE]
    named = [name for name in found if name_key(name) in _DATE_NAMES]
    if len(candidates := [name for name in named if name == "date"] or named or found) > 1:
        logger.info(f"The columns {list_columns(candidates)} all hold dates. For a trend, name one with --date-column.")
        return None
    return candidates[0] if candidates else None
