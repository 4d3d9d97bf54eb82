"""Write an xlsx sheet in which text stays text, and which is refused rather than cut when it is too large."""

from datetime import datetime
from io import BytesIO

import polars as pl
import xlsxwriter

from kg_sentiment.errors import InputError

MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_576, 16_384, 32_767, 15


class SheetWriter:
    def __init__(self, name: str, scratch_folder: str) -> None:
        options = {"constant_memory": True, "tmpdir": scratch_folder, "use_zip64": True}
        self._content, self._name, self._rows = BytesIO(), name, 0
        self._workbook = xlsxwriter.Workbook(self._content, options)
        self._workbook.set_properties({"created": datetime(2000, 1, 1)})  # the same table gives the same bytes
        self._sheet = self._workbook.add_worksheet()
        self._sheet.freeze_panes(1, 0)

    def write(self, frame: pl.DataFrame) -> None:
        frame = pl.DataFrame([_as_cells(column) for column in frame])
        if cause := self._excess(frame):
            raise InputError(f"{self._name} cannot be written: {cause}. Write .csv, .jsonl or .parquet instead.")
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

    def finish(self) -> bytes:
        try:
            self._workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the system's own, such as a full disk
        return self._content.getvalue()

    def _write_text(self, row: int, position: int, text: str) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this into the sheet as XML
            self._sheet.write_rich_string(row, position, text[:1], text[1:2], text[2:])
        else:
            self._sheet.write_string(row, position, text)

    def _excess(self, frame: pl.DataFrame) -> str | None:
        """What a sheet cannot hold of these further rows."""
        if max(self._rows, 1) + frame.height > MOST_ROWS or frame.width > _MOST_COLUMNS:
            return f"a sheet holds {MOST_ROWS - 1:,} rows below its header and {_MOST_COLUMNS:,} columns"
        for column in frame.select(pl.col(pl.String)):
            # Excel counts UTF-16 units, of which an emoji takes two.
            lengths = column.str.len_chars() + column.str.count_matches(r"[^\x00-\uffff]")
            for row in (lengths > _MOST_CHARACTERS).arg_true() + max(self._rows, 1):
                return f"a cell holds {_MOST_CHARACTERS:,} characters, and {column.name!r} has more in row {row}"
        return None


def _as_cells(column: pl.Series) -> pl.Series:
    """Keep as numbers only what a spreadsheet holds exactly: it would round an 18-digit id."""
    if column.dtype.is_float():
        return column.set(column.is_infinite() | column.is_nan(), None)
    if column.dtype.is_integer() and not (column.cast(pl.Float64).abs() >= 10**_MOST_DIGITS).any():
        return column
    return column if column.dtype == pl.Boolean else column.cast(pl.String)
