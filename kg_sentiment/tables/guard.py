"""Keep a spreadsheet from running a cell of a CSV or TSV file as a formula.

Such a cell gets a leading apostrophe. So does one that would be mistaken for a guarded cell, which makes
`unguard(guard(text))` exact.
"""

import polars as pl

FORMULA_START = r"^'*[=+\-@]"
_NUMBER = r"^'*[+\-]([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+\-]?[0-9]+)?$"


def _is_formula(text: pl.Expr) -> pl.Expr:
    return text.str.contains(FORMULA_START) & ~text.str.contains(_NUMBER)


def guard(frame: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before each text cell that a spreadsheet would run."""
    return frame.with_columns(
        pl.when(_is_formula(text)).then("'" + text).otherwise(text).alias(name)
        for name, text in _text_columns(frame).items()
    )


def unguard(frame: pl.DataFrame) -> pl.DataFrame:
    """Take off the apostrophes that `guard` puts on."""
    return frame.with_columns(
        pl.when(text.str.starts_with("'") & _is_formula(text)).then(text.str.slice(1)).otherwise(text).alias(name)
        for name, text in _text_columns(frame).items()
        if frame.get_column(name).str.starts_with("'").any()
    )


def _text_columns(frame: pl.DataFrame) -> dict[str, pl.Expr]:
    # By position, since Polars takes names such as "*" and "^a$" for patterns.
    return {name: pl.nth(i) for i, (name, dtype) in enumerate(frame.schema.items()) if dtype == pl.String}
