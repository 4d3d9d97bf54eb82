import gzip
import json
import pickle
import subprocess
import sys

import openpyxl
import polars as pl
import pytest

from kg_sentiment.errors import InputError
from kg_sentiment.tables import open_posts, read_table

A, B = {"id": 1, "text": "kind crew"}, {"id": 2, "text": "late again"}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


JSON_FORMS = {
    "lines": lines(A, B),
    "lines with blanks and a comment": "// exported\n" + lines(A) + " \n" + lines(B) + "\n",
    "array": json.dumps([A, B]),
    "indented array": json.dumps([A, B], indent=2),
    "indented objects": json.dumps(A, indent=2) + json.dumps(B, indent=2),
    "key case": lines(A, {"id": 2, "Text": "late again"}),
    "api v1 search": json.dumps({"statuses": [A, B], "search_metadata": {}}),
    "api v1 long post": lines(A, {"text": "late…", "extended_tweet": {"full_text": "late again"}}),
    "api v2 pages": lines({"data": [A], "meta": {}}, {"data": [B], "includes": {}}, {"meta": {"result_count": 0}}),
    "api v2 stream": lines({"data": A}, {"data": B}),
    "archive": "window.YTD.tweets.part0 = " + json.dumps([{"tweet": {"full_text": r["text"]}} for r in (A, B)]),
    "strings": json.dumps([A["text"], B["text"]]),
    "any envelope": json.dumps({"count": 2, "items": [A, B]}),
    "strings in an envelope": json.dumps({"posts": [A["text"], B["text"]]}),
    "lists by column": json.dumps({"id": [1, 2], "text": [A["text"], B["text"]]}),
    "pandas columns": json.dumps({"id": {"0": 1, "1": 2}, "text": {"0": A["text"], "1": B["text"]}}),
    "pandas index": json.dumps({"0": A, "1": B}),
    "pandas split": json.dumps({"columns": ["id", "text"], "data": [list(A.values()), list(B.values())]}),
}


@pytest.mark.parametrize("name", ["posts.json", "posts"])
@pytest.mark.parametrize("form", JSON_FORMS)
def test_json_in_its_usual_shapes(saved, form, name):
    posts = pickle.loads(pickle.dumps(open_posts(saved(JSON_FORMS[form], name))))
    assert posts.read()[posts.text_column].to_list() == ["kind crew", "late again"]


def test_a_record_with_a_list_of_its_own_stays_one_row(saved):
    record = {"Antwort": "das war ein guter Flug", "results": [{"a": 1}, {"a": 2}]}
    assert open_posts(saved(lines(record, record), "posts.jsonl")).read().height == 2


def test_json_values_come_back_as_they_were(saved):
    records = [
        {"id": 1570306133677760513, "text": "null", "zip": "007", "user": {"name": "é"}, "share": 1, "odd": 1},
        {"id": 2, "text": None, "share": 0.5, "odd": "x", "huge": 2**70, "seen": True},
        {"text": "cut \ud83d"},
        {"text": 42},
        {},
    ]
    assert open_posts(saved(lines(*records), "posts.jsonl")).read().rows() == [
        (1570306133677760513, "null", "007", '{"name": "é"}', 1.0, "1", None, None),
        (2, None, None, None, 0.5, "x", str(2**70), True),
        (None, "cut \ufffd", *[None] * 6),
        (None, "42", *[None] * 6),
        (None,) * 8,
    ]


@pytest.mark.parametrize(
    ("last", "row"),
    [
        (A | {"late": 1}, (1, "kind crew", 1)),
        ({"id": "x", "text": "b"}, ("x", "b")),
        ({"text": "\ud83d"}, (None, "\ufffd")),
    ],
)
def test_a_late_key_or_type_is_kept(saved, last, row):
    chunks = list(open_posts(saved(lines(A) * 10_000 + lines(last), "posts.jsonl")).chunks(rows=4000))
    assert pl.concat(chunks).row(-1) == row


def test_broken_json_is_named_by_line(saved):
    with pytest.raises(InputError, match=r"posts.jsonl, line 3: .*not valid JSON"):
        open_posts(saved(lines(A, B) + '{"id": 3, "text": "cut', "posts.jsonl"))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_the_sheet_with_the_posts_is_found(tmp_path):
    rows = [["Tweets"], [], [None, "ID", "Text"], [None, "007", "null"], [], [None, 12, None], [None, 13, "'=x"]]
    path = workbook(tmp_path / "posts.xlsx", Notes=[["Made by", "Ann"], ["On", "Monday"]], Data=rows)
    assert open_posts(path).read().to_dict(as_series=False) == {
        "ID": ["007", "12", "13"],
        "Text": ["null", None, "'=x"],
    }
    assert read_table(path, ["id", "text"]).where(1).endswith("posts.xlsx, row 6")


def test_no_sheet_of_posts_is_passed_over(tmp_path):
    with pytest.raises(InputError, match="'May', 'June'"):
        open_posts(workbook(tmp_path / "posts.xlsx", May=[["text"], ["a"]], June=[["text"], ["b"]]))


def test_an_empty_workbook_holds_no_posts(tmp_path):
    with pytest.raises(InputError, match="holds no posts"):
        open_posts(workbook(tmp_path / "posts.xlsx"))


def test_parquet_keeps_its_types(tmp_path, saved):
    frame = pl.DataFrame({"id": [1, 2], "tags": [["a"], []], "text": ["kind crew", None]})
    frame.cast({"text": pl.Categorical}).write_parquet(tmp_path / "part [1].parquet")
    zipped = saved(gzip.compress((tmp_path / "part [1].parquet").read_bytes()), "posts.parquet.gz")
    assert open_posts(tmp_path / "part [1].parquet").read().equals(frame)
    assert open_posts(zipped).read().equals(frame)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("source\ttarget\na\tb\nc\td\n", 3),
        ('Pairs\n\nTARGET;Source;note\nb;a;"x\ny"\n\n d ; c\n', 7),
        ("a\tb\nc\td\n", 2),
        (lines({"Source": "a", "target": "b"}, {"Source": "c", "target": "d"}), 2),
    ],
)
def test_a_small_table_knows_its_lines(saved, content, line):
    table = read_table(saved(content, "pairs.tsv"), required=("source", "target"))
    assert table.frame.select("source", "target").rows() == [("a", "b"), ("c", "d")]
    assert table.where(1).endswith(f"pairs.tsv, line {line}")


def test_a_missing_column_is_named(saved):
    with pytest.raises(InputError, match=r"no column 'target'.*'source', 'goal'"):
        read_table(saved("source,goal\na,b\n"), required=("source", "target"))


def test_reading_and_writing_import_nothing_slow(saved, tmp_path):
    script = (
        "import sys; from kg_sentiment.tables import *; write_table(open_posts(sys.argv[1]).read(), sys.argv[2]);"
        "print({'numba', 'pandas', 'pyarrow', 'fastexcel', 'xlsxwriter'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, saved("id,text\n1,@café\n"), tmp_path / "out.csv"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"
