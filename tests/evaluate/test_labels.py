import numpy as np
import pandas as pd
import polars as pl
import pytest

from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.tables.labels import UnclearLabelsError, find_label_column, read_labels

NONE = np.nan


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["pos", "NEG", " Neutral ", "Very_Negative"], [1, -1, 0, -1]),
        (["Negative.", "ｐｏｓ"], [-1, 1]),
        (["+", "-", "0"], [1, -1, 0]),
        (["1e+00", "-1e+00"], [1, -1]),
        ([0, 4], [-1, 1]),
        (["0", "2", "4.0"], [-1, 0, 1]),
        (["+1", "−1", "0", "1,0"], [1, -1, 0, 1]),
        ([-2, -1, 0, 1, 2], [-1, -1, 0, 1, 1]),
        (["pos", "", None, float("nan"), "N/A", "mixed"], [1, *[NONE] * 5]),
        (pd.Series([1, None, -1], dtype="Int64"), [1, NONE, -1]),
        (pd.Series(["pos", None], dtype="category"), [1, NONE]),
        (pl.Series([1.0, None, -1.0]), [1, NONE, -1]),
        (np.array([1, -1]), [1, -1]),
    ],
)
def test_labels_are_read_as_people_write_them(labels, expected):
    np.testing.assert_array_equal(read_labels(labels), expected)


@pytest.mark.parametrize(
    "labels",
    [[0, 1], [0, 1, 2], [1, 2, 3, 4, 5], [0, 1, 2, 3, 4], [2, 4], [True, False], ["p", "n"], ["pos", "postive"]],
)
def test_ambiguous_labels_are_asked_about(labels):
    with pytest.raises(UnclearLabelsError, match="--label-map"):
        read_labels(labels)


def test_the_suggested_map_can_be_pasted():
    with pytest.raises(UnclearLabelsError) as raised:
        read_labels([2, 0, 1])
    assert read_labels([2, 0, 1], str(raised.value).split('"')[1]).tolist() == [1, -1, 0]


def test_a_map_overrides_and_a_partial_one_is_not_completed_by_guessing():
    assert read_labels(["mixed", True, 0.0], {"Mixed": "neu", True: 1, 0: "negative"}).tolist() == [0, 1, -1]
    assert np.isnan(read_labels(["spam"], {"spam": None})).all()
    np.testing.assert_array_equal(read_labels([1, -1, 9], "9=skip"), [1, -1, NONE])
    with pytest.raises(UnclearLabelsError):
        read_labels([0, 2, 4], "2=positive")


@pytest.mark.parametrize("label_map", ["0=bad", "negative", "0=", "=positive"])
def test_a_wrong_map_is_refused(label_map):
    with pytest.raises(SettingError, match="LABEL=CLASS"):
        read_labels([0, 1], label_map)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"id": [1, 2], "column_2": ["0", "4"]}, "column_2"),
        ({"airline_sentiment": ["neg", "pos"], "sentiment_confidence": [0.3, 1.0]}, "airline_sentiment"),
        ({"Label": [0, 1], "model": ["pos", "neg"]}, "Label"),
        ({"mine": ["pos", "neg", "postive"]}, "mine"),
        ({"id": [1, 2], "is_retweet": [0, 1], "empty": [None, None]}, None),
    ],
)
def test_the_label_column_is_found(columns, expected):
    assert find_label_column(pl.DataFrame(columns), "posts.csv") == expected


def test_two_label_columns_are_asked_about():
    with pytest.raises(InputError, match="'ann', 'bob'"):
        find_label_column(pl.DataFrame({"ann": ["pos", "neg"], "bob": ["neg", "pos"]}), "posts.csv")
