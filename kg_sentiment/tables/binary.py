"""Read Parquet, whose columns keep their types, and the sheet of a workbook (xlsx, xls or ods) that holds the table."""

from collections.abc import Iterator
from functools import partial
from io import BufferedReader

import polars as pl

from kg_sentiment.errors import InputError
from kg_sentiment.tables.columns import distinct_names, list_columns
from kg_sentiment.tables.layout import IsKnownName, Layout, Row, find_layout
from kg_sentiment.tables.reader import Batch, Reader, text_frame
from kg_sentiment.tables.source import Source

_SLICE_ROWS, _SAMPLE_ROWS = 250_000, 400
_MIDNIGHT = r"^\d{4}-\d\d-\d\d 00:00:00$"  # a column of dates comes with a time that nobody typed


def parquet_batches(source: Source, rows: int = _SLICE_ROWS) -> Iterator[Batch]:
    try:
        with source.open() as file:  # Parquet is not read from start to end, so a packed file is unpacked whole
            table = pl.scan_parquet(source.path if isinstance(file, BufferedReader) else source.whole(), glob=False)
        for start in range(0, table.select(pl.len()).collect().item() or 1, rows):
            frame = table.slice(start, rows).collect()
            yield frame, range(start + 1, start + 1 + frame.height)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{source.name} is damaged or cut-off Parquet ({str(error).splitlines()[0]}).") from None


def open_workbook(source: Source, is_known_name: IsKnownName) -> Reader:
    rows, layout = find_sheet(source, is_known_name)
    body = [row for row in rows if row.line >= layout.first_line]
    header = layout.header.cells if layout.header else [""] * len(rows[0].cells if rows else "")
    frame = text_frame([row.cells for row in body], distinct_names([""] * len(header)))
    used = {cells.name: name for name, cells in zip(header, frame, strict=True) if name.strip() or cells.count()}
    frame = pl.DataFrame([c.str.head(10) if c.str.contains(_MIDNIGHT).all() else c for c in frame.select(list(used))])
    frame.columns = distinct_names(used.values())
    batches = partial(iter, [(frame, [row.line for row in body])])
    return Reader("a workbook", frame.columns, batches, "row", bool(layout.header), notes=layout.notes)


def find_sheet(source: Source, is_known_name: IsKnownName) -> tuple[list[Row], Layout]:
    """The rows of the one visible sheet that holds a table, as text and without the blank ones."""
    import fastexcel

    sheets = {}
    try:
        workbook = fastexcel.read_excel(source.whole())
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            cells = sheet.to_polars().cast(pl.String).fill_null("").rows() if sheet.visible == "visible" else []
            rows = [Row(number, row) for number, row in enumerate(cells, 1) if "".join(row).strip()]
            sheets[name] = rows, find_layout(rows[:_SAMPLE_ROWS], is_known_name)
    except fastexcel.FastExcelError as error:
        raise InputError(
            f"{source.name} cannot be read as a workbook ({str(error).splitlines()[0]}). "
            "If it is an archive, unpack it; if it has a password, save a copy without one."
        ) from None
    filled = [name for name, (_, layout) in sheets.items() if layout.body]
    if len(names := [name for name in filled if sheets[name][1].is_named] or filled) > 1:
        raise InputError(
            f"{source.name} has several sheets that could be meant: {list_columns(names)}. "
            "Save the one that you want as a file of its own."
        )
    return sheets[names[0]] if names else ([], Layout([], 1, []))
