import csv
import io
import re
from contextlib import nullcontext
from datetime import date
from pathlib import Path
from unittest.mock import patch

import openpyxl
import polars as pl
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from kg_sentiment.errors import InputError, SettingError
from kg_sentiment.tables import (
    TableWriter,
    append_columns,
    open_posts,
    sheet_writer,
    source,
    write_table,
    writer,
)

RISKY = ["=1+1", "@united hi", "+1 for this", "-_-", "'=kept", "-2", "+1.5e3", "'tis", "\t=1", None]
AWKWARD_TEXT = st.lists(st.sampled_from([*"a1 ,;|\t\n\r\"'=+-@#é😍\\", "text", "\r\n"]), min_size=1, max_size=8).map(
    "".join
)


@pytest.mark.parametrize("extension", ["csv", "TSV", "csv.gz", "jsonl", "jsonl.gz", "json", "xlsx", "parquet"])
def test_chunks_come_back_exactly(tmp_path, extension):
    frame = pl.DataFrame({"=id": [f"00{n}" for n in range(len(RISKY))], "text": RISKY, "sentiment_score": "1"})
    contents = []
    for path in (tmp_path / f"a.{extension}", tmp_path / f"b.{extension}"):
        with TableWriter(path) as table:
            for chunk in (frame[:0], frame[:3], frame[3:]):
                table.write(chunk)
        assert open_posts(path).read().equals(frame)
        contents.append(path.read_bytes())
    assert contents[0] == contents[1]


def test_csv_guards_formulas_and_leaves_numbers(capfdbinary):
    write_table(pl.DataFrame({"@text": pl.Series(RISKY, dtype=pl.Categorical), "score": -1.5}))
    rows = list(csv.reader(io.StringIO(capfdbinary.readouterr().out.decode())))
    assert [row[0] for row in rows] == [
        "'@text",
        "'=1+1",
        "'@united hi",
        "'+1 for this",
        "'-_-",
        "''=kept",
        "-2",
        "+1.5e3",
        "'tis",
        "'\t=1",
        "",
    ]
    assert rows[1][1] == "-1.5"


def test_xlsx_holds_text_as_text_and_long_ids_whole(tmp_path):
    frame = pl.DataFrame({"text": ["=1+1"], "id": [570306133677760513], "score": [-1.5], "none": [float("nan")]})
    write_table(frame, tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(c.value, c.data_type) for c in cells] == [
        ("=1+1", "s"),
        ("570306133677760513", "s"),
        (-1.5, "n"),
        (None, "n"),
    ]


@pytest.mark.parametrize(
    ("texts", "limit"), [(["a"] * 5, "4 rows"), (["a" * 32_768], "32,767"), (["😍" * 20_000], "32,767")]
)
def test_what_a_sheet_cannot_hold_is_refused_and_the_old_file_stays(saved, monkeypatch, texts, limit):
    monkeypatch.setattr(sheet_writer, "MOST_ROWS", 5)
    path = saved("old", "out.xlsx")
    with pytest.raises(InputError, match=limit):
        write_table(pl.DataFrame({"text": texts}), path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_lists_and_dates_fit_into_cells(tmp_path, extension):
    write_table(
        pl.DataFrame({"text": ["a"], "tags": [["é"]], "day": [date(2015, 2, 24)]}), tmp_path / f"out.{extension}"
    )
    assert open_posts(tmp_path / f"out.{extension}").read().rows() == [("a", '["é"]', "2015-02-24")]


def test_markup_and_control_characters_stay_text_in_xlsx(tmp_path):
    frame = pl.DataFrame(
        {"text": ["<r>a & b</r>", "<r><t>x</t></r>", " a\r\nb\x00\x1b ", "_x000D_", "http://x.org", "{=1}"]}
    )
    write_table(frame, tmp_path / "out.xlsx")
    assert open_posts(tmp_path / "out.xlsx").read().rows() == frame.rows()


@pytest.mark.parametrize("name", ["out.html", "out.xls", "out.parquet.gz"])
def test_an_unknown_extension_is_refused_before_any_work(name):
    with pytest.raises(SettingError, match=r"\.xlsx"):
        TableWriter(name)


def test_a_column_with_one_of_our_names_is_kept():
    frame = pl.DataFrame({"score": [1], "input_score": [2], "Label": [3]})
    joined = append_columns(frame, pl.DataFrame({"score": [4], "label": [5]}))
    assert joined.row(0, named=True) == {"input_score_2": 1, "input_score": 2, "input_Label": 3, "score": 4, "label": 5}


@settings(max_examples=80)
@given(
    texts=st.lists(st.none() | AWKWARD_TEXT, min_size=1, max_size=6),
    extension=st.sampled_from(["csv", "tsv", "jsonl"]),
    columns=st.sampled_from([["id", "text"], ["text", "id"], ["id", "text", "copy"], ["text"]]),
    block_bytes=st.sampled_from([1, 16, 4096]),
)
@example(texts=["a\n1\tb"], extension="tsv", columns=["id", "text", "copy"], block_bytes=4096)
def test_any_text_survives_a_round_trip(tmp_path_factory, texts, extension, columns, block_bytes):
    texts = [text and f"{text}x" for text in texts]  # in one column, nothing but spaces is a blank row
    # With text first or ids within it, such a cell cannot be told from complete rows between two stray quotes.
    assume(not any(text and re.search(r"\n.*[\t,]", text) for text in texts if columns[0] == "text"))
    frame = pl.DataFrame(
        {"id": map(str, range(len(texts))), "text": texts, "copy": texts},
        dict.fromkeys(["id", "text", "copy"], pl.String),
    )
    path = tmp_path_factory.getbasetemp() / f"round-trip.{extension}"
    frame = frame[columns].with_columns(sentiment_score=pl.lit("1"))
    write_table(frame, path)
    with patch.object(source, "BLOCK_CHARACTERS", block_bytes):
        assert open_posts(path).read().rows() == frame.rows()


@pytest.mark.parametrize("extension", ["parquet", "xlsx", "csv", "jsonl.gz"])
def test_a_full_disk_is_an_error_of_the_system(monkeypatch, extension):
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    monkeypatch.setattr(writer, "replacing_file", lambda path: nullcontext(Path("/dev/full")))
    with pytest.raises(OSError, match="No space left"):
        write_table(pl.DataFrame({"text": map(str, range(5000))}), f"out.{extension}")
