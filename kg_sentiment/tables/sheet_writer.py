"""Write an xlsx sheet in which text stays text, and which is refused rather than cut when it is too large."""

from datetime import datetime
from typing import BinaryIO

import polars as pl
import xlsxwriter

from kg_sentiment.errors import InputError

MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
_MOST_CHARACTERS = 32_767
_MOST_DIGITS = 15


class SheetWriter:
    def __init__(self, file: BinaryIO, name: str, scratch_folder: str) -> None:
        options = {"constant_memory": True, "tmpdir": scratch_folder, "use_zip64": True}
        self._workbook = xlsxwriter.Workbook(file, options)
        self._workbook.set_properties({"created": datetime(2000, 1, 1)})  # the same table gives the same bytes
        self._sheet = self._workbook.add_worksheet()
        self._sheet.freeze_panes(1, 0)
        self._name, self._rows = name, 0

    def write(self, frame: pl.DataFrame) -> None:
        frame = pl.DataFrame([_as_cells(column) for column in frame])
        self._check_limits(frame)
        if not self._rows:
            for position, name in enumerate(frame.columns):
                self._write_text(0, position, name)
            self._rows = 1
        by_type = {pl.String(): self._write_text, pl.Boolean(): self._sheet.write_boolean}
        writers = [by_type.get(dtype, self._sheet.write_number) for dtype in frame.dtypes]
        for row, cells in enumerate(frame.iter_rows(), self._rows):
            for position, cell in enumerate(cells):
                if cell is not None:
                    writers[position](row, position, cell)
        self._rows += frame.height

    def close(self) -> None:
        self._workbook.close()

    def _write_text(self, row: int, position: int, text: str) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this into the sheet as XML
            self._sheet.write_rich_string(row, position, text[:1], text[1:2], text[2:])
        else:
            self._sheet.write_string(row, position, text)

    def _check_limits(self, frame: pl.DataFrame) -> None:
        if max(self._rows, 1) + frame.height > MOST_ROWS:
            self._refuse(f"a sheet holds {MOST_ROWS - 1:,} rows below its header, and the table has more")
        if frame.width > _MOST_COLUMNS:
            self._refuse(f"a sheet holds {_MOST_COLUMNS:,} columns, and the table has {frame.width:,}")
        for column in (column for column in frame if column.dtype == pl.String):
            # Excel counts UTF-16 units, of which an emoji takes two.
            lengths = column.str.len_chars() + column.str.count_matches(r"[^\x00-\uffff]")
            if len(too_long := (lengths > _MOST_CHARACTERS).arg_true()):
                row = max(self._rows, 1) + too_long[0]
                self._refuse(f"a cell holds {_MOST_CHARACTERS:,} characters, and {column.name!r} has more in row {row}")

    def _refuse(self, cause: str) -> None:
        raise InputError(f"{self._name} cannot be written: {cause}. Write .csv, .jsonl or .parquet instead.")


def _as_cells(column: pl.Series) -> pl.Series:
    """Keep as numbers only what a spreadsheet holds exactly: it would round an 18-digit id."""
    if column.dtype.is_float():
        return column.set(column.is_infinite() | column.is_nan(), None)
    if column.dtype.is_integer() and not (column.cast(pl.Float64).abs() >= 10**_MOST_DIGITS).any():
        return column
    return column if column.dtype == pl.Boolean else column.cast(pl.String)
