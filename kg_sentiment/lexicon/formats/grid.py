"""Every row of a lexicon's file as text, before it is known which are settings, titles, the header or mistakes."""

import re
from dataclasses import dataclass

from kg_sentiment.tables.binary import find_sheet
from kg_sentiment.tables.delimited import find_table
from kg_sentiment.tables.detect import format_of, open_reader
from kg_sentiment.tables.dialect import Dialect
from kg_sentiment.tables.json_records import json_values
from kg_sentiment.tables.layout import IsKnownName, Row
from kg_sentiment.tables.source import Source

TERM_AND_SCORE = re.compile(r"(\S.*?)[\s,;:=]+([+\-−]?\d?[.,]?\d+)")


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank. No formula guard has been taken off."""

    name: str
    rows: list[Row]
    unit: str = "line"
    separator: str = ""

    def where(self, row: Row) -> str:
        return f"{self.name}, {self.unit} {row.line}"


def read_grid(source: Source, is_known_name: IsKnownName) -> Grid:
    """The rows of a table, of a JSON object of scores, or of lines with a space before the score."""
    match format_of(source):
        case "text":
            dialect, _ = find_table(source.head, is_known_name, expect_table=True) or (Dialect("\t"), None)
            rows = dialect.rows(source.text())
            if not any(row.filled > 1 for row in rows):
                rows = [_split_at_score(row) for row in rows]
            return Grid(source.name, rows, separator=dialect.separator)
        case "workbook":
            return Grid(source.name, find_sheet(source, is_known_name)[0], "row")
        case "json":
            scores, *others = json_values(source.text(), source.name)[0]
            if not others and isinstance(scores, dict) and not {dict, list} & set(map(type, scores.values())):
                return Grid(
                    source.name, [Row(n, [term, str(scores[term])]) for n, term in enumerate(scores, 1)], "entry"
                )
    reader = open_reader(source, is_known_name)
    frame, numbers = reader.read()
    cells = (["" if cell is None else str(cell) for cell in row] for row in frame.iter_rows())
    return Grid(source.name, [Row(0, reader.columns), *map(Row, numbers, cells)], reader.unit)


def is_comment(row: Row) -> bool:
    """A row that opens with "#" is a comment, unless it gives a hashtag or an emoticon its score."""
    first = row.cells[0].lstrip()
    is_remark = first.startswith("#") and row.filled == 1 and not TERM_AND_SCORE.fullmatch(first)
    return first.startswith("# ") or (is_remark and not first[1:2].isalnum())


def _split_at_score(row: Row) -> Row:
    match = None if is_comment(row) else TERM_AND_SCORE.fullmatch(row.cell(0))
    return Row(row.line, match.groups()) if match else row
