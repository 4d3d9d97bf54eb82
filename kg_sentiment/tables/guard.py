"""Keep a spreadsheet from running a cell of a CSV or TSV file as a formula.

Such a cell gets a leading apostrophe. So does one that looks guarded already, so that undoing is exact.
"""

import polars as pl

SCORE_COLUMN = "sentiment_score"  # marks a table of posts as one that we wrote, and so guarded
FORMULA_START = r"^'*(?:\s*[=+\-@]|[\t\r])"
_NUMBER = r"^'*[+\-]([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+\-]?[0-9]+)?$"


def guard(frame: pl.DataFrame, undo: bool = False) -> pl.DataFrame:
    """Put an apostrophe before each name and text cell that a spreadsheet would run, or take those off again."""
    start = FORMULA_START.replace("'*", "'+") if undo else FORMULA_START

    def change(cells: pl.Series) -> pl.Series:
        if cells.dtype != pl.String or not len(rows := cells.str.contains(start).arg_true()):
            return cells
        rows = rows.filter(~cells.gather(rows).str.contains(_NUMBER))
        return cells.clone().scatter(rows, cells.gather(rows).str.slice(1) if undo else "'" + cells.gather(rows))

    names = change(pl.Series(frame.columns, dtype=pl.String))
    return pl.DataFrame([change(cells).alias(name) for cells, name in zip(frame, names, strict=True)])
