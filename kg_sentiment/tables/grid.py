"""Every row of a file as text, for formats whose own reader decides what is a title, a header or a mistake."""

from dataclasses import dataclass

from kg_sentiment.tables.delimited import find_table
from kg_sentiment.tables.detect import is_text, open_reader
from kg_sentiment.tables.dialect import Dialect
from kg_sentiment.tables.json_records import is_json
from kg_sentiment.tables.layout import IsKnownName, Row
from kg_sentiment.tables.source import Source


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
    if not is_text(source) or is_json(head := source.head(), source.suffix):
        reader = open_reader(source, is_known_name)
        return Grid(source.name, reader.rows(), reader.unit)
    table = find_table(head, is_known_name, expect_table=True)
    dialect = table[0] if table else Dialect("\t")
    width = len(table[1].columns) if table else 0
    rows = [row for row, _ in dialect.split(source.text(), 1, width) if row.cells]
    return Grid(source.name, rows, separator=dialect.separator)
