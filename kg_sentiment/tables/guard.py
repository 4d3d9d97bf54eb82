"""Keep a spreadsheet from running a cell of a CSV or TSV file as a formula.

Such a cell gets a leading apostrophe. So does one that would be mistaken for a guarded cell, which makes
`unguard(guard(text))` exact.
"""

from collections.abc import Callable

import polars as pl

FORMULA_START = r"^'*[=+\-@]"
_GUARDED_START = r"^'+[=+\-@]"
_NUMBER = r"^'*[+\-]([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+\-]?[0-9]+)?$"


def guard(frame: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before each text cell that a spreadsheet would run."""
    return _change_formulas(frame, FORMULA_START, lambda cells: "'" + cells)


def unguard(frame: pl.DataFrame) -> pl.DataFrame:
    """Take off the apostrophes that `guard` puts on."""
    return _change_formulas(frame, _GUARDED_START, lambda cells: cells.str.slice(1))


def _change_formulas(frame: pl.DataFrame, start: str, change: Callable[[pl.Series], pl.Series]) -> pl.DataFrame:
    columns = []
    for column in frame:
        if column.dtype == pl.String and len(rows := column.str.contains(start).arg_true()):
            rows = rows.filter(~column.gather(rows).str.contains(_NUMBER))
            column = column.clone().scatter(rows, change(column.gather(rows)))
        columns.append(column)
    return pl.DataFrame(columns)
