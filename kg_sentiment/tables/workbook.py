"""Read the sheet of a workbook (xlsx, xls or ods) that holds the table."""

from collections.abc import Iterator

import fastexcel
import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import distinct_names, list_columns
from kg_sentiment.tables.layout import SAMPLE_ROWS, IsKnownName, Layout, Row, find_layout
from kg_sentiment.tables.reader import Reader
from kg_sentiment.tables.source import Source


class WorkbookReader(Reader):
    unit = "row"

    def __init__(self, source: Source, is_known_name: IsKnownName) -> None:
        sheets = _read_sheets(source)
        layouts = {
            name: find_layout(_rows_of(sheet.head(SAMPLE_ROWS)), is_known_name) for name, sheet in sheets.items()
        }
        names = [name for name in sheets if layouts[name].is_named and layouts[name].body]
        names = names or [name for name in sheets if layouts[name].body]
        if len(names) > 1:
            raise InputError(
                f"{source.name} has several sheets that could be meant: {list_columns(names)}. "
                "Save the one that you want as a file of its own."
            )
        self._sheet = sheet = sheets[names[0]] if names else pl.DataFrame(schema={"row": pl.UInt32})
        layout = layouts[names[0]] if names else Layout([], 1, [])
        body = sheet.filter(pl.col("row") >= layout.first_line)
        self._lines = body["row"].to_list()
        self.has_header = layout.header is not None
        header = [layout.header.cell(i) if layout.header else "" for i in range(sheet.width - 1)]
        used = [(name, cells) for name, cells in zip(header, body.drop("row"), strict=True) if name or cells.count()]
        self.columns = distinct_names(name for name, _ in used)
        self._frame = pl.DataFrame(
            _without_midnight(cells).alias(name) for name, (_, cells) in zip(self.columns, used, strict=True)
        )

    def frames(self) -> Iterator[pl.DataFrame]:
        yield self._frame

    def numbered(self) -> tuple[pl.DataFrame, list[int]]:
        return self._frame, self._lines

    def rows(self) -> list[Row]:
        return _rows_of(self._sheet)


def _read_sheets(source: Source) -> dict[str, pl.DataFrame]:
    """The cells of each visible sheet as text, after a column of row numbers, without the blank rows."""
    try:
        workbook = fastexcel.read_excel(source.first_bytes(-1))
        sheets = [
            workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in workbook.sheet_names
        ]
        frames = {sheet.name: sheet.to_polars() for sheet in sheets if sheet.visible == "visible" and sheet.width}
    except fastexcel.FastExcelError as error:
        raise InputError(
            f"{source.name} cannot be read as a workbook ({str(error).splitlines()[0]}). "
            "If it is an archive, unpack it; if it has a password, save a copy without one."
        ) from None
    is_filled = pl.any_horizontal(pl.exclude("row").str.contains(r"\S"))
    return {
        name: frame.select(pl.all().cast(pl.String).replace("", None)).with_row_index("row", 1).filter(is_filled)
        for name, frame in frames.items()
    }


def _without_midnight(cells: pl.Series) -> pl.Series:
    """A column of dates comes with a time that nobody typed."""
    is_dates = cells.str.contains(r"^\d{4}-\d\d-\d\d 00:00:00$").all()
    return cells.str.head(10) if is_dates else cells


def _rows_of(sheet: pl.DataFrame) -> list[Row]:
    return [Row(number, [cell or "" for cell in cells]) for number, *cells in sheet.iter_rows()]
