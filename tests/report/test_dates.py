from datetime import date, datetime, time, timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_sentiment.errors import InputError
from kg_sentiment.report import make_report
from kg_sentiment.runs.dates import days_and_hours, find_date_column, read_days


def read(cells, order=None):
    found = days_and_hours(pl.Series(cells))
    return list(zip(read_days(found["day"], order), found["hour"], strict=True))


@pytest.mark.parametrize(
    "cell",
    [
        "2015-02-24 13:35:52 -0800",
        "2015-02-24T13:35:52.120Z",
        "2015-02-24T13:35:52+01:00",
        " 2015/2/24 13:35",
        "Tue Feb 24 13:35:52 +0000 2015",
        "Tue Feb 24 13:35:52 PDT 2015",
        "Tue, 24 Feb 2015 13:35:52 GMT",
        "February 24th, 2015 at 1:35 PM",
        "24-FEB-15 13:35",
        "2/24/15 1:35pm",
        "24.02.2015 13:35",
        "1424784952",
        "42059.566",
        1424784952123,
        datetime(2015, 2, 24, 13, 35),
    ],
)
def test_ways_to_write_one_moment(cell):
    assert read([cell]) == [(date(2015, 2, 24), 13)]


@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y"]))
def test_a_date_is_read_rightly_or_refused(day, form):
    assert read([f"{day:{form}}"], "day-first" if form[1] == "d" else "month-first") == [(day, 0)]
    if day.day > 12 or day.day == day.month:
        assert read([f"{day:{form}}"]) == [(day, 0)]
    else:
        with pytest.raises(InputError, match="--date-order"):
            read([f"{day:{form}}"])


def test_one_date_settles_the_order_of_all_unless_another_contradicts_it():
    assert [day for day, _ in read(["01/02/2024", "13/02/2024", "n/a"])] == [date(2024, 2, 1), date(2024, 2, 13), None]
    with pytest.raises(InputError, match="01/02/2024"):
        read(["01/02/2024", "13/02/2024", "02/13/2024"])


@pytest.mark.parametrize(
    ("columns", "found"),
    [
        ({"id": ["1424784952"], "when": ["2024-01-05"]}, "when"),
        ({"id": ["20240105"], "version": ["1.2.10"], "note": ["since 2024 or so"]}, None),
        ({"id": ["45658"], "Date": ["45658"]}, "Date"),
        ({"created_at": ["2024-01-05"], "date": ["2024-01-05"]}, "date"),
        ({"date": ["May"], "day": ["5"], "time": ["240105"]}, None),
        ({"Created UTC": ["1424784952"]}, "Created UTC"),
        ({"user.created_at": ["2009-01-05"], "created_at": ["2024-01-05"]}, "created_at"),
        ({"opened": ["2024-01-05"], "closed": ["2024-01-06"]}, None),
        ({"date": ["2024-01-05"], "time": ["10:30"], "tags": [["a"]]}, "date"),
        ({"seen": [date(2024, 1, 5)], "date": [None], "waited": [timedelta(1)], "time": [time(9)]}, "seen"),
    ],
)
def test_finding_the_column(columns, found):
    assert find_date_column(pl.DataFrame(columns)) == found


@pytest.mark.parametrize(
    ("hours", "posts", "period"), [(1, 30, "hour"), (1, 300, "day"), (24, 60, "week"), (240, 99, "month")]
)
def test_the_period_suits_the_span_and_the_number_of_posts(hours, posts, period):
    dates = [datetime(2024, 1, 1) + timedelta(hours=hours * step) for step in range(posts)]
    table = make_report({"good": 1}, ["good"] * posts, dates=dates).tables["by_date"]
    assert (table.columns[0], table["posts"].sum()) == (period, posts)


def test_posts_without_a_date_are_counted_on_the_page():
    report = make_report({"good": 1}, ["good"] * 3, dates=["2024-01-05", "soon", None])
    assert "lack of a date: 2 posts" in report.html
